"""Has a model word a proven question, and a fresh call check the wording. Neither call sees a hidden entity."""

import re
from collections import Counter
from dataclasses import replace

from pydantic import BaseModel, PrivateAttr, StrictBool, ValidationError

from ...compiler.errors import UnibrowseError
from ..agent.policy import ContextFull, Outage
from ..messages import text_of
from ..prompting import asking
from ..questions.leaks import fold, gives_away
from ..questions.question import Question
from .operator import LEAK, Context, Operator, Reject

_QUESTION = re.compile(r"<question>((?:(?!<question>).)*?)</question>", re.DOTALL)
_VERDICT = re.compile(r'\{[^{}]*"clues_hold"[^{}]*\}')
_MOST_BEFORE_ONE_PASSES = 30


class _Verdict(BaseModel):
    clues_hold: list[StrictBool]
    adds_nothing: StrictBool
    asks_the_same: StrictBool
    in_language: StrictBool

    def fault(self) -> str | None:
        faults = {
            "a clue is lost or changed": not all(self.clues_hold),
            "something is added": not self.adds_nothing,
            "it asks for something else": not self.asks_the_same,
            "it is in another language": not self.in_language,
        }
        return next((fault for fault, is_found in faults.items() if is_found), None)


class Word(Operator):
    model: str
    language: str

    _outcomes: Counter[str | None] = PrivateAttr(default_factory=Counter)

    async def process(self, question: Question, context: Context) -> Question | Reject:
        try:
            verdict = await self._worded(question, context)
        except (Outage, ContextFull):
            verdict = Reject("the model gave no reply")
        self._outcomes[verdict.reason if isinstance(verdict, Reject) else None] += 1
        if None not in self._outcomes and self._outcomes.total() >= _MOST_BEFORE_ONE_PASSES:
            [(reason, _)] = self._outcomes.most_common(1)
            raise UnibrowseError(f'model "{self.model}" worded none of its first questions well enough: {reason}')
        return verdict

    async def _worded(self, question: Question, context: Context) -> Question | Reject:
        needed = [clue for clue in question.clues if clue.kind != "type"]
        clues, names = [clue.text for clue in needed], [clue.given for clue in needed if clue.given]
        case = {"draft": question.question, "language": self.language}

        reply = await context.chat(self.model, asking("word", **case, clues=clues, names=names))
        if not (text := " ".join(_last(_QUESTION, text_of(reply)).split())):
            return Reject("the reply holds no question")
        # The free checks come before the paid one.
        if not all(fold(name) in fold(text) for name in names):
            return Reject("a given name is lost or changed")
        if gives_away(text, question, context.world):
            return LEAK

        numbered = {str(number): clue for number, clue in enumerate(clues, 1)}
        reply = await context.chat(self.model, asking("check_wording", **case, clues=numbered, question=text))
        if fault := _fault(text_of(reply), len(clues)):
            return Reject(fault)
        return replace(question, question=text, checks=question.checks | {"wording": True})


def _last(pattern: re.Pattern[str], reply: str) -> str:
    return next(reversed(pattern.findall(reply.rpartition("</think>")[2])), "")


def _fault(reply: str, clues: int) -> str | None:
    try:
        verdict = _Verdict.model_validate_json(_last(_VERDICT, reply))
    except ValidationError:
        verdict = None
    return verdict.fault() if verdict and len(verdict.clues_hold) == clues else "the check gave no verdict"
