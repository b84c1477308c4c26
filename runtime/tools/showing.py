"""Puts the pictures of a reply in the store, scaled or cropped.

A copy's name starts as its original's does, so the name alone says which picture it shows.
"""

import hashlib
import re
from collections.abc import Sequence
from functools import lru_cache
from math import ceil, floor, sqrt
from pathlib import Path

from PIL import Image

from ...compiler.atomic import write_atomically
from ..pictures.files import encode_jpeg, encode_png, open_picture
from ..storage.store import Store
from ..web.layout import inline
from ..web.web import BadCall
from .reply import ORIGIN_CHARS

BOX_SCALE = 1000
_NAME = re.compile(r"[\w-]{1,100}\.\w{3,4}", re.ASCII)


class Showing:
    def __init__(self, store: Store) -> None:
        self._store = store
        self.scaled = lru_cache(10_000)(self._scaled)

    def file(self, name: str) -> Path:
        if not _NAME.fullmatch(name):
            raise BadCall('"image" must be a file name alone, as it follows "Picture:", with no folder or address.')
        if not (file := self._store.picture(name)).is_file():
            raise BadCall(f'there is no picture "{inline(name)}". Copy a file name that follows "Picture:".')
        return file

    def _scaled(self, file: Path, pixels: int) -> str:
        content = file.read_bytes()
        image = open_picture(content)
        if image.width * image.height <= pixels:
            return self._store.keep_picture(content, file.suffix)
        return self._keep(image, hashlib.sha256(content).hexdigest(), file.suffix, pixels)

    def cropped(self, name: str, box: Sequence[float], pixels: int) -> str:
        left, top, right, bottom = box
        if left >= right or top >= bottom:
            raise BadCall("the box is empty. Give [x1, y1, x2, y2] with x1 less than x2 and y1 less than y2.")
        if max(box) <= 1:
            raise BadCall(f"the box runs from 0 to {BOX_SCALE}, not from 0 to 1. Multiply it by {BOX_SCALE}.")
        image = open_picture(file := self.file(name))
        x1, x2 = _span(left, right, image.width)
        y1, y2 = _span(top, bottom, image.height)
        return self._keep(image.crop((x1, y1, x2, y2)), name, file.suffix, pixels)

    def _keep(self, image: Image.Image, origin: str, suffix: str, pixels: int) -> str:
        if (scale := sqrt(pixels / (image.width * image.height))) < 1:
            width = min(pixels, max(1, floor(image.width * scale)))
            # Averaging adds no ringing, so flat colours stay exact up to their edges.
            image = image.resize(
                (width, max(1, min(floor(image.height * scale), pixels // width))), Image.Resampling.BOX
            )
        content, suffix = (encode_jpeg(image, quality=92), suffix) if suffix == ".jpg" else (encode_png(image), ".png")
        name = origin[:ORIGIN_CHARS] + hashlib.sha256(content).hexdigest()[:8] + suffix
        if not self._store.picture(name).exists():
            write_atomically(self._store.picture(name), content)
        return name


def _span(start: float, end: float, size: int) -> tuple[int, int]:
    """In whole pixels, and at least one."""
    first = min(size - 1, floor(start * size / BOX_SCALE))
    return first, max(first + 1, ceil(end * size / BOX_SCALE))
