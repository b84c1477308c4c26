"""Orders and batches that are the same in every run."""

from collections.abc import Callable, Iterable, Iterator
from hashlib import sha256
from itertools import chain, zip_longest
from typing import TypeVar

T = TypeVar("T")


def spread(*parts: object) -> bytes:
    """An order that favours nothing, and is the same in every run."""
    return sha256(repr(parts).encode()).digest()


def in_turn(lists: Iterable[Iterable[T]]) -> Iterator[T]:
    return iter(dict.fromkeys(each for each in chain.from_iterable(zip_longest(*lists)) if each is not None))


def packed(items: Iterable[T], most: int, weight: Callable[[T], int] = lambda item: 1) -> Iterator[list[T]]:
    """Batches in order, each as heavy as `most` allows."""
    batch: list[T] = []
    total = 0
    for item in items:
        if batch and total + weight(item) > most:
            yield batch
            batch, total = [], 0
        batch.append(item)
        total += weight(item)
    if batch:
        yield batch
