"""Takes each candidate through the operators in turn, and keeps the record of what they drop."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from ..calling.asking import NoAnswer
from ..calling.calls import charged_to
from ..calling.meter import working_on
from ..execution.portable import Portable
from ..job import Job
from ..questions.leaks import gives_away
from ..questions.question import Question
from .operator import LEAK, Context, Operator, Reject, Stage


class Pipeline:
    def __init__(self, operators: Mapping[str, Stage], job: Job) -> None:
        """`operators` are by step id, in order."""
        self._operators, self._job = operators, job
        self._portable = {
            step: Portable(step, stage, job) for step, stage in operators.items() if isinstance(stage, Operator)
        }
        self._entered: Counter[str] = Counter()
        self._reasons: dict[str, Counter[str]] = {step: Counter() for step in operators}
        self._rejected: dict[int, dict[str, Any]] = {}

    async def __call__(self, number: int, question: Question) -> Question | None:
        job, has_cost = self._job, False
        for step, operator in self._operators.items():
            self._entered[step] += 1
            context = context_for(job, step, operator, question)
            try:
                verdict = await verdict_of(operator, question, context, self._portable.get(step))
            except Exception as error:
                error.add_note(f"in step {step}, on question {question.id}")
                raise
            has_cost |= context.has_called
            if isinstance(verdict, Reject):
                self._reasons[step][verdict.reason] += 1
                if has_cost:
                    hidden = {"question": None, "answer": None} if verdict.is_private else {}
                    self._rejected[number] = rejection(question, step, verdict.reason) | hidden
                return None
            question = verdict
        return question

    def rejected(self) -> list[dict[str, Any]]:
        """The dropped candidates that cost a call, in the stream's order."""
        return [row for _, row in sorted(self._rejected.items())]

    def funnel(self) -> dict[str, Any]:
        return {
            step: {"in": self._entered[step], "out": self._entered[step] - reasons.total(), "rejected": ranked(reasons)}
            for step, reasons in self._reasons.items()
        }


def rejection(question: Question, step: str, reason: str) -> dict[str, Any]:
    """A row of rejected.jsonl."""
    row = {"id": question.id, "question": question.question, "answer": question.answer, "mode": question.mode}
    return row | {"step": step, "reason": reason}


def ranked(counts: Counter[str]) -> dict[str, int]:
    """Commonest first, in an order that does not depend on which was counted first."""
    return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))


def context_for(job: Job, step: str, stage: Stage, question: Question) -> Context:
    scope = type(stage).__name__, getattr(stage, "version", 0)
    return Context(job.world, job.services, (job.plan.seed, step, question.id), scope)


async def verdict_of(
    stage: Stage, before: Question, context: Context, stand_in: Stage | None = None
) -> Question | Reject:
    """`stand_in` does the stage's work, perhaps in another process."""
    try:
        with charged_to(context.step), working_on(before.id):
            verdict = await (stand_in or stage).process(before, context)
    except NoAnswer as error:
        return Reject(str(error))
    if not isinstance(verdict, Question | Reject):
        raise TypeError(f"an operator must return a Question or a Reject, not {type(verdict).__name__}")
    if isinstance(verdict, Reject) or verdict.question == before.question:
        return verdict
    # Only a built-in step changes the clues, and it answers for what its new ones give away.
    is_same_puzzle = isinstance(stage, Operator) or (verdict.clues == before.clues and bool(before.clues))
    leaks = is_same_puzzle and gives_away(verdict.question, before, context.world)
    # A user's own question may hold its answer from the start: "Paris or Rome?"
    return LEAK if leaks and not gives_away(before.question, before, context.world) else verdict
