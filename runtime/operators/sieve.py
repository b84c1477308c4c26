"""What cold start and selection have in common: go through a pool of questions and keep some."""

from collections import Counter
from collections.abc import Awaitable, Callable
from itertools import repeat

from ..calling.meter import working_on
from ..job import Job
from ..lanes import Lane, fill
from ..output import Row
from ..questions.question import Question
from ..spool import Spool
from ..tasks import for_each
from .operator import Reject
from .pipeline import ranked, rejection
from .pools import Pool

NOT_JUDGED = "could not be judged"


async def sift(
    job: Job,
    step: str,
    pool: Pool,
    count: int | None,
    costs_calls: bool,
    try_out: Callable[[int, Question], Awaitable[Row | Reject]],
) -> Spool:
    """The first `count` rows that are kept, or with no count all that the pool gives as it stands.

    Rejections are counted by the part of their reason before any colon.
    """
    kept = job.spool()
    rejects: dict[int, tuple[Question, str]] = {}

    async def draw(place: int) -> tuple[int, Question] | None:
        question = await pool.get(place)
        return (place, question) if question else None

    async def process(candidate: tuple[int, Question]) -> Question | None:
        place, question = candidate
        with working_on(question.id):
            verdict = await try_out(place, question)
        if isinstance(verdict, Reject):
            rejects[place] = question, verdict.reason
        else:
            kept.add((place,), verdict)
        job.on_progress(step, len(kept) + (0 if count else len(rejects)), count or len(pool.first))
        return None if place in rejects else question

    lane = Lane(draw, process)
    if count:
        await fill(repeat(lane, count), [lane], job.spec.runtime.concurrency)
    else:
        await for_each(enumerate(pool.first), process, job.spec.runtime.concurrency)

    dropped, tried = [rejects[place] for place in sorted(rejects)], len(kept) + len(rejects)
    reasons = ranked(Counter(reason.partition(": ")[0] for _, reason in dropped))
    job.funnel[step] = {"in": tried, "out": len(kept), "rejected": reasons}
    if costs_calls:
        job.rejected += [rejection(question, step, reason) for question, reason in dropped]
    why = ", ".join(f"{reason}: {number:,}" for reason, number in reasons.items())
    if count and len(kept) < count:
        end = "the training split has no more questions" if lane.has_run_dry else "too few pass to go on"
        job.shortfalls.append(f"{step} kept {len(kept):,} of {count:,} after {tried:,} questions: {end} ({why})")
    elif dropped and reasons.get(NOT_JUDGED) == tried:
        job.shortfalls.append(f"{step} could not judge any episode: see `outage` in trajectories.jsonl")
    elif not kept:
        job.notes.append(f"{step} kept nothing ({why or 'its share of the training split is empty'})")
    return kept
