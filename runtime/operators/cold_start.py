"""The cold-start step: the teacher's trajectories that are fit for SFT."""

from ...compiler.sections.agent import ColdStartSpec
from ...compiler.sections.marks import SCRIPTED
from ..job import Job
from ..messages import IMAGES_FOLDER, pictures_of
from ..output import Row
from ..questions.question import Question
from ..spool import Spool
from ..tools.schemas import schemas_for
from .attempts import Attempt, Attempts
from .operator import Reject
from .pools import Pool
from .sieve import NOT_JUDGED, sift


async def cold_start(job: Job, spec: ColdStartSpec, pool: Pool, attempts: Attempts) -> Spool:
    """The rows of sft.jsonl."""
    tools = schemas_for(job.spec.web)

    async def try_out(place: int, question: Question) -> Row | Reject:
        for sample in range(spec.tries):
            attempt = await attempts.make("cold_start", place, question, sample, spec)
            if (flaw := _flaw(attempt)) is None:
                messages = attempt.episode.messages
                images = [f"{IMAGES_FOLDER}/{name}" for message in messages for name in pictures_of(message)]
                row = {"question_id": question.id, "sample": sample, "agent": spec.agent, "correct": True}
                row |= {"mode": question.mode, "domain": question.domain, "depth": question.depth}
                return row | {"answer": question.answer, "images": images, "tools": tools, "messages": messages}
        return Reject(str(flaw))

    return await sift(job, "cold_start", pool, spec.count, spec.agent != SCRIPTED, try_out)


def _flaw(attempt: Attempt) -> str | None:
    if attempt.correct is None:
        return NOT_JUDGED
    if attempt.episode.ended != "answered":
        return "too long"
    return attempt.review.flaw if attempt.correct else "wrong answer"
