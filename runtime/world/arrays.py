"""Arrays and tables of strings on disk, mapped into memory rather than read."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def save(folder: Path, **arrays: Array) -> None:
    for name, array in arrays.items():
        np.save(folder / f"{name}.npy", array)


def mapped(folder: Path, name: str) -> Array:
    # A plain view: numpy's memmap class is several times slower to slice.
    return np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r"))


def distinct(numbers: Array) -> Array:
    """As np.unique, which hashes before it sorts and is many times slower on wide integers."""
    numbers = np.sort(numbers)
    first = np.ones(len(numbers), bool)
    first[1:] = numbers[1:] != numbers[:-1]
    return numbers[first]


def starts_of(sorted_groups: Array, count: int) -> Array:
    """Where each of `count` groups starts, and where the last one ends."""
    return _narrowed(np.searchsorted(sorted_groups, np.arange(count + 1)))


def _narrowed(starts: Array) -> Array:
    """Half the size, where any two of them can still be added."""
    return starts.astype(np.int32) if starts[-1] < 2**30 else starts


def runs(*columns: Array) -> tuple[Array, Array]:
    """Where each run of equal rows starts, and its length."""
    is_edge = np.ones(len(columns[0]) + 1, bool)
    is_edge[1:-1] = np.logical_or.reduce([column[1:] != column[:-1] for column in columns])
    edges = np.flatnonzero(is_edge).astype(np.int32)
    return edges[:-1], np.diff(edges)


def spread(sizes: Array) -> tuple[Array, Array]:
    """For each member of groups of these sizes, its group and its place in it."""
    groups = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)
    return groups, np.arange(len(groups)) - (np.cumsum(sizes) - sizes)[groups]


def first_at_least(array: Array, starts: Array, stops: Array, values: Array) -> Array:
    """As `bisect_left`, for many values at once, each in a sorted stretch of its own."""
    starts, stops, left = starts.copy(), stops.copy(), np.flatnonzero(starts < stops)
    while len(left):
        middles = (starts[left] + stops[left]) // 2
        is_below = array[middles] < values[left]
        starts[left[is_below]], stops[left[~is_below]] = middles[is_below] + 1, middles[~is_below]
        left = left[starts[left] < stops[left]]
    return starts


def save_strings(folder: Path, name: str, strings: Iterable[str]) -> None:
    encoded = [string.encode() for string in strings]
    starts = _narrowed(np.cumsum([0, *map(len, encoded)]))
    save(folder, **{name: np.frombuffer(b"".join(encoded), np.uint8), f"{name}_starts": starts})


class Strings:
    def __init__(self, folder: Path, name: str) -> None:
        self._bytes = mapped(folder, name).data
        self._starts = mapped(folder, f"{name}_starts").data

    def __len__(self) -> int:
        return len(self._starts) - 1

    def __getitem__(self, number: int) -> str:
        return str(self._bytes[self._starts[number] : self._starts[number + 1]], "utf-8")

    def __iter__(self) -> Iterator[str]:
        return map(self.__getitem__, range(len(self)))

    def at(self, numbers: Array) -> list[str]:
        """Quicker than one at a time."""
        text, starts = self._bytes, np.asarray(self._starts)
        spans = zip(starts[numbers].tolist(), starts[numbers + 1].tolist(), strict=True)
        return [str(text[start:stop], "utf-8") for start, stop in spans]


def save_groups(folder: Path, name: str, groups: Array, members: Array, count: int) -> None:
    order = np.argsort(groups, kind="stable")
    save(folder, **{name: members[order].astype(np.int32), f"{name}_starts": starts_of(groups[order], count)})


class Groups:
    """For each number, a list of numbers."""

    def __init__(self, folder: Path, name: str) -> None:
        self._members = mapped(folder, name)
        self._starts = mapped(folder, f"{name}_starts").data

    def __getitem__(self, group: int) -> Array:
        return self._members[self._starts[group] : self._starts[group + 1]]
