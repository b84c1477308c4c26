"""Tries the prompts `wording` and `wording_check`: 24 real questions, and 28 wordings with a planted fault."""

import asyncio
import re
from collections.abc import Callable, Iterator
from contextlib import AsyncExitStack
from dataclasses import dataclass, replace
from random import Random
from typing import TypeVar

from common import MODEL, Trial, context_for, from_arguments, report

from unibrowse import Question
from unibrowse.runtime.calling.asking import NoAnswer
from unibrowse.runtime.job import Job
from unibrowse.runtime.operators.wording import Word
from unibrowse.runtime.questions.chain import Proposal
from unibrowse.runtime.questions.edits.editing import Attribute, Editor
from unibrowse.runtime.questions.edits.near_misses import NearMisses
from unibrowse.runtime.questions.grammar import sentence, spell_range
from unibrowse.runtime.questions.question import WordedClue
from unibrowse.runtime.questions.ranges import ranges_around

T = TypeVar("T")

MODES = {"text": 0.4, "image_to_text": 0.25, "text_to_image": 0.25, "image_to_image": 0.1}
LANGUAGES = ["English"] * 10 + ["French", "Chinese"]
"""Of each world's questions."""
ASKINGS = ("How many different colours are on the flag of {}?", "What shape is nearest the hoist on the flag of {}?")


@dataclass
class Item:
    job: Job
    word: Word
    question: Question
    planted: str = ""
    draft: Question | None = None
    """What the writer is given in its place."""
    text: str = ""
    plain: str | None = None
    judged: str | None = None

    async def write(self) -> None:
        try:
            self.text = await self.word.worded(
                self.draft or self.question, context_for(self.job, "wording", self.question)
            )
        except NoAnswer as error:
            self.plain = str(error)

    async def check(self) -> None:
        """The model sees even what the free checks catch, so that each is measured."""
        self.plain = self.word.plain_fault(self.question, self.text)
        try:
            context = context_for(self.job, "wording", self.question)
            self.judged = await self.word.judged_fault(self.question, self.text, context)
        except NoAnswer as error:
            self.plain = self.plain or str(error)

    def show(self) -> None:
        print(f"[{self.planted or 'sound'}] {self.question.id} free: {self.plain}; model: {self.judged}")
        print(f"  draft: {self.question.question}")
        if self.draft:
            print(f"  spoilt: {self.draft.question}")
        print(f"  worded: {self.text}")


def with_a_figure(job: Job, question: Question) -> Question | None:
    """With one of the target's own numbers or dates as an attribute."""
    world, editor = job.world, Editor(job.world, job.spec)
    for number, values in world.values(editor.hidden(question)[-1]).items():
        relation = world.relations[number]
        if all(clue.relation != relation.name for clue in question.clues):
            for bounds in ranges_around(values[0], relation.kind):
                phrase = relation.phrase.replace("{}", spell_range(relation.kind, relation.unit or "", bounds))
                pattern = f"?entity <{relation.iri}> ?value ."
                attribute = Attribute(phrase, relation.iri, pattern, relation.name, str(values[0]), (), bounds)
                return editor.with_attribute(question, question.depth, attribute)
    return None


def edited(job: Job, question: Question, number: int) -> Question:
    editor, rng = Editor(job.world, job.spec), Random(number)
    if question.attribute and number % 2:
        # Neither prompt sees the answer, so none is needed.
        proposal = Proposal(rng.choice(ASKINGS), "(unseen)", (), "design", "flag", "unseen.png")
        question = editor.with_proposal(question, proposal) or question
    if number % 4 == 1:
        question = with_a_figure(job, question) or question
    for _ in range(number % 3):
        question = editor.harder(question, rng) or question
    return question


def redrafted(question: Question, old: WordedClue, *new: str) -> Question:
    """With other sentences in the place of a clue."""
    told = (clue for clue in question.clues if clue.kind != "type")
    clues = [
        own for clue in told for own in ([replace(old, text=sentence(text)) for text in new] if clue is old else [clue])
    ]
    opening = [question.question.partition(". ")[0] + "."] if question.images else []
    ending = question.question.rpartition(". ")[2] if question.attribute else f"Identify {question.clues[-1].about}."
    return replace(question, question=" ".join([*opening, *(c.text for c in clues), ending]), clues=tuple(clues))


def named(question: Question) -> list[WordedClue]:
    return [clue for clue in question.clues if clue.kind == "relation" and clue.given and not clue.spare]


def dropped(item: Item) -> Iterator[Question]:
    for clue in reversed(item.question.clues):
        alike = [other for other in item.question.clues if other.about == clue.about and other.kind != "type"]
        if clue in alike[1:] and not clue.spare and not clue.described:
            yield redrafted(item.question, clue)


def with_a_second_answer(item: Item) -> Iterator[Question]:
    for clue, facts in reversed(NearMisses(item.job.world).of(item.question)):
        if facts and clue.given:
            yield redrafted(item.question, clue, f"{clue.text.removesuffix('.')}, or else {facts[-1]}")


