"""The facts that can become clues."""

from collections.abc import Sequence

import numpy as np

from ..pictures.gallery import Picture
from ..world.excerpt import Start
from ..world.world import World
from .chain import Clue

_SIDES_PER_STEP = 16


class Options:
    def __init__(self, world: World) -> None:
        self.world = world
        self.usable = np.repeat([relation.clue and not relation.is_type for relation in world.relations], 2)
        """By step, whether it can be a clue."""
        self.named = world.name_numbers != 0
        self.sides = world.sets.cached(self._sides)
        self.name_clue = world.sets.cached(self._name_clue)

    def _sides(self, entity: int) -> list[Clue]:
        """True clues about the entity that start from a name and fit others too. A hub's are thinned out."""
        sides = []
        for step, others in self.world.links(entity):
            if self.usable[step]:
                stride, back = -(-len(others) // _SIDES_PER_STEP), self.world.reverse[step]
                clues = [self.name_clue(anchor, back) for anchor in others[entity % stride :: stride].tolist()]
                sides += [clue for clue in clues if clue and len(clue.matches) > 1]
        return sides

    def numbers(self, entity: int) -> list[int]:
        """The relations that can give the entity a range."""
        return [relation for relation in self.world.values(entity) if self.world.relations[relation].clue]

    def link_clue(self, anchor: int, step: int) -> Clue | None:
        if not self._is_whole((anchor,), step, "entity"):
            return None
        return Clue("link", step, self.world.neighbours(anchor, step), anchor)

    def _name_clue(self, anchor: int, step: int) -> Clue | None:
        """A reader cannot tell namesakes apart, so the clue starts from all of them."""
        if not self.named[anchor]:
            return None
        namesakes = self.world.namesakes(anchor)
        if not self._is_whole(namesakes, step, "name"):
            return None
        return Clue("named", step, self.world.neighbours_of_any(namesakes, step), anchor)

    def picture_clue(self, picture: Picture, step: int) -> Clue | None:
        if not self._is_whole(picture.look_alikes, step, "picture"):
            return None
        matches = self.world.neighbours_of_any(picture.look_alikes, step)
        return Clue("picture", step, matches, picture.entity, picture=picture)

    def _is_whole(self, anchors: Sequence[int], step: int, start: Start) -> bool:
        """Whether the world holds all that the step leads to. An excerpt has to say so, and any other to deny it."""
        if excerpt := self.world.excerpt:
            # One entity's word for its name covers all its namesakes, even those that the excerpt lacks.
            return (any if start == "name" else all)(excerpt.holds(anchor, step, start) for anchor in anchors)
        return not self.world.doubts or not any((anchor, step) in self.world.doubts for anchor in anchors)
