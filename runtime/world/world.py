"""An indexed world. Opening it reads next to nothing; what a run touches is cached as it goes.

Entities and relations are numbers. A *step* is a relation with a direction: twice its number from subject to
object, one more from object to subject. A symmetric relation has only the first.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np
import orjson

from ..pictures.gallery import Gallery
from .arrays import Array, Groups, Strings, distinct, first_at_least, mapped, starts_of
from .excerpt import Excerpt
from .relations import Inverse, Relation
from .sets import Entities, LazySet, SetCaches, set_of

CACHED = 32_000
"""Entities, in each cache of what is known of one."""


@dataclass(frozen=True)
class IndexedDocument:
    title: str
    text: str
    url: str | None
    about: list[int]


def reverse_steps(relations: Sequence[Relation]) -> list[int]:
    return [step if relations[step // 2].symmetric else step ^ 1 for step in range(2 * len(relations))]


class World:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        about = orjson.loads((folder / "about.json").read_bytes())
        self.relations = [
            Relation(**fields | {"inverse": fields["inverse"] and Inverse(**fields["inverse"])})
            for fields in about["relations"]
        ]
        self.reverse = reverse_steps(self.relations)
        self.doubts = {(entity, step) for entity, step in about["doubts"]}
        self.credits: list[str] = about["credits"]
        self.notes: list[str] = about["notes"]
        self.excerpt = Excerpt(folder, **about["excerpt"]) if about["excerpt"] else None
        self.scope = self.excerpt.scope if self.excerpt else "this world's graph"
        """What its proofs range over."""

        self.ids, self.iris, self.names = Strings(folder, "ids"), Strings(folder, "iris"), Strings(folder, "names")
        self.size = len(self.ids)
        self.name_numbers = mapped(folder, "name_numbers")
        """Positions in `names`, where 0 is no name."""
        self._aliases, self._namesakes = Strings(folder, "aliases"), Groups(folder, "namesakes")
        self._confusables = Groups(folder, "confusables")

        self.link_starts, self.link_steps = mapped(folder, "link_starts"), mapped(folder, "link_steps")
        self.link_others = mapped(folder, "link_others")
        self._starts, self._steps = self.link_starts.data, self.link_steps.data
        self.holders = Groups(folder, "holders")
        """By step, the entities that it can be taken from."""

        self._values, self._value_entities = mapped(folder, "values"), mapped(folder, "value_entities")
        self._value_relations, self._value_rows = mapped(folder, "value_relations"), Groups(folder, "value_rows")

        self.facts = len(self.link_others) // 2 + len(self._values)
        """Implied ones included."""

        self.name = lru_cache(CACHED)(self._name)
        self.sets = SetCaches()
        self.neighbours = self.sets.cached(self._neighbours)
        self.values = lru_cache(CACHED)(self._values_of)
        self.holder_set = lru_cache(None)(lambda step: set_of(self.holders[step]))

    @cached_property
    def gallery(self) -> Gallery:
        return Gallery(self.folder / "pictures")

    def picture_file(self, name: str) -> Path:
        return self.folder / "pictures" / name

    def documents(self) -> Iterator[IndexedDocument]:
        with (self.folder / "documents.jsonl").open("rb") as file:
            yield from (IndexedDocument(**orjson.loads(line)) for line in file)

    def _name(self, entity: int) -> str:
        return self.names[self.name_numbers[entity]]

    def aliases(self, entity: int) -> list[str]:
        return self._aliases[entity].splitlines()

    def namesakes(self, entity: int) -> list[int]:
        """All entities with this one's name, itself included."""
        return self._namesakes[self.name_numbers[entity]].tolist()  # type: ignore[no-any-return]

    def confusables(self, entity: int) -> list[int]:
        """The entities with another name that a reader might still take this one's name to mean."""
        return self._confusables[self.name_numbers[entity]].tolist()  # type: ignore[no-any-return]

    def named(self, name: str) -> list[int]:
        number = bisect_left(self.names, name)
        return self._namesakes[number].tolist() if number < len(self.names) and self.names[number] == name else []

    def reached(self, entity: int, step: int) -> Array:
        """Where a step from the entity leads, in order."""
        start, end = self._starts[entity], self._starts[entity + 1]
        start = bisect_left(self._steps, step, start, end)
        return self.link_others[start : bisect_right(self._steps, step, start, end)]

    def spans(self, entities: Array, steps: Array) -> tuple[Array, Array]:
        """Where the links that take each step from each entity start and stop."""
        ends = self.link_starts[entities + 1]
        starts = first_at_least(self.link_steps, self.link_starts[entities], ends, steps)
        return starts, first_at_least(self.link_steps, starts, ends, steps + 1)

    def link_sources(self, links: Array) -> Array:
        return (self.link_starts.searchsorted(links.astype(self.link_starts.dtype), "right") - 1).astype(np.int32)

    def _neighbours(self, entity: int, step: int) -> Entities:
        return self.sets.set_of(self.reached(entity, step))

    def neighbours_of_any(self, entities: Sequence[int], step: int) -> Entities:
        if len(entities) == 1:
            return self.neighbours(entities[0], step)
        return self.sets.set_of(distinct(np.concatenate([self.reached(entity, step) for entity in entities])))

    def links(self, entity: int) -> Iterator[tuple[int, Array]]:
        """Each step that can be taken from the entity, and where it leads."""
        start, end = self._starts[entity], self._starts[entity + 1]
        while start < end:
            step = self._steps[start]
            stop = bisect_right(self._steps, step, start, end)
            yield step, self.link_others[start:stop]
            start = stop

    def _values_of(self, entity: int) -> dict[int, list[float]]:
        """The entity's numbers and packed dates, by relation."""
        values: dict[int, list[float]] = {}
        for row in self._value_rows[entity].tolist():
            values.setdefault(int(self._value_relations[row]), []).append(float(self._values[row]))
        return values

    @cached_property
    def _value_starts(self) -> Array:
        return starts_of(self._value_relations, len(self.relations))

    def column(self, relation: int) -> tuple[Array, Array]:
        """A relation's values in order, and the entity of each."""
        rows = slice(self._value_starts[relation], self._value_starts[relation + 1])
        return self._values[rows], self._value_entities[rows]

    def within(self, relation: int, low: float, high: float) -> Entities:
        """The entities with a value from `low` to `high`, both included."""
        values, entities = self.column(relation)
        members = entities[values.searchsorted(low) : values.searchsorted(high, "right")]
        return LazySet(
            members.data, lambda entity: any(low <= value <= high for value in self.values(entity).get(relation, ()))
        )
