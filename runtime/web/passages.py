"""Cuts prose into passages, and picks the stretch of one that a search shows."""

import re
from collections.abc import Iterator

PASSAGE_CHARS = 600
SNIPPET_CHARS = 160
_BREAKS = ((". ", "? ", "! ", "。"), (" ", "，", "、"))


def passages(text: str) -> list[str]:
    paragraphs = (" ".join(paragraph.split()) for paragraph in re.split(r"\n\s*\n", text))
    return [piece for paragraph in paragraphs for piece in pieces(paragraph, PASSAGE_CHARS)]


def pieces(line: str, longest: int) -> Iterator[str]:
    """All of the line, cut after a sentence or else a word where one ends late enough."""
    start = 0
    while len(line) - start > longest:
        ends = (max(line.rfind(mark, start + longest // 3, start + longest) for mark in marks) for marks in _BREAKS)
        end = next((end + 1 for end in ends if end >= 0), start + longest)
        yield line[start:end].strip()
        start = end
    if rest := line[start:].strip():
        yield rest


def snippet(passage: str, term: str = "") -> str:
    """From a little before the term, where it is in the passage as it is spelt."""
    if len(passage) <= SNIPPET_CHARS:
        return passage
    place = passage.lower().find(term)
    if place > SNIPPET_CHARS // 2:
        early = place - SNIPPET_CHARS // 3
        passage = "…" + passage[max(early, passage.find(" ", early, place) + 1) :]
    first = next(pieces(passage, SNIPPET_CHARS))
    return first if first == passage else first + "…"
