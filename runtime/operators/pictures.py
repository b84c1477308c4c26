"""Gives a question the disguised picture that it is shown with."""

from dataclasses import replace
from random import Random

from ...compiler.sections.questions import SHOWS_PICTURE
from ..execution.bench import Bench
from ..execution.work import Work
from ..job import Job
from ..messages import IMAGES_FOLDER, picture_name
from ..questions.question import Question
from .operator import Context


class ShowPicture:
    def __init__(self, job: Job) -> None:
        asked = job.spec.questions
        share = sum(asked.modes.get(mode, 0) for mode in SHOWS_PICTURE)
        self._workers, self._work = job.workers, Work("pictures", round(asked.count * share))

    async def process(self, question: Question, context: Context) -> Question:
        given = [picture_name(item.picture) for item in question.pictured if item.picture]
        if not given:
            return question
        names = await self._workers.apply(self._work, _disguised, [(name, context.random()) for name in given])
        return replace(question, images=tuple(f"{IMAGES_FOLDER}/{name}" for name in names))


async def _disguised(bench: Bench, given: list[tuple[str, Random]]) -> list[str]:
    from ..pictures.disguise import disguise

    return [bench.store.keep_picture(disguise(bench.world.picture_file(name), rng), ".jpg") for name, rng in given]
