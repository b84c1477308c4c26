"""A benchmark's file as records, whatever kind of table it is."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import orjson

from ...compiler.errors import BadInput, Problem
from ..world.readers.files import MAX_RECORD, Problems, format_of, join_lines, read_lines, require_file
from ..world.readers.tables import read_tables

Record = tuple[int, dict[str, Any]]
"""Its line, or its place from 1 where the file has no lines, and its cells by column."""

_ROWS_AT_ONCE = 64


def records(path: Path) -> Iterator[Record]:
    readers = {".parquet": _parquet, ".json": _json, ".jsonl": _json, ".ndjson": _json}
    for line, record in readers.get(format_of(path), _table)(path):
        if not isinstance(record, dict):
            raise BadInput(Problem("each row must be a JSON object", path, line))
        yield line, record


def _parquet(path: Path) -> Iterator[tuple[int, object]]:
    from pyarrow import ArrowException, parquet

    try:
        with parquet.ParquetFile(require_file(path)) as file:
            yield from enumerate((row for rows in file.iter_batches(_ROWS_AT_ONCE) for row in rows.to_pylist()), 1)
    except (ArrowException, OSError) as error:
        hint = "if it came from Git, it may be only an LFS pointer"
        raise BadInput(Problem(f"this is not a Parquet file that can be read: {error}", path, hint=hint)) from None


def _json(path: Path) -> Iterator[tuple[int, object]]:
    """A list of objects, or one a line, whichever the suffix."""
    lines = ((number, line) for number, line in enumerate(read_lines(path, MAX_RECORD, []), 1) if line.strip())
    for number, line in lines:
        if line.lstrip().startswith("["):
            yield from enumerate(_parsed(join_lines(chain([line], (more for _, more in lines)), path), path, number), 1)
        else:
            yield number, _parsed(line, path, number)


def _parsed(text: str, path: Path, line: int) -> Any:
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError as error:
        hint = "give one object a line, or one list of objects"
        raise BadInput(Problem(f"this is not JSON: {error.msg}", path, line + error.lineno - 1, hint=hint)) from None


def _table(path: Path) -> Iterator[tuple[int, object]]:
    for table in read_tables(path, []):
        table.skip_title()
        table.take_header()
        with Problems() as problems:
            yield from ((line, dict(zip(table.header, cells, strict=True))) for line, cells in table.rows(problems))
