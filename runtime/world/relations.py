"""A relation, as a reader takes it."""

import re
from dataclasses import dataclass
from typing import Literal

Kind = Literal["link", "number", "date"]


@dataclass(frozen=True)
class Inverse:
    """A relation that states another's facts the other way round. The index holds them once."""

    id: str
    iri: str
    name: str


@dataclass(frozen=True)
class Relation:
    id: str
    iri: str
    name: str
    kind: Kind
    phrase: str
    reverse_phrase: str | None = None
    symmetric: bool = False
    transitive: bool = False
    is_type: bool = False
    subject_noun: str | None = None
    object_noun: str | None = None
    unit: str | None = None
    clue: bool = True
    inverse: Inverse | None = None


def identifier(name: str) -> str:
    """A relation's name as an expression spells it."""
    return re.sub(r"\W+", "_", name.casefold()).strip("_")
