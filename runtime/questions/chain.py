"""A question before it has words: a chain of layers, each a hidden entity and the clues that single it out."""

from typing import Literal, NamedTuple

from ..pictures.gallery import Picture
from ..world.sets import Entities


class Clue(NamedTuple):
    kind: Literal["link", "named", "picture", "range"]
    """What it starts from: the layer before, a name, a picture or two bounds."""
    step: int
    """From the anchor to the layer's entity. For a range, twice the relation's number."""
    matches: Entities
    anchor: int = -1
    bounds: tuple[float, float] = (0, 0)
    """Numbers or years, both included."""
    picture: Picture | None = None


class Noun(NamedTuple):
    """What the wording calls a hidden entity. A reader leans on it, so the proof keeps it in place."""

    word: str
    matches: Entities
    step: int = -1
    type: int = -1
    """The entity that it names, or -1 for a broad noun that the clues already imply."""


class Sight(NamedTuple):
    """Something that can be seen in an entity's picture and read nowhere."""

    picture: Picture
    attribute: str
    colour: str


class Layer(NamedTuple):
    entity: int
    clues: tuple[Clue, ...]
    """The necessary ones. In every layer but the first, the first of them is the link."""
    noun: Noun | None = None
    spares: tuple[Clue, ...] = ()
    unknown_rivals: float = 0
    """How many more entities the clues are expected to fit, through facts that the graph lacks."""


Chain = tuple[Layer, ...]
"""The hidden layers in the order in which they are solved. The last holds the target."""
