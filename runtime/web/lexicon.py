"""Entities by the terms of their labels. A label is a name, which has its entity's number, or an alias, after those."""

from array import array
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..world.arrays import Array, Groups, distinct, mapped, save, save_groups
from ..world.world import World
from .directory import shown_name
from .lookup import Lookup, save_lookup
from .terms import STOP_WORDS, name_terms

UNIT = 100
"""Of weight. Whole numbers add up alike on every machine."""
WHOLE = 1000
"""The share of a label that has no term but those of the query."""
_MOST_BY_TERM = 300
"""Labels that are tried for having one term of a query, or two that are common."""
_MOST_BY_RAREST_TERM = 20_000
_FAME = 20
_NONE = np.empty(0, np.int32)


class Matches(NamedTuple):
    """Labels that have some of a query's terms, in order."""

    labels: Array
    entities: Array
    masks: Array
    """A bit for each of the terms that it has."""
    shares: Array
    """How much of the label those are, by weight."""
    fames: Array
    """A small weight, which grows with the entity's links."""


def among(numbers: Array, ordered: Array) -> Array:
    """For each of the numbers, whether it is there."""
    if not len(ordered):
        return np.zeros(len(numbers), bool)
    return ordered.take(ordered.searchsorted(numbers), mode="clip") == numbers  # type: ignore[no-any-return]


def shared(one: Array, other: Array) -> Array:
    """Of two arrays in order, at the cost of the shorter."""
    shorter, longer = (one, other) if len(one) < len(other) else (other, one)
    return shorter[among(shorter, longer)] if len(shorter) else shorter


class Lexicon:
    def __init__(self, folder: Path) -> None:
        self._terms, self._weights = Lookup(folder, "terms"), mapped(folder, "term_weights").data
        self._labels, self._by_rarest = Groups(folder, "labels"), Groups(folder, "labels_by_rarest")
        self._label_weights, self._alias_entities = mapped(folder, "label_weights"), mapped(folder, "alias_entities")
        self.lengths = mapped(folder, "label_lengths")
        """In distinct terms."""
        self._fames = mapped(folder, "fames")
        self._names = len(self.lengths) - len(self._alias_entities)
        self.greatest_weight = int(_weight(len(self.lengths), np.int64(1)))

    @staticmethod
    def build(world: World, folder: Path) -> None:
        numbers: dict[str, int] = {}
        found, lengths, alias_entities = array("i"), array("i"), array("i")

        def texts() -> Iterator[str]:
            yield from (shown_name(world, entity) for entity in range(world.size))
            for entity in range(world.size):
                for alias in world.aliases(entity):
                    alias_entities.append(entity)
                    yield alias

        for text in texts():
            own = dict.fromkeys(name_terms(text))
            found.extend([numbers.setdefault(term, len(numbers)) for term in own])
            lengths.append(len(own))
        terms, labels = np.array(found), np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)
        weights = _weight(len(lengths), np.bincount(terms))
        weights[[numbers[word] for word in STOP_WORDS if word in numbers]] = 0
        starts = np.cumsum(lengths) - lengths
        is_rarest = weights[terms] == np.maximum.reduceat(weights[terms], starts)[labels]
        save(folder, fames=(_FAME * np.log1p(np.diff(world.link_starts))).astype(np.int16))
        save_lookup(folder, "terms", numbers)
        save_groups(folder, "labels", terms, labels, len(numbers))
        save_groups(folder, "labels_by_rarest", terms[is_rarest], labels[is_rarest], len(numbers))
        save(folder, term_weights=weights, label_weights=np.add.reduceat(weights[terms], starts, dtype=np.int32))
        save(folder, label_lengths=np.array(lengths), alias_entities=np.array(alias_entities))

    def number(self, term: str) -> int | None:
        return self._terms.place(term)

    def weight(self, number: int) -> int:
        return self._weights[number]

    def holding(self, term: str, entities: Array) -> Array:
        """Those whose name has the term. They are in order."""
        return _NONE if (number := self.number(term)) is None else shared(self._labels[number], entities)

    def matches(self, bits: dict[int, int], others: Sequence[int]) -> Matches:
        """For terms by number, each with its bit. The `others` count only for labels that have nothing rarer."""
        holding = [self._labels[number] for number in bits]
        common = (pair for pair in pairwise(holding) if min(map(len, pair)) > _MOST_BY_TERM)
        tried = [labels[:_MOST_BY_TERM] for labels in (*holding, *(shared(*pair) for pair in common))]
        # A label that the query has in full is under its own rarest term, where even a common term has few.
        tried += [self._by_rarest[number][:_MOST_BY_RAREST_TERM] for number in (*bits, *others)]
        labels = distinct(np.concatenate([_NONE, *tried]))
        has = np.array([among(labels, own) for own in holding], np.int64).reshape(len(holding), len(labels))
        masks, weights = np.array([list(bits.values()), list(map(self.weight, bits))], np.int64) @ has
        entities, aliases = labels.copy(), labels.searchsorted(self._names)
        entities[aliases:] = self._alias_entities[labels[aliases:] - self._names]
        shares = WHOLE * (weights + 1) // (self._label_weights[labels] + 1)
        return Matches(labels, entities, masks, shares, self._fames[entities])


def _weight(labels: int, holding: Array | np.int64) -> Array:
    return np.asarray(UNIT * np.log1p(labels / holding)).astype(np.int32)
