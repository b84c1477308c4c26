"""Whether a model finds an answer with no tools."""

from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel, model_validator
from rapidfuzz.fuzz import token_set_ratio

from ..agent.answers import matches, normalised, says
from ..agent.judging import is_right
from ..calling.asking import in_json
from ..job import Job
from ..operators.operator import Context
from ..questions.question import Question
from .forms import Named
from .graph import about_target

CLOSED_BOOK = "closed_book"
_ALIKE = 70


class _Guess(BaseModel):
    subject: Named | None = None
    """Whose picture the question asks about."""
    answer: Named | None
    sure: bool = False


class _LoneGuess(_Guess):
    @model_validator(mode="before")
    @classmethod
    def _follows_the_prompt(cls, given: object) -> object:
        """Any stray JSON may have an "answer", and it would pass for a wrong guess."""
        if isinstance(given, dict) and "subject" not in given and isinstance(given.get("answer"), str):
            raise ValueError("it is not in the prompt's form")
        return given


class _Guesses(BaseModel):
    guesses: list[_Guess]


class Guesser:
    def __init__(self, job: Job, model: str) -> None:
        self._job, self._model = job, model
        self._judge = job.spec.judge.model if job.spec.judge else model

    async def answers(self, question: Question, pictures: Sequence[str], context: Context) -> bool:
        return await self._solves(await self._guess(question, pictures, context), question)

    async def guess_among(
        self, question: Question, group: Sequence[tuple[Question, Sequence[str]]], context: Context
    ) -> Literal["right", "wrong", "sure of another"]:
        """`group` holds the question, and each one's pictures. All its members make the same call."""
        pictures = list(dict.fromkeys(name for _, shown in group for name in shown))
        asked = {
            str(number): {"question": one.question} | ({"picture": pictures.index(shown[0]) + 1} if shown else {})
            for number, (one, shown) in enumerate(group, 1)
        }
        read = in_json(_Guesses, lambda reply: len(reply.guesses) == len(group))
        reply = await context.ask(self._model, "verify_screen", asked, read, pictures, has_fallback=True)
        guess = reply.guesses[[one.id for one, _ in group].index(question.id)]
        if await self._solves(guess, question):
            return "right"
        # A model that has found the target and misremembers its picture has found no second answer.
        found = guess.subject if question.attribute else guess.answer
        is_other = guess.sure and found and not await self._is(found, about_target(question, self._job.world))
        return "sure of another" if is_other else "wrong"

    async def _solves(self, guess: _Guess, question: Question) -> bool:
        """A colour or a count can be hit by luck, so it counts only along with the target.

        Dropping the lucky hits would rid the set of just those answers that the model likes to guess.
        """
        if question.attribute and not await self._is(guess.subject, about_target(question, self._job.world)):
            return False
        return await self._is(guess.answer, question)

    async def finds_target_blind(self, question: Question, context: Context) -> bool:
        """Without the picture that the question is shown with."""
        guess = await self._guess(question, (), context)
        found = guess.subject if question.attribute else guess.answer
        return await self._is(found, about_target(question, self._job.world))

    async def _guess(self, question: Question, pictures: Sequence[str], context: Context) -> _Guess:
        case = {"question": question.question}
        return await context.ask(self._model, "verify_closed_book", case, in_json(_LoneGuess), pictures)

    async def _is(self, guess: Named | None, question: Question) -> bool:
        """Most guesses are plainly something else, so the judge is paid only for one that resembles the answer."""
        right = (question.answer, *question.aliases)
        if guess is None:
            return False
        if any(matches(name, right) for name in guess.names):
            return True
        resembles = any(_resembles(name, own) for name in guess.names for own in right)
        return resembles and await is_right(guess.name, question, self._job.services, self._judge)


def _resembles(guess: str, name: str) -> bool:
    return says(guess, [name]) or token_set_ratio(normalised(guess), normalised(name)) >= _ALIKE
