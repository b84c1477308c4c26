"""Reads tables of facts: a fact in each row, or an entity in each row."""

import re
from pathlib import Path

from ....compiler.errors import BadInput, Problem
from .files import Problems, format_of, tidy
from .gathered import Gathered
from .names import LABEL_WORDS, split_values
from .tables import Table, find_columns, heading, read_tables, used_width

_RDF = (".nt", ".ttl", ".nq", ".trig", ".n3", ".rdf", ".owl")
_JSON = (".json", ".jsonl", ".ndjson")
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
_ENTITY_WORDS = ("id", "name", "title", "entity")


def read_facts(path: Path, gathered: Gathered) -> None:
    if format_of(path) in _RDF:
        from .rdf import read_rdf

        read_rdf(path, gathered)
    elif format_of(path) in _JSON:
        from .wikidata import read_wikidata

        read_wikidata(path, gathered)
    else:
        for table in read_tables(path, gathered.draft.notes):
            if columns := _triple_columns(table):
                _read_triples(table, columns, gathered)
            else:
                _read_wide(table, gathered)


def read_wide_tables(path: Path, gathered: Gathered) -> None:
    for table in read_tables(path, gathered.draft.notes):
        _read_wide(table, gathered)


def _triple_columns(table: Table) -> list[int] | None:
    """The columns of subject, relation and object, or None for a table with a column per relation."""
    if columns := table.find_header(_ROLES, needed=_ROLES):
        return list(columns.values())
    table.skip_title()
    line, first = table.sample[_first_full_row(table)]
    words = [heading(cell) for cell in first[: used_width(first)]]
    names_relation = any(word in _RELATION_WORDS for word in words)
    if len(words) > 3 and not names_relation and _is_plain_header(table):
        return None
    if table.width != 3 and len(words) != 3:
        hint = 'head the columns "subject", "relation" and "object", or list it under `tables` if each row is an entity'
        message = f"expected subject, relation and object, found {table.width} columns"
        raise BadInput(Problem(message, table.file, line, shown=" | ".join(first), hint=hint))
    table.width = 3
    if _is_plain_header(table):
        if words[0] in _ENTITY_WORDS and not names_relation:
            return None
        columns = {role: at for role, at in find_columns(first, _ROLES).items() if len(words[at]) > 1}
        if names_relation or len(columns) == 2:
            table.skip_title(_first_full_row(table))
            table.take_header()
            others = (column for column in range(3) if column not in columns.values())
            return [columns[role] if role in columns else next(others) for role in _ROLES]
    return [0, 1, 2]


def _first_full_row(table: Table) -> int:
    return next((index for index, (_, cells) in enumerate(table.sample) if used_width(cells) >= table.width), 0)


def _is_plain_header(table: Table) -> bool:
    """Whether the first row holds only words, none of which comes again in its column."""
    first, *rest = (cells for _, cells in table.sample[_first_full_row(table) :])
    return not any(
        re.fullmatch(r"[\W\d]*\d[\W\d]*|[QP]\d+", cell)
        or (cell and any(cells[column : column + 1] == [cell] for cells in rest if cells != first))
        for column, cell in enumerate(first)
    )


def _read_triples(table: Table, columns: list[int], gathered: Gathered) -> None:
    gathered.start_file(table.file)
    start = len(gathered.lines)
    subject, relation, object_ = columns
    with Problems() as problems:
        for line, cells in table.rows(problems):
            gathered.row(cells[subject], cells[relation], cells[object_], line)
    if not table.header:
        gathered.possible_headers.append(range(start, len(gathered.lines)))


def _read_wide(table: Table, gathered: Gathered) -> None:
    table.skip_title(_first_full_row(table))
    header_line = table.sample[0][0]
    table.take_header()
    relations = [tidy(cell) for cell in table.header]
    entity = _entity_column(table)
    words = [heading(relation) for relation in relations]
    if words[entity].split()[-1:] == ["id"] and "title" in words and not LABEL_WORDS.intersection(words):
        relations[words.index("title")] = "label"
    # A name may hold a semicolon, and an entity has only one.
    columns = [(at, name, heading(name) not in LABEL_WORDS) for at, name in enumerate(relations) if at > entity]
    gathered.start_file(table.file)
    with Problems() as problems:
        for line, cells in table.rows(problems):
            if cells[entity].strip().lower() in ("total", "totals", "grand total") and _only_figures(
                cells[entity + 1 :]
            ):
                table.note(line, "the row of totals was not read")
                continue
            for column, relation, several in columns:
                if not cells[column].strip():
                    continue
                if not relation:
                    message = f'"{cells[column]}" is in column {column + 1}, which has no heading on line {header_line}'
                    problems.add(Problem(message, table.file, line))
                for value in split_values(cells[column]) if several else [cells[column]]:
                    gathered.row(cells[entity], relation, value, line)


def _only_figures(cells: list[str]) -> bool:
    return all(re.search(r"\d", cell) for cell in cells if cell.strip())


def _entity_column(table: Table) -> int:
    """The first column, unless it is empty or only numbers the rows, as pandas and R do."""
    for column, cell in enumerate(table.header[:-1]):
        values = [cells[column].strip() for _, cells in table.sample if column < len(cells)]
        if heading(cell) not in ("", "unnamed 0", "no", "row", "index") or not all(v.isdigit() for v in values if v):
            return column
    return 0
