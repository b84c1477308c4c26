"""Sets of entities that cost nothing to make, however large they are."""

from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import islice
from typing import Any, ParamSpec, TypeVar, cast
from weakref import WeakSet

from .arrays import Array

Entities = Collection[int]

SMALL = 4096
"""Sets up to this size are hashed, and are read to the end."""
_MEMBERS_CACHED = 1_500_000
_EMPTY_SET = 6
"""What any set weighs beside its members, counted in members."""
_Arguments = ParamSpec("_Arguments")
_Value = TypeVar("_Value")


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


class SetCaches:
    """Caches of sets, or of what holds sets. One set can be thousands of times another, so it is members that count.

    They hold each other's values, and so are all emptied together.
    """

    def __init__(self) -> None:
        self._caches: WeakSet[Any] = WeakSet()
        self._room = _MEMBERS_CACHED

    def cached(self, function: Callable[_Arguments, _Value]) -> Callable[_Arguments, _Value]:
        self._caches.add(cached := cache(function))
        return cast("Callable[_Arguments, _Value]", cached)

    def set_of(self, sorted_entities: Array) -> Entities:
        self._room -= _EMPTY_SET + min(len(sorted_entities), SMALL)
        if self._room < 0:
            self.clear()
        return set_of(sorted_entities)

    def clear(self) -> None:
        self._room = _MEMBERS_CACHED
        for cached in self._caches:
            cached.cache_clear()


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
