"""Reads the tools' replies. Their text and their pictures are all that the solver ever learns from."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

from ...web.web import Link

_LINK = re.compile(r"(?:-|\d+\.) (.*) <(\S+)>(?: \(([^<]*)\))?")
_BARE_HIT = re.compile(r"^\d+\. (.*)\n> (.*)", re.MULTILINE)
_PART = re.compile(r"(Part|Matches) \d+ of (\d+)\. (?:Next: <(\S+)>)?")


@dataclass(frozen=True, slots=True)
class Seen:
    links: tuple[Link, ...]
    """Hits, or a page's links, in order."""
    passages: tuple[str, ...]
    beneath: Mapping[str, str]
    """By address, the snippet or picture name that follows a hit."""
    queries: Mapping[str, tuple[Link, ...]]
    """The hits for each query of a search."""
    parts: int
    next_part: str | None
    is_excerpt: bool
    """Whether lines that do not match the query were left out."""
    is_error: bool
    pictures: tuple[str, ...]
    excerpts: tuple[tuple[str, str], ...]
    """Each hit's title and text, where hits have no address."""


@lru_cache(2048)
def parsed(text: str, pictures: tuple[str, ...]) -> Seen:
    links: list[Link] = []
    passages, beneath, queries = [], {}, dict[str, list[Link]]()
    hits: list[Link] = []
    parts, next_part = 1, None
    for line in text.split("\n"):
        label, _, rest = line.partition(" ")
        if label == "Query:":
            hits = queries[rest] = []
        elif label in (">", "Picture:"):
            passages.append(rest)
            if links:
                beneath[links[-1].address] = rest
        elif link := _LINK.fullmatch(line):
            links.append(Link(link[1], link[2], link[3] or ""))
            hits.append(links[-1])
        elif part := _PART.match(line):
            parts, next_part = int(part[2]), part[3]
    by_query = {query: tuple(hits) for query, hits in queries.items()}
    is_excerpt, is_error = "\nLeft out: " in text, text.startswith("Error:")
    bare = () if links else tuple(_BARE_HIT.findall(text))
    return Seen(
        tuple(links), tuple(passages), beneath, by_query, parts, next_part, is_excerpt, is_error, pictures, bare
    )