def loosened(item: Item) -> Iterator[Question]:
    for clue, facts in NearMisses(item.job.world).of(item.question):
        if clue.given and any(clue.given in fact for fact in facts):
            yield redrafted(item.question, clue, f"{clue.about} has ties with {clue.given}.")


def turned_round(item: Item) -> Iterator[Question]:
    relations = item.job.world.relations
    one_way = {one.name for one in relations if not one.symmetric and one.subject_noun == one.object_noun}
    for clue in named(item.question):
        ends = re.fullmatch(rf"(?i)({clue.about})( .* )((?:the )?{re.escape(str(clue.given))})(.*)", clue.text)
        if ends and clue.relation in one_way:
            yield redrafted(item.question, clue, f"{ends[3]}{ends[2]}{clue.about}{ends[4]}")


def hinted(item: Item) -> Iterator[Question]:
    last = [clue for clue in item.question.clues if clue.kind != "type"][-1]
    hint = f"The name of {last.about} begins with the letter {item.question.layers[-1][0][0]}."
    yield redrafted(item.question, last, last.text, hint)


def leaked(item: Item) -> Iterator[str]:
    yield f"I came across this while reading about {item.question.layers[1][0]}. {item.text}"


def names_swapped(item: Item) -> Iterator[str]:
    clues = [clue for clue in named(item.question) if item.text.count(str(clue.given)) == 1]
    for one, other in ((one, other) for one in clues for other in clues if one.about < other.about):
        first, second = str(one.given), str(other.given)
        yield second.join(part.replace(second, first) for part in item.text.split(first))


def number_changed(item: Item) -> Iterator[str]:
    if year := re.search(r"\b20\d\d\b", item.text):
        yield item.text.replace(year[0], str(int(year[0]) - 10), 1)


SPOILT_DRAFTS = {dropped: 5, with_a_second_answer: 4, loosened: 3, turned_round: 3, hinted: 3}
SPOILT_WORDINGS = {leaked: 4, names_swapped: 3, number_changed: 3}


def spoilt(items: list[Item], spoil: Callable[[Item], Iterator[T]], count: int) -> list[tuple[Item, T]]:
    shuffled = Random(spoil.__name__).sample(items, len(items))
    found = ((item, next(spoil(item), None)) for item in shuffled)
    return [(Item(item.job, item.word, item.question, spoil.__name__), new) for item, new in found if new][:count]


async def main(trial: Trial, drafts: dict[str, list[Question]], worlds: dict[str, dict[str, object]]) -> None:
    async with AsyncExitStack() as stack:
        sound = []
        for name, world in worlds.items():
            jobs = {}
            for language in dict.fromkeys(LANGUAGES):
                spec = {"world": world, "language": language, "wording": {"model": MODEL}}
                jobs[language] = await stack.enter_async_context(trial.job(f"{name}-{language}", **spec))
            for number, (question, language) in enumerate(zip(drafts[name], LANGUAGES, strict=True)):
                sound.append(Item(jobs[language], Word(jobs[language]), edited(jobs[language], question, number)))

        planted = [
            replace(item, draft=draft)
            for spoil, count in SPOILT_DRAFTS.items()
            for item, draft in spoilt(sound, spoil, count)
        ]
        await asyncio.gather(*(item.write() for item in Random(1).sample(sound + planted, len(sound + planted))))
        worded = [item for item in sound if item.text]
        planted = [item for item in planted if item.text] + [
            replace(item, text=text)
            for spoil, count in SPOILT_WORDINGS.items()
            for item, text in spoilt(worded, spoil, count)
        ]
        await asyncio.gather(*(item.check() for item in Random(2).sample(worded + planted, len(worded + planted))))

    for item in sound + planted:
        item.show()
    report("sound drafts whose wording passed", [not (item.plain or item.judged) for item in sound])
    report("planted faults caught", [bool(item.plain or item.judged) for item in planted])
    report("  by the free checks alone", [bool(item.plain) for item in planted])
    report("  by the model alone", [bool(item.judged) for item in planted])
    for kind in dict.fromkeys(item.planted for item in planted):
        report(f"  {kind}", [bool(item.plain or item.judged) for item in planted if item.planted == kind])
    for item in sound + planted:
        if bool(item.plain or item.judged) != bool(item.planted):
            print(f"miss: [{item.planted or 'sound'}] {item.question.id}")


if __name__ == "__main__":
    trial = from_arguments(__doc__)
    worlds: dict[str, dict[str, object]] = {"atlas": {"builtin": "atlas"}, "geo": trial.geo}
    questions = {"count": len(LANGUAGES), "modes": MODES}
    drafts = {
        name: list(trial.run(name, world=world, questions=questions).questions()) for name, world in worlds.items()
    }
    asyncio.run(main(trial, drafts, worlds))
