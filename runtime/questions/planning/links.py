"""A region's links as parallel arrays, for what is worked out over all of them at once."""

import numpy as np

from ...world.arrays import Array, runs
from ..options import Options
from .regions import Region


class Links:
    def __init__(self, options: Options, region: Region) -> None:
        self.world = world = options.world
        sources, others = world.link_sources(region.links), world.link_others[region.links]
        self.steps = world.link_steps[region.links]
        self.entities = sources[runs(sources)[0]]
        """Those that have a link here. `sources` and `others` are places in this."""
        self.sources, self.others = self.places_of(sources), self.places_of(others)
        self.counted = region.studied[others]
        """Whether a link's fan is its true one, and the entity that it leads to can be judged."""
        self.usable = options.usable[self.steps] & options.named[sources] & options.named[others]
        if world.excerpt:
            self.counted &= world.excerpt.holds_each(sources, self.steps)
            self.usable &= world.excerpt.studied[others]
        self.usable &= self.counted
        leaders, sizes = runs(sources, self.steps)
        starts, stops = world.spans(sources[leaders], self.steps[leaders])
        self.leaders = np.repeat(leaders, sizes)
        """Of the links here that take the same step from the same entity, the first."""
        self.firsts, self.fans = np.repeat(starts, sizes), np.repeat((stops - starts).astype(np.int32), sizes)
        """Of all such links in the world, the place of the first and how many there are."""
        keys = self.others.astype(np.int64) * len(world.reverse) + np.array(world.reverse, np.int32)[self.steps]
        self.mirrors = np.argsort(keys, kind="stable").astype(np.int32)
        """For each link, the one that leads back."""

    def places_of(self, entities: Array) -> Array:
        return self.entities.searchsorted(entities).astype(np.int32)

    def connect(self, givens: Array, targets: Array, depth: int) -> bool:
        """Whether so many links lead from any of the givens to any of the targets."""
        givens = givens[self.entities]
        for _ in range(depth):
            reached = self.others[givens[self.sources] & self.usable]
            givens = np.zeros_like(givens)
            givens[reached] = True
        return bool((givens & targets[self.entities]).any())
