"""Opens input files, and turns whatever is wrong with them into messages."""

import lzma
import math
import os
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from io import TextIOWrapper
from pathlib import Path
from typing import BinaryIO, TextIO
from urllib.parse import unquote

from ....compiler.errors import BadInput, Problem
from ....compiler.hints import did_you_mean

COMPRESSED = (".gz", ".bz2", ".xz", ".zst")
MAX_PROBLEMS = 20
MAX_ROW = 1_000_000
MAX_RECORD = 64_000_000
"""Characters in a line of JSON or in a whole document."""

_BLOCK = 1 << 18
_ENCODINGS = {"utf_8": "utf-8-sig", "utf_16": "utf-16", "cp1252": "cp1252"}
_GARBLED = 0.2
_NOT_TEXT = re.compile("[\0\udc80-\udcff]")
_SAVE_AS_UTF8 = 'save it as UTF-8 text (in Excel, "CSV UTF-8")'
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u00ad"))

_PLAIN_MARKS = str.maketrans("‘’ʼ“”‐‑–—", "'''\"\"----")
IS_CODE = re.compile(r"://|^_:|^[^\s\d]*\d\S*$")
"""Finds IRIs and codes, whose spelling is exact."""


class Problems:
    """Gathers the faults found in a `with` block and raises them together."""

    def __init__(self) -> None:
        self.found: list[Problem] = []

    def add(self, problem: Problem) -> None:
        self.found.append(problem)
        if len(self.found) == MAX_PROBLEMS:
            raise BadInput(*self.found)

    def __enter__(self) -> "Problems":
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        if kind is None and self.found:
            raise BadInput(*self.found)


def tidy(name: str) -> str:
    """One spelling for names that look the same."""
    if not name.isascii():
        name = unicodedata.normalize("NFC", name.translate(_INVISIBLE))
    return " ".join(name.split())


def loosely(name: str) -> str:
    """One spelling for the ways in which people type a name: case, underscores, curly marks and a closing stop."""
    if not name.isascii():
        name = unicodedata.normalize("NFKC", name).translate(_PLAIN_MARKS)
    return name.lower().replace("_", " ").removesuffix(".")


def unpacked(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() in COMPRESSED else path


def format_of(path: Path) -> str:
    return unpacked(path).suffix.lower()


def nearest_file(path: Path) -> str | None:
    return did_you_mean(path.name, (sibling.name for sibling in path.parent.glob("*")))


def find_file(folder: Path, name: str) -> Path:
    """macOS splits accents from their letters in file names, so a table and a disk may disagree."""
    spellings = [folder / name, *(folder / unicodedata.normalize(form, name) for form in ("NFC", "NFD"))]
    return next(filter(os.path.isfile, spellings), spellings[0])


def files_under(path: Path) -> list[Path]:
    if not path.is_dir():
        return [require_file(path)]
    files = {file.relative_to(path).parts: file for file in path.rglob("*") if file.is_file()}
    return [files[parts] for parts in sorted(files) if not any(part.startswith((".", "~$")) for part in parts)]


def title_of(file: Path) -> str:
    """What a file is named after: `S%C3%A3o_Paulo.txt` is "São Paulo"."""
    return tidy(unquote(unpacked(file).stem.encode(errors="replace").decode()).replace("_", " "))


def require_file(path: Path) -> Path:
    if path.is_dir():
        raise BadInput(Problem("this is a folder, where a file is needed", path))
    if not path.is_file():
        raise BadInput(Problem("no such file", path, hint=nearest_file(path)))
    return path


@contextmanager
def open_bytes(path: Path) -> Iterator[BinaryIO]:
    from xopen import xopen

    try:
        with xopen(require_file(path), "rb", threads=0) as stream:
            yield stream
    except Exception as error:
        # Each decompressor has an error class of its own, and xopen chooses among them.
        if isinstance(error, OSError | EOFError | lzma.LZMAError) or re.search(
            "zlib|igzip|zstd", type(error).__module__
        ):
            cause = "the archive is cut short or corrupt" if path != unpacked(path) else "the file cannot be read"
            raise BadInput(Problem(f"{cause}: {error}", path)) from error
        raise


@contextmanager
def open_text(path: Path, notes: list[str]) -> Iterator[TextIO]:
    from charset_normalizer import from_bytes

    with open_bytes(path) as stream:
        head = stream.read(_BLOCK)
    if len(head) == _BLOCK:
        head = head[: (head.rfind(b"\n") + 1) // 2 * 2]  # Whole characters only.
    # The library's own ranking prefers Windows-1252 for some valid UTF-8, so only its list of what fits is used.
    matches = from_bytes(head, cp_isolation=list(_ENCODINGS), threshold=math.inf, preemptive_behaviour=False)
    fitting = {
        name for match in matches for name in match.could_be_from_charset if name != "cp1252" or match.chaos < _GARBLED
    }
    encoding = next((codec for name, codec in _ENCODINGS.items() if name in fitting), "utf-8-sig")
    if encoding == "cp1252":
        word = next(word for word in re.split(r"[\t\r\n,; ]", head.decode(encoding)) if not word.isascii())
        notes.append(f'{path.name} was read as Windows-1252. If "{word[:40]}" looks wrong, {_SAVE_AS_UTF8}')
    with open_bytes(path) as stream:
        try:
            yield TextIOWrapper(stream, encoding, errors="surrogateescape")
        except UnicodeError as error:
            raise BadInput(Problem(f"the text is damaged: {error}", path, hint=_SAVE_AS_UTF8)) from error


def read_lines(path: Path, limit: int, notes: list[str]) -> Iterator[str]:
    """The lines of a text file, without their ends."""
    with open_text(path, notes) as stream:
        number, unfinished = 1, ""
        while block := stream.read(max(_BLOCK, len(unfinished))):
            if junk := _NOT_TEXT.search(block):
                cause = (
                    "this is binary data, or UTF-16 with no byte-order mark"
                    if "\0" in block
                    else "this line is not UTF-8"
                )
                raise BadInput(Problem(cause, path, number + block.count("\n", 0, junk.start()), hint=_SAVE_AS_UTF8))
            lines = (unfinished + block).split("\n")
            if len(lines[0]) > limit:
                raise BadInput(Problem(f"this line is longer than the limit of {limit:,} characters", path, number))
            unfinished = lines.pop()
            number += len(lines)
            yield from lines
        if unfinished:
            yield unfinished


def join_lines(lines: Iterator[str], path: Path) -> str:
    kept, size = [], 0
    for line in lines:
        kept.append(line)
        size += len(line) + 1
        if size > MAX_RECORD:
            raise BadInput(Problem(f"this document is longer than the limit of {MAX_RECORD:,} characters", path))
    return "\n".join(kept)
