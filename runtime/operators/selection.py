"""The rollouts and select steps: the questions that the student has most to learn from."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from statistics import fmean

from ...compiler.conditions.expressions import evaluate, parse
from ...compiler.sections.agent import RolloutsSpec, SelectSpec
from ...compiler.sections.marks import SCRIPTED
from ..agent.exploration import exploration_degree
from ..calling.asking import NoAnswer
from ..checking.second_answers import NO_SECOND_ANSWER, second_answer, wrong_answers
from ..job import Job
from ..output import Row
from ..questions.question import Question
from ..spool import Spool
from ..tasks import for_each
from .attempts import Attempt, Attempts
from .operator import Reject
from .pools import Pool
from .sieve import NOT_JUDGED, sift


async def select(job: Job, rollouts: RolloutsSpec, spec: SelectSpec, pool: Pool, attempts: Attempts) -> Spool:
    """The rows of rl.jsonl."""
    keep = parse(spec.keep) if spec.keep else None

    async def try_out(place: int, question: Question) -> Row | Reject:
        made: dict[int, Attempt] = {}

        async def roll_out(sample: int) -> None:
            made[sample] = await attempts.make("rollouts", place, question, sample, rollouts)

        await for_each(range(rollouts.per_question), roll_out, rollouts.per_question)
        if not (judged := [attempt for _, attempt in sorted(made.items()) if attempt.correct is not None]):
            return Reject(NOT_JUDGED)
        if isinstance(tested := await _tested(job, pool, question, judged), Reject):
            return tested
        measures = _measures(judged)
        if keep and not evaluate(
            keep, measures | {"depth": question.depth, "mode": question.mode, "domain": question.domain}
        ):
            return Reject("does not meet select.keep")
        return asdict(tested) | measures

    return await sift(job, "select", pool, spec.count, rollouts.agent != SCRIPTED, try_out)


async def _tested(job: Job, pool: Pool, question: Question, judged: Sequence[Attempt]) -> Question | Reject:
    """A second answer would be punished in RL, though it is right. What is learnt goes into questions.jsonl too."""
    verify, wrong = job.spec.verify, wrong_answers(attempt.episode for attempt in judged if not attempt.correct)
    if not (verify and verify.second_answers and wrong):
        return question
    try:
        second = await second_answer(question, wrong, verify.model, job)
    except NoAnswer as error:
        return Reject(f"a wrong answer could not be tested: {error}")
    scope = question.scope if second is None else f'{question.scope}; beyond that, "{second}" also fits'
    tested = replace(question, checks=question.checks | {NO_SECOND_ANSWER: second is None}, scope=scope)
    pool.questions.amend(tested)
    return tested if second is None else Reject(f"has a second answer: {second}")


def _measures(judged: Sequence[Attempt]) -> Row:
    successes = [attempt for attempt in judged if attempt.correct]
    shown_at = [attempt.review.answer_step for attempt in successes if attempt.review.answer_step]
    return {
        "pass_rate": len(successes) / len(judged),
        "exploration": exploration_degree((attempt.episode.steps, attempt.correct) for attempt in judged),
        "answer_step": fmean(shown_at) if shown_at else None,
        "turns": fmean(attempt.episode.turns for attempt in judged),
        "tool_calls": fmean(len(attempt.episode.steps) for attempt in judged),
        "rollouts": len(judged),
        "successes": len(successes),
    }
