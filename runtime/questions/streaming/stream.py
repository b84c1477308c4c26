"""The free stream of candidates. Mode, domain, depth and every cap are settled here, in order, slot by slot.

Nothing in it depends on `count` or on what later steps accept, so a longer run starts with the shorter one's questions.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count, islice, product
from random import Random

from ....compiler.planning.plan import digest
from ....compiler.planning.quotas import Apportioner
from ....compiler.sections.fields import Mode
from ....compiler.sections.questions import ASKS_ABOUT_PICTURE
from ....compiler.spec import Spec
from ...seeds import random_for
from ...world.world import World
from ..question import Question
from .domains import Domain
from .slots import Slot
from .terrain import Kind, Terrain

_MOST_BORROWED = 2
_QUESTIONS_PER_FACT = 5
_QUESTIONS_IN_ANY_WORLD = 10_000
"""Chains multiply, so even a tiny world could go on for hours before it ran dry."""


class Stream:
    def __init__(self, world: World, spec: Spec, domains: Mapping[str, Domain]) -> None:
        asked = spec.questions
        self._world, self._domains, self._seed = world, domains, spec.seed
        self._modes = asked.mix
        self._depth_is_quota = isinstance(asked.depth, dict)
        self._depths: Mapping[int, float] = (
            {depth: share for depth, share in asked.depth.items() if share}
            if isinstance(asked.depth, dict)
            else dict.fromkeys(range(asked.depth[0], asked.depth[1] + 1), 1)
        )
        self._terrain = Terrain(world, spec, domains, max(self._depths))
        self._has_vision = bool(spec.vision)
        self._starved: dict[Kind, str] = {}
        """Why the world can give no more of each."""

    def __iter__(self) -> Iterator[Slot]:
        """Ends only when everything has starved."""
        modes, depths = Apportioner(self._modes), Apportioner(self._depths)
        domains = Apportioner({name: domain.weight for name, domain in self._domains.items()})
        # Equal claims go to the rarest pairing, or each mode would fall into step with one domain and one depth.
        pairs: Counter[tuple[str, str | int]] = Counter()
        made = 0
        cells = list(product(self._modes, self._domains, self._depths))
        facts = self._world.facts
        most = max(_QUESTIONS_IN_ANY_WORLD, _QUESTIONS_PER_FACT * facts)
        for number in count():
            walks_before, starved_before = self._terrain.walks, len(self._starved)
            if made == most:
                reason = f"a world of {facts:,} facts gives {most:,} questions at most: more would only reshuffle them"
                self._starved |= {key: self._starved.get(key, reason) for key in cells}
            mode = modes.ranked()[0]
            by_claim = domains.ranked(lambda name: pairs[mode, name] / self._domains[name].weight)  # noqa: B023
            depths_by_claim = depths.ranked(lambda depth: pairs[mode, depth] + pairs[by_claim[0], depth])  # noqa: B023
            if self._depth_is_quota:
                del depths_by_claim[1:]
            rng = random_for(self._seed, "walk", number)
            question = self._fill(mode, by_claim[:1], depths_by_claim, rng)
            if question is None and self._lives_in_another_mode(by_claim[0]):
                # Such as towns, which have no flags: another domain stands in, and is paid back in other modes.
                lenders = [name for name in by_claim[1:] if domains.lead(name) < _MOST_BORROWED]
                question = self._fill(mode, lenders, depths_by_claim, rng)
            domain, depth = (question.domain, question.depth) if question else (by_claim[0], depths_by_claim[0])
            made += question is not None
            modes.take(mode)
            domains.take(domain)
            depths.take(depth)
            pairs.update([(mode, domain), (mode, depth), (domain, depth)])
            starved = tuple(islice(self._starved.items(), starved_before, None))
            is_last = len(self._starved) == len(cells)
            quota = mode, domain, depth if self._depth_is_quota else None
            yield Slot(quota, question, self._terrain.walks - walks_before, starved, is_last)
            if is_last:
                return

    def _lives_in_another_mode(self, domain: str) -> bool:
        return any((mode, domain, depth) not in self._starved for mode in self._modes for depth in self._depths)

    def _fill(self, mode: Mode, domains: Sequence[str], depths: Sequence[int], rng: Random) -> Question | None:
        for kind in ((mode, domain, depth) for domain in domains for depth in depths):
            if kind in self._starved:
                continue
            if isinstance(found := self._terrain.next(kind, rng), str):
                self._starved[kind] = found
            elif self._has_vision and mode in ASKS_ABOUT_PICTURE:
                # Until `vision` has been, it may be the very question that another mode has.
                return replace(found, id=digest([found.id, mode])[:16])
            else:
                return found
        return None
