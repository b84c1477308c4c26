"""What a model says that each page states, less all that the page does not bear out."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from pydantic import BaseModel

from ..calling.asking import Asker, in_json
from ..questions.question import Source
from ..world.catalogue import describe
from ..world.phrasing.relation_names import split_words
from .profile import Profile
from .quotes import holds, is_on_page, words
from .reading import Reading
from .values import Kind, Value, read_value, unit_called

_NAME = re.compile(r"[a-zA-Z'-]{1,30}(?: [a-zA-Z'-]{1,30}){0,4}")
_LONGEST_QUOTE = 600
_ENDINGS = ("hundred", "thousand", "million", "billion", "trillion", "bc", "bce")


class Stated(BaseModel):
    name: str
    kind: str
    value: str | int | float
    single: bool
    quote: str


class _Page(BaseModel):
    page: int
    same_entity: bool
    attributes: list[Stated] = []


class _Reply(BaseModel):
    pages: list[_Page]


@dataclass(frozen=True, slots=True)
class Claim:
    name: str
    phrase: str
    """What is said of the entity, with {} for the value. Names that mean the same have the same one."""
    value: Value
    is_single: bool
    source: Source
    sentence: str
    """The page's own, around the quote."""


async def claims_of(
    asker: Asker, model: str, profile: Profile, readings: Sequence[Reading], dropped: Counter[str]
) -> list[Claim]:
    """One call reads all the pages. The reasons for what is left out are counted in `dropped`."""
    numbered = dict(enumerate(readings, 1))
    case = {
        "entity": {"name": profile.names[0], "other_names": profile.names[1:], "known": profile.facts},
        "pages": [{"page": n, "title": page.title[:300], "text": page.excerpt} for n, page in numbered.items()],
    }
    read = in_json(_Reply, lambda reply: sorted(page.page for page in reply.pages) == list(numbered))
    reply = await asker.ask(model, "enrich", case, read)
    claims = []
    for page in sorted(reply.pages, key=lambda page: page.page):
        for stated in page.attributes:
            claim = _checked(stated, numbered[page.page]) if page.same_entity else "the page is about a namesake"
            if isinstance(claim, Claim):
                claims.append(claim)
            else:
                dropped[claim] += 1
    return claims


def _checked(stated: Stated, page: Reading) -> Claim | str:
    quote, written = " ".join(stated.quote.split()), str(stated.value)
    if len(quote) > _LONGEST_QUOTE or not is_on_page(quote, page.text):
        return "the quote is not on the page"
    sentence = next((part for part in re.split(r"(?<=\w\w[.?!]) |\n", page.excerpt) if holds(part, quote)), quote)
    if not holds(quote, written):
        return "the quote does not hold the value"
    kind: Kind = "date" if stated.kind == "date" else "number" if stated.kind == "number" else "text"
    if (value := read_value(written, kind)) is None:
        return "the value cannot be read"
    if kind != "text" and not value.unit and _goes_on(written, sentence):
        return "the quote does not hold the value"
    name = " ".join(split_words(stated.name))
    if value.unit in name.split():  # "12 floors" as the number of floors.
        value = replace(value, unit="")
    relation = _NAME.fullmatch(name) and describe(name, name, "link" if kind == "text" else kind, many=False)
    if not (relation and relation.phrase) or relation.clue is False or relation.is_type:
        return "the name makes no clue"
    return Claim(name, relation.phrase, value, stated.single, Source(page.address, quote), sentence)


def _goes_on(written: str, sentence: str) -> bool:
    """Whether a scale, a unit or an era was cut off it: 3 of "3 million"."""
    rest = f" {' '.join(words(sentence))} ".partition(f" {' '.join(words(written))} ")[2]
    return any(word in _ENDINGS or unit_called(word) for word in rest.split()[:1])
