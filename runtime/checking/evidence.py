"""Whether an explored question follows from its quotes, and has one answer only."""

from pydantic import BaseModel

from ..agent.answers import matches
from ..agent.judging import is_right
from ..calling.asking import in_json
from ..job import Job
from ..operators.operator import Context, Reject
from ..questions.question import Question
from .forms import Named, Words

FROM_EVIDENCE = "from_evidence"
"""Its name in a question's `checks`."""


class _Reading(BaseModel):
    unsupported: list[Words]
    answers: list[Named]


async def evidence_fault(question: Question, model: str, job: Job, context: Context) -> Reject | None:
    """Why the question is broken, or None where it is sound. Raises NoAnswer."""
    # Sorted, since the order in which they were found would point at the answer.
    quotes = sorted({(source.url, source.quote) for item in question.evidence for source in item.sources})
    if not quotes:
        return Reject("it has no quotes to be solved from")
    case = {"question": question.question, "evidence": [{"page": url, "quote": quote} for url, quote in quotes]}
    reading = await context.ask(model, "verify_evidence", case, in_json(_Reading))
    if reading.unsupported or not reading.answers:
        return Reject("its evidence does not bear out every clue")
    right = (question.answer, *question.aliases)
    others = [found for found in reading.answers if not any(matches(name, right) for name in found.names)]
    if others and len(reading.answers) > 1:
        return Reject("more than one answer fits")
    judge = job.spec.judge.model if job.spec.judge else model
    if others and not await is_right(others[0].name, question, job.services, judge):
        return Reject("its evidence leads to another answer")
    return None
