"""The lines of a page, and those of them that have a term. A list of entities makes only the lines that are shown."""

from collections.abc import Sequence
from functools import cached_property
from typing import overload

import numpy as np

from ..world.arrays import Array
from .directory import Directory
from .layout import listed, quoted
from .lexicon import Lexicon
from .passages import pieces
from .terms import name_terms, terms
from .web import Link

_LOW_HALF = 2**32 - 1


def line_of(item: str | Link) -> str:
    return listed(item) if isinstance(item, Link) else quoted(item)


class Written:
    """Any page's passages and links."""

    def __init__(self, lines: Sequence[str | Link], longest: int) -> None:
        self._items: list[str | Link] = []
        for line in lines:
            self._items += [line] if isinstance(line, Link) else pieces(line, longest)
        self.are_links = all(isinstance(item, Link) for item in self._items)

    def __len__(self) -> int:
        return len(self._items)

    def __getitem__(self, place: int) -> str | Link:
        return self._items[place]

    def widths(self, places: Array | slice) -> Array:
        return self._widths[places]

    def holding(self, term: str) -> Array:
        return np.array(self._places.get(term, ()), np.int64)

    def lengths(self, places: Array) -> Array:
        """Of each link in distinct terms, and 0 for a passage."""
        items = map(self._items.__getitem__, places.tolist())
        return np.array([len(set(name_terms(item.text))) if isinstance(item, Link) else 0 for item in items])

    @cached_property
    def _widths(self) -> Array:
        return np.array([len(line_of(item)) for item in self._items], np.int64)

    @cached_property
    def _places(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for place, item in enumerate(self._items):
            for term in set(name_terms(item.text) if isinstance(item, Link) else terms(item)):
                found.setdefault(term, []).append(place)
        return found


class Listing(Sequence[Link]):
    """Links to entities in order of name, with those that have none last."""

    are_links = True

    def __init__(self, members: Array, name_numbers: Array, directory: Directory, lexicon: Lexicon) -> None:
        """`members` are in order of number."""
        self._members, self._name_numbers, self._directory, self._lexicon = members, name_numbers, directory, lexicon
        self._keys = np.sort(self._keys_of(members))

    def __len__(self) -> int:
        return len(self._keys)

    @overload
    def __getitem__(self, place: int) -> Link: ...
    @overload
    def __getitem__(self, place: slice) -> list[Link]: ...
    def __getitem__(self, place: int | slice) -> Link | list[Link]:
        if isinstance(place, slice):
            return list(map(self._directory.link, self._entities(place).tolist()))
        return self._directory.link(self._keys.item(place) & _LOW_HALF)

    def widths(self, places: Array | slice) -> Array:
        return self._directory.widths[self._entities(places)]

    def holding(self, term: str) -> Array:
        entities = self._lexicon.holding(term, self._members)
        return self._keys.searchsorted(np.sort(self._keys_of(entities))) if len(entities) else entities

    def lengths(self, places: Array) -> Array:
        return self._lexicon.lengths[self._entities(places)]

    def _entities(self, places: Array | slice) -> Array:
        return self._keys[places] & _LOW_HALF  # type: ignore[no-any-return]

    def _keys_of(self, entities: Array) -> Array:
        """An entity's place among the names, and then its number."""
        names = (self._name_numbers[entities].astype(np.int64) - 1) % 2**31
        return names << 32 | entities  # type: ignore[no-any-return]
