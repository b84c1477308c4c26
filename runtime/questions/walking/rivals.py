"""Carries each clue's rivals along a growing chain, to show early and cheaply that a clue has become needless.

This only steers the walk. The finished chain still goes to the prover.
"""

from collections.abc import Sequence
from itertools import islice

from ...world.sets import Entities, both
from ...world.world import World
from ..chain import Clue, Layer
from ..proving.prover import WITNESSES_TRIED

Rivals = list[Entities]
"""For each clue so far, the entities that could be in the layer in hand if that clue were left out."""

_PLENTY = 400


def after_step(world: World, rivals: Rivals, step: int) -> Rivals | None:
    """None where some clue's rivals all stop here."""
    moved: Rivals = []
    for entities in rivals:
        reached: set[int] = set()
        for entity in islice(entities, WITNESSES_TRIED):
            others = world.neighbours(entity, step)
            reached.update(others if len(others) <= _PLENTY else islice(others, _PLENTY))
            if len(reached) > _PLENTY:
                break
        if not reached:
            return None
        moved.append(frozenset(reached))
    return moved


def fitting(rivals: Rivals, entity: int, sides: Sequence[Clue]) -> Rivals | None:
    """Those other than the entity that fit the side clues. None where some clue is left with none."""
    left: Rivals = []
    for entities in rivals:
        for side in sides:
            entities = both(entities, side.matches)
        if len(entities) <= (entity in entities):
            return None
        left.append(entities)
    return [[rival for rival in islice(entities, WITNESSES_TRIED) if rival != entity] for entities in left]


def of_clues(layer: Layer, with_lead: bool) -> Rivals:
    """The rivals that a layer's own clues bring. Only the first intersection's lead needs any."""
    rivals: Rivals = []
    for dropped in layer.clues[not with_lead :]:
        kept, *more = (clue.matches for clue in layer.clues if clue is not dropped)
        kept = both(kept, more[0]) if more else kept
        rivals.append([rival for rival in islice(kept, WITNESSES_TRIED) if rival != layer.entity])
    return rivals
