"""Makes a question harder, and keeps the last version that the later steps will accept."""

from collections.abc import Mapping
from functools import cached_property

from ..exploring.rewriting import Rewriter
from ..job import Job
from ..questions.edits.editing import Editor
from ..questions.question import Question
from .enrich import Enrich
from .operator import Context, Reject, Stage
from .pipeline import context_for, verdict_of


class Evolve:
    def __init__(self, job: Job, checks: Mapping[str, Stage]) -> None:
        """`checks` are the later steps, by id. They run again on the version that is kept, from the store."""
        assert job.spec.evolve
        self._job, self._checks, self._rounds = job, checks, job.spec.evolve.rounds
        self._enrich = Enrich(job) if job.spec.enrich else None

    @cached_property
    def _editor(self) -> Editor:
        return Editor(self._job.world, self._job.spec)

    async def process(self, question: Question, context: Context) -> Question:
        versions = await (self._edited if question.is_proven else Rewriter(self._job).versions)(question, context)
        # Each version is sound already, so only the hardest need be paid for, unless it fails.
        for version in reversed(versions):
            if await self._passes(version, context):
                return version
        return question

    async def _edited(self, question: Question, context: Context) -> list[Question]:
        versions, rng, enrich = [], context.random(), self._enrich
        # An attribute comes first, while the most clues are left for it to replace.
        if enrich and (swapped := await enrich.swap_in(question, context)):
            versions.append(question := swapped)
        for _ in range(self._rounds - len(versions)):
            if (harder := self._editor.harder(question, rng)) is None:
                break
            if not enrich or await enrich.stands(harder, context):
                versions.append(question := harder)
        return versions

    async def _passes(self, version: Question, context: Context) -> bool:
        for step, check in self._checks.items():
            own = context_for(self._job, step, check, version)
            verdict = await verdict_of(check, version, own)
            context.has_called |= own.has_called
            if isinstance(verdict, Reject):
                return False
            version = verdict
        return True
