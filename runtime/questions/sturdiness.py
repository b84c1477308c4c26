"""How likely a question is to have a second answer that the graph does not know of.

Real graphs lack facts, so a layer can be unique by luck. The graph itself shows which are: take entities with the same
combination of relations, and count how often it leaves no rival, one, or more. The more rivals such a layer usually
has, the likelier it is that this one's lost a fact.
"""

from functools import lru_cache, reduce
from itertools import islice
from math import log, prod
from random import Random
from statistics import geometric_mean

import numpy as np

from ..world.arrays import Array
from ..world.sets import Entities, common
from ..world.world import World
from .chain import Chain, Clue
from .prover import Witnesses

_SAMPLES = 64
_MISSING = 0.2
"""The share of facts that a graph is taken to lack."""
_LEAST_PASSED_ON = 0.12


def least_risk(begun: Chain, depth: int) -> float:
    """The lowest that `Sturdiness.risk` can be, however the chain goes on."""
    inner = sum([layer.unknown_rivals for layer in begun[: depth - 1]]) * _LEAST_PASSED_ON
    return inner + begun[-1].unknown_rivals if len(begun) == depth else inner


class Sturdiness:
    def __init__(self, world: World) -> None:
        self._world = world
        self._fames = (np.log2(np.diff(world.link_starts) + 1) // 2).astype(np.int8)
        """A country and a village have the same relations but not the same odds, so they are counted apart."""
        self._fame = self._fames.data
        self._usual = lru_cache(None)(self._count_rivals)
        self._holders = lru_cache(1000)(self._holders_of_all)

    def risk(self, chain: Chain) -> float:
        """The expected number of other targets that missing facts hide."""
        witnesses = Witnesses(self._world, chain)

        def passed_on(position: int) -> float:
            """The chance that an unknown rival in a layer would lead to another target."""
            clues = chain[position].clues
            if len(clues) == 1:
                return 0.7 if len(chain[position + 1].clues) == 1 else 0.25
            near = list(islice(min((clue.matches for clue in clues), key=len), 12))
            return max(_LEAST_PASSED_ON, (len(list(witnesses.astray(near, position))) + 0.5) / len(near))

        *inner, last = chain
        return last.unknown_rivals + sum(layer.unknown_rivals * passed_on(at) for at, layer in enumerate(inner))

    def unknown_rivals(self, entity: int, clues: tuple[Clue, ...]) -> float:
        if clues[-1].kind == "range":
            # A missing candidate falls in the range as often as any entity does.
            *searchable, last = clues
            candidates = sum(1 for _ in common(clue.matches for clue in searchable))
            in_range = len(last.matches) / len(self._world.column(last.step // 2)[0])
            return candidates * in_range * self._unseen_per_seen(tuple(clue.step for clue in searchable))
        rivals, breadth = self._usual(tuple(sorted([clue.step for clue in clues])), self._fame[entity])
        if len(clues) == 1:
            return rivals
        # Broader clues than usual meet in more entities than usual.
        return rivals * float((prod([len(clue.matches) - 1 for clue in clues]) / breadth) ** 0.6)

    def _unseen_per_seen(self, steps: tuple[int, ...]) -> float:
        # A symmetric fact is mostly stated twice, so it is lost less often.
        missing = (_MISSING / 2 if self._world.relations[step // 2].symmetric else _MISSING for step in steps)
        return 1 / prod(1 - share for share in missing) - 1 if len(steps) > 1 else _MISSING / (1 - _MISSING)

    def _count_rivals(self, steps: tuple[int, ...], fame: int) -> tuple[float, float]:
        """The unknown rivals of a typical layer with these steps, and the product of its clues' other matches."""
        rng = Random(repr(steps))
        entities = self._holders(steps)
        entities = entities[self._fames[entities] == fame].data
        outcomes, breadths = [0, 0, 0], []
        for _ in range(min(_SAMPLES, 2 * len(entities))):
            if sets := self._clues_at_random(rng.choice(entities), steps, rng):
                outcomes[len(list(islice(common(sets), 3))) - 1] += 1
                breadths.append(max(1, prod(len(matches) - 1 for matches in sets)))
        none, one, _ = outcomes
        # Good and Turing's estimate sees through a mix of easy and hard cases, and Poisson's through crowded ones.
        rivals = ((one + 1) / (none + 1) - log((none + 0.5) / (sum(outcomes) + 1))) / (3 if len(steps) > 1 else 4)
        return rivals * self._unseen_per_seen(steps), geometric_mean(breadths or [1])

    def _holders_of_all(self, steps: tuple[int, ...]) -> Array:
        return reduce(_in_both, sorted((self._world.holders[self._world.reverse[s]] for s in set(steps)), key=len))

    def _clues_at_random(self, entity: int, steps: tuple[int, ...], rng: Random) -> list[Entities]:
        sets = []
        for step in dict.fromkeys(steps):
            anchors, wanted = self._world.reached(entity, self._world.reverse[step]).data, steps.count(step)
            if len(anchors) < wanted:
                return []
            sets += [self._world.neighbours(anchors[i], step) for i in rng.sample(range(len(anchors)), wanted)]
        # A clue that is enough alone is never part of an intersection.
        return sets if len(sets) == 1 or min(map(len, sets)) > 1 else []


def _in_both(few: Array, many: Array) -> Array:
    return few[many[np.searchsorted(many, few).clip(max=len(many) - 1)] == few]  # type: ignore[no-any-return]
