"""A spec as it was written: values that know their file, line and column."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from pathlib import Path

from ..errors import Problem
from ..secrets import masked

Keys = tuple[str | int, ...]

# How each style of scalar spells one character that is not white space.
_SPELLINGS = {
    '"': re.compile(r"\\[\sntrvfN_LP]|(\\(?:x..|u.{4}|U.{8}|.)|\S)"),
    "'": re.compile(r"(''|\S)"),
    "": re.compile(r"(\S)"),
}


@dataclass(frozen=True, eq=False)
class Source:
    """A spec file, or one override."""

    name: str | Path
    text: str
    folder: Path
    """What its paths are relative to."""
    first_line: int = 1

    @cached_property
    def _lines(self) -> tuple[list[str], list[int]]:
        lines = masked(self.text).split("\n")
        return lines, list(accumulate((len(line) + 1 for line in lines[:-1]), initial=0))

    def problem(self, position: int, message: str, hint: str | None = None) -> Problem:
        lines, starts = self._lines
        line = bisect_right(starts, position) - 1
        return Problem(message, self.name, self.first_line + line, position - starts[line] + 1, lines[line], hint)


@dataclass(frozen=True)
class Node:
    """A scalar's value is its text, or None for null. A mapping's keys are text too."""

    value: "str | list[Node] | dict[str, Node] | None"
    source: Source
    start: int
    end: int = 0
    style: str = ""
    """A scalar's quote or block mark. Empty for a plain one."""
    key: "Node | None" = None
    """The key that it stands under."""
    removes: bool = False
    """A null that removed an earlier value."""
    dotted: bool = False
    """A mapping made from an override's dotted key, which reaches into a mix or a list without replacing it."""

    @property
    def text(self) -> str:
        return self.value if isinstance(self.value, str) else ""

    @property
    def entries(self) -> dict[str, "Node"]:
        """A mapping's entries that are not null."""
        mapping = self.value if isinstance(self.value, dict) else {}
        return {key: node for key, node in mapping.items() if node.value is not None}

    @property
    def items(self) -> list["Node"]:
        """A list's items. One scalar stands for a list of one."""
        return self.value if isinstance(self.value, list) else [self] if isinstance(self.value, str) else []

    def child(self, key: str | int) -> "Node | None":
        if isinstance(self.value, dict):
            return self.value.get(str(key))
        return self.items[key] if isinstance(key, int) and 0 <= key < len(self.items) else None

    def at(self, *keys: str) -> "Node":
        """The value under `keys`, or a null."""
        node = self
        for key in keys:
            node = node.child(key) or Node(None, node.source, node.start)
        return node

    def nearest(self, keys: Iterable[str | int]) -> "Node":
        """The value under `keys`, or the last one on the way there."""
        node = self
        for key in keys:
            if (child := node.child(key)) is None:
                break
            node = child
        return node

    def problem(self, message: str, hint: str | None = None, offset: int | None = None) -> Problem:
        """Points at a scalar, or `offset` characters into it. Anything else is pointed at by its key."""
        if not isinstance(self.value, str):
            place = self.key or self
            return place.source.problem(place.start, message, hint)
        return self.source.problem(self.start if offset is None else self._position(offset), message, hint)

    def _position(self, offset: int) -> int:
        # Folding changes white space and an anchor may come first, so count the other characters, from the end.
        quote = self.style if self.style in _SPELLINGS else ""
        spelt = _SPELLINGS[quote].finditer(self.source.text, self.start + len(quote), self.end - len(quote))
        spans = [match.span() for match in spelt if match[1]]
        remaining = len("".join(self.text[offset:].split()))
        if not spans or remaining > len(spans):
            return self.start
        return spans[-remaining][0] if remaining else spans[-1][1]
