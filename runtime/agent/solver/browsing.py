"""The solver's hands: calls that are batched into turns and never made twice.

A script is a generator. It yields a move, is sent the replies to its calls, and returns what it found.
"""

from collections.abc import Generator, Iterable, Sequence
from random import Random
from typing import NamedTuple, TypeVar

import orjson

from ...tools.schemas import LONGEST_QUERY, MOST_QUERIES
from ...web.layout import inline
from ...web.web import Link
from ..loop import MOST_CALLS_PER_TURN
from .replies import Seen
from .voice import Voice


class Call(NamedTuple):
    tool: str
    arguments: str


class Move(NamedTuple):
    thought: str
    calls: Sequence[Call]


_Found = TypeVar("_Found")
Script = Generator[Move, Sequence[Seen], _Found]


class Stuck(Exception):
    """The evidence does not settle the question. The message says what is missing."""


def call(tool: str, **arguments: object) -> Call:
    return Call(tool, orjson.dumps(arguments).decode())


class Browser:
    def __init__(self, rng: Random) -> None:
        self.rng, self.voice = rng, Voice(rng)
        self.turns = 0
        self.is_hurried = False
        """Whether turns are short, so that every choice must be the quick one."""
        self.snippets: dict[str, str] = {}
        self._batches_queries = rng.random() < 0.6
        self._replies: dict[Call, Seen] = {}
        self._hits: dict[str, tuple[Link, ...]] = {}

    def chance(self, odds: float) -> bool:
        """Whether to take a longer way round."""
        return not self.is_hurried and self.rng.random() < odds

    def send(self, calls: Sequence[Call], line: str, **fields: str) -> Script[list[Seen]]:
        """The voice's `line` is said only if some call is new."""
        new = [call for call in dict.fromkeys(calls) if call not in self._replies]
        for start in range(0, len(new), MOST_CALLS_PER_TURN):
            batch = new[start : start + MOST_CALLS_PER_TURN]
            self.voice.say("go_on" if start else line, **fields)
            replies = yield Move(self.voice.take(), batch)
            self._replies.update(zip(batch, replies, strict=True))
            self.turns += 1
        return [self._replies[call] for call in calls]

    def search(self, queries: Sequence[str], line: str, **fields: str) -> Script[list[tuple[Link, ...]]]:
        """The hits for each query."""
        queries = [query[:LONGEST_QUERY] for query in queries]
        new = [query for query in dict.fromkeys(queries) if inline(query) not in self._hits]
        size = MOST_QUERIES if self._batches_queries or len(new) > 3 else 1
        calls = [call("search", queries=new[start : start + size]) for start in range(0, len(new), size)]
        for seen in (yield from self.send(calls, line, **fields)):
            self._hits |= seen.queries
            self.snippets |= seen.beneath
        return [self._hits.get(inline(query), ()) for query in queries]

    def open(self, addresses: Iterable[str], line: str, **fields: str) -> Script[list[Seen]]:
        """The first part of each page."""
        return (yield from self._fetch([call("browse", url=address) for address in addresses], line, **fields))

    def read(self, addresses: Sequence[str], line: str, **fields: str) -> Script[list[list[Link]]]:
        """All the links on each page."""
        pages = yield from self._whole(addresses, line, **fields)
        return [[link for part in parts for link in part.links] for parts in pages]

    def passages(self, addresses: Sequence[str], line: str) -> Script[list[list[str]]]:
        pages = yield from self._whole(addresses, line)
        return [[passage for part in parts for passage in part.passages] for parts in pages]

    def passages_on(self, addresses: Sequence[str], query: str, line: str, **fields: str) -> Script[list[Seen]]:
        """The part of each page that best matches the query."""
        calls = [call("browse", url=address, query=query[:LONGEST_QUERY]) for address in addresses]
        return (yield from self._fetch(calls, line, **fields))

    def _whole(self, addresses: Sequence[str], line: str, **fields: str) -> Script[list[list[Seen]]]:
        firsts = yield from self.open(addresses, line, **fields)
        later = [_later_parts(first) for first in firsts]
        rest = iter((yield from self.open([address for parts in later for address in parts], "read_on")))
        return [[first, *(next(rest) for _ in parts)] for first, parts in zip(firsts, later, strict=True)]

    def find(self, wanted: Sequence[tuple[str, Sequence[str]]], line: str, **fields: str) -> Script[list[list[Link]]]:
        """For each address and some link texts, links on that page. All that have one of those texts are among them."""
        found: list[list[Link]] = [[] for _ in wanted]
        pending: list[tuple[int, str, str]] = []
        for number, (address, texts) in enumerate(wanted):
            if (whole := self._replies.get(call("browse", url=address))) and whole.parts == 1:
                found[number] += whole.links
            else:
                pending += [(number, address, query) for query in _queries(texts)]
        while pending:
            calls = [call("browse", url=address, query=query) for _, address, query in pending]
            replies = yield from self._fetch(calls, line, **fields)
            for (number, _, _), seen in zip(pending, replies, strict=True):
                found[number] += seen.links
                if seen.next_part is None and not seen.is_excerpt:
                    self._replies.setdefault(call("browse", url=wanted[number][0]), seen)
            following = zip(pending, map(_later_parts, replies), strict=True)
            pending = [(n, part, query) for (n, at, query), parts in following if "#" not in at for part in parts]
            line = "read_on"
        return found

    def _fetch(self, calls: Sequence[Call], line: str, **fields: str) -> Script[list[Seen]]:
        replies = yield from self.send(calls, line, **fields)
        if any(seen.is_error for seen in replies):
            raise Stuck("a page that I need does not open")
        return replies


def _later_parts(first: Seen) -> list[str]:
    """They are numbered, so all can be asked for at once."""
    stem = (first.next_part or "").rpartition("-")[0]
    return [f"{stem}-{number}" for number in range(2, first.parts + 1)]


def _queries(texts: Iterable[str]) -> list[str]:
    queries: list[str] = []
    for text in dict.fromkeys(texts):
        if queries and len(queries[-1]) + len(text) + len("; ") <= LONGEST_QUERY:
            queries[-1] += f"; {text}"
        else:
            queries.append(text)
    return queries
