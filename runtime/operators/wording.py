"""Has a model word a proven question, and a fresh call check the wording. Neither call sees a hidden entity."""

import re
import unicodedata
from dataclasses import replace

from pydantic import BaseModel

from ..calling.asking import in_json
from ..job import Job
from ..questions.edits.near_misses import NearMisses
from ..questions.leaks import gives_away
from ..questions.question import Question
from ..world.accents import fold
from .operator import LEAK, Context, Reject

_QUESTION = re.compile(r"<question>((?:(?!<question>).)*?)</question>", re.DOTALL)
_NUMBER = re.compile(r"\d+(?:[.,'’٫٬]\d+|\s\d{3}(?!\d))*")


class _Verdict(BaseModel):
    clues_hold: list[bool]
    adds_nothing: bool
    asks_the_same: bool
    in_language: bool

    def fault(self) -> str | None:
        faults = {
            "a clue is lost or changed": not all(self.clues_hold),
            "something is added": not self.adds_nothing,
            "it asks for something else": not self.asks_the_same,
            "it is in another language": not self.in_language,
        }
        return next((fault for fault, is_found in faults.items() if is_found), None)


class Word:
    def __init__(self, job: Job) -> None:
        assert job.spec.wording
        self._model, self._language = job.spec.wording.model, job.spec.language
        self._world, self._near_misses = job.world, NearMisses(job.world)

    async def process(self, question: Question, context: Context) -> Question | Reject:
        if not question.is_proven:
            return question
        text = await self.worded(question, context)
        if fault := self.plain_fault(question, text) or await self.judged_fault(question, text, context):
            return Reject(fault)
        return replace(question, question=text, checks=question.checks | {"wording": True})

    async def worded(self, question: Question, context: Context) -> str:
        clues = [clue.text for clue in question.clues if clue.kind != "type"]
        case = {"draft": question.question, "clues": clues, "names": _names(question), "language": self._language}
        return await context.ask(self._model, "wording", case, _question_in)

    def plain_fault(self, question: Question, text: str) -> str | None:
        """What can be found at no cost."""
        if not all(_plain(name) in _plain(text) for name in _names(question)):
            return "a given name is lost or changed"
        if not all(_figures(clue.text) <= _figures(text) for clue in question.clues if clue.between):
            return "a range is lost or changed"
        return LEAK.reason if gives_away(text, question, self._world) else None

    async def judged_fault(self, question: Question, text: str, context: Context) -> str | None:
        clues = [
            {"number": number, "clue": clue.text} | ({"rival": facts} if facts else {})
            for number, (clue, facts) in enumerate(self._near_misses.of(question), 1)
        ]
        case = {"draft": question.question, "clues": clues, "question": text, "language": self._language}
        read = in_json(_Verdict, lambda verdict: len(verdict.clues_hold) == len(clues))
        return (await context.ask(self._model, "wording_check", case, read)).fault()


def _names(question: Question) -> list[str]:
    return list(dict.fromkeys(clue.given for clue in question.clues if clue.given and clue.kind != "type"))


def _plain(text: str) -> str:
    """Models curl apostrophes."""
    return " ".join(fold(text).replace("’", "'").split())


def _figures(text: str) -> set[str]:
    """Each number's significant digits, which "1.5 million", "1 500 000" and "150万" share."""
    digits = (filter(str.isdecimal, number) for number in _NUMBER.findall(text))
    return {"".join(str(unicodedata.decimal(digit)) for digit in number).strip("0") for number in digits}


def _question_in(reply: str) -> str | None:
    return " ".join(next(reversed(_QUESTION.findall(reply)), "").split()) or None
