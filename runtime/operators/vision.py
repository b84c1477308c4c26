"""Turns a proven question about a target into one about what a model sees in the target's picture."""

import asyncio
from collections import defaultdict
from collections.abc import Hashable
from dataclasses import replace
from functools import cached_property

from ...compiler.sections.questions import ASKS_ABOUT_PICTURE
from ..agent.answers import normalised
from ..agent.policy import Outage
from ..checking.graph import target_of
from ..checking.ideas import Idea
from ..checking.seeing import CHECKS, FAULTS, ILL_FORMED, Seer
from ..checking.subjects import Photo, Subjects
from ..job import Job
from ..pictures.kinds import is_one_of_many, is_work
from ..questions.chain import Proposal
from ..questions.edits.editing import Editor
from ..questions.looks import Looks
from ..questions.nouns import Nouns
from ..questions.preferences import STRICT
from ..questions.question import Question
from ..questions.walking.variety import Spread
from .operator import Context, Reject


class Vision:
    def __init__(self, job: Job) -> None:
        assert job.spec.vision
        self._job, self._spec = job, job.spec.vision
        self._looks = Looks(job.world, Nouns(job.world), job.spec)
        self._editor = Editor(job.world, job.spec)
        self._spreads: defaultdict[Hashable, Spread] = defaultdict(Spread)
        self._latest: dict[Hashable, asyncio.Event] = {}

    @cached_property
    def subjects(self) -> Subjects:
        job = self._job
        return Subjects(job, job.webs.web(self._spec.web_in(job.spec.web)), self._looks)

    async def process(self, question: Question, context: Context) -> Question | Reject:
        """Calls overlap, but a quota's candidates choose their answers in turn.

        They arrive in the stream's order at any concurrency, so the cap on answers cannot make the output vary.
        """
        if question.mode not in ASKS_ABOUT_PICTURE:
            return question
        quota = question.mode, question.domain, isinstance(self._job.spec.questions.depth, dict) and question.depth
        before, done = self._latest.get(quota), asyncio.Event()
        self._latest[quota] = done
        try:
            try:
                versions = await self._versions(question, context)
            finally:
                if before:
                    await before.wait()
            return versions if isinstance(versions, Reject) else _rarest(versions, self._spreads[quota], context)
        finally:
            done.set()

    async def _versions(self, question: Question, context: Context) -> list[Question] | Reject:
        """One for each proposal that passes."""
        target = target_of(question, self._job.world)
        if not (kinds := self._looks.kinds(target)):
            return Reject("its target is a person")
        context.has_called |= not self._looks.is_local
        try:
            subject = await self.subjects.gather(target, context.random().choice(kinds))
        except Outage:
            return Reject("the web could not be reached")
        if subject is None:
            return Reject("a search finds no picture of its target")
        seer = Seer(self._spec.model, subject, context)
        verdicts = await seer.test(await seer.propose(self._spec.proposals, self._job.spec.questions.faces))
        if not (passed := {idea: photo for idea, photo in verdicts.items() if isinstance(photo, Photo)}):
            return next((fault for fault in reversed(FAULTS) if fault in verdicts.values()), ILL_FORMED)
        versions = [self._asking(question, subject.kind, idea, photo) for idea, photo in passed.items()]
        return list(filter(None, versions)) or Reject("its clues would give the answer away")

    def _asking(self, question: Question, kind: str, idea: Idea, photo: Photo) -> Question | None:
        job, name = self._job, photo.file.name
        if not job.evidence_file(name).exists():
            name = job.store.keep_picture(photo.file.read_bytes(), photo.file.suffix)
        asking = idea.asking.replace("{}", _picture_meant(kind, question.clues[-1].about))
        proposal = Proposal(asking, idea.answer, idea.aliases, idea.topic, kind, name, photo.credit)
        edited = self._editor.with_proposal(question, proposal)
        return edited and replace(edited, checks=edited.checks | dict.fromkeys(CHECKS, True))


def _picture_meant(kind: str, target: str) -> str:
    """With {} for the target, which the question calls something like "city B"."""
    if is_work(kind):
        return "{}" if kind in target else f"{{}} (the {kind})"
    return f"{'any' if is_one_of_many(kind) else 'the'} {kind} of {{}}"


def _rarest(versions: list[Question], spread: Spread, context: Context) -> Question | Reject:
    context.random().shuffle(versions)
    answers = {(str(version.attribute), normalised(version.answer)): version for version in versions}
    if not (allowed := [answer for answer in answers if spread.allows(*answer, STRICT.colour_share)]):
        return Reject("its answer is so common that guessing would pay")
    rarest = min(allowed, key=lambda answer: spread.share_of(*answer))
    spread.add(*rarest)
    return answers[rarest]
