"""Has a model propose questions about a subject's picture, and fresh calls test them all at once."""

from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import BaseModel

from ..calling.asking import in_json
from ..operators.operator import Context, Reject
from .ideas import Idea
from .subjects import Photo, Subject

CHECKS = ("not_stated", "name_alone", "seen_in_search")
ILL_FORMED = Reject("no open question with a short answer was proposed")
STATED = Reject("its name or a page states the answer")
KNOWN = Reject("a model answers from the name alone")
UNSEEN = Reject("the answer does not hold in the pictures that a search returns")
FAULTS = (ILL_FORMED, STATED, KNOWN, UNSEEN)
"""In the order in which they are looked for, which is cheapest first."""

_Said = str | int | None


class _Proposed(BaseModel):
    question: str
    answer: str | int
    aliases: list[str | int] = []


class _Proposals(BaseModel):
    proposals: list[_Proposed]


class _Recalled(BaseModel):
    answers: list[_Said]


class _Look(BaseModel):
    shows_subject: bool
    answers: list[_Said]


class _Looks(BaseModel):
    pictures: list[_Look]


@dataclass(frozen=True)
class Seer:
    """No call depends on more than the subject, so all questions with one target share them. Each raises NoAnswer."""

    model: str
    subject: Subject
    context: Context

    async def propose(self, count: int, faces: bool) -> list[Idea]:
        photos = self.subject.own or self.subject.found
        case = self.subject.case | {"count": count, "faces": faces, "captions": [photo.caption for photo in photos]}
        reply = await self.context.ask(self.model, "vision", case, in_json(_Proposals), [p.shown for p in photos])
        ideas = (Idea.of(idea.question, str(idea.answer), map(str, idea.aliases)) for idea in reply.proposals[:count])
        return list(dict.fromkeys(ideas))

    async def test(self, ideas: Sequence[Idea]) -> dict[Idea, Photo | Reject]:
        """For each, a picture that confirms it, or its fault."""
        subject = self.subject
        verdicts: dict[Idea, Photo | Reject] = {}
        for idea in ideas:
            if not idea.is_well_formed:
                verdicts[idea] = ILL_FORMED
            elif idea.is_stated(subject.name, subject.kind, subject.sentences):
                verdicts[idea] = STATED
        if left := [idea for idea in ideas if idea not in verdicts]:
            verdicts |= dict.fromkeys(await self.known(left), KNOWN)
        if left := [idea for idea in ideas if idea not in verdicts]:
            verdicts |= await self.confirmed(left)
        return verdicts

    async def known(self, ideas: Sequence[Idea]) -> list[Idea]:
        read = in_json(_Recalled, lambda reply: len(reply.answers) == len(ideas))
        reply = await self.context.ask(self.model, "vision_name", self._case(ideas), read)
        return [idea for idea, said in zip(ideas, reply.answers, strict=True) if said and idea.is_hit_by(str(said))]

    async def confirmed(self, ideas: Sequence[Idea]) -> dict[Idea, Photo | Reject]:
        photos = self.subject.found
        case = self._case(ideas) | {"captions": [photo.caption for photo in photos]}

        def is_whole(reply: _Looks) -> bool:
            counts = (len(look.answers) for look in reply.pictures if look.shows_subject)
            return len(reply.pictures) == len(photos) and all(count == len(ideas) for count in counts)

        read, shown = in_json(_Looks, is_whole), [photo.shown for photo in photos]
        reply = await self.context.ask(self.model, "vision_confirm", case, read, shown)
        looks = [(photo, look) for photo, look in zip(photos, reply.pictures, strict=True) if look.shows_subject]
        return {
            idea: _confirming(idea, [(photo, look.answers[place]) for photo, look in looks])
            for place, idea in enumerate(ideas)
        }

    def _case(self, ideas: Sequence[Idea]) -> dict[str, object]:
        picture = f"the {self.subject.kind}"
        numbered = {str(number): idea.asking.replace("{}", picture) for number, idea in enumerate(ideas, 1)}
        return self.subject.case | {"questions": numbered}


def _confirming(idea: Idea, looks: Sequence[tuple[Photo, _Said]]) -> Photo | Reject:
    """Most pictures of the subject must give the answer, and none another."""
    answered = [(photo, str(said)) for photo, said in looks if said is not None]
    holds = 2 * len(answered) > len(looks) and all(idea.agrees_with(said) for _, said in answered)
    return answered[0][0] if holds else UNSEEN
