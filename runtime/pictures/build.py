"""Turns a world's picture sources into a gallery folder."""

import hashlib
import os
import warnings
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

import orjson
from PIL import Image

from ...compiler.errors import BadInput, Problem
from ..world.draft import PictureSource
from .files import PictureError, encode, open_picture
from .gallery import LISTING
from .likeness import find_look_alikes, signatures
from .measure import measure

LONGEST_SIDE = 1024
# Each thread may hold a picture at the pixel limit.
_MAX_THREADS = 4


@dataclass(frozen=True, order=True)
class _Copy:
    entity: int
    kind: str
    file: str
    credit: str
    signatures: tuple[bytes, ...]
    seen: dict[str, str] = field(compare=False)


def build_gallery(sources: Sequence[tuple[int, PictureSource]], folder: Path) -> None:
    """Writes a clean copy of each entity's pictures, and the listing that `Gallery` reads."""
    folder.mkdir(parents=True, exist_ok=True)
    # Pillow warns of sizes that are refused anyway, and of flaws in metadata that is dropped.
    with warnings.catch_warnings(action="ignore"), ThreadPoolExecutor(min(_MAX_THREADS, os.cpu_count() or 1)) as pool:
        results = list(pool.map(lambda source: _copy(source[0], source[1], folder), sources))
    if problems := {result for result in results if isinstance(result, Problem)}:
        raise BadInput(*sorted(problems, key=lambda problem: (str(problem.file), problem.line or 0, problem.message)))

    copies = sorted({result for result in results if isinstance(result, _Copy)})
    groups, group_numbers = find_look_alikes([(copy.entity, copy.signatures) for copy in copies])
    seen = _agreed(copies)
    pictures = [
        {
            "entity": copy.entity,
            "kind": copy.kind,
            "file": copy.file,
            "credit": copy.credit,
            "group": group,
            "seen": seen[copy.entity, copy.kind],
        }
        for copy, group in zip(copies, group_numbers, strict=True)
    ]
    (folder / LISTING).write_bytes(orjson.dumps({"groups": groups, "pictures": pictures}, option=orjson.OPT_SORT_KEYS))


def _copy(entity: int, source: PictureSource, folder: Path) -> _Copy | Problem:
    try:
        image = open_picture(source.content)
        image.thumbnail((LONGEST_SIDE, LONGEST_SIDE), Image.Resampling.BICUBIC)
        if image.getbbox() is None:
            raise PictureError("it is wholly transparent")
    except PictureError as error:
        name = source.content if isinstance(source.content, Path) else f'of "{source.entity}"'
        return Problem(f"cannot use the picture {name}: {error}", source.file, source.line)
    data, suffix = encode(image)
    file = hashlib.sha256(data).hexdigest()[:32] + suffix
    (folder / file).write_bytes(data)
    return _Copy(entity, source.kind, file, source.credit, signatures(image), measure(image, source.kind))


def _agreed(copies: Sequence[_Copy]) -> dict[tuple[int, str], dict[str, str]]:
    """A question says "the flag of X", so its answer has to hold for every flag that X has."""
    agreed: dict[tuple[int, str], dict[str, str]] = {}
    for copy in copies:
        key = copy.entity, copy.kind
        agreed[key] = dict(agreed.get(key, copy.seen).items() & copy.seen.items())
    return agreed
