"""Fits a page into replies: part by part from the top, or the lines that match a query."""

import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, reduce
from itertools import chain
from math import log

import numpy as np

from ..web.layout import inline, linked
from ..web.lexicon import shared
from ..web.lines import Listing, Written, line_of
from ..web.passages import pieces
from ..web.terms import STOP_WORDS, name_terms, signs, telling, terms
from ..web.web import BadCall, Link, Page
from ..world.arrays import Array

_PLACE = re.compile(r"(part|matches)-(\d{1,9})")
_BETWEEN_NAMES = re.compile(r"[;；|\n]")
_COMMAS = re.compile(r", |[，、]| OR | or ")
_BETWEEN_WORDS = re.compile(r"[\s;；|，、?]|, ")
_NEAR_LINKS = 5
"""Links that share only some words with the query. In a long list, thousands may."""
_NAMES_OF_A_LONG_LIST = 3
LISTED, NONE_LISTED, AND_MORE = "Listed: ", "None of these is listed.", " more"

_Holding = Callable[[str], Array]
"""The lines that have a term, in order."""


class Reading:
    def __init__(self, page: Page, part_chars: int) -> None:
        # Without the page itself, so that this can last for only as long as that does.
        self._page, self._part_chars = replace(page, lines=()), part_chars
        self._lines = page.lines if isinstance(page.lines, Listing) else Written(page.lines, part_chars - len("> \n"))
        self._parts = self._split(slice(None))

    def text(self, place: str, query: str) -> str:
        """`place` is what follows the # of an address. One that we did not write is an anchor, and means the top."""
        found = _PLACE.fullmatch(place)
        kind, number = (found[1], int(found[2])) if found else ("", 1)
        if kind == "matches" and not query:
            raise BadCall("this address goes on with the matches for a query. Send the same query again.")
        holding = cache(self._lines.holding)
        matches = self._matches(query, holding) if query else []
        is_list = not self._lines or isinstance(self._lines[0], Link)
        if query and kind != "part" and len(self._parts) > 1 and (matches or is_list):
            body = self._matching(matches, number)
        else:
            body = self._part(matches, number)
        summary = [f"Summary: {inline(self._page.summary)}"] if self._page.summary else []
        others = [f"Same name: {linked(self._page.namesakes)}"] if self._page.namesakes else []
        absent = "; ".join(self._absent(query, is_list, holding)) if query else ""
        not_found = [f"Not found on this page: {inline(absent, len(absent))}"] if absent else []
        return "\n".join([f"Page: {linked(self._page.link)}", *summary, *others, *not_found, *body])

    def excerpt(self, query: str, chars: int) -> str:
        """One line for a search's hit. Of a list, it is the names that follow a semicolon in the query, if any do."""
        lines, holding = self._lines, cache(self._lines.holding)
        if not lines.are_links:
            best = (lines[number] for number in dict.fromkeys(chain(self._matches(query, holding), range(len(lines)))))
            return _cut("; ".join(item for item in best if isinstance(item, str)), chars)
        if asked := [set(name_terms(name)) for name in query.split(";")[1:] if name.strip()]:
            found = sorted({number for own in asked for number in self._named_just(own, holding)})
            return LISTED + self._names_within(found, chars) if found else NONE_LISTED
        return self._names_within(range(len(lines)), chars)

    def _named_just(self, wanted: set[str], holding: _Holding) -> list[int]:
        numbers = _holding_all(wanted, holding)
        return numbers[self._lines.lengths(numbers) == len(wanted)].tolist()  # type: ignore[no-any-return]

    def _names_within(self, numbers: Sequence[int], chars: int) -> str:
        """All of them, or else a few: most of a list is of no more use than a little of it."""
        items = map(self._lines.__getitem__, numbers[: chars // len("; ") + 1])
        names, left = [item.text for item in items if isinstance(item, Link)], len(numbers) - _NAMES_OF_A_LONG_LIST
        if len(whole := "; ".join(names)) <= chars or left <= 0:
            return _cut(whole, chars)
        return f"{_cut('; '.join(names[:_NAMES_OF_A_LONG_LIST]), chars)}; {left:,}{AND_MORE}"

    def _absent(self, query: str, is_list: bool, holding: _Holding) -> list[str]:
        """The query's names that no line of a list holds. Without a list of names, its words that no line holds."""
        names = (_BETWEEN_NAMES if _BETWEEN_NAMES.search(query) else _COMMAS).split(query)
        if len(names) == 1 or not is_list:
            names = _BETWEEN_WORDS.split(query)
        heading = {*terms(f"{self._page.link.text} {self._page.summary}"), *STOP_WORDS}
        wanted = {name: set(terms(name)) - heading for name in map(str.strip, names)}
        return [name for name, own in wanted.items() if own and not len(_holding_all(own, holding))]

    def _part(self, matches: list[int], number: int) -> list[str]:
        part, count = _chosen(self._parts, number), len(self._parts)
        lines = [line_of(self._lines[n]) for n in dict.fromkeys([*(n for n in matches if n in part), *part])]
        if count > 1:
            lines.append(f"Part {number} of {count}. {self._next('part', number, count) or 'End of page.'}")
        return lines

    def _matching(self, matches: list[int], number: int) -> list[str]:
        parts = self._split(np.array(matches, np.int64))
        part = _chosen(parts, number)
        lines = [line_of(self._lines[matches[n]]) for n in part] or ["No line matches the query."]
        if len(parts) > 1:
            lines.append(f"Matches {number} of {len(parts)}. {self._next('matches', number, len(parts)) or 'No more.'}")
        left_out = f"Left out: {len(self._lines) - len(part):,} of {len(self._lines):,} lines."
        return [*lines, f"{left_out} Read all {len(self._parts)} parts from <{self._page.link.address}#part-1>"]

    def _next(self, kind: str, number: int, count: int) -> str:
        return f"Next: <{self._page.link.address}#{kind}-{number + 1}>" if number < count else ""

    def _split(self, numbers: Array | slice) -> list[int]:
        """Where each part of these lines ends. There is always one."""
        used = np.cumsum(self._lines.widths(numbers) + 1, dtype=np.int64).data
        ends, end = [], 0
        while end < len(used):
            end = bisect_right(used, (end and used[end - 1]) + self._part_chars, end + 1)
            ends.append(end)
        return ends or [0]

    def _matches(self, query: str, holding: _Holding) -> list[int]:
        """Every link that the query names in full, then the lines with the rarest of its words."""
        wanted, lines = terms(query), self._lines
        held = {term: numbers for term in (*wanted, *signs(query), "") if len(numbers := holding(term))}
        if not held:
            return []
        counted = set(telling(wanted))
        weights = [log(1 + len(lines) / len(numbers)) * (term in counted) for term, numbers in held.items()]
        touched, places, counts = np.unique(np.concatenate([*held.values()]), return_inverse=True, return_counts=True)
        scores = np.bincount(places, np.repeat(weights, [len(numbers) for numbers in held.values()]))
        order = np.argsort(-scores, kind="stable")
        touched, counts, scored = touched[order], counts[order], scores[order] > 0
        lengths = lines.lengths(touched)
        named, passages = touched[counts == lengths], touched[scored & (lengths == 0)]
        near = touched[scored & (counts < lengths)][:_NEAR_LINKS]
        room = self._part_chars - (lines.widths(named) + 1).sum(dtype=np.int64)
        return [*named.tolist(), *passages.tolist(), *near[np.cumsum(lines.widths(near) + 1) <= room].tolist()]


def _holding_all(wanted: set[str], holding: _Holding) -> Array:
    return reduce(shared, map(holding, wanted))


def _cut(text: str, chars: int) -> str:
    return text if len(text) <= chars else next(pieces(text, chars)) + "…"


def _chosen(ends: list[int], number: int) -> range:
    if not 1 <= number <= len(ends):
        raise BadCall(f"there is no part {number}. The parts run from 1 to {len(ends)}.")
    return range(ends[number - 2] if number > 1 else 0, ends[number - 1])
