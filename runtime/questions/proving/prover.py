"""The proof of a chain: one target, and no clue that could be left out.

Uniqueness is exact. Necessity needs a witness, a rival that fits all the other clues and leads on to another target.
The search for one is bounded, and a clue whose witness is not found is refused, never assumed. Links need no witness
of their own: the first layer's passes through every later layer, where it fits all but the link.
"""

from collections.abc import Iterable, Iterator
from itertools import islice

from ...world.sets import SMALL, Entities, common
from ...world.world import World
from ..chain import Chain, Clue, Layer, all_layers

WITNESSES_TRIED = 24
MOST_LOOKED_UP = 12
"""A range or an attribute cannot be searched for, so the other clues must leave no more than this to look up."""
_LOOKED_UP = ("range", "attribute")


class Prover:
    def __init__(self, world: World) -> None:
        self._world = world

    def proves(self, chain: Chain) -> bool:
        return has_intersection(chain) and all(map(self.is_unique, all_layers(chain))) and self.has_no_shortcut(chain)

    def is_unique(self, layer: Layer) -> bool:
        """Whether the clues leave just the layer's entity, without its noun, and a solver can follow them."""
        searchable = [clue.matches for clue in layer.clues if clue.kind not in _LOOKED_UP]
        if not searchable or min(map(len, searchable)) > SMALL:
            return False
        candidates = list(common(searchable))
        for clue in layer.clues:
            if clue.kind in _LOOKED_UP:
                if len(candidates) > MOST_LOOKED_UP or not (clue.stated or self.can_narrow(candidates, clue.step // 2)):
                    return False
                candidates = [entity for entity in candidates if entity in clue.matches]
        return candidates == [layer.entity]

    def can_narrow(self, candidates: Iterable[int], relation: int) -> bool:
        """A missing value is unknown, not out of range."""
        few = list(islice(candidates, MOST_LOOKED_UP + 1))
        return len(few) <= MOST_LOOKED_UP and all(relation in self._world.values(entity) for entity in few)

    def has_no_shortcut(self, chain: Chain) -> bool:
        witnesses = Witnesses(self._world, chain)
        return all(
            next(witnesses.rivals(position, clue), None) is not None and witnesses.need_description(position, clue)
            for position in reversed(range(len(chain)))
            for clue in chain[position].clues
            if clue.kind != "link"
        )


def has_intersection(chain: Chain) -> bool:
    return any(len(layer.clues) > 1 for layer in chain)


def without(world: World, layer: Layer, dropped: Clue) -> tuple[list[Entities], list[Entities]]:
    """What a reader who skips a clue still knows of the layer: its other clues, and what kind of thing it is."""
    kept = [clue.matches for clue in layer.clues if clue is not dropped and not clue.stated]
    kind = [layer.noun.matches] if layer.noun else []
    kind += [clue.matches for clue in layer.clues if clue is not dropped and clue.stated]
    # A link or a picture must be necessary even beside spare clues, and its sentence still names the relation.
    if dropped.kind in ("link", "picture") or not kept:
        for clue in layer.spares:
            (kind if clue.stated else kept).append(clue.matches)
        kind.append(world.holder_set(world.reverse[dropped.step]))
    return kept, kind


class Witnesses:
    """Searches one chain, whose layers are unique, for the rivals that show its clues to be necessary."""

    def __init__(self, world: World, chain: Chain) -> None:
        self._world = world
        self._chain = chain
        self._known: dict[tuple[int, int], bool] = {}

    def rivals(self, position: int, dropped: Clue) -> Iterator[int]:
        """Entities that fit a layer without one of its clues and lead to another target."""
        kept, kind = without(self._world, self._chain[position], dropped)
        if kept or position == len(self._chain) - 1:
            return self.astray(common(kept + kind), position)
        # Next to anything would fit, so it is quicker to work back from the rivals of the next layer.
        link = self._chain[position + 1].clues[0]
        return (
            entity
            for rival in islice(self.rivals(position + 1, link), WITNESSES_TRIED)
            for entity in common([self._world.neighbours(rival, self._world.reverse[link.step]), *kind])
        )

    def need_description(self, position: int, clue: Clue) -> bool:
        """Whether each clue of its description, if it has one, has a rival that leads to another target."""
        if not (description := clue.description):
            return True
        world, back = self._world, self._world.reverse[clue.step]
        others = [matches for part in without(world, self._chain[position], clue) for matches in part]

        def is_needed(dropped: Clue) -> bool:
            kept, kind = without(world, description, dropped)
            if kept:
                anchors = islice(common(kept + kind), WITNESSES_TRIED)
                reached = (common([world.neighbours(anchor, clue.step), *others]) for anchor in anchors)
                found = (rival for entities in reached for rival in self.astray(entities, position))
            else:
                rivals = islice(self.rivals(position, clue), WITNESSES_TRIED)
                found = (anchor for rival in rivals for anchor in common([world.neighbours(rival, back), *kind]))
            return next(found, None) is not None

        return all(map(is_needed, description.clues))

    def astray(self, entities: Iterable[int], position: int) -> Iterator[int]:
        """Those that, in the place of a layer's entity, lead to another target."""
        own, is_last = self._chain[position].entity, position == len(self._chain) - 1
        for entity in islice(entities, WITNESSES_TRIED):
            if entity != own and (is_last or self._leads_astray(entity, position)):
                yield entity

    def _leads_astray(self, entity: int, position: int) -> bool:
        layer = self._chain[position + 1]
        if not (reached := self._world.neighbours(entity, layer.clues[0].step)):
            return False
        known = self._known.get((entity, position))
        if known is None:
            sets = [reached, *(clue.matches for clue in layer.clues[1:] + layer.spares)]
            if layer.noun:
                sets.append(layer.noun.matches)
            known = self._known[entity, position] = next(self.astray(common(sets), position + 1), None) is not None
        return known
