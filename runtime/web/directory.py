"""The link to each entity's hub, made once: its address, and the note that tells it from its namesakes."""

import re
from array import array
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ..questions.nouns import Nouns
from ..world.arrays import Strings, mapped, save, save_strings
from ..world.world import World
from . import titles
from .layout import listed
from .lookup import Lookup, save_lookup
from .paths import ARTICLES, NAMESAKES, ROOT, slugs
from .web import Link

_PAGES_IN_NOTE = 3
_FIRST_SO_NAMED = re.compile(rf" 1 of \d+ {titles.SO_NAMED}\Z")


def shown_name(world: World, entity: int) -> str:
    return world.name(entity) or f"Unnamed entry {entity + 1}"


def step_name(world: World, step: int) -> str:
    return "by " * (step % 2) + world.relations[step // 2].name.lower()


def steps_of(world: World, entity: int) -> list[int]:
    """Those that have a page, in the order of its hub."""
    steps = [step for step, _ in world.links(entity)] + [2 * relation for relation in world.values(entity)]
    return sorted(steps, key=lambda step: (step % 2, step))


class Directory:
    def __init__(self, world: World, folder: Path) -> None:
        self._world = world
        self._rows, self._slugs = Strings(folder, "directory"), Lookup(folder, "slugs")
        self.widths = mapped(folder, "widths")
        """Of each entity's line in a list."""

    @staticmethod
    def build(world: World, folder: Path) -> None:
        made = slugs(map(world.name, range(world.size)), reserved=[ARTICLES, NAMESAKES])
        save_lookup(folder, "slugs", map(str.casefold, made))
        widths = array("H")

        def rows() -> Iterator[str]:
            for entity, (slug, note) in enumerate(zip(made, _notes(world), strict=True)):
                widths.append(len(listed(Link(shown_name(world, entity), ROOT + slug, note))))
                yield f"{slug} {note}" if note else slug

        save_strings(folder, "directory", rows())
        save(folder, widths=np.array(widths))

    def link(self, entity: int) -> Link:
        slug, _, note = self._rows[entity].partition(" ")
        return Link(shown_name(self._world, entity), ROOT + slug, note)

    def entity_at(self, slug: str) -> int | None:
        """The slug is in lower case."""
        return self._slugs.place(slug)

    def has_namesakes(self, entity: int) -> bool:
        return self._rows[entity].endswith(titles.SO_NAMED)

    def leads_namesakes(self, entity: int) -> bool:
        return bool(_FIRST_SO_NAMED.search(self._rows[entity]))


def _notes(world: World) -> Iterator[str]:
    nouns, sharing = Nouns(world), np.bincount(world.name_numbers)
    met = np.zeros_like(sharing).data
    for entity, name in enumerate(world.name_numbers.data):
        if not name:
            yield nouns.shared_by((entity,)) or ""
        elif sharing[name] == 1:
            yield ""
        else:
            met[name] += 1
            kind = nouns.shared_by((entity,)) or _pages_note(world, entity)
            yield ", ".join(filter(None, [kind, f"{met[name]} of {sharing[name]} {titles.SO_NAMED}"]))


def _pages_note(world: World, entity: int) -> str:
    """Stands in for a type. It names some of the entity's relations, and so states no fact."""
    steps = [step for step in steps_of(world, entity) if step % 2 or not world.relations[step // 2].is_type]
    names = [step_name(world, step) for step in steps[:_PAGES_IN_NOTE]]
    return f"with pages on {' / '.join(names)}" if names else ""
