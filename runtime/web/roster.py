"""A list's names by their terms, so that a snippet can lead with those that a query asks about."""

from collections import Counter
from collections.abc import Iterable
from heapq import nsmallest


class Roster:
    def __init__(self, names: Iterable[str], heading: Iterable[str]) -> None:
        """Each name is its terms, with spaces between. Terms of the `heading` ask for the list, not a name on it."""
        self._places: dict[str, list[int]] = {}
        self._lengths: list[int] = []
        for place, name in enumerate(names):
            self._lengths.append(len(name))
            for term in set(name.split()):
                self._places.setdefault(term, []).append(place)
        for term in heading:
            self._places.pop(term, None)

    def matching(self, wanted: Iterable[str], limit: int) -> tuple[int, ...]:
        """The places of the names with the most of the wanted terms, shorter ones first."""
        if not (holding := [self._places[term] for term in wanted if term in self._places]):
            return ()
        held: Counter[int] = Counter()
        for places in holding:
            held.update(places)
        return tuple(nsmallest(limit, held, key=lambda place: (-held[place], self._lengths[place], place)))
