"""Reads the files under `triples`, each by its format."""

from pathlib import Path

from ....compiler.errors import BadInput, Problem
from ..english import lemmas
from .files import Problems, format_of
from .gathered import Gathered
from .records import JSON_SUFFIXES
from .tables import Table, find_columns, heading, read_tables, used_width
from .wide import ENTITY_WORDS, are_numbers, read_wide
from .wikidata import holds_entities, read_wikidata

_RDF = (".nt", ".ttl", ".nq", ".trig", ".n3", ".rdf", ".owl")
_RELATION_WORDS = ("relation", "predicate", "relationship", "property", "attribute", "rel", "pred", "edge", "verb")


def _with_suffixes(*words: str) -> list[str]:
    return [word + suffix for suffix in ("", " id", " entity", " type", " name", " label") for word in words]


_ROLES = {
    "subject": _with_suffixes("subject", "head", "subj", "entity1", "entity 1", "node1", "entity", "source", "src")
    + _with_suffixes("from", "start", "item", "s", "h"),
    "relation": [*_with_suffixes(*_RELATION_WORDS, "p", "r"), "type", "label"],
    "object": _with_suffixes("object", "tail", "obj", "entity2", "entity 2", "node2", "target", "value", "dst")
    + _with_suffixes("destination", "to", "end", "o", "t"),
}
_ROWS_TO_TELL = 5
_PAIRS = (("subject", "object"), ("head", "tail"), ("source", "target"), ("from", "to"), ("entity", "value"))


def read_facts(path: Path, gathered: Gathered) -> None:
    if format_of(path) in _RDF:
        from .rdf import read_rdf

        read_rdf(path, gathered)
    elif format_of(path) in JSON_SUFFIXES and holds_entities(path):
        read_wikidata(path, gathered)
    else:
        for table in read_tables(path, gathered.draft.notes):
            if columns := _triple_columns(table):
                _read_triples(table, columns, gathered)
            else:
                read_wide(table, gathered)


def _triple_columns(table: Table) -> list[int] | None:
    """The columns of subject, relation and object, or None for a table with a column per relation."""
    # Beside "from" and "to", a column headed "source" says where the fact was found.
    paired = (_ROLES | {"subject": [subject], "object": [object_]} for subject, object_ in _PAIRS)
    for roles in (*paired, _ROLES):
        if columns := table.find_header(roles, needed=roles):
            return list(columns.values())
    table.skip_title()
    line, first = table.sample[table.first_full_row()]
    words = [heading(cell) for cell in first[: used_width(first)]]
    names_relation = any(word in _RELATION_WORDS for word in words)
    if len(words) > 3 and not names_relation and table.starts_with_header():
        return None
    if table.width != 3 and len(words) != 3:
        hint = 'head the columns "subject", "relation" and "object", or list it under `tables` if each row is an entity'
        message = f"expected subject, relation and object, found {table.width} columns"
        raise BadInput(Problem(message, table.file, line, shown=" | ".join(first), hint=hint))
    table.width = 3
    if table.starts_with_header():
        if words[0] in ENTITY_WORDS and not names_relation:
            return None
        columns = {role: at for role, at in find_columns(first, _ROLES).items() if len(words[at]) > 1}
        if names_relation or len(columns) == 2:
            table.skip_title(table.first_full_row())
            table.take_header()
            others = (column for column in range(3) if column not in columns.values())
            return [columns[role] if role in columns else next(others) for role in _ROLES]
        if _has_entity_in_each_row(table, words):
            hint = 'If each row is a fact, head the columns "subject", "relation" and "object"'
            table.note(line, f'"{", ".join(first[:3])}" was taken to head a table with an entity in each row. {hint}')
            return None
    return [0, 1, 2]


def _has_entity_in_each_row(table: Table, words: list[str]) -> bool:
    """Whether the middle one of three columns holds values, as under "city, country, population"."""
    rows = [cells for _, cells in table.sample[table.first_full_row() + 1 :] if len(cells) >= 3]
    if len(rows) < _ROWS_TO_TELL:
        return False
    entities, middles = ({cells[column] for cells in rows} for column in (0, 1))
    # Benchmarks number their relations, but their entities too.
    if are_numbers(middles) and not are_numbers(entities):
        return True
    # In a list of facts the subjects repeat, and so do the relations.
    unlike_facts = (len(entities) == len(rows) and len(middles) > 1) or (
        2 * len(middles) > len(rows) and all(middle[:1].isupper() for middle in middles)
    )
    return unlike_facts and all(any("NOUN" in lemmas(word) for word in name.split()) for name in words[::2])


def _read_triples(table: Table, columns: list[int], gathered: Gathered) -> None:
    gathered.start_file(table.file)
    start = len(gathered.lines)
    subject, relation, object_ = columns
    with Problems() as problems:
        for line, cells in table.rows(problems):
            gathered.row(cells[subject], cells[relation], cells[object_], line)
    if not table.header:
        gathered.possible_headers.append(range(start, len(gathered.lines)))
