"""What a store holds, part by part, and the removal of what is no longer wanted."""

import os
import shutil
import time
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ...compiler.sections.marks import SCRIPTED
from ..calling.calls import PAID_KINDS
from .packing import pictures_in
from .records import FOLDER as RECORDS
from .store import Store

_TURN = "turn"
_ROWS = {"model": "model calls", "web": "web calls", SCRIPTED: "scripted episodes", _TURN: "checkpoints' turns"}
_CHECKPOINTS, _STREAMS, _PICTURES = "models", "streams", "pictures"
_INDEXES = ("worlds", "webs", "documents", "frozen", "albums")
_FOLDERS = dict.fromkeys(_INDEXES, "indexes") | {_STREAMS: "streams", _CHECKPOINTS: "checkpoints"}
_FOLDERS |= {"previews": "previews"}
_DAY = 86_400


@dataclass
class Size:
    items: int = 0
    bytes: int = 0

    def add(self, items: int, size: int) -> None:
        self.items += items
        self.bytes += size


Sizes = defaultdict[str, Size]
"""By part."""


def sizes(store: Store) -> Sizes:
    found = Sizes(Size)
    for kind, rows, size in store.database.execute("SELECT kind, count(*), sum(length(reply)) FROM calls GROUP BY 1"):
        if kind in _ROWS:
            found[_ROWS[kind]].add(rows, size)
    for folder, part in ({_PICTURES: _PICTURES} | _FOLDERS | {RECORDS: "records of runs"}).items():
        for path in _entries(store, folder):
            found["partial" if path.suffix == ".partial" else part].add(1, _size(path))
    return found


class Pruner:
    """With `is_trial` it only counts."""

    def __init__(self, store: Store, is_trial: bool) -> None:
        self._store, self._is_trial = store, is_trial
        self.is_alone = store.take_for_itself()
        self.removed = Sizes(Size)

    def remove_stale(self, days: float) -> None:
        """A run holds its stream open and can play an episode again. Whatever else it may be using is left."""
        self._remove_rows(SCRIPTED)
        oldest = time.time() - days * _DAY
        for folder, part in _FOLDERS.items():
            for path in _entries(self._store, folder):
                is_partial = path.suffix == ".partial"
                if not self.is_alone and (folder != _STREAMS or is_partial):
                    continue
                # A partial checkpoint is where a killed training resumes.
                if (is_partial and folder != _CHECKPOINTS) or _is_stale(path, oldest, folder == _CHECKPOINTS):
                    self._remove(path, "partial" if is_partial else part)

    def remove_paid(self, kept: Collection[bytes], records: Collection[Path]) -> None:
        """All but these calls, their pictures and these records. Nothing else may have the store open."""
        database, pictures = self._store.database, set[str]()
        for key in kept:
            pictures.update(pictures_in(self._store.reply(key) or b"", self._store))
        # The records go first, so that a bill never counts on a call that is gone.
        for path in _entries(self._store, RECORDS):
            if path not in records:
                self._remove(path, "records of runs")
        database.create_function("is_kept", 1, kept.__contains__)
        for kind in (*PAID_KINDS, _TURN):
            self._remove_rows(kind, "AND NOT is_kept(key)")
        for path in _entries(self._store, _PICTURES):
            if path.name not in pictures:
                self._remove(path, _PICTURES)

    def finish(self) -> None:
        if self.is_alone and not self._is_trial and not self.removed.keys().isdisjoint(_ROWS.values()):
            self._store.database.executescript("VACUUM; PRAGMA wal_checkpoint(TRUNCATE);")

    def _remove_rows(self, kind: str, condition: str = "") -> None:
        rows, database = f"FROM calls WHERE kind = ? {condition}", self._store.database
        count, size = database.execute(f"SELECT count(*), sum(length(reply)) {rows}", (kind,)).fetchone()
        if count:
            self.removed[_ROWS[kind]].add(count, size)
            if not self._is_trial:
                database.execute(f"DELETE {rows}", (kind,))

    def _remove(self, path: Path, part: str) -> None:
        self.removed[part].add(1, _size(path))
        if self._is_trial:
            return
        if path.is_dir() and not path.is_symlink():
            # Renamed first, so that a half-removed folder never passes for a whole one.
            shutil.rmtree(path.rename(path.with_name(f"{path.name}.removed.partial")))
        else:
            path.unlink(missing_ok=True)


def _entries(store: Store, folder: str) -> list[Path]:
    return sorted(path for path in (store.folder / folder).glob("*") if path.suffix != ".lock")


def _statuses(path: Path) -> Iterator[os.stat_result]:
    """Of the files in it. Links are not followed."""
    is_folder = path.is_dir() and not path.is_symlink()
    for file in (Path(folder, name) for folder, _, names in os.walk(path) for name in names) if is_folder else [path]:
        with suppress(FileNotFoundError):
            yield file.lstat()


def _size(path: Path) -> int:
    return sum(status.st_size for status in _statuses(path))


def _is_stale(path: Path, oldest: float, is_checkpoint: bool) -> bool:
    statuses = [path.lstat(), *_statuses(path)]
    is_in_an_output = is_checkpoint and any(status.st_nlink > 1 for status in statuses[1:])
    return not is_in_an_output and all(status.st_mtime <= oldest for status in statuses)
