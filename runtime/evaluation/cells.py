"""Reads the texts and pictures in a benchmark's cells. No fault that is raised here quotes one."""

import ast
import base64
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from os.path import isfile
from pathlib import Path
from typing import Any
from unicodedata import normalize
from urllib.parse import unquote

import orjson

from ..world.readers.files import find_file
from ..world.readers.tables import heading

_LONGEST_LIST = 100_000
_heading = lru_cache(1024)(heading)


class BadCell(Exception):
    def __init__(self, message: str, hint: str | None = None) -> None:
        super().__init__(message)
        self.hint = hint


def cell(record: Mapping[str, Any], column: str) -> Any:
    """Headings match whatever their case and spacing. None where there is no such column."""
    if column in record:
        return record[column]
    found = {_heading(name): value for name, value in record.items()}
    if (whole := _heading(column)) in found:
        return found[whole]
    outer, _, inner = column.partition(".")
    nested = _unpacked(found.get(_heading(outer))) if inner else None
    return cell(nested, inner) if isinstance(nested, dict) else None


def _unpacked(value: Any) -> Any:
    """A list or a mapping that was saved as text, in JSON or as Python prints it."""
    if isinstance(value, str) and value.startswith(("['", '["', "[]", "[{", "{'", '{"')) and len(value) < _LONGEST_LIST:
        for read in (orjson.loads, ast.literal_eval):
            with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                return read(value)
    return value


def texts(value: Any) -> list[str]:
    """Of a chat, only what the user says."""
    match _unpacked(value):
        case list() as items:
            return [text for item in items for text in texts(item)]
        case {"role": role, "content": said}:
            return [text.replace("<image>", "").strip() for text in texts(said)] if role == "user" else []
        case {"type": "text", "text": said}:
            return texts(said)
        case None | {"type": _}:
            return []
        case float() as number:
            return [] if number != number else [f"{number:.15g}"]
        case dict() | bytes() if not isinstance(value, str):
            raise BadCell("a cell that should hold text holds something else", "name the right one under columns")
    return [text] if (text := normalize("NFC", str(value)).replace("\xa0", " ").strip()) else []


def pictures(value: Any) -> Iterator[bytes | str]:
    """Each one's content, or its path or address."""
    match _unpacked(value):
        case list() as items:
            for item in items:
                yield from pictures(item)
        case dict() as stored:
            yield from pictures(stored.get("bytes") or stored.get("path") or stored.get("url"))
        case bytes() as content:
            yield content
        case str() as text if text.startswith("data:"):
            try:
                yield base64.b64decode(text.partition(",")[2])
            except ValueError:
                raise BadCell("this row's picture is not valid base64") from None
        case other:
            yield from texts(other)


def located(written: str, folder: Path) -> Path:
    """By its path from the folder, or by its name alone. Nothing is downloaded."""
    path = unquote(written.partition("?")[0]) if "://" in written else written.replace("\\", "/")
    if found := next(filter(isfile, (find_file(folder, path), find_file(folder, path.rpartition("/")[2]))), None):
        return found
    hint = "download the benchmark's pictures, and name their folder as `pictures`"
    raise BadCell(f"this row's picture is not in {folder}", hint)
