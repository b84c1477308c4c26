"""What makes a proven question a good one. Each preference gives way, by notches, where a world cannot meet it."""

from dataclasses import dataclass
from math import inf

from ..world.sets import SMALL


@dataclass(frozen=True, slots=True)
class Preferences:
    answer_share: float
    """Of a mode's questions, the most that may have one answer, or ask one thing about one picture."""
    relation_share: float
    """Of a mode's clues, the most that may use one relation."""
    colour_share: float
    """Of the questions about one attribute of a picture, the most that may have one answer."""
    risk: float
    """For each layer of depth, the highest estimate allowed of a second answer from facts that the graph lacks."""
    spares: bool
    """A layer has the spare clues that the spec asks for, unless the graph knows no more of its entity."""
    hard: bool
    """Skipping layers leaves five or more candidates, and no name hints at another."""
    nouns: bool
    """An entity that has a noun is called by one."""
    longest_list: int
    """The most entities that a layer's narrowest clue may fit."""
    hidden_share: float
    """Of a mode's questions, the most that may pass through one entity. Its square caps each intersection."""
    chain_uses: float
    """How often one chain of hidden entities may be used."""
    shape_share: float
    """Of a mode's questions, the most that may use the same relations in the same places."""


# Most important first: the name that a run reports, then the notches from strict to loose.
NOTCHES: dict[str, tuple[str, tuple[float, ...]]] = {
    "answer_share": ("varied answers", (0.015, 0.03, 0.1, 1)),
    "relation_share": ("varied relations", (0.34, 0.45, 0.6, 1)),
    "colour_share": ("varied colours", (1 / 3, 0.5, 0.7)),
    "risk": ("sturdy", (0.014, 0.035, 0.1, inf)),
    "spares": ("spare clues", (True, False)),
    "hard": ("hard", (True, False)),
    "nouns": ("readable", (True, False)),
    "longest_list": ("short lists", (100, 500, SMALL)),
    "hidden_share": ("varied chains", (0.05, 0.2, 1)),
    "chain_uses": ("varied chains", (1, 4, inf)),
    "shape_share": ("varied shapes", (0.03, 0.2, 1)),
}

STRICT = Preferences(**{field: notches[0] for field, (_, notches) in NOTCHES.items()})  # type: ignore[arg-type]
LOOSE = Preferences(**{field: notches[-1] for field, (_, notches) in NOTCHES.items()})  # type: ignore[arg-type]
