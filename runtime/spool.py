"""Rows that come in any order and are too many to hold, kept on disk and read back in order."""

import os
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import orjson


class Spool(Sequence[dict[str, Any]]):
    def __init__(self, folder: Path) -> None:
        self._file = tempfile.TemporaryFile(dir=folder)  # noqa: SIM115 (it lives as long as the spool)
        self._starts: dict[tuple[str | int, ...], int] = {}
        self._in_order: list[int] = []

    def add(self, order: tuple[str | int, ...], row: object) -> None:
        self._starts[order] = self._file.seek(0, os.SEEK_END)
        self._file.write(orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE))
        self._in_order.clear()

    def __len__(self) -> int:
        return len(self._starts)

    def __getitem__(self, place: Any) -> Any:
        return orjson.loads(self._line(place))

    def lines(self) -> Iterator[bytes]:
        return map(self._line, range(len(self)))

    def _line(self, place: int) -> bytes:
        self._in_order = self._in_order or [self._starts[order] for order in sorted(self._starts)]
        self._file.seek(self._in_order[place])
        return self._file.readline()

    def close(self) -> None:
        self._file.close()
