"""A row of questions.jsonl."""

from dataclasses import dataclass, field
from typing import Any, Literal, Self

from ...compiler.sections.fields import Mode

EVIDENCE_FOLDER = "evidence"


@dataclass(frozen=True, slots=True)
class WordedClue:
    """All that a solver may know of one clue. It names no hidden entity."""

    kind: Literal["relation", "range", "attribute", "picture", "type"]
    text: str
    sparql: str
    """A graph pattern with full IRIs."""
    layer: int
    """The layer whose entity it describes, from 1."""
    relation: str
    role: Literal["subject", "object"] = "subject"
    """The part that the layer's entity plays in the relation."""
    given: str | None = None
    """The name at the other end. None where that is the layer before, a picture, a description or a value."""
    between: tuple[float, float] | None = None
    spare: bool = False
    """Whether the target would be unique without it."""
    about: str = ""
    """What the built-in wording calls the entity, such as "city B": the layer's own, or one described for it."""
    described: str | None = None
    """What it calls the entity at the other end, where earlier clues of this layer describe that in place of a name."""
    value: str | None = None
    """An attribute's, unless `between` hides it."""


@dataclass(frozen=True, slots=True)
class Source:
    url: str
    quote: str
    """Words that are really on that page."""


@dataclass(frozen=True, slots=True)
class Evidence:
    """A fact behind a clue, in names, or a picture that the question rests on."""

    layer: int
    subject: str
    relation: str
    """For a picture, its kind."""
    object: str | None = None
    picture: str | None = None
    """The undisguised picture, relative to the output folder. It is not for showing to the agent."""
    credit: str | None = None
    sources: tuple[Source, ...] = ()
    """The pages that state it, where it comes from the web."""
    differing: tuple[str, ...] = ()
    """Of an attribute from the web, the entities that are shown to have another value."""


@dataclass(frozen=True, slots=True)
class Rewrite:
    step: str
    change: str
    before: str
    """The text that it replaced."""


@dataclass(frozen=True, slots=True)
class Question:
    id: str
    question: str
    answer: str
    aliases: tuple[str, ...]
    mode: Mode
    domain: str
    depth: int
    split: str
    images: tuple[str, ...]
    """Shown with the question. Paths are relative to the output folder."""
    layers: tuple[tuple[str, ...], ...]
    """Names: the given ones first, the target last. Described ones come after the first hidden layer's own."""
    target: str
    """The target's IRI in graph.nt."""
    attribute: str | None
    """What is asked about the target's picture."""
    clues: tuple[WordedClue, ...]
    sparql: str
    checks: dict[str, bool]
    scope: str
    """What the checks ranged over."""
    gave_way: tuple[str, ...]
    """The preferences that were loosened when it was made."""
    evidence: tuple[Evidence, ...]
    extra: dict[str, Any] = field(default_factory=dict)
    """For your own operators' fields."""
    rewrites: tuple[Rewrite, ...] = ()
    """Its earlier versions, oldest first."""
    asking: str | None = None
    """What a model proposed to ask about the target's picture, with {} for the target."""

    @classmethod
    def unproven(cls, *, images: tuple[str, ...] = (), scope: str = "", **fields: Any) -> Self:
        """One that does not come from a graph: explored, a benchmark's, or the user's own."""
        return cls(
            mode="image_to_text" if images else "text",
            images=images,
            scope=scope,
            depth=0,
            target="",
            attribute=None,
            clues=(),
            sparql="",
            checks={},
            gave_way=(),
            evidence=(),
            **fields,
        )

    @property
    def pictured(self) -> list[Evidence]:
        """What the pictures that come with it show."""
        return [item for item in self.evidence if item.picture and item.layer == 0]

    @property
    def is_proven(self) -> bool:
        """Otherwise it has no clues and no query."""
        return bool(self.sparql)
