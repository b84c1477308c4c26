"""Has a model make an explored question harder, round by round. Every version that it keeps is sound."""

from dataclasses import replace
from typing import Literal

from pydantic import BaseModel

from ..calling.asking import NoAnswer, in_json
from ..checking.evidence import FROM_EVIDENCE, evidence_fault
from ..job import Job
from ..operators.operator import Context, Reject
from ..questions.question import Question, Rewrite
from .draft import LONGEST_QUESTION, known_as, named_in, one_line, reworded

_MOST_FAILURES_IN_A_ROW = 2
_CHANGES = {"remove": "removed a clue", "blur": "blurred a clue", "replace": "replaced a clue"}


class _Edit(BaseModel):
    change: Literal["remove", "blur", "replace", "none"]
    question: str

    def is_filled(self) -> bool:
        return self.change == "none" or 0 < len(self.question.strip()) <= LONGEST_QUESTION


class Rewriter:
    def __init__(self, job: Job) -> None:
        spec, self._job = job.spec, job
        assert spec.evolve and spec.explore
        self._rounds, self._model = spec.evolve.rounds, spec.evolve.model or spec.explore.model
        self._checker = spec.verify.model if spec.verify else self._model

    async def versions(self, question: Question, context: Context) -> list[Question]:
        """The harder ones, oldest first. After an edit that fails, the next round is told why, and starts anew."""
        versions, failed = [question], list[dict[str, str]]()
        for number in range(self._rounds):
            try:
                text, change = await self._edit(versions[-1], failed, context)
                if change not in _CHANGES or any(text == version.question for version in versions):
                    break
                verdict = await self._checked(versions[-1], text, _CHANGES[change], context)
            except NoAnswer:
                if not number:  # Or a model that talks nonsense would pass for one that found nothing to change.
                    raise
                break
            if isinstance(verdict, Question):
                versions.append(verdict)
                failed = []
            else:
                failed = [*failed, {"question": text, "fault": verdict.reason}]
            if len(failed) == _MOST_FAILURES_IN_A_ROW:
                break
        return versions[1:]

    async def _edit(self, question: Question, failed: list[dict[str, str]], context: Context) -> tuple[str, str]:
        quotes = dict.fromkeys(source for item in question.evidence for source in item.sources)
        case = {
            "evidence": [{"page": source.url, "quote": source.quote} for source in quotes],
            "answer": question.answer,
            "language": self._job.spec.language,
            "question": question.question,
            "hidden": [name for layer in question.layers[1:] for name in layer],
            "failed_edits": failed,
        }
        edit = await context.ask(self._model, "evolve", case, in_json(_Edit, _Edit.is_filled))
        return one_line(edit.question), edit.change

    async def _checked(self, before: Question, text: str, change: str, context: Context) -> Question | Reject:
        if fault := await self.fault(before, text, context):
            return fault
        rewrites = (*before.rewrites, Rewrite("evolve", change, before.question))
        return replace(reworded(before, text), rewrites=rewrites, checks=before.checks | {FROM_EVIDENCE: True})

    async def fault(self, before: Question, text: str, context: Context) -> Reject | None:
        """Why `text` cannot stand for the question. Raises NoAnswer."""
        answers = known_as([before.answer, *before.aliases], context.world)
        hidden = [name for layer in before.layers[1:] for name in layer if not named_in(before.question, [name])]
        if leaked := named_in(text, [*answers, *hidden]):
            return Reject(f"it gives away {leaked[0]}")
        return await evidence_fault(replace(before, question=text), self._checker, self._job, context)
