"""Adds to a proven chain what it does not need but a reader leans on: spare clues and nouns."""

from collections.abc import Iterable
from itertools import islice

from ..chain import Chain, Clue, Layer, with_layer
from ..nouns import Nouns
from ..options import Options
from ..proving.hardness import Hardness, entities_in
from ..proving.prover import Prover
from .walk import Walk

_SPARES_TRIED = 4


class Dressing:
    def __init__(self, options: Options, nouns: Nouns, prover: Prover, hardness: Hardness, spare_clues: int) -> None:
        self._options, self._nouns, self._prover, self._hardness = options, nouns, prover, hardness
        self._spare_clues = spare_clues

    def dress(self, chain: Chain, walk: Walk) -> Chain | None:
        """The target's layer comes first. None where a preference asks for more than leaves every clue needed."""
        positions = range(len(chain) - 1, -1, -1)
        for position in positions:
            for _ in range(self._spare_clues):
                layer = chain[position]
                sides = walk.shuffled([s for s in self._unused(chain, layer) if s.step // 2 not in walk.barred])
                spared = (layer._replace(spares=(*layer.spares, side)) for side in islice(sides, _SPARES_TRIED))
                chain = self._first_sound(chain, position, spared, walk)
            if walk.preferences.spares and not self.has_spares(chain, chain[position]):
                return None
        for position in positions:
            layer = chain[position]
            named = (layer._replace(noun=noun) for noun in self._nouns.for_layer(layer))
            chain = self._first_sound(chain, position, named, walk)
            if walk.preferences.nouns and not self.has_noun(chain[position]):
                return None
        return chain

    def has_spares(self, chain: Chain, layer: Layer) -> bool:
        return len(layer.spares) == self._spare_clues or not self._unused(chain, layer)

    def has_noun(self, layer: Layer) -> bool:
        return layer.noun is not None or not self._nouns.for_layer(layer)

    def _unused(self, chain: Chain, layer: Layer) -> list[Clue]:
        """The side clues whose names hint at none that the chain has."""
        taken = frozenset().union(*(self._hardness.marks(entity, True) for entity in entities_in(chain)))
        sides = self._options.sides(layer.entity)
        return [side for side in sides if taken.isdisjoint(self._hardness.marks(side.anchor, True))]

    def _first_sound(self, chain: Chain, position: int, layers: Iterable[Layer], walk: Walk) -> Chain:
        """The chain with the first of the layers that spoils nothing, or as it was."""
        for layer in layers:
            if not walk.preferences.hard or self._hardness.cannot_be_guessed(layer, position + 1 == len(chain)):
                changed = with_layer(chain, position, layer)
                if self._prover.has_no_shortcut(changed):
                    return changed
        return chain
