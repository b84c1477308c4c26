"""Whether a solver has to go through a chain, or could guess a way round it."""

from itertools import islice, pairwise

from ...world.sets import common
from ...world.world import World
from ..chain import Chain, Clue, Layer, all_layers
from ..leaks import Stems
from .prover import without

FEWEST_TARGETS = 5
_FEWEST_CANDIDATES = 3

Marks = frozenset[str]
"""Parts of the names in a question so far, which no further name may have."""


def fewest_left(is_last: bool) -> int:
    """The candidates that a layer must have for one who skips all that leads to it."""
    return FEWEST_TARGETS if is_last else _FEWEST_CANDIDATES


class Hardness:
    def __init__(self, world: World) -> None:
        self._world = world
        self._stems = Stems(world)

    def marks(self, entity: int, hard: bool) -> Marks:
        return self._stems.of(entity) if hard else frozenset([self._world.name(entity)])

    def cannot_be_guessed(self, layer: Layer, is_last: bool) -> bool:
        if layer.clues[0].kind in ("named", "described"):
            return True
        kept, kind = without(self._world, layer, layer.clues[0])
        return next(islice(common(kept + kind), fewest_left(is_last) - 1, None), None) is not None

    def is_detour(self, before: Clue, step: int, entity: int) -> bool:
        """A town's region's country is just the town's country: the layer between adds nothing."""
        return entity in self._world.neighbours(before.anchor, step)

    def is_hard(self, chain: Chain) -> bool:
        marks = [self._stems.of(entity) for entity in entities_in(chain)]
        return (
            sum(map(len, marks)) == len(frozenset().union(*marks))
            and all(self.cannot_be_guessed(layer, layer is chain[-1]) for layer in chain)
            and not any(
                self.is_detour(before.clues[0], layer.clues[0].step, layer.entity) for before, layer in pairwise(chain)
            )
        )


def entities_in(chain: Chain) -> list[int]:
    """The hidden ones and the given ones."""
    layers = all_layers(chain)
    given = [c.anchor for layer in layers for c in layer.clues + layer.spares if c.kind in ("named", "picture")]
    return [layer.entity for layer in layers] + given
