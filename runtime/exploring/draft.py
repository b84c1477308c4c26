"""What a model writes at the end of an exploration, its free checks, and the question that it becomes."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

from pydantic import BaseModel

from ...compiler.planning.plan import digest
from ..enrichment.quotes import holds, is_on_page, text_of_page, words
from ..questions.leaks import mentions
from ..questions.question import Evidence, Question, Source
from ..web.web import Page
from ..world.world import World

CHECKS = {"graph_proof": False, "quotes_on_pages": True, "answer_in_evidence": True, "no_leak": True}
SCOPE = "the pages that its evidence quotes; it has no graph proof, so another answer may exist"
LONGEST_QUESTION = 2000
MOST_FACTS = 30
_LONGEST_ANSWER = 200
_LONGEST_QUOTE = 1000
_SHORTEST_SEEN_INSIDE_A_WORD = 4


class Fact(BaseModel):
    subject: str
    relation: str
    object: str
    url: str
    quotes: list[str]

    @property
    def address(self) -> str:
        return self.url.strip().strip("<>").partition("#")[0]


class Draft(BaseModel):
    question: str
    answer: str
    aliases: list[str] = []
    evidence: list[Fact]

    def is_filled(self) -> bool:
        return bool(words(self.question) and words(self.answer) and self.evidence)


class Fault(NamedTuple):
    reason: str
    """One of a few, to be counted."""
    about: str = ""

    def __str__(self) -> str:
        return f"{self.reason}: {self.about!r}" if self.about else self.reason


def faults_of(draft: Draft, pages: Mapping[str, Page], world: World) -> list[Fault]:
    """`pages` are those that the episode saw and the draft cites, by the address that it cites."""
    quotes = [quote for fact in draft.evidence for quote in fact.quotes]
    sizes = (
        (len(draft.question), LONGEST_QUESTION, "characters in the question"),
        (max(map(len, [draft.answer, *draft.aliases])), _LONGEST_ANSWER, "characters in the answer or an alias"),
        (max(map(len, quotes), default=0), _LONGEST_QUOTE, "characters in a quote"),
        (len(draft.evidence), MOST_FACTS, "facts"),
    )
    if faults := [Fault("it is too long", f"{most} {what} at most") for size, most, what in sizes if size > most]:
        return faults
    for fact in draft.evidence:
        if (page := pages.get(fact.address)) is None:
            faults.append(Fault("a source is not a page that it saw", fact.url))
        else:
            faults += [Fault("a quote is not on its page", quote) for quote in _misquoted(fact.quotes, page)]
    if not any(holds(quote, draft.answer) for quote in quotes):
        faults.append(Fault("no quote holds the answer", draft.answer))
    if len({page.link.address for page in pages.values()}) < 2:
        faults.append(Fault("the evidence is all from one page"))
    leaked = named_in(draft.question, known_as([draft.answer, *draft.aliases], world))
    return faults + [Fault("the question gives the answer away", name) for name in leaked]


def _misquoted(quotes: list[str], page: Page) -> list[str]:
    """One word passes only as a whole line, such as a name in a list, and beside a longer quote."""
    text = text_of_page(page)
    missing = [quote for quote in quotes if not is_on_page(quote, text)]
    if len(missing) == len(quotes):
        return missing or [""]
    lines = [words(line) for line in text.splitlines()] if missing else []
    return [quote for quote in missing if not words(quote) or words(quote) not in lines]


def known_as(names: list[str], world: World) -> list[str]:
    return names + [alias for name in names for entity in world.named(name) for alias in world.aliases(entity)]


def named_in(text: str, names: Iterable[str]) -> list[str]:
    """Peru counts in Peruvian, but not USA in thousand."""
    return [
        name
        for name in dict.fromkeys(names)
        if holds(text, name) or (len(name.strip()) >= _SHORTEST_SEEN_INSIDE_A_WORD and mentions(text, [name]))
    ]


def one_line(text: str) -> str:
    return " ".join(text.split())


def written(seed: Question, draft: Draft, pages: Mapping[str, Page]) -> Question:
    text, answer = one_line(draft.question), one_line(draft.answer)
    aliases = tuple(dict.fromkeys(name for name in map(one_line, draft.aliases) if words(name) and name != answer))
    evidence = []
    for fact in draft.evidence:
        sources = tuple(Source(pages[fact.address].link.address, one_line(quote)) for quote in fact.quotes)
        subject, relation, object_ = map(one_line, (fact.subject, fact.relation, fact.object))
        evidence.append(Evidence(0, subject, relation, object_, sources=sources))
    question = replace(seed, id=digest([text, answer])[:16], answer=answer, aliases=aliases, evidence=tuple(evidence))
    return reworded(replace(question, checks=dict(CHECKS), scope=SCOPE, extra={"seed": seed.question}), text)


def reworded(question: Question, text: str) -> Question:
    """Its layers follow from the text: the facts' subjects that it does not name are hidden, in their order."""
    facts = question.evidence
    names = [name for fact in facts for name in (fact.subject, fact.object) if name]
    given = tuple(name for name in dict.fromkeys(names) if holds(text, name))
    answers = [words(name) for name in (question.answer, *question.aliases)]
    subjects = dict.fromkeys(fact.subject for fact in facts if words(fact.subject) not in [[], *answers])
    hidden = [*(name for name in subjects if name not in given), question.answer]
    layer_of = {name: layer for layer, name in enumerate(hidden, 1)}
    return replace(
        question,
        question=text,
        depth=len(hidden),
        layers=(given, *((name,) for name in hidden)),
        evidence=tuple(
            replace(fact, layer=layer_of.get(fact.subject) or layer_of.get(fact.object or "", len(hidden)))
            for fact in facts
        ),
    )
