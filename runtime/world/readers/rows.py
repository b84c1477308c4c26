"""The gathered rows as arrays, so that each distinct text is looked at once however many rows hold it."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ..draft import Numbering
from .files import tidy
from .gathered import Gathered

Mask = NDArray[np.bool_]
Indices = NDArray[np.integer]
BLOCK = 1 << 20
"""Rows handled at a time where NumPy would otherwise copy a whole column."""


class Rows:
    """Columns that look into `Gathered.cells`, renumbered so that texts which differ only in spacing are one."""

    def __init__(self, gathered: Gathered) -> None:
        self.cells = np.frombuffer(gathered.cells, np.int32).reshape(-1, 3)
        self.subjects, self.relations, self.objects = self.cells.T
        self.open: Mask = np.ones(len(self.cells), bool)
        """The rows that are links, unless a later step takes them."""
        self.texts = _tidied(gathered.texts, self.subjects, self.objects)
        self.relation_ids = _tidied(gathered.relations, self.relations)

    def uses(self, column: Indices) -> Indices:
        """How many open rows hold each text in this column."""
        counts = np.zeros(len(self.relation_ids if column is self.relations else self.texts), np.int64)
        for start in range(0, len(column), BLOCK):
            np.add.at(counts, column[start : start + BLOCK][self.open[start : start + BLOCK]], 1)
        return counts

    def by_relation(self, wanted: Mask) -> Iterator[tuple[str, Indices]]:
        """The open rows of each wanted relation, in the order that they were read."""
        rows = np.flatnonzero(wanted[self.relations] & self.open)
        rows = rows[np.argsort(self.relations[rows], kind="stable")]
        for group in np.split(rows, np.flatnonzero(np.diff(self.relations[rows])) + 1):
            if len(group):
                yield self.relation_ids[self.relations[group[0]]], group


def renumber(numbers: Indices, *columns: Indices) -> None:
    for column in columns:
        for start in range(0, len(column), BLOCK):
            column[start : start + BLOCK] = numbers[column[start : start + BLOCK]]


def _tidied(typed: Numbering, *columns: Indices) -> list[str]:
    numbers = np.arange(len(typed), dtype=np.int32)
    for number, text in enumerate(list(typed)):
        if (tidied := tidy(text)) != text:
            numbers[number] = typed[tidied]
    renumber(numbers, *columns)
    texts = list(typed)
    typed.clear()
    return texts
