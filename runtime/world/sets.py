"""Sets of entities that cost nothing to make, however large they are."""

from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from .arrays import Array

Entities = Collection[int]

SMALL = 4096
"""Sets up to this size are hashed, and are read to the end."""


@dataclass(frozen=True, slots=True)
class LazySet:
    """Entities in an array on disk, with a test that does not scan it."""

    members: Collection[int]
    test: Callable[[int], bool]

    def __len__(self) -> int:
        return len(self.members)

    def __iter__(self) -> Iterator[int]:
        return iter(self.members)

    def __contains__(self, entity: object) -> bool:
        return self.test(entity)  # type: ignore[arg-type]


def set_of(sorted_entities: Array) -> Entities:
    if len(sorted_entities) <= SMALL:
        return frozenset(sorted_entities.tolist())
    members = sorted_entities.data
    return LazySet(members, lambda entity: members[bisect_left(members, entity, hi=len(members) - 1)] == entity)


def common(sets: Iterable[Entities]) -> Iterator[int]:
    """The entities in all the sets. Complete only where the smallest is `SMALL`; otherwise some of them."""
    smallest, *others = sorted(sets, key=len)
    found: Iterator[int] = islice(smallest, SMALL)
    for other in others:
        found = filter(other.__contains__, found)
    return found


def both(one: Entities, other: Entities) -> frozenset[int]:
    """As `common`, for two sets and all at once."""
    if type(one) is type(other) is frozenset:
        return one & other
    return frozenset(common((one, other)))
