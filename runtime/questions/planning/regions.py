"""The part of a huge graph in which walks are planned. Side clues and proofs still range over all of it.

Planning holds arrays for each link, so a region has a fixed size. It is grown outwards from where the questions must
start or end. A smaller graph is its own region.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil
from random import Random

import numpy as np

from ...world.arrays import Array, distinct, first_at_least, spread
from ...world.world import World
from ..options import Options

MOST_LINKS = 1_000_000
"""In a graph that is its own region. Each fact counts twice, once from each end."""
LINKS_PER_REGION = 500_000
_FEWEST_LINKS = 10_000
"""Around each set of ends, however many domains there are."""
_PER_STEP = 8
"""Of the links that take one step from one entity."""
_GROWTH = 30
"""The last ring around the seeds is this many times their size. Chains need branches far more than they need seeds."""


@dataclass(frozen=True)
class Region:
    links: Array
    """Their places among the world's links, in order. With each comes the one that leads back."""
    studied: Array
    """By entity, whether it is inside. Those on the rim can only be given."""


def is_one_region(world: World) -> bool:
    return len(world.link_steps) <= MOST_LINKS


def region_around(options: Options, ends: Sequence[Array], depth: int, chance: Random) -> Region:
    """Each of `ends` marks some entities, and gets an equal part of the region."""
    world = options.world
    if is_one_region(world):
        return Region(np.arange(len(world.link_steps)), np.ones(world.size, bool))
    rng, studied, parts = np.random.default_rng(chance.getrandbits(64)), np.zeros(world.size, bool), []
    rings = np.cumsum(np.geomspace(1, _GROWTH, depth))
    can_be_hidden = options.named & world.excerpt.studied if world.excerpt else options.named
    share = max(_FEWEST_LINKS, LINKS_PER_REGION / len(ends)) / 2
    for seeds in ends:
        candidates, is_taken, spent = np.flatnonzero(seeds), ~can_be_hidden, 0
        for most in rings / rings[-1] * share:
            entities, links = _ring(options, rng.permutation(candidates[~is_taken[candidates]]), most - spent, rng)
            is_taken[entities] = studied[entities] = True
            candidates, spent = distinct(world.link_others[links]), spent + len(links)
            parts += [links, _leading_back(world, links)]
    return Region(distinct(np.concatenate([np.empty(0, np.int64), *parts])), studied)


def _ring(options: Options, candidates: Array, most: float, rng: np.random.Generator) -> tuple[Array, Array]:
    """The first candidates, until they have `most` links once each long list is thinned, and those links."""
    world, candidates = options.world, candidates[: max(0, ceil(most))]
    fewest = np.minimum(_PER_STEP, world.link_starts[candidates + 1] - world.link_starts[candidates])
    candidates = candidates[np.cumsum(fewest) - fewest < most]
    owners, firsts, fans = _lists(world, candidates)
    sizes = np.minimum(fans, _PER_STEP) * options.usable[world.link_steps[firsts]]
    costs = np.bincount(owners, sizes, len(candidates))
    fits = np.cumsum(costs) - costs < most
    lists, places = spread(sizes * fits[owners])
    offsets = rng.integers(1 << 30, size=len(fans))[lists] + places * fans[lists] // sizes[lists]
    return candidates[fits], firsts[lists] + offsets % fans[lists]


def _lists(world: World, entities: Array) -> tuple[Array, Array, Array]:
    """For each step that can be taken from each entity: the entity's place, the first link and how many there are."""
    owners, starts, ends = np.arange(len(entities)), world.link_starts[entities], world.link_starts[entities + 1]
    found = [np.empty((3, 0), np.int64)]
    while len(left := np.flatnonzero(starts < ends)):
        owners, starts, ends = owners[left], starts[left], ends[left]
        stops = first_at_least(world.link_steps, starts, ends, world.link_steps[starts] + 1)
        found.append(np.stack([owners, starts, stops - starts]))
        starts = stops
    owners, firsts, fans = np.concatenate(found, axis=1)
    return owners, firsts, fans


def _leading_back(world: World, links: Array) -> Array:
    starts, stops = world.spans(world.link_others[links], np.take(world.reverse, world.link_steps[links]))
    return first_at_least(world.link_others, starts, stops, world.link_sources(links))
