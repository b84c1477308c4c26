"""A world as it is read, before indexing. Every reader and the atlas fill one of these."""

from array import array
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from ...compiler.sections.world import RelationSpec

if TYPE_CHECKING:
    from .excerpt import DraftExcerpt

ValueKind = Literal["number", "date"]


@dataclass(frozen=True)
class PictureSource:
    entity: str
    content: Path | bytes
    kind: str
    """What the picture is, in lower case: flag, logo, cover, painting, photo."""
    credit: str = ""
    file: Path | None = None
    """The table that lists it, with `line`, for error messages."""
    line: int | None = None


@dataclass(frozen=True)
class Document:
    title: str
    text: str
    entity: str | None = None
    """The id of the entity that it is about, where the source says so."""
    url: str | None = None


def pack_date(year: int, month: int = 0, day: int = 0) -> float:
    """A date as the number yyyymmdd, with 0 for an unknown part. Year 0 is 1 BCE."""
    return year * 10_000 + month * 100 + day


def unpack_date(packed: float) -> tuple[int, int, int]:
    year, rest = divmod(int(packed), 10_000)
    return year, rest // 100, rest % 100


class Numbering(dict[str, int]):
    """Gives each new key the next number."""

    def __missing__(self, key: str) -> int:
        number = self[key] = len(self)
        return number


@dataclass
class Draft:
    """Facts by id. An id is any text; an absolute IRI stays itself in graph.nt.

    The index sorts everything and drops repeats, so the order of calls does not matter.
    """

    entities: Numbering = field(default_factory=Numbering)
    relations: Numbering = field(default_factory=Numbering)
    links: "array[int]" = field(default_factory=lambda: array("i"))
    """Subject, relation and object of each fact in turn."""
    value_keys: "array[int]" = field(default_factory=lambda: array("i"))
    """Subject and relation of each of `values` in turn."""
    values: "array[float]" = field(default_factory=lambda: array("d"))
    value_kinds: dict[str, ValueKind] = field(default_factory=dict)
    labels: dict[str, str] = field(default_factory=dict)
    """Names of entities and of relations. An id with none is its own name, unless it is a mere code."""
    aliases: dict[str, set[str]] = field(default_factory=dict)
    doubts: list[tuple[str, str, str | None]] = field(default_factory=list)
    described: dict[str, RelationSpec] = field(default_factory=dict)
    """What the source itself says of its relations, by id. The spec overrules it."""
    subject_nouns: dict[str, str] = field(default_factory=dict)
    """By relation, what a table's header calls its subjects. Any other source of a noun overrules it."""
    pictures: list[PictureSource] = field(default_factory=list)
    documents: list[Document] = field(default_factory=list)
    credits: list[str] = field(default_factory=list)
    """Sources and their licences."""
    notes: list[str] = field(default_factory=list)
    """What was left unread and why. The run shows these."""
    excerpt: "DraftExcerpt | None" = None

    @property
    def namespaces(self) -> Mapping[str, str] | None:
        return self.excerpt.namespaces if self.excerpt else None

    def link(self, subject: str, relation: str, object_: str) -> None:
        self.links.extend((self.entities[subject], self.relations[relation], self.entities[object_]))

    def value(self, subject: str, relation: str, kind: ValueKind, value: float) -> None:
        """A number, or a date from `pack_date`. A relation has links, numbers or dates, never a mix."""
        self.value_kinds[relation] = kind
        self.value_keys.extend((self.entities[subject], self.relations[relation]))
        self.values.append(value)

    def alias(self, entity: str, name: str) -> None:
        self.aliases.setdefault(entity, set()).add(name)

    def doubt(self, subject: str, relation: str, object_: str | None = None) -> None:
        """A link that may or may not hold. It is no fact, and no clue is built whose matches it could change."""
        self.doubts.append((subject, relation, object_))
