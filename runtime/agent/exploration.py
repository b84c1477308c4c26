"""Exploration degree: how unlike one another a question's successful episodes are."""

from collections.abc import Iterable, Sequence
from itertools import combinations
from math import fsum

from rapidfuzz.distance import Levenshtein

from .episode import Step

_Path = list[tuple[str, frozenset[str]]]


def exploration_degree(attempts: Iterable[tuple[Sequence[Step], bool | None]]) -> float:
    """From each attempt's steps and verdict: the mean distance between two successes, from 0 to 1."""
    paths = [_path(steps) for steps, correct in attempts if correct]
    distances = [_distance(*pair) for pair in combinations(paths, 2)]
    return round(fsum(distances) / len(distances), 6) if distances else 0.0


def _path(steps: Sequence[Step]) -> _Path:
    """A step is its tool and what it reached, so wording is not in it. Repeats, and steps to nothing, are left out."""
    return list(dict.fromkeys((step.tool, frozenset(step.evidence)) for step in steps if step.evidence))


def _distance(one: _Path, other: _Path) -> float:
    numbers = {step: number for number, step in enumerate(one + other)}
    edit = Levenshtein.normalized_distance([numbers[step] for step in one], [numbers[step] for step in other])
    reached, other_reached = ({address for _, evidence in path for address in evidence} for path in (one, other))
    jaccard = len(reached ^ other_reached) / (len(reached | other_reached) or 1)
    return (edit + jaccard) / 2
