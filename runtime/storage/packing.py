"""Some of a store's calls, with the pictures that they fetched, in one zip file. One that is read is not trusted."""

import re
import shutil
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

import orjson

from ...compiler.atomic import replacing
from ...compiler.errors import BadInput, Problem
from ..calling.calls import PAID_KINDS
from .store import Store, name_of

FORMAT_VERSION = 1
_FORMAT, _CALLS, _PICTURES = "format", "calls.tsv", "pictures/"
_HEAD = "unibrowse pack "
_PICTURE = r"[0-9a-f]{16}\.[a-z]{3,7}"
_CALL = re.compile(rf"([0-9a-f]{{64}})\t({'|'.join(PAID_KINDS)})\t(.+)\n".encode())
_LARGEST_ITEM = 128 * 2**20
_MOST_GROWTH, _ALWAYS_ALLOWED = 100, 64 * 2**20
_CALLS_AT_ONCE = 1000


def pictures_in(reply: bytes, store: Store) -> Iterator[str]:
    """A scaled or cropped copy is not named by its content alone. A replay makes it again."""
    for name in {found.decode() for found in re.findall(_PICTURE.encode(), reply)}:
        if (file := store.picture(name)).is_file() and name_of(file.read_bytes(), file.suffix) == name:
            yield name


def write_pack(file: Path, store: Store, keys: Iterable[bytes]) -> Counter[str]:
    """Counts the `calls`, the `pictures`, and the calls that are `missing` from the store."""
    counts, pictures = Counter[str](), set[str]()
    with replacing(file) as stream, zipfile.ZipFile(stream, "w") as pack:
        pack.writestr(_entry(_FORMAT), f"{_HEAD}{FORMAT_VERSION}\n")
        with pack.open(_entry(_CALLS, zipfile.ZIP_DEFLATED), "w", force_zip64=True) as lines:
            for key in sorted(keys):
                row = store.database.execute("SELECT kind, reply FROM calls WHERE key = ?", (key,)).fetchone()
                counts["calls" if row else "missing"] += 1
                if row:
                    lines.write(f"{key.hex()}\t{row[0]}\t".encode() + row[1] + b"\n")
                    pictures.update(pictures_in(row[1], store))
        for name in sorted(pictures):
            pack.writestr(_entry(_PICTURES + name), store.picture(name).read_bytes())
    return counts + Counter(pictures=len(pictures))


def _entry(name: str, compression: int = zipfile.ZIP_STORED) -> zipfile.ZipInfo:
    entry = zipfile.ZipInfo(name)  # Its date is a fixed one.
    entry.compress_type, entry.external_attr = compression, 0o644 << 16
    return entry


def read_pack(file: Path, store: Store) -> Counter[str]:
    """Counts the `calls` and `pictures` that are added, those `held` already, and those held with a `different` reply.

    All of it is checked before any is added, and nothing in the store is replaced.
    """
    try:
        with zipfile.ZipFile(file) as pack:
            _check(pack, file.stat().st_size, shutil.disk_usage(store.folder).free)
            return _add(pack, store)
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError, NotImplementedError) as error:
        raise BadInput(Problem(f"this pack cannot be used: {error}", file)) from None


def _check(pack: zipfile.ZipFile, size: int, room: int) -> None:
    entries = pack.infolist()
    if not {_FORMAT, _CALLS} <= {entry.filename for entry in entries}:
        raise ValueError("`unibrowse cache pack` did not write it")
    # The other methods cannot be unpacked a little at a time.
    if any(entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for entry in entries):
        raise ValueError("it is compressed in a way that packs never are")
    if (whole := sum(entry.file_size for entry in entries)) > _MOST_GROWTH * size + _ALWAYS_ALLOWED:
        raise ValueError(f"it would grow to {whole:,} bytes, more than {_MOST_GROWTH} times its size")
    if whole > room:
        raise ValueError(f"it needs {whole:,} bytes, and the store's disk has {room:,} free")
    with pack.open(_FORMAT) as stream:
        if (head := stream.read(40).decode().strip()) != f"{_HEAD}{FORMAT_VERSION}":
            raise ValueError("it is from a newer unibrowse" if head.startswith(_HEAD) else "its format is unknown")
    for _ in _pictures(pack):
        pass
    for number, (_, _, reply) in enumerate(_calls(pack), 1):
        try:
            orjson.loads(reply)
        except ValueError:
            raise ValueError(f"the reply of call {number:,} is not JSON") from None


def _add(pack: zipfile.ZipFile, store: Store) -> Counter[str]:
    counts, calls = Counter[str](), _calls(pack)
    for content, suffix in _pictures(pack):
        counts["pictures"] += not store.picture(name_of(content, suffix)).exists()
        store.keep_picture(content, suffix)
    is_left = True
    while is_left:
        is_left = False
        with store.database:  # In short turns, so that a run beside this can write too.
            store.database.execute("BEGIN IMMEDIATE")
            for key, kind, reply in islice(calls, _CALLS_AT_ONCE):
                is_left, held = True, store.reply(key)
                counts["calls" if held is None else "held" if held == reply else "different"] += 1
                store.keep(key, kind, orjson.Fragment(reply))
    return counts


def _pictures(pack: zipfile.ZipFile) -> Iterator[tuple[bytes, str]]:
    for entry in pack.infolist():
        if entry.filename in (_FORMAT, _CALLS):
            continue
        if not re.fullmatch(_PICTURES + _PICTURE, entry.filename) or entry.file_size > _LARGEST_ITEM:
            raise ValueError(f"{entry.filename[:80]!a} has no place in a pack")
        with pack.open(entry) as stream:
            content, name = stream.read(entry.file_size), Path(entry.filename)
        if name_of(content, name.suffix) != name.name:
            raise ValueError(f"{name} has been changed")
        yield content, name.suffix


def _calls(pack: zipfile.ZipFile) -> Iterator[tuple[bytes, str, bytes]]:
    with pack.open(_CALLS) as lines:
        for number, line in enumerate(iter(lambda: lines.readline(_LARGEST_ITEM), b""), 1):
            if not (call := _CALL.fullmatch(line)):
                raise ValueError(f"line {number:,} of {_CALLS} is not a call")
            yield bytes.fromhex(call[1].decode()), call[2].decode(), call[3]
