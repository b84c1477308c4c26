"""Enriches each entity once for a whole run, and adds what it finds to the graph."""

import asyncio
from collections import Counter, defaultdict
from functools import cached_property

from ..calling.asking import NoAnswer
from ..calling.meter import Trails
from ..job import Job
from ..operators.pipeline import ranked
from ..questions.nouns import Nouns
from .attributes import Attribute, agreed
from .claims import claims_of
from .clues import triple
from .profile import profile_of
from .reading import Reader

FUNNEL = "attributes"
_KEPT_NOTHING = f"enrich kept no attribute: funnel.{FUNNEL} in run.json says how many entities had sources enough"


class Enricher:
    def __init__(self, job: Job) -> None:
        assert job.spec.enrich
        self._job, self._world, self._spec = job, job.world, job.spec.enrich
        self._known: dict[int, tuple[Attribute, ...] | NoAnswer] = {}
        self.known_to: defaultdict[str, dict[int, tuple[Attribute, ...]]] = defaultdict(dict)
        """By a question's id, the entities that were looked up for it."""
        self._locks: defaultdict[int, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._counts: Counter[str] = Counter(entities=0, read=0, enriched=0, out=0)
        self._dropped: Counter[str] = Counter()
        self._trails = Trails()

    @cached_property
    def _reader(self) -> Reader:
        return Reader(self._job, self._spec)

    @cached_property
    def _nouns(self) -> Nouns:
        return Nouns(self._world)

    async def attributes(self, entity: int) -> tuple[Attribute, ...]:
        """They follow from the entity alone, whichever question asks first."""
        async with self._locks[entity]:
            with self._trails.of(entity):
                if entity not in self._known:
                    try:
                        self._known[entity] = await self._enriched(entity)
                    except NoAnswer as error:
                        self._known[entity] = error
        if isinstance(known := self._known[entity], NoAnswer):
            raise NoAnswer(str(known))
        return known

    async def _enriched(self, entity: int) -> tuple[Attribute, ...]:
        job, spec, world = self._job, self._spec, self._world
        if not world.name(entity):
            return ()
        profile = profile_of(world, self._nouns, entity)
        readings = await self._reader.read(profile)
        is_read = len(readings) >= spec.min_support
        claims = await claims_of(job.services.asker, spec.model, profile, readings, self._dropped) if is_read else []
        found = tuple(agreed(claims, spec.min_support, self._dropped))
        attributes = tuple(attribute for attribute in found if not self._is_in_graph(entity, attribute))
        self._dropped += Counter({"the graph speaks of it": len(found) - len(attributes)})

        job.added_facts.update(triple(world.iris[entity], attribute) for attribute in attributes)
        self._counts.update(entities=1, read=is_read, enriched=bool(attributes), out=len(attributes))
        counts = {name: int(count) for name, count in self._counts.items()}
        job.funnel[FUNNEL] = counts | {"rejected": ranked(self._dropped)}
        job.notes[:] = [note for note in job.notes if note != _KEPT_NOTHING] + [_KEPT_NOTHING] * (not counts["out"])
        return attributes

    def _is_in_graph(self, entity: int, attribute: Attribute) -> bool:
        """What repeats the graph adds nothing, and what contradicts it is disputed."""
        world = self._world
        steps = [step for step, _ in world.links(entity)]
        held = [world.relations[n] for n in (*(step // 2 for step in steps if not step % 2), *world.values(entity))]
        if any(attribute.name == relation.name.lower() or attribute.phrase == relation.phrase for relation in held):
            return True
        named = world.named(attribute.value.text) if attribute.value.text else []
        return any(other in world.neighbours(entity, step) for other in named for step in steps)
