"""Reads YAML into a tree, event by event, so that a limit is met before the memory is spent."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from ..errors import BadInput, Problem
from ..secrets import quoted
from .tree import Node, Source

MAX_BYTES = 2**20
MAX_VALUES = 100_000
MAX_NESTING = 32

_NULLS = ("", "~", "null", "Null", "NULL")
_TOO_DEEP = f"values nest more than {MAX_NESTING} deep"
_QUOTING = "check the indentation and brackets, and quote any text that holds : # { } or starts with a symbol"


def read_source(path: Path, name: Path, folder: Path) -> Source:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise BadInput(Problem(f"cannot be read: {error.strerror}", name)) from None
    if len(data) > MAX_BYTES:
        raise BadInput(Problem("a spec cannot be larger than 1 MiB", name, 1, 1))
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        lines = error.object[: error.start].split(b"\n")
        raise BadInput(
            Problem("this is not UTF-8", name, len(lines), len(lines[-1]) + 1, hint="save it as UTF-8")
        ) from None
    return Source(name, text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n"), folder)


def read_tree(source: Source, problems: list[Problem], start: int = 0) -> Node:
    """The YAML from `start` on. Faults that leave the rest readable go to `problems`; others are raised."""
    if found := yaml.reader.Reader.NON_PRINTABLE.search(source.text):
        raise BadInput(
            source.problem(found.start(), f"the character U+{ord(found[0]):04X} is not allowed", "remove it")
        )
    try:
        return _Reader(source, start, problems).document()
    except yaml.MarkedYAMLError as error:
        raise BadInput(_syntax_problem(error, source, start)) from None
    except UnicodeDecodeError:  # the parser decodes a tag's %-escapes
        raise BadInput(source.problem(source.text.index("%"), "YAML tags are not allowed", "remove the tag")) from None


def _syntax_problem(error: yaml.MarkedYAMLError, source: Source, start: int) -> Problem:
    position, opened = (start + mark.index if mark else None for mark in (error.problem_mark, error.context_mark))
    if position is None or position >= len(source.text.rstrip()) or "expected ':'" in str(error.problem):
        position = opened if opened is not None else len(source.text)
    position = min(position, len(source.text.rstrip()))
    if "nesting depth" in str(error.problem):  # the scanner looks ahead, and can meet its own limit first
        return source.problem(position, _TOO_DEEP)
    if source.text.startswith("\t", position):
        return source.problem(position, "YAML does not allow a tab here", "indent with spaces")
    if source.text.startswith("```", position):
        return source.problem(position, "this is a Markdown code fence, not YAML", "remove the lines of ```")
    if pasted := re.search("(?m)(?:^ *|:)(\xa0)", source.text):
        return source.problem(pasted.start(1), "YAML does not take a no-break space for a space", "type it again")
    return source.problem(position, f"this is not valid YAML: {error.problem}", _QUOTING)


class _Anchored(NamedTuple):
    node: Node
    values: int
    characters: int
    height: int


class _Reader:
    def __init__(self, source: Source, start: int, problems: list[Problem]) -> None:
        self._source, self._start, self._problems = source, start, problems
        self._events: Iterator[Any] = yaml.parse(source.text[start:], yaml.CBaseLoader)
        self._anchors: dict[str, _Anchored | None] = {}
        self._values = self._characters = self._deepest = 0

    def document(self) -> Node:
        roots: list[Node] = []
        for event in self._events:
            if isinstance(event, yaml.DocumentStartEvent):
                root = self._node(next(self._events), 0)
                if root.value is not None and roots:
                    raise self._refusal(event, "a spec is one YAML document", "remove this ---, or use extends")
                roots += [root] if root.value is not None else []
        return roots[0] if roots else Node(None, self._source, self._start)

    def _node(self, event: Any, depth: int) -> Node:
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event, depth)
        if event.tag and not (event.tag == "tag:yaml.org,2002:str" and isinstance(event, yaml.ScalarEvent)):
            raise self._refusal(event, "YAML tags are not allowed", "remove the tag, or quote text that starts with !")
        if not event.anchor:
            return self._written(event, depth)
        values, characters, deepest = self._values, self._characters, self._deepest
        self._anchors[event.anchor], self._deepest = None, depth
        node = self._written(event, depth)
        sizes = self._values - values, self._characters - characters, self._deepest - depth
        self._anchors[event.anchor], self._deepest = _Anchored(node, *sizes), max(deepest, self._deepest)
        return node

    def _alias(self, event: Any, depth: int) -> Node:
        if event.anchor not in self._anchors:
            raise self._refusal(event, "no anchor of this name comes before", "quote text that starts with *")
        if (anchored := self._anchors[event.anchor]) is None:
            raise self._refusal(event, "an alias cannot stand inside its own anchor")
        self._count(event, anchored.values, anchored.characters, depth + anchored.height)
        return anchored.node

    def _written(self, event: Any, depth: int) -> Node:
        start, end = (self._start + mark.index for mark in (event.start_mark, event.end_mark))
        self._count(event, 1, len(getattr(event, "value", "")), depth)
        if isinstance(event, yaml.ScalarEvent):
            style = event.style or ("!" if event.tag else "")
            value = None if not style and event.value in _NULLS else event.value
            return Node(value, self._source, start, end, style)
        children = []
        while not isinstance(child := next(self._events), yaml.CollectionEndEvent):
            children.append(self._node(child, depth + 1))
        return Node(
            self._mapping(children) if isinstance(event, yaml.MappingStartEvent) else children, self._source, start
        )

    def _mapping(self, children: list[Node]) -> dict[str, Node]:
        own: dict[str, Node] = {}
        merged: dict[str, Node] = {}
        for key, value in zip(children[::2], children[1::2], strict=True):
            if not isinstance(key.value, str):
                self._problems.append(key.problem("a key must be text", "put it in quotes"))
            elif key.value == "<<" and not key.style:
                for base in value.value if isinstance(value.value, list) else [value]:
                    if isinstance(base.value, dict):
                        merged = base.value | merged
                    else:
                        self._problems.append(key.problem("<< takes a mapping, or a list of them"))
            elif first := own.get(key.value):
                hint = f"the first is on line {(first.key or first).problem('').line}; keep one"
                self._problems.append(key.problem(f"duplicate key {quoted(key.value)}", hint))
            else:
                own[key.value] = replace(value, key=key)
        return merged | own

    def _count(self, event: Any, values: int, characters: int, depth: int) -> None:
        self._values += values
        self._characters += characters
        self._deepest = max(self._deepest, depth)
        if depth > MAX_NESTING:
            raise self._refusal(event, _TOO_DEEP)
        if self._values > MAX_VALUES or self._characters > MAX_BYTES:
            raise self._refusal(event, f"a spec cannot pass {MAX_VALUES:,} values or 1 MiB, with its aliases expanded")

    def _refusal(self, event: Any, message: str, hint: str | None = None) -> BadInput:
        return BadInput(self._source.problem(self._start + event.start_mark.index, message, hint))
