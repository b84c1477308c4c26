"""Learns which steps repay the effort, so that walks seldom try those that never lead to a question."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from math import sqrt
from random import Random

from .routes import Pivots

_GOOD_ENOUGH = 1 / 20
"""Questions for each step taken. Pivots that give more are not preferred, which would cost variety."""
_LEAST_CHANCE = 0.02
_STRIDE = 2_654_435_761
_MEMORY = 8000
_WINS_REMEMBERED = 30
_DRAWS_PER_UPDATE = 200
_PLENTY = 2000
"""A kind of pivot that has fewer links than this is tried less, or its few would come up again and again."""


@dataclass(slots=True)
class Record:
    effort: float = 0
    wins: float = 0

    def note(self, effort: float, won: bool) -> None:
        self.effort += effort
        self.wins += won
        # What was easy gets used up, so old results fade.
        if self.effort > _MEMORY or self.wins > _WINS_REMEMBERED:
            self.effort, self.wins = self.effort / 2, self.wins / 2

    def rate(self, usual: float) -> float:
        """Wins for each step taken, leaning on the usual rate while there is little to go by."""
        return (self.wins + 0.5) / (self.effort + 0.5 / usual)


Knacks = defaultdict[Hashable, Record]
"""How each step fares as a pivot in any cell. Effort is counted in the wins that were to be expected of it."""


class Hunches:
    """Those of one cell, under one set of routes."""

    def __init__(self, pivots: Sequence[Pivots], knacks: Knacks) -> None:
        self._pivots, self._overall = pivots, Record()
        self._records: dict[Hashable, Record] = defaultdict(Record)
        self._starts = [
            (Record(), self._records["pivot", kind.position, kind.crosses_again], knacks[kind.is_last, kind.step])
            for kind in pivots
        ]
        self._weights: dict[frozenset[int], list[float]] = {}
        self._turns: dict[int, int] = {}
        self._draws = 0
        self.proven: list[tuple[int, int]] = []
        """The kind and the place of each pivot that gave a question when it was drawn afresh."""
        self.triples = Record()
        """Layers of three clues."""

    def draw(self, rng: Random, barred: frozenset[int]) -> tuple[int, int]:
        """A kind of pivot, and a place among its links."""
        if self._draws % _DRAWS_PER_UPDATE == 0:
            self._weights.clear()
        self._draws += 1
        if not (weights := self._weights.get(barred)):
            weights = self._weights[barred] = list(
                accumulate(0 if kind.step // 2 in barred else self._weight(at) for at, kind in enumerate(self._pivots))
            )
        kind = bisect(weights, rng.random() * weights[-1], hi=len(weights) - 1)
        # A prime stride comes to every link once before it comes to any again.
        self._turns[kind] = self._turns[kind] + _STRIDE if kind in self._turns else rng.getrandbits(32)
        return kind, self._turns[kind] % len(self._pivots[kind].anchors)

    def _weight(self, kind: int) -> float:
        own, pattern, knack = self._starts[kind]
        rate = own.rate(pattern.rate(self._overall.rate(_GOOD_ENOUGH)) * knack.rate(1))
        return min(rate, _GOOD_ENOUGH) * sqrt(min(1, len(self._pivots[kind].anchors) / _PLENTY))

    def note_pivot(self, kind: int, effort: int, won: bool) -> None:
        own, pattern, knack = self._starts[kind]
        knack.note(effort * pattern.rate(self._overall.rate(_GOOD_ENOUGH)), won)
        for record in (own, pattern, self._overall):
            record.note(effort, won)

    def chance(self, position: int, is_lone: bool, step: int) -> float:
        """How often a step onward is worth taking, rather than starting afresh."""
        usual = self._overall.rate(_GOOD_ENOUGH)
        rate = self._records[position, is_lone, step].rate(self._records[position, is_lone].rate(4 * usual))
        return rate / min(2 * usual, _GOOD_ENOUGH) + _LEAST_CHANCE

    def note_step(self, position: int, is_lone: bool, step: int, effort: int, won: bool) -> None:
        self._records[position, is_lone].note(effort, won)
        self._records[position, is_lone, step].note(effort, won)
