"""Where a sturdy chain can run, worked out for a whole region at once so that walks need not find it out by trying.

Every chain has a first intersection, its *pivot*. Only lone hops come before it: steps that lead to a single entity.
A link's cost is the least risk that a chain is likely to take on through it.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...world.arrays import Array, runs
from ..proving.hardness import fewest_left
from ..proving.prover import MOST_LOOKED_UP
from ..proving.sturdiness import PASSED_BY_A_HOP, PASSED_BY_AN_INTERSECTION
from .census import Census
from .links import Links
from .memos import memoised


class Ways(NamedTuple):
    """The entities that one step can lead to, cheapest first."""

    step: int
    is_lone: bool
    costs: Sequence[float]
    entities: Sequence[int]


@dataclass(frozen=True)
class Pivots:
    """The links of one step that can lead into a first intersection at one position."""

    position: int
    is_last: bool
    crosses_again: bool
    """Whether lone hops alone cannot finish the chain."""
    step: int
    anchors: Sequence[int]
    entities: Sequence[int]
    slack: Sequence[float]
    """The risk that is left for the hops before."""


@dataclass(frozen=True)
class _Some:
    """Some of the links, in order."""

    numbers: Array
    sources: Array
    others: Array
    rivals: Array

    @classmethod
    def of(cls, links: Links, rivals: Array) -> "_Some":
        numbers = np.flatnonzero(rivals < np.inf).astype(np.int32)
        return cls(numbers, links.sources[numbers], links.others[numbers], rivals[numbers])

    def from_entity(self, entity: int, links: Links) -> "_Some":
        place = bisect_left(links.entities.data, entity)
        own = slice(bisect_left(self.sources.data, place), bisect_right(self.sources.data, place))
        return _Some(self.numbers[own], self.sources[own], self.others[own], self.rivals[own])


class _Cheapest:
    """By entity, its cheapest way on, and the cheapest through any other neighbour, since a chain never turns back."""

    def __init__(self, first: Array) -> None:
        self._first, self._second, self._through = first, first.copy(), np.full(len(first), -1, np.int32)

    @classmethod
    def among(cls, size: int, links: _Some, costs: Array) -> "_Cheapest":
        cheapest, is_open = cls(np.full(size, np.inf, np.float32)), np.flatnonzero(costs < np.inf)
        sources, others, costs = links.sources[is_open], links.others[is_open], costs[is_open]
        np.minimum.at(cheapest._first, sources, costs)
        np.maximum.at(cheapest._through, sources, np.where(costs == cheapest._first[sources], others, -1))
        np.minimum.at(cheapest._second, sources, np.where(others == cheapest._through[sources], np.inf, costs))
        return cheapest

    @classmethod
    def ending_at(cls, ends: Array) -> "_Cheapest":
        return cls(np.where(ends, 0, np.inf).astype(np.float32))

    def of(self, entities: Array, come_from: Array) -> Array:
        return np.where(
            self._through.take(entities) == come_from, self._second.take(entities), self._first.take(entities)
        )


class Approaches:
    """The lone hops from given entities, seen from their far end."""

    def __init__(self, links: Links, hops: _Some, givens: Array) -> None:
        self._links, self._hops = links, hops
        self._givens = _Cheapest.ending_at(givens)

    @memoised
    def cheapest(self, count: int, passed_on: float) -> _Cheapest:
        """For so many hops, the last of which passes on that share of its rivals."""
        if count == 0:
            return self._givens
        return _Cheapest.among(len(self._links.entities), self._hops, self._costs(self._hops, count, passed_on))

    def _costs(self, hops: _Some, count: int, passed_on: float) -> Array:
        return hops.rivals * passed_on + self.cheapest(count - 1, PASSED_BY_A_HOP).of(hops.others, hops.sources)

    @memoised
    def ways(self, entity: int, count: int, passed_on: float) -> list[Ways]:
        hops = self._hops.from_entity(entity, self._links)
        steps = self._links.steps[self._links.mirrors[hops.numbers]]
        return _by_step(steps, True, self._costs(hops, count, passed_on), self._links.entities[hops.others])


class Departures:
    """The hops and intersections that lead on to targets. `left` counts the links after the one in hand."""

    def __init__(self, links: Links, hops: _Some, crossings: Callable[[bool], _Some], targets: Array) -> None:
        self._links, self._hops, self._crossings = links, hops, crossings
        self._targets = _Cheapest.ending_at(targets)

    def costs(self, links: _Some, left: int) -> tuple[Array, Array]:
        """Of each link and all after it, where a hop comes next and where an intersection does."""
        if left == 0:
            return (links.rivals + self._targets.of(links.others, links.sources),) * 2
        by_hop, by_crossing = (self._cheapest(left - 1, lone).of(links.others, links.sources) for lone in (True, False))
        return links.rivals * PASSED_BY_A_HOP + by_hop, links.rivals * PASSED_BY_AN_INTERSECTION + by_crossing

    @memoised
    def _cheapest(self, left: int, is_lone: bool) -> _Cheapest:
        links = self._hops if is_lone else self._crossings(left == 0)
        return _Cheapest.among(len(self._links.entities), links, np.minimum(*self.costs(links, left)))

    @memoised
    def ways(self, entity: int, left: int) -> list[Ways]:
        ways = []
        for is_lone, links in ((True, self._hops), (False, self._crossings(left == 0))):
            if len((own := links.from_entity(entity, self._links)).numbers):
                steps, entities = self._links.steps[own.numbers], self._links.entities[own.others]
                ways += _by_step(steps, is_lone, np.minimum(*self.costs(own, left)), entities)
        return ways


@dataclass(frozen=True)
class Routes:
    most_risk: float
    pivots: list[Pivots]
    approaches: Approaches
    departures: Departures


class Planner:
    """Makes routes, and shares between them what they have in common."""

    def __init__(self, links: Links, census: Census | None) -> None:
        self._links = links
        rivals = census.all_alone() if census else np.zeros(len(links.fans), np.float32)
        rivals[~links.usable | (links.fans > 1)] = np.inf
        self._hops, self._hops_back = _Some.of(links, rivals), _Some.of(links, rivals[links.mirrors])
        self._crossings = _Crossings(links, census)
        self._approaches: dict[bytes, Approaches] = {}
        self._departures: dict[tuple[bytes, bool], Departures] = {}

    def routes(self, givens: Array, targets: Array, depth: int, most_risk: float, hard: bool, named: bool) -> Routes:
        """`named` is whether the chains start from names, not from pictures."""
        known = self._crossings

        def crossings(is_last: bool, is_given: bool = False) -> _Some:
            return known.beside(fewest_left(is_last) if hard and not is_given else 2)

        links, most_risk = self._links, min(most_risk, float(np.finfo(np.float32).max))
        givens, targets = givens[links.entities], targets[links.entities]
        if (start := np.packbits(givens).tobytes()) not in self._approaches:
            self._approaches[start] = Approaches(links, self._hops_back, givens)
        if (end := (np.packbits(targets).tobytes(), hard)) not in self._departures:
            self._departures[end] = Departures(links, self._hops, crossings, targets)
        approaches, departures, pivots = self._approaches[start], self._departures[end], []
        for position in range(depth):
            left = depth - 1 - position
            some = crossings(left == 0, named and position == 0)
            by_hop, by_crossing = departures.costs(some, left)
            before = approaches.cheapest(position, PASSED_BY_AN_INTERSECTION).of(some.sources, some.others)
            can_hop = before + by_hop <= most_risk
            for again, fits, costs in ((False, can_hop, by_hop), (True, ~can_hop, by_crossing)):
                found = np.flatnonzero(fits & (before + costs <= most_risk))
                found = found[np.argsort(links.steps[some.numbers[found]], kind="stable")]
                steps = links.steps[some.numbers[found]]
                anchors, entities = links.entities[some.sources[found]], links.entities[some.others[found]]
                columns = anchors.data, entities.data, (most_risk - costs[found]).data
                for first, size in zip(*(column.tolist() for column in runs(steps)), strict=True):
                    rows = slice(first, first + size)
                    pivots.append(
                        Pivots(position, left == 0, again, int(steps[first]), *(column[rows] for column in columns))
                    )
        return Routes(most_risk, pivots, approaches, departures)


class _Crossings:
    def __init__(self, links: Links, census: Census | None) -> None:
        self._links, self._census = links, census

    @memoised
    def beside(self, fewest: int) -> _Some:
        """The links that lead to several entities, and to one that a side clue of that breadth or a range also fits."""
        links, world = self._links, self._links.world
        is_wide = links.usable & (links.fans > 1)
        if self._census:
            rivals = self._census.all_paired(fewest)
        else:
            is_side = is_wide & (links.fans >= fewest)
            sides = np.bincount(links.others[is_side], minlength=len(links.entities))[links.others] - is_side
            rivals = np.where(is_wide & (sides > 0), 0, np.inf).astype(np.float32)
        has_number = np.zeros(world.size, bool)
        for number, relation in enumerate(world.relations):
            has_number[world.column(number)[1]] |= relation.clue
        rivals[is_wide & has_number[links.entities][links.others] & (links.fans <= MOST_LOOKED_UP)] = 0
        return _Some.of(links, rivals)


def _by_step(steps: Array, is_lone: bool, costs: Array, entities: Array) -> list[Ways]:
    order = np.lexsort((costs, steps))
    listed, sorted_costs, sorted_entities = steps[order].tolist(), costs[order].data, entities[order].data
    ways, first = [], 0
    while first < len(listed):
        end = bisect_right(listed, listed[first], first)
        ways.append(Ways(listed[first], is_lone, sorted_costs[first:end], sorted_entities[first:end]))
        first = end
    return ways
