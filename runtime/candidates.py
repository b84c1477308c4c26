"""A run's candidates, from the graph, the seeds or the user's file. They are drawn in one order, as they are needed."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache

from ..compiler.planning.plan import digest
from ..compiler.sections.questions import WHOLE_WORLD
from .job import Job
from .questions.question import Question
from .questions.streaming.slots import KeptSlots, Quota, Slot
from .questions.streaming.splitting import Splitter

Numbered = tuple[int, Question]
"""A candidate with its place in the stream."""

ROWS: Quota = ("text", WHOLE_WORLD, None)
"""A file's rows are one quota, whatever their modes."""
_LONGEST_GAP = 100_000
"""Slots between two candidates of one quota, past which the stream is taken to have no more."""
_CLUES_SHARED = 20_000


class Candidates:
    def __init__(self, job: Job) -> None:
        self._job = job
        self.offered = 0
        """The walks taken so far, or the file's rows."""
        self.starved: dict[Quota, str] = {}
        self._kept: KeptSlots | None = None
        self._slots = self._rows_of(file) if (file := job.spec.questions.file) else self._with_splits(self._stream())
        self._quotas: list[Quota] = []
        """Of every slot drawn so far."""
        self._drawn: defaultdict[Quota, list[tuple[int, Question | None]]] = defaultdict(list)
        self._places: dict[str, tuple[Quota, int]] = {}

    def quota_of(self, number: int) -> Quota | None:
        """None past the last slot."""
        while number >= len(self._quotas) and self._draw():
            pass
        return self._quotas[number] if number < len(self._quotas) else None

    def nth(self, quota: Quota, place: int) -> Numbered | None:
        """None where the quota has no more."""
        if not self._reaches(quota, place):
            return None
        number, question = self._drawn[quota][place]
        return (number, question) if question else None

    def group_of(self, question: Question, size: int) -> list[Question]:
        """A candidate and its neighbours in its quota, as drawn. No count or verdict changes a group."""
        quota, place = self._places[question.id]
        members = (self.nth(quota, place - place % size + offset) for offset in range(size))
        return [member[1] for member in members if member]

    def expect_no_more(self) -> None:
        """Makes room for the later steps. More can still be drawn, but slowly."""
        if self._kept:
            self._job.world.sets.clear()
            self._kept.let_go()

    def _reaches(self, quota: Quota, place: int) -> bool:
        drawn = self._drawn[quota]
        while place >= len(drawn) and len(self._quotas) - drawn[-1][0] <= _LONGEST_GAP and self._draw():
            pass
        return place < len(drawn) and (place == 0 or drawn[place][0] - drawn[place - 1][0] <= _LONGEST_GAP)

    def _draw(self) -> bool:
        if slot := next(self._slots, None):
            drawn = self._drawn[slot.quota]
            if slot.question:
                self._places[slot.question.id] = slot.quota, len(drawn)
            drawn.append((len(self._quotas), slot.question))
            self._quotas.append(slot.quota)
        return slot is not None

    def _rows_of(self, file: str) -> Iterator[Slot]:
        from .questions.own import OwnQuestions

        job = self._job
        rows = OwnQuestions(job.plan.source.path.parent / file, job.spec, job.store).read()
        self.offered = len(rows)
        return (Slot(ROWS, row, 0, (), False) for row in rows)

    def _stream(self) -> Iterable[Slot]:
        from .exploring.seeding import SeededSlots

        job = self._job
        # The free stream costs no call but most of a run's processor time, so it is kept whole, under its code.
        key = digest([job.plan.step("walk").hash, job.world.folder.name, job.code])[:24]
        self._kept = job.ending.enter_context(KeptSlots(job.store.folder / "streams" / f"{key}.jsonl", self._walked))
        return SeededSlots(job, self._kept) if job.has("explore") else self._kept

    def _walked(self) -> Iterable[Slot]:
        from .exploring.seeding import walked_part
        from .questions.streaming.domains import find_domains
        from .questions.streaming.stream import Stream

        job = self._job
        return Stream(job.world, walked_part(job.spec), find_domains(job.world, job.plan.source))

    def _with_splits(self, slots: Iterable[Slot]) -> Iterator[Slot]:
        split = Splitter(self._job.spec.split)
        shared = lru_cache(_CLUES_SHARED)(lambda clue: clue)  # Many clues recur, and a run holds every one.
        for slot in slots:
            self.offered += slot.walks
            self.starved.update(slot.starved)
            if question := slot.question:
                question = replace(question, split=split(question), clues=tuple(map(shared, question.clues)))
            yield replace(slot, question=question)
