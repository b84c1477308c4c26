"""Writes an invented graph of any size, with the hubs, namesakes, types and dates of a real one.

python benchmarks/generated_graph.py FACTS FOLDER
"""

import sys
from collections.abc import Iterator
from itertools import product
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

_FACTS_PER_ENTITY = 7.2
_KINDS = {
    "human": (0.45, 1),
    "film": (0.25, 1),
    "company": (0.12, 1),
    "town": (0.14, 1),
    "university": (0.015, 1),
    "sports team": (0.015, 1),
    "region": (0.006, 20),
    "award": (0.003, 20),
    "country": (0, 200),
    "occupation": (0, 400),
    "genre": (0, 150),
}
"""By type, its share of the entities, and the fewest that it has."""
_LINKS = [
    ("human", "place of birth", "town", 0.9),
    ("human", "country of citizenship", "country", 1),
    ("human", "occupation", "occupation", 1.4),
    ("human", "employer", "company", 0.8),
    ("human", "educated at", "university", 0.8),
    ("human", "member of sports team", "sports team", 0.5),
    ("human", "award received", "award", 0.4),
    ("human", "spouse", "human", 0.1),
    ("film", "director", "human", 1),
    ("film", "cast member", "human", 4),
    ("film", "genre", "genre", 1.3),
    ("film", "production company", "company", 0.8),
    ("film", "filming location", "town", 0.6),
    ("company", "headquarters location", "town", 1),
    ("company", "founded by", "human", 1.1),
    ("company", "country", "country", 1),
    ("town", "located in the administrative territorial entity", "region", 1),
    ("town", "country", "country", 1),
    ("town", "twinned administrative body", "town", 0.3),
    ("university", "headquarters location", "town", 1),
    ("sports team", "headquarters location", "town", 1),
    ("sports team", "head coach", "human", 1),
    ("region", "country", "country", 1),
]
"""Subjects, relation, objects, and the mean number of facts for each subject."""
_NUMBERS = [
    ("human", "date of birth", 1850, 2005),
    ("film", "publication date", 1920, 2025),
    ("company", "inception", 1800, 2020),
    ("town", "population", 200, 900_000),
]
_SYLLABLES = ["".join(pair) for pair in product("bdfghklmnprstvz", "aeiou")]
_FAME = 2.5
"""A link leads to the entity at a random share, to this power, of its kind. So a few are hubs, and most are obscure."""


def write_graph(facts: int, folder: Path, seed: int = 0) -> int:
    """Writes triples.tsv and labels.tsv, and gives the number of facts, which is close to that asked for."""
    rng, sizes = np.random.default_rng(seed), {}
    for kind, (share, fewest) in _KINDS.items():
        sizes[kind] = max(fewest, round(share * facts / _FACTS_PER_ENTITY))
    order = rng.permutation(sum(sizes.values())) + len(sizes)
    members = dict(zip(sizes, np.split(order, np.cumsum(list(sizes.values()))[:-1]), strict=True))
    folder.mkdir(parents=True, exist_ok=True)
    written = 0
    with (folder / "triples.tsv").open("w") as file:
        for lines in _facts(members, rng):
            file.writelines(lines)
            written += len(lines)
    with (folder / "labels.tsv").open("w") as file:
        names = [*sizes, *_names(len(order), rng)]
        file.writelines(f"E{entity}\t{name}\n" for entity, name in enumerate(names))
    return written


def _facts(members: dict[str, NDArray[np.int64]], rng: np.random.Generator) -> Iterator[list[str]]:
    for type_, entities in enumerate(members.values()):
        yield [f"E{entity}\tinstance of\tE{type_}\n" for entity in entities.tolist()]
    for kind, relation, other_kind, mean in _LINKS:
        subjects, others = members[kind], members[other_kind]
        subjects = np.repeat(subjects, (mean + rng.random(len(subjects))).astype(int))
        objects = others[(len(others) * rng.random(len(subjects)) ** _FAME).astype(int)]
        yield [
            f"E{one}\t{relation}\tE{other}\n" for one, other in zip(subjects.tolist(), objects.tolist(), strict=True)
        ]
    for kind, relation, low, high in _NUMBERS:
        values = rng.integers(low, high, len(members[kind])).tolist()
        day = "" if relation == "population" else "-06-15"
        rows = zip(members[kind].tolist(), values, strict=True)
        yield [f"E{entity}\t{relation}\t{value}{day}\n" for entity, value in rows]


def _names(count: int, rng: np.random.Generator) -> list[str]:
    """Two words each, of which some are far commoner than others."""
    vocabulary = 1000 + count // 8
    parts = rng.integers(len(_SYLLABLES), size=(vocabulary, 4)).tolist()
    words = ["".join(_SYLLABLES[part] for part in word[: 3 + at % 2]).title() for at, word in enumerate(parts)]
    drawn = (vocabulary * rng.random((count, 2)) ** _FAME).astype(int).tolist()
    return [f"{words[first]} {words[last]}" for first, last in drawn]


if __name__ == "__main__":
    print(f"{write_graph(int(sys.argv[1]), Path(sys.argv[2])):,} facts")
