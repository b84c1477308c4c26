"""Learns which kinds of step lead to a finished question, so that walks seldom try those that never do."""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass
from itertools import accumulate
from random import Random

_LEAST_CHANCE = 0.01
_GOOD_ENOUGH = 0.5
"""A kind that wins this often, relative to the rest, is always tried. Preferring the very best would cost variety."""
_DRAWS_PER_UPDATE = 32


@dataclass(slots=True)
class Record:
    overall: "Record | None" = None
    tries: int = 0
    wins: int = 0

    def note_try(self) -> None:
        self.tries += 1
        if self.overall:
            self.overall.tries += 1

    def note_win(self) -> None:
        self.wins += 1
        if self.overall:
            self.overall.wins += 1

    def win_rate(self) -> float:
        return (self.wins + 1) / (self.tries + 10)

    def chance(self) -> float:
        """How often this kind is worth trying."""
        overall = self.overall or self
        expected = self.tries * _GOOD_ENOUGH * overall.wins / (overall.tries + 1)
        return min(1, (self.wins + 0.2) / (expected + 0.2) + _LEAST_CHANCE)


class Hunches:
    def __init__(self, starts: int) -> None:
        self._overall: dict[Hashable, Record] = defaultdict(Record)
        self._records: dict[Hashable, Record] = {}
        self._starts = [self.record("start", number) for number in range(starts)]
        self._weights: list[float] = []
        self._draws = 0

    def record(self, among: Hashable, kind: Hashable) -> Record:
        """The record of one kind of step, which is judged against the others that it is `among`."""
        key = among, kind
        return self._records.get(key) or self._records.setdefault(key, Record(self._overall[among]))

    def start(self, rng: Random) -> tuple[int, Record]:
        """Which of the ways to start a walk to try."""
        if self._draws % _DRAWS_PER_UPDATE == 0:
            self._weights = list(accumulate(record.chance() for record in self._starts))
        self._draws += 1
        number = rng.choices(range(len(self._starts)), cum_weights=self._weights)[0]
        return number, self._starts[number]
