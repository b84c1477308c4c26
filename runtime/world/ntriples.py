"""The world as N-Triples, for any SPARQL engine to check the proofs against."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import chain

import numpy as np

from .arrays import Array
from .draft import unpack_date
from .relations import Relation
from .world import World

LABEL = "<http://www.w3.org/2000/01/rdf-schema#label>"
_XSD = "http://www.w3.org/2001/XMLSchema#"
_ROWS_AT_ONCE = 50_000


def text_literal(text: str) -> str:
    """Valid in N-Triples and in SPARQL. Names hold no line breaks, so little needs escaping."""
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def name_literal(name: str, language: str) -> str:
    return text_literal(name) + (language and f"@{language}")


def name_pattern(world: World, variable: str, name: str) -> str:
    """Binds the variable to all that has the name."""
    literals = [name_literal(name, language) for language in _languages(world)]
    if len(literals) == 1:
        return f"{variable} {LABEL} {literals[0]} ."
    return f"VALUES {variable}_name {{ {' '.join(literals)} }} {variable} {LABEL} {variable}_name ."


def predicate(world: World, relation: Relation) -> str:
    """graph.nt holds the implied facts. The graph behind an excerpt does not, so there it takes a path."""
    own = f"<{relation.iri}>"
    if not world.excerpt:
        return own
    ways = [own, f"^<{relation.inverse.iri}>"] if relation.inverse else [own]
    if relation.symmetric:
        ways += [way[1:] if way.startswith("^") else f"^{way}" for way in ways]
    return (f"({'|'.join(ways)})" if ways[1:] else own) + "+" * relation.transitive


def _languages(world: World) -> list[str]:
    return world.excerpt.languages if world.excerpt else [""]


def number_literal(value: float) -> str:
    if value.is_integer() and abs(value) < 2**53:
        return f'"{int(value)}"^^<{_XSD}integer>'
    return f'"{value!r}"^^<{_XSD}double>'


def date_literal(packed: float) -> str:
    """A dateTime, the one kind that standard SPARQL takes a year from. Unknown parts become 1, as in Wikidata."""
    year, month, day = unpack_date(packed)
    leap = year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)
    last_day = (31, 31, 28 + leap, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)[month]
    date = f"{'-' * (year < 0)}{abs(year):04}-{month or 1:02}-{min(day, last_day) or 1:02}"
    return f'"{date}T00:00:00Z"^^<{_XSD}dateTime>'


def ntriples(world: World) -> Iterator[bytes]:
    """Every name, link and value, implied links included, in chunks."""
    return ("".join(lines).encode() for lines in chain(_names(world), _links(world), _values(world)))


def _names(world: World) -> Iterator[list[str]]:
    language = _languages(world)[0]
    for rows in _chunks(world.size):
        named = zip(world.iris.at(rows), world.names.at(world.name_numbers[rows]), strict=True)
        yield [f"<{iri}> {LABEL} {name_literal(name, language)} .\n" for iri, name in named if name]


def _links(world: World) -> Iterator[list[str]]:
    predicates: list[list[str]] = []
    for relation in world.relations:
        forward, inverse = [relation.iri], [relation.inverse.iri] if relation.inverse else []
        predicates += [forward + inverse, []] if relation.symmetric else [forward, inverse]
    is_stated = np.array(list(map(bool, predicates)))
    for rows in _chunks(len(world.link_steps)):
        links = rows[is_stated[world.link_steps[rows]]]
        subjects, others = world.iris.at(world.link_sources(links)), world.iris.at(world.link_others[links])
        yield [
            f"<{subject}> <{stated}> <{other}> .\n"
            for subject, step, other in zip(subjects, world.link_steps[links].tolist(), others, strict=True)
            for stated in predicates[step]
        ]


def _values(world: World) -> Iterator[list[str]]:
    for number, relation in enumerate(world.relations):
        literal = lru_cache(1)(date_literal if relation.kind == "date" else number_literal)  # They come in order.
        values, entities = world.column(number)
        for rows in _chunks(len(values)):
            facts = zip(world.iris.at(entities[rows]), values[rows].tolist(), strict=True)
            yield [f"<{iri}> <{relation.iri}> {literal(value)} .\n" for iri, value in facts]


def _chunks(count: int) -> Iterator[Array]:
    return (np.arange(first, min(first + _ROWS_AT_ONCE, count)) for first in range(0, count, _ROWS_AT_ONCE))
