"""The store: every outside call under a hash of all that shapes it, pictures by content, and costly folders whole.

It holds JSON, never pickles, and never a passing failure. Several runs may share one.
"""

import fcntl
import hashlib
import os
import shutil
import sqlite3
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import orjson
from filelock import FileLock

from ...compiler.atomic import write_atomically
from ...compiler.errors import BadInput, Problem

FORMAT_VERSION = 1
_LARGE_FILE = 32_000_000
_CODE = (".py", ".txt", ".yaml")
_SCHEMA = f"""
    CREATE TABLE IF NOT EXISTS calls (key BLOB PRIMARY KEY, kind TEXT NOT NULL, reply BLOB NOT NULL);
    CREATE TABLE IF NOT EXISTS file_hashes (path TEXT PRIMARY KEY, stamp TEXT NOT NULL, hash TEXT NOT NULL);
    PRAGMA user_version = {FORMAT_VERSION};
"""


def key_of(*parts: object) -> bytes:
    return hashlib.sha256(orjson.dumps(parts, option=orjson.OPT_SORT_KEYS)).digest()


def name_of(picture: bytes, suffix: str) -> str:
    return hashlib.sha256(picture).hexdigest()[:16] + suffix


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        (folder / "pictures").mkdir(parents=True, exist_ok=True)
        file = folder / "calls.sqlite"
        self._in_use, self._claims = (folder / "use.lock").open("ab"), (folder / "claims.lock").open("ab")
        fcntl.flock(self._in_use, fcntl.LOCK_SH)
        self.database = sqlite3.connect(file, timeout=60, isolation_level=None, check_same_thread=False)
        try:
            with FileLock(folder / "calls.lock"):
                found = self.database.execute("PRAGMA user_version").fetchone()[0]
                if found > FORMAT_VERSION:
                    raise BadInput(Problem(f"this store has format {found}, from a newer unibrowse", file))
                # Each reply is in the log before it is used, so a killed run loses only the calls in flight.
                self.database.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;" + _SCHEMA)
        except sqlite3.DatabaseError as error:
            self.close()
            raise BadInput(
                Problem(f"the store cannot be opened: {error}", file, hint="name another with --store")
            ) from None

    def close(self) -> None:
        self.database.close()
        self._claims.close()
        self._in_use.close()

    def take_for_itself(self) -> bool:
        """Whether nothing else has the store open. If so, whatever opens it waits until this one is closed."""
        try:
            fcntl.flock(self._in_use, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            fcntl.flock(self._in_use, fcntl.LOCK_SH)
            return False
        return True

    def claim(self, key: bytes) -> bool:
        """False while another process is paying for this call. A claim ends with its process."""
        try:
            fcntl.lockf(self._claims, fcntl.LOCK_EX | fcntl.LOCK_NB, 1, int.from_bytes(key[:7]))
        except (BlockingIOError, PermissionError):
            return False
        return True

    def release(self, key: bytes) -> None:
        if not self._claims.closed:
            fcntl.lockf(self._claims, fcntl.LOCK_UN, 1, int.from_bytes(key[:7]))

    def reply(self, key: bytes) -> bytes | None:
        row = self.database.execute("SELECT reply FROM calls WHERE key = ?", (key,)).fetchone()
        return row[0] if row else None

    def keep(self, key: bytes, kind: str, reply: Any) -> bytes:
        """Gives back what the store now holds: where another run was first, its reply stands."""
        encoded = orjson.dumps(reply)
        added = self.database.execute("INSERT OR IGNORE INTO calls VALUES (?, ?, ?)", (key, kind, encoded)).rowcount
        return encoded if added else self.reply(key) or encoded

    def forget(self, key: bytes) -> None:
        self.database.execute("DELETE FROM calls WHERE key = ?", (key,))

    def picture(self, name: str) -> Path:
        if "/" in name:  # A reply from somebody's pack may name anything.
            raise BadInput(Problem(f"{name[:80]!a} is not the name of a picture in the store", self.folder))
        return self.folder / "pictures" / name

    def keep_picture(self, content: bytes, suffix: str) -> str:
        name = name_of(content, suffix)
        if not self.picture(name).exists():
            write_atomically(self.picture(name), content)
        return name

    def place_of(self, kind: str, key: str) -> Path:
        """Where `folder_for` keeps a folder."""
        return self.folder / kind / key[:24]

    def folder_for(self, kind: str, key: str, build: Callable[[Path], None]) -> Path:
        """A folder that is built once. It appears whole or not at all."""
        folder = self.place_of(kind, key)
        if not folder.exists():
            folder.parent.mkdir(exist_ok=True)
            with FileLock(folder.with_suffix(".lock")):
                if not folder.exists():
                    partial = folder.with_suffix(".partial")
                    shutil.rmtree(partial, ignore_errors=True)
                    partial.mkdir()
                    try:
                        build(partial)
                        partial.rename(folder)
                    finally:
                        shutil.rmtree(partial, ignore_errors=True)
        with suppress(PermissionError):  # It may be a colleague's.
            os.utime(folder)  # Pruning goes by the last use.
        return folder

    def hash_of(self, path: Path) -> str:
        """The SHA-256 of a file. A large one is read again only when the file system says that it changed."""
        status = path.stat()
        if status.st_size < _LARGE_FILE:
            return _sha256(path)
        known = (os.fsencode(path.resolve()), f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}")
        row = self.database.execute("SELECT hash FROM file_hashes WHERE path = ? AND stamp = ?", known).fetchone()
        if row is None:
            row = (_sha256(path),)
            self.database.execute("INSERT OR REPLACE INTO file_hashes VALUES (?, ?, ?)", known + row)
        return str(row[0])

    def hash_of_code(self, *folders: Path) -> str:
        """For the key of whatever is kept whole, so that edited code cannot meet a stale result."""
        files = sorted(path for folder in folders for path in folder.rglob("*") if path.suffix in _CODE)
        return key_of(*map(self.hash_of, files)).hex()


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
