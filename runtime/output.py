"""The output folder. Files are written aside and then moved in, so each is whole or as it was."""

import os
import shutil
from collections.abc import Iterable
from pathlib import Path
from types import TracebackType
from typing import Any, Self

import orjson
from filelock import FileLock

from ..compiler.atomic import write_atomically
from ..compiler.errors import BadInput, Problem

Row = dict[str, Any]
"""Of a JSON Lines file."""

FORMAT_VERSION = 1
SUMMARY = "run.json"
_LISTING = ".files"
"""What the last run wrote. Nothing else in the folder is ever removed."""


def json_lines(rows: Iterable[object]) -> Iterable[bytes]:
    return (orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE) for row in rows)


class Output:
    """Leaving the `with` block without an error publishes what was written in it. A second run waits its turn."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._staging, self._lock = folder, folder / ".partial", FileLock(folder / ".lock")
        self._inputs: set[str] = set()
        self._names: dict[str, None] = {}

    def protect(self, inputs: Iterable[Path]) -> None:
        """The run reads these, so it never overwrites or removes them."""
        self._inputs.update(map(os.path.realpath, inputs))

    def __enter__(self) -> Self:
        if self._folder.is_file():
            raise BadInput(Problem("this is a file, and the output needs a folder", self._folder))
        self._folder.mkdir(parents=True, exist_ok=True)
        self._lock.acquire()
        shutil.rmtree(self._staging, ignore_errors=True)  # A killed run leaves one.
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        try:
            if error is None:
                self._publish()
        finally:
            shutil.rmtree(self._staging, ignore_errors=True)
            self._lock.release()

    def write(self, name: str, chunks: Iterable[bytes]) -> None:
        with self.path(name).open("wb") as file:
            file.writelines(chunks)
            file.flush()
            os.fsync(file.fileno())

    def copy(self, name: str, source: Path) -> None:
        if name not in self._names:
            shutil.copyfile(source, self.path(name))

    def path(self, name: str) -> Path:
        """Where to write the file that will have this name."""
        if self._is_input(name):
            message = "the run would overwrite this file, which it reads"
            raise BadInput(Problem(message, self._folder / name, hint="name another folder with --out"))
        self._names[name] = None
        (self._staging / name).parent.mkdir(parents=True, exist_ok=True)
        return self._staging / name

    def _is_input(self, name: str) -> bool:
        return os.path.realpath(self._folder / name) in self._inputs

    def _publish(self) -> None:
        listing = self._folder / _LISTING
        earlier = listing.read_text().splitlines() if listing.exists() else []
        stale = [name for name in earlier if name not in self._names and not self._is_input(name)]
        write_atomically(listing, "\n".join([*stale, *self._names]).encode())
        # Pictures go in before the rows that name them. The summary goes last, and vouches for the rest.
        (self._folder / SUMMARY).unlink(missing_ok=True)
        for name in sorted(self._names, key=lambda name: (name == SUMMARY, "/" not in name)):
            (self._folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self._staging / name).replace(self._folder / name)
        for name in stale:
            if (self._folder / name).resolve().is_relative_to(self._folder.resolve()):
                (self._folder / name).unlink(missing_ok=True)
        write_atomically(listing, "\n".join(sorted(self._names)).encode())
