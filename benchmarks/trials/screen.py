"""Tries the closed-book check of several drafts at once, and counts the calls for each question that is accepted."""

import asyncio
from dataclasses import replace

from candidates import Bill, candidates, rate
from common import MODEL, Trial, context_for, from_arguments

from unibrowse.runtime.job import Job
from unibrowse.runtime.operators.operator import Reject
from unibrowse.runtime.operators.screen import Screen
from unibrowse.runtime.operators.verify import Verify
from unibrowse.runtime.questions.question import Question

WANTED = {"text": 80, "image_to_text": 30, "text_to_image": 20}
PLANTED = 10


def in_groups(job: Job, *quotas: list[Question]) -> None:
    places = {question.id: (quota, place) for quota in quotas for place, question in enumerate(quota)}

    def group_of(question: Question, size: int) -> list[Question]:
        quota, place = places[question.id]
        return quota[place - place % size :][:size]

    job.candidates.group_of = group_of


async def is_caught(job: Job, question: Question) -> bool:
    return isinstance(await Screen(job).process(question, context_for(job, "screen", question)), Reject)


async def main(trial: Trial) -> None:
    modes = {"text": 0.5, "image_to_text": 0.3, "text_to_image": 0.2}
    async with trial.job("geo", world=trial.geo, questions={"modes": modes}, verify={"model": MODEL}) as job:
        quotas = [
            await candidates(job, **{mode: number + PLANTED * (mode == "text")}) for mode, number in WANTED.items()
        ]
        naming = [
            replace(q, question=f"{q.question} It is sometimes listed under {q.answer}.") for q in quotas[0][-PLANTED:]
        ]
        del quotas[0][-PLANTED:]
        in_groups(job, *quotas, naming)
        (bill := Bill()).watch(job)
        await asyncio.gather(
            *(bill.through(job, [Screen(job), Verify(job)], question) for quota in quotas for question in quota),
            rate("named answers caught", ((question.question, is_caught(job, question)) for question in naming)),
        )
    bill.print()


if __name__ == "__main__":
    asyncio.run(main(from_arguments(__doc__)))
