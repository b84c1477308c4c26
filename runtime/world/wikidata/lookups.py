"""Many small look-ups in few requests. A set that may be huge is counted first, and the count itself is bounded."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from .endpoint import Endpoint, Row
from .ordering import packed

MOST_COUNTED = 400_000
"""The rows that one request may go through."""
_TERMS_PER_REQUEST = 5000
_ROWS_PER_REQUEST = 20_000
_COLUMNS = "?k ?m ?rank ?detail"


class Lookup(NamedTuple):
    patterns: tuple[str, ...]
    """Each leads from ?a to ?m, and may bind ?rank and ?detail."""
    term: str
    """What ?a stands for, in SPARQL."""
    counted: tuple[str, ...] = ()
    """Cheaper patterns to count by, where there are any. They have no more rows than `patterns`."""


Numbered = tuple[int, Lookup]


class Lookups:
    def __init__(self, endpoint: Endpoint, largest_set: int) -> None:
        self._endpoint, self._largest = endpoint, largest_set
        self._sizes: dict[Lookup, int | None] = {}

    async def sizes(self, lookups: Iterable[Lookup]) -> dict[Lookup, int]:
        """The rows of each. Left out are those with too many, and those that the endpoint cannot count."""
        wanted = sorted(set(lookups))
        waiting = list(
            packed(enumerate(each for each in wanted if each not in self._sizes), _TERMS_PER_REQUEST, _terms)
        )
        while waiting:
            answer = await self._endpoint.ask("?k ?n", waiting, _counting)
            counts = {int(number[0]): int(count[0]) for number, count in answer.rows if number}
            self._sizes |= {lookup: None for _, lookup in answer.lost}
            waiting = [part for batch in waiting for part in self._settle(batch, counts)]
        return {lookup: size for lookup in wanted if (size := self._sizes[lookup]) is not None}

    def _settle(self, batch: list[Numbered], counts: dict[int, int]) -> list[list[Numbered]]:
        """Gives what must be counted again. A count that met its bound shows only which sets are too large."""
        for number, lookup in batch:
            if counts.get(number, 0) > self._largest * len(lookup.patterns):
                self._sizes[lookup] = None
        rest = [(number, lookup) for number, lookup in batch if lookup not in self._sizes]
        if not rest or sum(counts.get(number, 0) for number, _ in batch) < MOST_COUNTED:
            self._sizes |= {lookup: counts.get(number, 0) for number, lookup in rest}
            return []
        return [rest] if len(rest) < len(batch) else [rest[: len(rest) // 2], rest[len(rest) // 2 :]]

    async def counted_rows(self, lookups: Iterable[Lookup]) -> dict[Lookup, list[Row]]:
        """As `rows`, for sets that may be huge. Left out too are those that came short of their count."""
        sizes = await self.sizes(lookups)
        filled = [lookup for lookup, size in sizes.items() if size]
        batches = packed(enumerate(filled), _ROWS_PER_REQUEST, lambda each: max(sizes[each[1]], 4 * _terms(each)))
        found = await self._rows(filled, batches)
        found |= {lookup: [] for lookup, size in sizes.items() if not size}
        return {lookup: rows for lookup, rows in found.items() if len(rows) >= sizes[lookup]}

    async def rows(self, lookups: Iterable[Lookup]) -> dict[Lookup, list[Row]]:
        """?m, ?rank and ?detail for each. Left out are those that the endpoint cannot answer."""
        wanted = sorted(set(lookups))
        return await self._rows(wanted, packed(enumerate(wanted), _TERMS_PER_REQUEST, _terms))

    async def _rows(self, lookups: list[Lookup], batches: Iterable[list[Numbered]]) -> dict[Lookup, list[Row]]:
        answer = await self._endpoint.ask(_COLUMNS, batches, lambda batch: _union(batch, is_counting=False))
        rows: dict[int, list[Row]] = defaultdict(list)
        for row in answer.rows:
            rows[int(row[0][0])].append(row[1:])
        lost = {number for number, _ in answer.lost}
        return {lookup: rows[number] for number, lookup in enumerate(lookups) if number not in lost}


def _terms(numbered: Numbered) -> int:
    return len(numbered[1].patterns)


def _counting(batch: Sequence[Numbered]) -> str:
    bounded = f"SELECT ?k WHERE {{\n{_union(batch, is_counting=True)}\n}} LIMIT {MOST_COUNTED}"
    return f"SELECT ?k (COUNT(*) AS ?n) WHERE {{ {bounded} }} GROUP BY ?k"


def _union(batch: Sequence[Numbered], is_counting: bool) -> str:
    """Each branch has a fixed predicate and its own VALUES, which every engine answers from an index."""
    branches = []
    for patterns, group in groupby(batch, lambda each: (is_counting and each[1].counted) or each[1].patterns):
        values = " ".join(f"({number} {lookup.term})" for number, lookup in group)
        columns = "?k" if is_counting else _COLUMNS
        branches += [f"{{ SELECT {columns} WHERE {{ VALUES (?k ?a) {{ {values} }} {one} }} }}" for one in patterns]
    return "\nUNION ".join(branches)
