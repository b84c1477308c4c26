"""Gathers what an agent would find of a target: the pictures that a search returns, and what its pages say."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path

from ..agent.answers import says
from ..job import Job
from ..questions.composing import spell_value
from ..questions.looks import Looks
from ..tools.showing import Showing
from ..web.terms import terms
from ..web.web import Web

_FACTS_SHOWN = 8
_VALUES_PER_RELATION = 50


@dataclass(frozen=True)
class Photo:
    caption: str
    shown: str
    """The name in the store of a copy that is as large as an agent would get."""
    file: Path
    credit: str | None


@dataclass(frozen=True)
class Subject:
    name: str
    kind: str
    """Of picture."""
    facts: Sequence[str]
    own: Sequence[Photo]
    """Those that the world holds."""
    found: Sequence[Photo]
    """Those that `image_search` returns."""
    sentences: Sequence[frozenset[str]]
    """Of its facts and pages, as terms."""

    @property
    def case(self) -> dict[str, object]:
        """The facts tell it from others of its name."""
        return {"subject": self.name, "facts": self.facts[:_FACTS_SHOWN], "kind": self.kind}


class Subjects:
    def __init__(self, job: Job, web: Web, looks: Looks) -> None:
        self._world, self._spec, self._web, self._looks = job.world, job.spec.web, web, looks
        self._showing = Showing(job.store)

    async def gather(self, target: int, kind: str) -> Subject | None:
        """None where a search finds no picture of it. Raises Outage."""
        name, own = self._world.name(target), self._looks.own(target, kind)
        credits = {picture.file: picture.credit or None for picture in own}
        hits = await self._web.search_pictures(f"{name} {kind}", self._spec.pictures)
        found = [
            self._photo(hit.link.text, hit.file, credits.get(hit.file, hit.link.address))
            for hit in hits
            if hit.file in credits or not self._looks.is_local
        ]
        if not found:
            return None
        facts = list(self._facts(target))
        texts = [*facts, *self._documents.get(target, ())]
        for query in (name, f"{name} {kind}"):
            texts += await self._passages(query, name)
        sentences = [frozenset(terms(part)) for text in texts for part in re.split(r"(?<=[.!?])\s|\n", text)]
        held = [self._photo(name, file, credit) for file, credit in islice(credits.items(), self._spec.pictures)]
        return Subject(name, kind, facts, held, found, sentences)

    def _photo(self, caption: str, file: Path, credit: str | None) -> Photo:
        return Photo(caption, self._showing.scaled(file, self._spec.pixels), file, credit)

    def _facts(self, entity: int) -> Iterator[str]:
        """A relation's first value comes before any other's second."""
        world = self._world
        named = [
            (place, f"{world.relations[step // 2].name}: {world.name(other)}")
            for step, others in world.links(entity)
            if step % 2 == 0
            for place, other in enumerate(others[:_VALUES_PER_RELATION].tolist())
        ]
        yield from (fact for _, fact in sorted(named))
        for number, values in world.values(entity).items():
            relation = world.relations[number]
            yield f"{relation.name}: {spell_value(values[0], relation.kind == 'date')}"

    @cached_property
    def _documents(self) -> dict[int, list[str]]:
        texts = defaultdict(list)
        for document in self._world.documents():
            for entity in document.about:
                if self._looks.targets[entity]:
                    texts[entity].append(document.text)
        return texts

    async def _passages(self, query: str, name: str) -> list[str]:
        """The snippets that name it, and the first page that has it in its title."""
        hits = await self._web.search(query, self._spec.results)
        passages = [hit.snippet for hit in hits if says(f"{hit.link.text} {hit.snippet}", [name])]
        for hit in hits:
            if says(hit.link.text, [name]) and (page := await self._web.page(hit.link.address)):
                return [*passages, page.summary, *(line for line in page.lines if isinstance(line, str))]
        return passages
