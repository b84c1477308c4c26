"""What one question asks of the walker."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import TypeVar

from ...pictures.gallery import Picture
from ..chain import Chain
from ..planning.hunches import Hunches
from ..planning.routes import Routes
from ..preferences import Preferences
from .variety import Variety

T = TypeVar("T")


@dataclass(slots=True)
class Walk:
    rng: Random
    depth: int
    shown: Mapping[int, Sequence[Picture]] | None
    """By entity, its pictures, where the walk starts from one."""
    routes: Routes
    hunches: Hunches
    preferences: Preferences
    variety: Variety
    can_end_at: Callable[[int], bool]
    is_wanted: Callable[[Chain], bool]
    barred: frozenset[int] = frozenset()
    """The relations that no clue may use."""
    effort: int = 0
    """How many more steps this try may take."""

    def pick(self, items: Sequence[T]) -> T:
        return items[int(self.rng.random() * len(items))]

    def shuffled(self, items: list[T]) -> Iterator[T]:
        """Uses the list up, and costs only as much as is read."""
        while items:
            at = int(self.rng.random() * len(items))
            items[at], items[-1] = items[-1], items[at]
            yield items.pop()
