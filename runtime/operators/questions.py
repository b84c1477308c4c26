"""The questions step: the stream of candidates, through the operators, into exact quotas."""

import asyncio
from collections import Counter
from collections.abc import Mapping
from typing import Any

from ...compiler.planning.quotas import next_round
from ..candidates import ROWS, Numbered
from ..exploring.settling import Settling
from ..intake import Intake
from ..job import Job
from ..messages import picture_name
from ..output import json_lines
from ..questions.question import Question
from ..questions.streaming.shortfall import explained, shortfalls
from ..questions.streaming.slots import EXPLORED, Quota
from .operator import Reject, Stage
from .pipeline import Pipeline, ranked, rejection

_SETTLING = "duplicates"


class Questions:
    def __init__(self, job: Job, operators: Mapping[str, Stage]) -> None:
        spec, self._job = job.spec, job
        self._count = job.candidates.offered if spec.questions.takes_every_row else spec.questions.count
        self._pipeline = Pipeline(operators, job)
        self._settling = Settling(job.has("explore"))
        self._dropped: list[dict[str, Any]] = []
        self._intake = Intake(job.candidates, self._process, self._settle, spec.runtime.concurrency)
        self._accepted = 0
        self._slots = self._count
        self._lock = asyncio.Lock()
        self._kept = 0
        self._amended: dict[str, Question] = {}
        self.drawn: list[Question] = []
        """Those that the spec asks for, then those that later steps asked for."""

    async def _process(self, candidate: Numbered) -> Question | None:
        question = await self._pipeline(*candidate)
        self._accepted += question is not None
        self._job.on_progress("questions", self._accepted, max(self._accepted, self._count))
        return question

    def _settle(self, question: Question) -> Question | None:
        if isinstance(verdict := self._settling(question), Reject):
            self._dropped.append(rejection(question, _SETTLING, verdict.reason))
            self._accepted -= 1
            return None
        return verdict

    def _funnel(self) -> dict[str, Any]:
        funnel = self._pipeline.funnel()
        if self._dropped:
            reasons, out = ranked(Counter(row["reason"] for row in self._dropped)), len(self.drawn)
            funnel[_SETTLING] = {"in": out + len(self._dropped), "out": out, "rejected": reasons}
        return funnel

    def _commonest_rejection(self) -> str:
        steps = self._funnel().items()
        reasons = Counter({f"{step}: {why}": n for step, counts in steps for why, n in counts["rejected"].items()})
        return next(iter(ranked(reasons)), "")

    async def make(self) -> None:
        job = self._job
        self.drawn = await self._intake.fill(self._slots)
        self._kept = len(self.drawn)
        if job.spec.questions.file:
            self._account_for_rows()
            return
        reasons = dict(job.candidates.starved)
        if len(self.drawn) == self._count:
            job.notes += [f"the mix was met without more of {line}" for line in explained(reasons)]
            return
        for quota, lane in self._intake.lanes.items():
            if lane.accepted < min(lane.wanted, lane.tried):
                why = self._commonest_rejection()
                reasons[quota] = f"operators accepted {lane.accepted:,} of {lane.tried:,} ({why})"
        job.shortfalls.append(f"made {len(self.drawn):,} of {self._count:,} questions")
        job.shortfalls += shortfalls(job.spec, self.drawn, reasons)

    def _account_for_rows(self) -> None:
        job, made, tried = self._job, len(self.drawn), self._intake.lanes[ROWS].tried
        why = f"the file has {job.candidates.offered:,} rows"
        if made < tried:
            why += f", and {made:,} of the {tried:,} that were tried passed ({self._commonest_rejection()})"
        if made < self._count and not job.spec.questions.takes_every_row:
            job.shortfalls.append(f"made {made:,} of {self._count:,} questions: {why}")
        elif made < self._count:
            job.notes.append(why)

    async def make_more(self, seen: int) -> bool:
        """Whether there are now more than `seen`."""
        async with self._lock:
            # After a shortfall, a longer run would no longer begin with this one.
            if len(self.drawn) == seen == self._slots:
                self._slots = next_round(self._slots)
                self.drawn = await self._intake.fill(self._slots)
        return len(self.drawn) > seen

    def mark_used(self, position: int) -> None:
        """A later step used the question, so it is written even if it is past the count."""
        self._kept = max(self._kept, position + 1)

    def amend(self, question: Question) -> None:
        """This version is written in place of the one with its id."""
        self._amended[question.id] = question

    @property
    def tried(self) -> dict[Quota, int]:
        return {quota: lane.tried for quota, lane in self._intake.lanes.items()}

    @property
    def made(self) -> list[Question]:
        return [self._amended.get(question.id, question) for question in self.drawn[: self._kept]]

    def write(self) -> dict[str, Any]:
        """Gives their part of the run's summary."""
        job, made = self._job, self.made
        job.output.write("questions.jsonl", json_lines(made))
        job.output.write("rejected.jsonl", json_lines([*self._pipeline.rejected(), *self._dropped, *job.rejected]))
        for question in made:
            for name in question.images:
                job.output.copy(name, job.store.picture(picture_name(name)))
            for name in filter(None, (item.picture for item in question.evidence)):
                job.output.copy(name, job.evidence_file(name))
        if (more := len(made) - self._count) > 0:
            job.notes.append(f"{more:,} more questions were drawn to meet cold_start.count or select.count")
        first = {"in": job.candidates.offered, "out": sum(self.tried.values())}
        source = "file" if job.spec.questions.file else "walk"
        job.funnel = {source: first, **self._funnel(), "questions": {"out": len(made)}, **job.funnel}
        spread = {
            f"{field}s": dict(sorted(Counter(str(getattr(question, field)) for question in made).items()))
            for field in ("mode", "depth", "domain", "split")
        }
        gave_way = ranked(Counter(name for question in made for name in question.gave_way))
        if job.has("explore"):
            spread["kinds"] = ranked(Counter("proven" if question.is_proven else EXPLORED for question in made))
        return {"asked": self._count, "made": len(made), **spread, "gave_way": gave_way}
