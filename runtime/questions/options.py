"""The facts that can become clues, and the ways on that can still end at a target."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np

from ..pictures.gallery import Picture
from ..world.arrays import Array, distinct, starts_of
from ..world.world import CACHED, World
from .chain import Clue

Facts = list[tuple[int, Sequence[int]]]
"""Steps, each with the entities at its other end."""
_SIDES_PER_STEP = 16


class Options:
    def __init__(self, world: World) -> None:
        self.world = world
        self.usable = np.repeat([relation.clue and not relation.is_type for relation in world.relations], 2)
        """By step, whether it can be a clue."""
        self.named = world.name_numbers != 0
        self.sides = lru_cache(CACHED)(self._sides)
        self.name_clue = lru_cache(CACHED)(self._name_clue)

    def leading_to(self, entity: int, allowed: Array) -> Facts:
        """The steps from an entity to those that are allowed."""
        return [
            (step, reached.data)
            for step, others in self.world.links(entity)
            if self.usable[step] and len(reached := others[allowed[others]])
        ]

    def _sides(self, entity: int) -> list[Clue]:
        """True clues about the entity that start from a name and fit others too. A hub's are thinned out."""
        sides = []
        for step, anchors in self.leading_to(entity, self.named):
            stride = -(-len(anchors) // _SIDES_PER_STEP)
            clues = (self.name_clue(anchor, self.world.reverse[step]) for anchor in anchors[entity % stride :: stride])
            sides += [clue for clue in clues if clue and len(clue.matches) > 1]
        return sides

    def numbers(self, entity: int) -> list[int]:
        """The relations that can give the entity a range."""
        return [relation for relation in self.world.values(entity) if self.world.relations[relation].clue]

    def link_clue(self, anchor: int, step: int) -> Clue | None:
        if (anchor, step) in self.world.doubts:
            return None
        return Clue("link", step, self.world.neighbours(anchor, step), anchor)

    def _name_clue(self, anchor: int, step: int) -> Clue | None:
        """A reader cannot tell namesakes apart, so the clue starts from all of them."""
        namesakes = self.world.namesakes(anchor)
        if self._in_doubt(namesakes, step):
            return None
        return Clue("named", step, self.world.neighbours_of_any(namesakes, step), anchor)

    def picture_clue(self, picture: Picture, step: int) -> Clue | None:
        if self._in_doubt(picture.look_alikes, step):
            return None
        matches = self.world.neighbours_of_any(picture.look_alikes, step)
        return Clue("picture", step, matches, picture.entity, picture=picture)

    def _in_doubt(self, anchors: Sequence[int], step: int) -> bool:
        return any((anchor, step) in self.world.doubts for anchor in anchors)


class Routes:
    """Keeps a walk among the entities that are the right number of links from a target, however few those are."""

    def __init__(self, options: Options, targets: Array) -> None:
        self._options = options
        self._within = [targets & options.named]
        self.onward = lru_cache(CACHED)(lambda entity, left: options.leading_to(entity, self._at(left - 1)))
        """The steps from an entity that is `left` links before a target."""

    def _at(self, left: int) -> Array:
        world = self._options.world
        while len(self._within) <= left:
            reached = np.zeros(world.size, bool)
            leaving = np.repeat(self._within[-1], np.diff(world.link_starts)) & self._options.usable[world.link_steps]
            reached[world.link_others[leaving]] = True
            self._within.append(reached & self._options.named)
        return self._within[left]

    def by_step(self, entity: int, step: int, left: int) -> Sequence[int]:
        reached = self._options.world.reached(entity, step)
        return reached[self._at(left - 1)[reached]].data  # type: ignore[no-any-return]

    def starts(self, depth: int, among: Array) -> Facts:
        """The steps that a walk can start with, each with the entities that it can be taken from."""
        world, starts = self._options.world, []
        sources = np.repeat(np.arange(world.size, dtype=np.int32), np.diff(world.link_starts))
        fits = self._at(depth - 1)[world.link_others] & among[sources] & self._options.usable[world.link_steps]
        same_as_next = (sources[1:] == sources[:-1]) & (world.link_steps[1:] == world.link_steps[:-1])
        is_lone = ~np.append(same_as_next, False) & ~np.append(False, same_as_next)
        # Steps that lead to one entity and steps that lead to several fare so differently that they are kept apart.
        for links in (fits & is_lone[: len(fits)], fits & ~is_lone[: len(fits)]):
            steps, anchors = np.divmod(
                distinct(world.link_steps[links].astype(np.int64) << 32 | sources[links]), 1 << 32
            )
            bounds = pairwise(starts_of(steps, len(world.reverse)).tolist())
            starts += [(step, anchors[start:end].data) for step, (start, end) in enumerate(bounds) if start < end]
        return starts
