"""Finds the place of a text among millions, from a table on disk that holds only their hashes."""

from array import array
from bisect import bisect_left
from collections.abc import Iterable
from hashlib import blake2b
from pathlib import Path

import numpy as np

from ..world.arrays import mapped, save


def _hashed(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(errors="surrogatepass"), digest_size=8).digest())


def save_lookup(folder: Path, name: str, texts: Iterable[str]) -> None:
    hashes = np.array(array("Q", map(_hashed, texts)))
    places = np.argsort(hashes, kind="stable").astype(np.int32)
    save(folder, **{f"{name}_hashes": hashes[places], f"{name}_places": places})


class Lookup:
    def __init__(self, folder: Path, name: str) -> None:
        self._hashes, self._places = mapped(folder, f"{name}_hashes").data, mapped(folder, f"{name}_places").data

    def place(self, text: str) -> int | None:
        row = bisect_left(self._hashes, hashed := _hashed(text))
        return self._places[row] if row < len(self._hashes) and self._hashes[row] == hashed else None
