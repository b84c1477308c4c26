"""Reads files whose rows name their own cells: JSON, JSON Lines and Parquet."""

from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import orjson

from ....compiler.errors import BadInput, Problem
from .files import MAX_RECORD, Problems, format_of, join_lines, read_lines, require_file

Record = tuple[int, dict[str, Any]]
"""Its line, or its place from 1 in a list or a Parquet file, and its cells by column."""

JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
RECORD_SUFFIXES = (*JSON_SUFFIXES, ".parquet")
_ROWS_AT_ONCE = 64
_HINT = "give one object a line, or one list of objects"


def stored_records(path: Path, notes: list[str]) -> Iterator[Record]:
    for line, record in _json(path, notes) if format_of(path) in JSON_SUFFIXES else _parquet(path):
        if not isinstance(record, dict):
            raise BadInput(Problem("each row must be a JSON object", path, line, hint=_HINT))
        yield line, record


def json_lines(lines: Iterable[tuple[int, str]], path: Path, problems: Problems) -> Iterator[tuple[int, Any]]:
    for number, line in lines:
        if line.strip():
            try:
                yield number, orjson.loads(line)
            except orjson.JSONDecodeError as error:
                problems.add(Problem(f"not valid JSON: {error.msg}", path, number, error.colno, line))


def whole_json(lines: Iterator[str], path: Path) -> Any:
    try:
        return orjson.loads(join_lines(lines, path))
    except orjson.JSONDecodeError as error:
        raise BadInput(Problem(f"not valid JSON: {error.msg}", path, error.lineno, error.colno)) from error


def _json(path: Path, notes: list[str]) -> Iterator[tuple[int, object]]:
    """A list of objects, or one a line, whichever the suffix."""
    lines = read_lines(path, MAX_RECORD, notes)
    number, first = next(((number, line.strip()) for number, line in enumerate(lines, 1) if line.strip()), (1, ""))
    everything = chain([""] * (number - 1), [first], lines)
    if first.startswith("["):
        yield from enumerate(whole_json(everything, path), 1)
    elif first == "{":
        raise BadInput(Problem("this is one object, not a row for each", path, number, hint=_HINT))
    else:
        with Problems() as problems:
            yield from json_lines(enumerate(everything, 1), path, problems)


def _parquet(path: Path) -> Iterator[tuple[int, object]]:
    from pyarrow import ArrowException, parquet

    try:
        with parquet.ParquetFile(require_file(path)) as file:
            yield from enumerate((row for rows in file.iter_batches(_ROWS_AT_ONCE) for row in rows.to_pylist()), 1)
    except (ArrowException, OSError) as error:
        hint = "if it came from Git, it may be only an LFS pointer"
        raise BadInput(Problem(f"this is not a Parquet file that can be read: {error}", path, hint=hint)) from None
