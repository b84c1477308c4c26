"""Rows that come in any order and are too many to hold, kept on disk until they are wanted in order."""

import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

import orjson


class Spool:
    def __init__(self, folder: Path) -> None:
        self._file = tempfile.TemporaryFile(dir=folder)  # noqa: SIM115 (it lives as long as the spool)
        self._places: dict[tuple[str | int, ...], tuple[int, int]] = {}

    def add(self, order: tuple[str | int, ...], row: object) -> None:
        line = orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE)
        self._places[order] = self._file.seek(0, os.SEEK_END), len(line)
        self._file.write(line)

    def __len__(self) -> int:
        return len(self._places)

    def lines(self) -> Iterator[bytes]:
        for order in sorted(self._places):
            start, length = self._places[order]
            self._file.seek(start)
            yield self._file.read(length)

    def close(self) -> None:
        self._file.close()
