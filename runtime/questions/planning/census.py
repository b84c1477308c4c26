"""How many rivals that the graph does not know of a layer usually has, by its relations and its entity's fame.

Real graphs lack facts, so a layer can be unique by luck. The graph itself shows which are: take entities with the same
combination of relations, and count how often it leaves no rival, one, or more. The more rivals such a layer usually
has, the likelier it is that this one's lost a fact.
"""

from math import prod
from random import Random

import numpy as np

from ...world.arrays import Array, first_at_least, runs, spread
from ..options import Options
from .links import Links
from .regions import region_around

MISSING = 0.2
"""The share of facts that a graph is taken to lack."""
_SAMPLES = 64
_LONGEST_COUNTED = 128
"""Two clues that both fit more entities than this are taken to leave rivals."""
_BREADTH = 0.6
"""Broader clues than usual meet in more entities than usual, by this power."""
_BAD_CASES = 1.5
_FAMES = 16
_UNHEARD_OF = 0.3
_RINGS = 3


class Census:
    def __init__(self, links: Links) -> None:
        self._links, world = links, links.world
        fames = (np.log2(np.diff(world.link_starts) + 1, dtype=np.float32) // 2).astype(np.int8)
        """A country and a village have the same relations but not the same odds, so they are counted apart."""
        self._fame, self._steps = fames.data, len(world.reverse)
        self._fames = fames[links.entities]
        # A symmetric fact is mostly stated twice, so it is lost less often.
        self.kept = np.repeat([1 - MISSING / (1 + relation.symmetric) for relation in world.relations], 2)
        """By step, the share of its facts that the graph has."""
        self._alone, self._wide_share = self._count_alone()
        self._alone_listed: list[list[float]] = self._alone.tolist()

        self._wide = links.mirrors[(links.usable & (links.fans > 1))[links.mirrors]]
        """The links that lead to several entities, in bundles that take one step to one entity."""
        self._starts, self._sizes = runs(links.others[self._wide], links.steps[self._wide])
        self._one, self._other, kinds = self._pairs()
        firsts, counts = runs(kinds)
        rivals = self._count_pairs(firsts, counts)
        self._paired = np.repeat(rivals, counts)
        self._paired_by_kind = dict(zip(kinds[firsts].tolist(), rivals.tolist(), strict=True))

    def alone(self, entity: int, step: int) -> float:
        fame: int = self._fame[entity]
        return self._alone_listed[step][fame]

    def paired(self, entity: int, step: int, fan: int, other_step: int, other_fan: int) -> float:
        """For two clues, given how many entities each fits."""
        low, high = (step, other_step) if step < other_step else (other_step, step)
        usual = self._paired_by_kind.get((low * self._steps + high) * _FAMES + self._fame[entity], _UNHEARD_OF)
        return usual * (fan * other_fan) ** _BREADTH  # type: ignore[no-any-return]

    def all_alone(self) -> Array:
        """By link, the rivals of a layer that has no other clue."""
        return self._alone[self._links.steps, self._fames[self._links.others]]  # type: ignore[no-any-return]

    def all_paired(self, fewest: int) -> Array:
        """By link, the rivals that its best side clue leaves, among those that fit `fewest` entities or more."""
        fans = self._links.fans[self._wide]
        breadths = fans.astype(np.float32) ** _BREADTH
        sides, bundles = np.where(fans >= fewest, breadths, np.inf), spread(self._sizes)[0]
        narrowest = np.minimum.reduceat(sides, self._starts)
        is_same = self._one == self._other
        with_other, with_same = np.full((2, len(narrowest)), np.inf, np.float32)
        with_same[self._one[is_same]] = self._paired[is_same]
        for lead, side in ((self._one, self._other), (self._other, self._one)):
            np.minimum.at(with_other, lead[~is_same], (self._paired * narrowest[side])[~is_same])
        # Within a bundle, the narrowest clue cannot be its own side.
        holder = np.zeros(len(narrowest), np.int64)
        np.maximum.at(holder, bundles, np.where(sides == narrowest[bundles], np.arange(len(sides)), 0))
        beside = narrowest[bundles]
        sides[holder] = np.inf
        beside[holder] = np.minimum.reduceat(sides, self._starts)
        rivals = np.full(len(self._links.fans), np.inf, np.float32)
        rivals[self._wide] = breadths * np.minimum(with_other[bundles], with_same[bundles] * beside)
        return rivals

    def _count_alone(self) -> tuple[Array, Array]:
        """By step and fame, the unknown rivals of a single clue, and how often it fits several entities."""
        links, shape = self._links, (self._steps, _FAMES)
        kinds = links.steps.astype(np.int32) * _FAMES + self._fames[links.others]
        bundles = links.leaders[links.mirrors]
        shares = links.counted / np.maximum(1, np.bincount(bundles, links.counted))[bundles]
        none, one, total = (
            np.bincount(kinds, shares * counted, prod(shape)).reshape(shape)
            for counted in (links.fans == 1, links.fans == 2, 1)
        )
        scale = np.minimum(2, _SAMPLES / np.maximum(total, 1))
        rivals = _rivals(none * scale, one * scale, total * scale) / 4 * MISSING / (1 - MISSING)
        return rivals.astype(np.float32), 1 - none / np.maximum(total, 1)

    def _pairs(self) -> tuple[Array, Array, Array]:
        """The pairs of bundles that meet in an entity, and the kind of each, in the order of their kinds."""
        entities, steps = (column[self._wide[self._starts]] for column in (self._links.others, self._links.steps))
        counts = runs(entities)[1]
        one, offsets = spread(np.repeat(counts, counts) - spread(counts)[1])
        has_two_links = (offsets > 0) | (self._sizes[one] > 1)
        one, other = one[has_two_links], (one + offsets)[has_two_links].astype(np.int32)
        low, high = np.minimum(steps[one], steps[other]), np.maximum(steps[one], steps[other])
        kinds = (low.astype(np.int64) * self._steps + high) * _FAMES + self._fames[entities[one]]
        order = np.argsort(kinds, kind="stable")
        return one[order], other[order], kinds[order]

    def _count_pairs(self, firsts: Array, counts: Array) -> Array:
        """For each kind of pair, the unknown rivals for each unit of breadth, from a sample of its layers."""
        links, totals = self._links, np.minimum(_SAMPLES, 2 * counts)
        kinds = spread(totals)[0]
        draws = np.random.default_rng(0).integers(1 << 30, size=(3, len(kinds)))
        pairs = firsts[kinds] + draws[0] % counts[kinds]
        one, other = self._one[pairs], self._other[pairs]
        at = draws[1] % self._sizes[one]
        other_at = np.where(one == other, at + 1 + draws[2] % np.maximum(1, self._sizes[one] - 1), draws[2])
        lead = self._wide[self._starts[one] + at]
        side = self._wide[self._starts[other] + other_at % self._sizes[other]]
        shared = self._shared(lead, side)
        none, single = (np.bincount(kinds, shared == number, len(totals)) for number in (1, 2))
        breadths = np.bincount(kinds, np.log(links.fans[lead]) + np.log(links.fans[side]), len(totals)) / totals
        ends = np.cumsum(totals) - 1
        steps, fames = (links.steps[lead[ends]], links.steps[side[ends]]), self._fames[links.others[lead[ends]]]
        # Where a clue seldom fits several entities, the few cases that do tell little of those that lost a fact.
        trust = np.minimum(1, _SAMPLES / totals * prod(self._wide_share[step, fames] for step in steps))
        # Walks seek out the kinds that look best, so each is charged for a bad case that the sample may have missed.
        rivals = _rivals(none * trust, single * trust + _BAD_CASES, totals * trust + _BAD_CASES) / 3
        rivals *= 1 / prod(self.kept[step] for step in steps) - 1
        # Two things that share one entity by the same relation tend to share more.
        rivals[(steps[0] == steps[1]) & (np.take(links.world.reverse, steps[0]) != steps[0])] *= 2
        return (rivals / np.exp(breadths * _BREADTH)).astype(np.float32)  # type: ignore[no-any-return]

    def _shared(self, one: Array, other: Array) -> Array:
        """How many entities both links' steps lead to. 0 where they are not counted."""
        links = self._links
        is_narrower = links.fans[one] <= links.fans[other]
        narrow, broad = np.where(is_narrower, one, other), np.where(is_narrower, other, one)
        pairs, offsets = spread(np.where(links.fans[narrow] <= _LONGEST_COUNTED, links.fans[narrow], 0))
        others, starts = links.world.link_others, links.firsts[broad][pairs]
        wanted = others[links.firsts[narrow][pairs] + offsets]
        found = others[first_at_least(others, starts, starts + links.fans[broad][pairs] - 1, wanted)]
        return np.bincount(pairs[found == wanted], minlength=len(one))


def census_of(options: Options) -> Census:
    """Of the whole world, or of a region around entities that are drawn evenly from a huge one."""
    return Census(Links(options, region_around(options, [options.named], _RINGS, Random(0))))


def _rivals(none: Array, one: Array, total: Array) -> Array:
    """From how many of the layers counted had no rival, and how many had one."""
    # Good and Turing's estimate sees through a mix of easy and hard cases, and Poisson's through crowded ones.
    return (one + 1) / (none + 1) - np.log((none + 0.5) / (total + 1))  # type: ignore[no-any-return]
