"""How likely a question is to have a second answer that the graph does not know of."""

from itertools import combinations, islice
from math import prod

from ...world.sets import common
from ...world.world import World
from ..chain import Chain, Clue
from ..planning.census import MISSING, Census
from .prover import Witnesses

PASSED_BY_A_HOP = 0.7
PASSED_BY_AN_INTERSECTION = 0.35
"""The usual chance that an unknown rival gets through the next layer, and on to another target."""
_NEAR = 12


def usual_risk(begun: Chain, is_lone_next: bool) -> float:
    """What `Sturdiness.risk` is likely to count for the first layers of a chain, given the kind of the next."""
    risk, is_lone = 0.0, is_lone_next
    for layer in reversed(begun):
        risk += layer.unknown_rivals * (PASSED_BY_A_HOP if is_lone else PASSED_BY_AN_INTERSECTION)
        is_lone = len(layer.clues) == 1
    return risk


class Sturdiness:
    def __init__(self, world: World, census: Census) -> None:
        self._world, self._census = world, census

    def risk(self, chain: Chain) -> float:
        """The expected number of other targets that missing facts hide."""
        witnesses = Witnesses(self._world, chain)

        def passed_on(position: int) -> float:
            """The chance that an unknown rival in a layer would lead to another target."""
            clues = chain[position].clues
            if len(clues) == 1:
                return PASSED_BY_A_HOP if len(chain[position + 1].clues) == 1 else PASSED_BY_AN_INTERSECTION
            near = list(islice(min(clues, key=lambda clue: len(clue.matches)).matches, _NEAR))
            return max(PASSED_BY_AN_INTERSECTION, (len(list(witnesses.astray(near, position))) + 0.5) / len(near))

        *inner, last = chain
        return last.unknown_rivals + sum(layer.unknown_rivals * passed_on(at) for at, layer in enumerate(inner))

    def unknown_rivals(self, entity: int, clues: tuple[Clue, ...]) -> float:
        if len(clues) == 1:
            return self._census.alone(entity, clues[0].step)
        if clues[-1].kind == "range":
            # A missing candidate falls in the range as often as any entity does.
            *searchable, last = clues
            candidates = sum(1 for _ in common(clue.matches for clue in searchable))
            in_range = len(last.matches) / len(self._world.column(last.step // 2)[0])
            kept = prod(self._census.kept[clue.step] for clue in searchable) if searchable[1:] else 1 - MISSING
            return float(candidates * in_range * (1 / kept - 1))
        if len(clues) == 2:
            lead, side = clues
            return self._census.paired(entity, lead.step, len(lead.matches), side.step, len(side.matches))
        return max(self.unknown_rivals(entity, pair) for pair in combinations(clues, 2))
