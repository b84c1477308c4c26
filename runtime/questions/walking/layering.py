"""Finds the side clues that, with the clue that leads to an entity, single it out."""

from collections.abc import Iterator

from ...world.sets import Entities, both
from ..chain import Clue, Layer
from ..options import Options
from ..proving.hardness import Hardness, Marks, fewest_left
from ..proving.prover import Prover
from ..proving.sturdiness import Sturdiness
from ..ranges import range_clues
from .walk import Walk

_OFTEN_THREE_CLUES = 0.25


class Layering:
    def __init__(self, options: Options, prover: Prover, hardness: Hardness, sturdiness: Sturdiness | None) -> None:
        self._options, self._prover, self._hardness, self._sturdiness = options, prover, hardness, sturdiness

    def layer(self, entity: int, clues: tuple[Clue, ...]) -> Layer:
        rivals = self._sturdiness.unknown_rivals(entity, clues) if self._sturdiness else 0
        return Layer(entity, clues, None, (), rivals)

    def clues(
        self, entity: int, lead: Clue, is_last: bool, taken: Marks, walk: Walk
    ) -> Iterator[tuple[tuple[Clue, ...], Marks]]:
        """Sets of clues that leave only the entity, in random order, each with the marks taken once it is used."""
        if len(lead.matches) == 1:
            yield (lead,), taken
            return
        preferences = walk.preferences
        fewest = fewest_left(is_last) if preferences.hard and lead.kind != "named" else 2
        longest = preferences.longest_list if len(lead.matches) > preferences.longest_list else float("inf")
        sides = [
            side
            for side in self._options.sides(entity)
            if fewest <= len(side.matches) <= longest and side.step // 2 not in walk.barred
        ]
        if len(lead.matches) > 2 and walk.rng.random() < min(_OFTEN_THREE_CLUES, 8 * walk.hunches.triples.rate(0.1)):
            for side in walk.shuffled(sides.copy()):
                left, marks = both(lead.matches, side.matches), self._hardness.marks(side.anchor, preferences.hard)
                if 1 < len(left) < len(lead.matches) and taken.isdisjoint(marks):
                    walk.hunches.triples.note(1, False)
                    # A clue that is enough beside the lead would make the other needless.
                    weak = [other for other in sides if len(both(lead.matches, other.matches)) > 1]
                    yield from self._closed(entity, (lead, side), left, weak, taken | marks, walk)
                    break
        yield from self._closed(entity, (lead,), lead.matches, sides, taken, walk)

    def _closed(
        self, entity: int, clues: tuple[Clue, ...], left: Entities, sides: list[Clue], taken: Marks, walk: Walk
    ) -> Iterator[tuple[tuple[Clue, ...], Marks]]:
        """Adds the one clue that rules out all else that is left."""
        if numbers := [relation for relation in self._options.numbers(entity) if relation not in walk.barred]:
            relation = walk.pick(numbers)
            if self._prover.can_narrow(left, relation):
                ranges = range_clues(self._options.world, entity, relation)
                if widest := next((side for side in ranges if len(both(left, side.matches)) == 1), None):
                    sides.append(widest)
        for side in walk.shuffled(sides):
            if len(both(left, side.matches)) == 1:
                is_named = side.kind == "named"
                marks = self._hardness.marks(side.anchor, walk.preferences.hard) if is_named else frozenset()
                if taken.isdisjoint(marks):
                    yield (*clues, side), taken | marks
