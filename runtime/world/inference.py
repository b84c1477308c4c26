"""The facts that a reader takes for granted: mirrored, and chained."""

import numpy as np

from ...compiler.errors import BadInput, Problem
from .arrays import Array, distinct, spread
from .relations import Relation

MAX_CHAINED_FACTS = 100_000_000
MAX_CHAIN = 250


def implied(relation: Relation, subjects: Array, objects: Array) -> tuple[Array, Array]:
    """All the relation's facts, stated and implied, once each. Nothing is linked to itself."""
    pairs = _packed(subjects, objects)
    if relation.symmetric:
        pairs = np.concatenate([pairs, _packed(objects, subjects)])
    pairs = distinct(pairs)
    if relation.transitive:
        pairs = _chained(relation, pairs)
    subjects, objects = _unpacked(pairs)
    return subjects[subjects != objects], objects[subjects != objects]


def _packed(subjects: Array, objects: Array) -> Array:
    return subjects.astype(np.int64) << 32 | objects  # type: ignore[no-any-return]


def _unpacked(pairs: Array) -> tuple[Array, Array]:
    return (pairs >> 32).astype(np.int32), (pairs & 0xFFFFFFFF).astype(np.int32)


def _chained(relation: Relation, stated: Array) -> Array:
    """Extends the newest chains by one stated fact until nothing new appears."""
    subjects, objects = _unpacked(stated)
    known = newest = stated
    for _ in range(MAX_CHAIN):
        starts, ends = _unpacked(newest)
        first = np.searchsorted(subjects, ends)
        counts = np.searchsorted(subjects, ends, "right") - first
        if len(known) + counts.sum() > MAX_CHAINED_FACTS:
            break
        chains, places = spread(counts)
        longer = distinct(_packed(starts[chains], objects[first[chains] + places]))
        newest = longer[known[np.searchsorted(known, longer).clip(max=len(known) - 1)] != longer]
        if not len(newest):
            return known
        known = np.sort(np.concatenate([known, newest]), kind="stable")
    raise BadInput(
        Problem(
            f'"{relation.name}" is read as transitive, and its chains pass the limit of '
            f"{MAX_CHAIN} links or {MAX_CHAINED_FACTS:,} facts",
            hint=f'if it is not, say so in the spec: relations: {{"{relation.id}": {{transitive: false}}}}',
        )
    )
