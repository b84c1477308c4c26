"""Turns weights into whole seats, by the quota method with the earliest deadline first.

A key's next seat falls due when its exact share reaches that many seats. Serving the earliest deadline among the keys
that are below their share keeps every key between the floor and the ceiling of its share, after any number of seats.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from math import lcm
from typing import Any, Generic, Protocol, TypeVar


class Sortable(Protocol):
    def __lt__(self, other: Any, /) -> bool: ...


K = TypeVar("K", bound=Sortable)


class Apportioner(Generic[K]):
    """Hands out seats one at a time. A key of weight 0 is never offered one."""

    def __init__(self, weights: Mapping[K, float]) -> None:
        self._weights = _whole_weights(weights)
        self._total = sum(self._weights.values())
        self._held = dict.fromkeys(weights, 0)
        self._seats = 0

    def ranked(self, tie_break: Callable[[K], float] | None = None) -> list[K]:
        """The keys, best first, for the next seat. Among equal claims, a lower `tie_break` comes first."""
        seats, total = self._seats + 1, self._total

        def claim(key: K) -> tuple[bool, int, float]:
            held, weight = self._held[key], self._weights[key]
            return held * total >= seats * weight, _ceil((held + 1) * total, weight), tie_break(key) if tie_break else 0

        return sorted(self._weights, key=claim)

    def take(self, key: K) -> None:
        self._held[key] += 1
        self._seats += 1

    def lead(self, key: K) -> float:
        """Seats held, less the exact share once the next seat is given."""
        return self._held[key] - (self._seats + 1) * self._weights.get(key, 0) / self._total


def quotas(weights: Mapping[K, float], count: int) -> dict[K, int]:
    """What each key holds after `count` seats have each gone to the first of `Apportioner.ranked()`.

    Seats that fall due by `count` outrank all others, and give each key the floor of its share. The turns that they
    leave free go to the keys' next seats, in order of deadline.
    """
    whole = _whole_weights(weights)
    total = sum(whole.values())
    held = {key: count * whole.get(key, 0) // total for key in sorted(weights)}
    free = list(_free_turns([(weight, held[key]) for key, weight in whole.items()], total, count))
    for key in sorted(whole, key=lambda key: _ceil((held[key] + 1) * total, whole[key])):
        first_below_share = held[key] * total // whole[key] + 1
        if (turn := bisect_left(free, first_below_share)) < len(free):
            del free[turn]
            held[key] += 1
    return held


def _free_turns(floors: list[tuple[int, int]], total: int, count: int) -> Iterator[int]:
    """The turns at which no key, given as weight and floor, is below both its share and its floor."""

    def claimed(turn: int) -> int:
        return sum(min(_ceil(turn * weight, total), floor) for weight, floor in floors)

    def most_free(turn: int) -> int:
        return turn + -sum(min(turn * weight, floor * total) for weight, floor in floors) // total

    turn = 0
    for nth in range(1, count - claimed(count) + 1):
        if most_free(turn) < nth:
            turn = bisect_left(range(count), nth, lo=turn, key=most_free)
        while (earliest := nth + claimed(turn)) > turn:
            turn = earliest
        yield turn


def _whole_weights(weights: Mapping[K, float]) -> dict[K, int]:
    """The positive weights in key order, scaled to integers. 0.1 is a tenth, not the float nearest to it."""
    exact = {key: Fraction(str(weights[key])) for key in sorted(weights) if weights[key]}
    if not exact or min(exact.values()) < 0:
        raise ValueError("weights cannot be negative, and one must be positive")
    scale = lcm(*(weight.denominator for weight in exact.values()))
    return {key: int(weight * scale) for key, weight in exact.items()}


def _ceil(numerator: int, denominator: int) -> int:
    return -(-numerator // denominator)


def next_round(questions: int) -> int:
    """How many questions there are once a later step has asked for more."""
    return questions + max(20, questions // 20)
