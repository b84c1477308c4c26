"""Tries the prompts of `vision` on geo's flags and on paintings, then plants faults for its checks."""

import asyncio
from contextlib import suppress
from dataclasses import replace

from candidates import Bill, candidates, paintings, rate
from common import MODEL, Trial, context_for, from_arguments, report

from unibrowse.runtime.calling.asking import NoAnswer
from unibrowse.runtime.checking.graph import target_of
from unibrowse.runtime.checking.ideas import Idea
from unibrowse.runtime.checking.seeing import FAULTS, UNSEEN, Seer
from unibrowse.runtime.checking.subjects import Photo
from unibrowse.runtime.job import Job
from unibrowse.runtime.operators.operator import Reject
from unibrowse.runtime.operators.verify import Verify
from unibrowse.runtime.operators.vision import Vision

WRONG_PICTURES = 4
WELL_KNOWN = {
    "Japan": ("What shape is in the centre of {}?", "circle", "disc"),
    "Switzerland": ("What shape is in the centre of {}?", "cross"),
    "Mexico": ("What bird is on {}?", "eagle"),
    "Germany": ("What colour is the top band of {}?", "black"),
    "Greece": ("How many stripes are on {}?", "nine"),
    "Lebanon": ("What kind of tree is on {}?", "cedar"),
    "The Last Supper": ("What piece of furniture runs across {}?", "table"),
    "The Arnolfini Portrait": ("What hangs in the middle of the back wall in {}?", "mirror"),
    "Las Meninas": ("What animal lies in the foreground of {}?", "dog", "mastiff"),
    "Oath of the Horatii": ("What does the man in the centre of {} hold up?", "swords"),
    "Impression, Sunrise": ("What colour is the disc in the sky of {}?", "orange", "red"),
}
Tested = tuple[Seer, dict[Idea, Photo | Reject]]


def changed(idea: Idea) -> Idea:
    """To a near answer where there is one."""
    if idea.answer.isdigit():
        return Idea.of(idea.asking, str(int(idea.answer) + 1), ())
    if idea.topic == "colour":
        return Idea.of(idea.asking, "orange" if idea.answer == "red" else "red", ())
    return Idea.of(idea.asking, "basket" if idea.answer == "bird" else "bird", ())


async def is_refused(seer: Seer, ideas: list[Idea], place: int) -> bool:
    return (await seer.confirmed(ideas))[ideas[place]] == UNSEEN


async def is_known(seer: Seer, idea: Idea) -> bool:
    return bool(await seer.known([idea]))


async def plant(kind: str, tested: list[Tested]) -> None:
    """Every well-formed proposal is put to a fresh look. A changed answer then costs no other call."""
    answers, pictures, naming = [], [], []
    formed = [
        (seer, ideas) for seer, verdicts in tested if (ideas := [idea for idea in verdicts if idea.is_well_formed])
    ]
    looks = await asyncio.gather(*(seer.confirmed(ideas) for seer, ideas in formed))
    report(f"{kind}: confirmed by a fresh look", [seen != UNSEEN for look in looks for seen in look.values()])
    for number, ((seer, ideas), verdicts) in enumerate(zip(formed, looks, strict=True)):
        own, other = seer.subject, formed[number - 1][0].subject
        misled = replace(seer, subject=replace(own, found=[replace(other.found[0], caption=own.found[0].caption)]))
        for place, idea in enumerate(ideas):
            if verdicts[idea] != UNSEEN:
                label, spoilt = f"{own.name}: {idea.asking} [{idea.answer}]", [*ideas]
                spoilt[place] = changed(idea)
                answers.append((f"{label} as {spoilt[place].answer}", is_refused(seer, spoilt, place)))
                naming.append(not replace(idea, asking=f"{idea.asking} Look for {idea.answer}.").is_well_formed)
                if number < WRONG_PICTURES:
                    pictures.append((f"{label} in {other.name}", is_refused(misled, ideas, place)))
    report(f"{kind}: questions that name their answer caught", naming)
    await asyncio.gather(
        rate(f"{kind}: changed answers caught", answers), rate(f"{kind}: wrong pictures caught", pictures)
    )


async def try_kind(job: Job, kind: str, bill: Bill) -> None:
    vision, world = Vision(job), job.world
    questions = await candidates(job, text_to_image=9, image_to_image=4)
    context, tested = context_for(job, "vision", questions[0]), list[Tested]()

    async def seer_of(entity: int) -> Seer | None:
        subject = await vision.subjects.gather(entity, kind)
        return subject and Seer(MODEL, subject, context)

    async def look(entity: int) -> None:
        assert job.spec.vision
        with suppress(NoAnswer):
            if seer := await seer_of(entity):
                tested.append((seer, await seer.test(await seer.propose(job.spec.vision.proposals, faces=False))))

    known = [
        (f"{name}: {asking}", is_known(seer, Idea.of(asking, answer, aliases)))
        for name, (asking, answer, *aliases) in WELL_KNOWN.items()
        for entity in world.named(name)
        if (seer := await seer_of(entity))
    ]
    await asyncio.gather(
        rate(f"{kind}: questions that the name answers caught", known),
        *(look(target_of(question, world)) for question in questions),
    )
    tested.sort(key=lambda pair: pair[0].subject.name)
    for seer, verdicts in tested:
        print(f"{seer.subject.name}: {seer.subject.found[0].file}")
        for idea, verdict in verdicts.items():
            print(f"  {verdict.reason if isinstance(verdict, Reject) else 'PASSED'}: {idea.asking} {idea.answers}")
    every = [verdict for _, verdicts in tested for verdict in verdicts.values()]
    report(f"{kind}: targets with every reply read", [n < len(tested) for n in range(len(questions))])
    report(f"{kind}: proposals passed", [isinstance(verdict, Photo) for verdict in every])
    for fault in FAULTS:
        report(f"  {fault.reason}", [verdict == fault for verdict in every])
    stages = [vision, Verify(job)]
    await asyncio.gather(plant(kind, tested), *(bill.through(job, stages, question) for question in questions))


async def main(trial: Trial) -> None:
    async def on(kind: str, world: dict[str, object]) -> None:
        questions = {"modes": {"text_to_image": 0.5, "image_to_image": 0.5}, "depth": [2, 3]}
        steps = {"vision": {"model": MODEL}, "verify": {"model": MODEL}}
        async with trial.job(f"vision-{kind}", world=world, questions=questions, **steps) as job:
            (bill := Bill()).watch(job)
            await try_kind(job, kind, bill)
        print(f"Calls on {kind}s")
        bill.print()

    await asyncio.gather(on("flag", trial.geo), on("painting", dict(paintings(trial))))


if __name__ == "__main__":
    asyncio.run(main(from_arguments(__doc__)))
