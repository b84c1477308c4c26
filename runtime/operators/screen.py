"""The closed-book check, on several drafts in one call, before anything else is paid for them.

A strong model can answer most questions about a famous part of the world, so most of the calls would go on rejections.
"""

from dataclasses import replace

from ...compiler.sections.questions import ASKS_ABOUT_PICTURE
from ...compiler.sections.verify import SCREENED_AT_ONCE
from ..calling.asking import NoAnswer
from ..checking.giveaway import originals_of
from ..checking.guessing import CLOSED_BOOK, Guesser
from ..job import Job
from ..questions.question import Question
from .operator import Context, Reject
from .verify import TOO_EASY


class Screen:
    def __init__(self, job: Job) -> None:
        assert job.spec.verify
        self._job, self._guesser = job, Guesser(job, job.spec.verify.model)
        self._originals: dict[str, list[str]] = {}
        """By question, since each member of a group needs the pictures of them all."""

    async def process(self, question: Question, context: Context) -> Question | Reject:
        job = self._job
        if not question.is_proven or (job.spec.vision and question.mode in ASKS_ABOUT_PICTURE):
            return question  # It is not yet the question that will be asked.
        group = [(one, self._pictures_of(one)) for one in job.candidates.group_of(question, SCREENED_AT_ONCE)]
        try:
            guess = await self._guesser.guess_among(question, group, context)
        except NoAnswer:
            return question  # `verify` puts it to the model by itself.
        if guess == "right":
            return TOO_EASY
        # Otherwise the drafts that a strong model "fails" would be, above all, those where the graph lacks a fact.
        if guess == "sure of another":
            return Reject("a model is sure of another answer")
        return replace(question, checks=question.checks | {CLOSED_BOOK: True})

    def _pictures_of(self, question: Question) -> list[str]:
        if question.id not in self._originals:
            self._originals[question.id] = originals_of(question, self._job)
        return self._originals[question.id]
