"""The free edits that make a chain harder. It only proposes them: the prover has the last word."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import combinations, islice
from math import isfinite
from random import Random

from ...world.sets import both
from ..chain import Chain, Clue, Layer, all_layers, with_layer
from ..nouns import Nouns
from ..options import Options
from ..planning.census import census_of
from ..preferences import NOTCHES, STRICT
from ..proving.hardness import Hardness, Marks, entities_in
from ..proving.sturdiness import PASSED_BY_A_HOP, PASSED_BY_AN_INTERSECTION, Sturdiness
from ..ranges import wider

MOST_DESCRIPTIONS = 3
"""With more, a question is no longer one that a person can follow."""
_SIDES_PAIRED = 16
_PAIRS_TRIED = 12


class Hardening:
    def __init__(self, options: Options, nouns: Nouns, spare_clues: int, complete: bool) -> None:
        self._world, self._options, self._nouns = options.world, options, nouns
        self._spare_clues, self._complete = spare_clues, complete

    @cached_property
    def _hardness(self) -> Hardness:
        return Hardness(self._world)

    @cached_property
    def _sturdiness(self) -> Sturdiness:
        return Sturdiness(self._world, census_of(self._options))

    def edits(self, chain: Chain, rng: Random) -> Iterator[tuple[str, Chain]]:
        """What each does and the chain that it gives, in random order. None loses a preference that the chain met."""
        was_hard, most_risk = self._hardness.is_hard(chain), self._most_risk(chain)
        clues = [(position, clue) for position, layer in enumerate(chain) for clue in layer.clues + layer.spares]
        rng.shuffle(clues)
        for position, clue in clues:
            for change, layer in self._of_clue(chain, chain[position], clue, rng):
                edited = with_layer(chain, position, layer)
                if (not was_hard or self._hardness.is_hard(edited)) and self.risk(edited) <= most_risk:
                    yield change, edited

    def risk(self, chain: Chain) -> float:
        """The expected number of other targets that missing facts hide."""
        if self._complete:
            return 0

        def unknown(layer: Layer) -> float:
            return self._sturdiness.unknown_rivals(layer.entity, tuple(c for c in layer.clues if not c.stated))

        risk = self._sturdiness.risk(tuple(layer._replace(unknown_rivals=unknown(layer)) for layer in chain))
        for layer in chain:
            passed_on = PASSED_BY_A_HOP if len(layer.clues) == 1 else PASSED_BY_AN_INTERSECTION
            risk += passed_on * sum(unknown(clue.description) for clue in layer.clues if clue.description)
        return risk

    def _most_risk(self, chain: Chain) -> float:
        """That of the strictest notch which the chain meets, or else its own."""
        risk = self.risk(chain)
        caps = (notch * len(chain) for notch in NOTCHES["risk"][1] if isfinite(notch))
        return next((cap for cap in caps if risk <= cap), risk)

    def _of_clue(self, chain: Chain, layer: Layer, clue: Clue, rng: Random) -> Iterator[tuple[str, Layer]]:
        # An attribute was paid for, and is the harder to search by, so it is the name beside it that goes.
        if len(layer.spares) > self._spare_clues and not clue.stated and any(spare is clue for spare in layer.spares):
            yield "removed a spare clue", layer._replace(spares=tuple(c for c in layer.spares if c is not clue))
        elif clue.kind == "range" and not any(other.stated for other in layer.clues):
            yield from (("widened a range", _swapped(layer, clue, new)) for new in wider(self._world, clue))
        # A description leads to a layer of its own, which a question of one layer has no place for.
        elif clue.kind == "named" and len(chain) > 1 and len(all_layers(chain)) - len(chain) < MOST_DESCRIPTIONS:
            described = self._described(chain, layer, clue, rng)
            yield from (("described a name", _swapped(layer, clue, new)) for new in described)

    def _described(self, chain: Chain, layer: Layer, clue: Clue, rng: Random) -> Iterator[Clue]:
        link = self._options.link_clue(clue.anchor, clue.step)
        uses = sum(other.anchor == clue.anchor for part in all_layers(chain) for other in part.clues + part.spares)
        # Without its namesakes the clue would fit fewer entities, and so tell a solver more.
        if not link or uses > 1 or len(link.matches) < len(clue.matches):
            return
        taken = self._marks(entities_in(chain))
        sides = [side for side in self._options.sides(clue.anchor) if taken.isdisjoint(self._marks([side.anchor]))]
        sides = rng.sample(sides, min(len(sides), _SIDES_PAIRED))
        for clues in (*islice(self._pairs(sides), _PAIRS_TRIED), *self._lone(clue.anchor, taken, rng)):
            plain = self._spared(Layer(clue.anchor, clues), sides)
            if not any(self._hardness.is_detour(own, clue.step, layer.entity) for own in plain.clues + plain.spares):
                for description in [plain._replace(noun=noun) for noun in self._nouns.for_layer(plain)] or [plain]:
                    yield link._replace(kind="described", description=description)

    def _pairs(self, sides: Sequence[Clue]) -> Iterator[tuple[Clue, ...]]:
        """Two clues that each fit several entities, and together just one."""
        for one, other in combinations(sides, 2):
            is_short = min(len(one.matches), len(other.matches)) <= STRICT.longest_list
            if is_short and len(both(one.matches, other.matches)) == 1 and self._are_unlike([one, other]):
                yield one, other

    def _lone(self, entity: int, taken: Marks, rng: Random) -> Iterator[tuple[Clue, ...]]:
        """For each relation, a clue that fits the entity alone."""
        world, options = self._world, self._options
        ways = [(step, others) for step, others in world.links(entity) if options.usable[step]]
        for step, others in rng.sample(ways, len(ways)):
            lone = options.name_clue(int(others[rng.randrange(len(others))]), world.reverse[step])
            if lone and len(lone.matches) == 1 and taken.isdisjoint(self._marks([lone.anchor])):
                yield (lone,)

    def _spared(self, description: Layer, sides: Sequence[Clue]) -> Layer:
        """With as many spare clues as a layer gets."""
        for side in sides:
            spares = (*description.spares, side)
            if len(spares) <= self._spare_clues and self._are_unlike(description.clues + spares):
                description = description._replace(spares=spares)
        return description

    def _marks(self, entities: Iterable[int]) -> Marks:
        return frozenset().union(*(self._hardness.marks(entity, True) for entity in entities))

    def _are_unlike(self, clues: Sequence[Clue]) -> bool:
        """Whether none of their names hints at another."""
        return all(self._marks([a.anchor]).isdisjoint(self._marks([b.anchor])) for a, b in combinations(clues, 2))


def _swapped(layer: Layer, old: Clue, new: Clue) -> Layer:
    clues, spares = (tuple(new if clue is old else clue for clue in part) for part in (layer.clues, layer.spares))
    return layer._replace(clues=clues, spares=spares)
