"""The stream of candidates where some are explored. Like the walk's, it depends on no count and no verdict."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, repeat

import numpy as np

from ...compiler.planning.plan import digest
from ...compiler.planning.quotas import Apportioner
from ...compiler.sections.fields import Mode
from ...compiler.sections.questions import WHOLE_WORLD
from ...compiler.spec import Spec
from ..job import Job
from ..questions.question import Question
from ..questions.streaming.domains import find_domains
from ..questions.streaming.slots import EXPLORED, Quota, Slot
from ..seeds import random_for
from ..world.arrays import Array
from ..world.world import World
from .lists import list_of

_MOST_VISITS = 20
_FACTS_OF_A_GOOD_SEED = 5

Seed = tuple[str, list[str]]
"""A name, and the types that tell it from its namesakes."""


def walked_part(spec: Spec) -> Spec:
    """The spec, with only the modes and shares that are left for the graph."""
    left = 1 - spec.explore.share if spec.explore else 1
    modes = {mode: round(share * left, 12) if mode == "text" else share for mode, share in spec.questions.modes.items()}
    return spec.model_copy(update={"questions": spec.questions.model_copy(update={"modes": modes})})


class SeededSlots:
    def __init__(self, job: Job, walked: Iterable[Slot]) -> None:
        """`walked` is the stream of `walked_part`. It is drawn from only where that has a share."""
        spec, source = job.spec, job.plan.source
        assert spec.explore
        self._spec, self._share = spec, spec.explore.share
        self._seeds: Mapping[str, Iterator[tuple[int, Seed]]]
        if names := list_of(source, "seeds", job.notes):
            random_for(spec.seed, "explore").shuffle(names)
            self._seeds = {WHOLE_WORLD: _visits(range(len(names)), lambda place: (names[place], []))}
            self._weights = {WHOLE_WORLD: 1.0}
        else:
            domains = find_domains(job.world, source)
            self._seeds = {name: _entities(job.world, d.members, spec.seed, name) for name, d in domains.items()}
            self._weights = {name: domain.weight for name, domain in domains.items()}
        self._walked = iter(walked)
        self._drawn: defaultdict[str, deque[Slot]] = defaultdict(deque)
        self._spent: set[str] = set()
        self._has_walked_all = spec.explores_all

    def __iter__(self) -> Iterator[Slot]:
        modes, domains = Apportioner(self._spec.questions.modes), Apportioner(self._weights)
        explores = Apportioner({True: self._share, False: round(1 - self._share, 12)})
        while not (self._has_walked_all and not any(self._drawn.values()) and self._spent == self._seeds.keys()):
            modes.take(mode := modes.ranked()[0])
            if mode == "text":
                explores.take(is_explored := explores.ranked()[0])
            # The walk keeps its own mix of domains, and the seeds make up for what that is rounded by.
            domain = domains.ranked()[0]
            slot = self._seeded(domain) if mode == "text" and is_explored else self._next_walked(mode, domain)
            if slot.quota[1] in self._weights:
                domains.take(slot.quota[1])
            yield slot

    def _next_walked(self, mode: Mode, domain: str) -> Slot:
        while not self._drawn[mode] and not self._has_walked_all:
            slot = next(self._walked)
            self._drawn[slot.quota[0]].append(replace(slot, is_last=False))
            self._has_walked_all = slot.is_last
        return self._drawn[mode].popleft() if self._drawn[mode] else Slot((mode, domain, None), None, 0, (), False)

    def _seeded(self, domain: str) -> Slot:
        quota: Quota = (EXPLORED, domain, None)
        if visit := next(self._seeds[domain], None):
            return Slot(quota, _unwritten(domain, *visit), 0, (), False)
        self._spent.add(domain)
        reason = f"it has no seed that has not been explored {_MOST_VISITS} times"
        return Slot(quota, None, 0, ((quota, reason),), False)


def _visits(order: Sequence[int], seed_at: Callable[[int], Seed]) -> Iterator[tuple[int, Seed]]:
    """Every seed once, before any comes again."""
    return enumerate(map(seed_at, chain.from_iterable(repeat(order, _MOST_VISITS))))


def _entities(world: World, members: Array, seed: int, domain: str) -> Iterator[tuple[int, Seed]]:
    """Those with several facts come first, as there is more to find about them. A type, such as city, is no seed."""
    type_steps = [2 * number for number, relation in enumerate(world.relations) if relation.is_type]
    fit = members & (world.name_numbers > 0)
    for step in type_steps:
        fit[world.holders[step + 1]] = False
    rng = np.random.default_rng(random_for(seed, "explore", domain).getrandbits(128))
    order = rng.permutation(np.flatnonzero(fit))
    is_thin = np.diff(world.link_starts)[order] < _FACTS_OF_A_GOOD_SEED

    def seed_at(entity: int) -> Seed:
        types = (world.name(type_) for step in type_steps for type_ in world.reached(entity, step).tolist())
        return world.name(entity), list(filter(None, types))

    return _visits(order[np.argsort(is_thin, kind="stable")].data, seed_at)


def _unwritten(domain: str, number: int, seed: Seed) -> Question:
    """Until it is explored, a question's text is its seed's name, which is what rejected.jsonl then shows."""
    name, types = seed
    return Question.unproven(
        id=digest([domain, number, name])[:16],
        question=name,
        answer="",
        aliases=(),
        domain=domain,
        split="train",
        layers=((name,),),
        extra={"seed": name, "seed_types": types},
    )
