"""Reads tables with a row for each entity and a column for each relation."""

import re
from collections.abc import Collection, Container
from pathlib import Path

from ....compiler.errors import BadInput, Problem
from ..english import lemma_of
from .columns import NOT_FACTS, names_time, names_values
from .files import Problems, tidy
from .gathered import Gathered
from .names import LABEL_WORDS, split_values
from .tables import Table, heading, read_tables

ENTITY_WORDS = ("id", "name", "title", "entity")
_KEY_WORDS = ("id", "slug", "key", "code")
_NOT_KINDS = (*ENTITY_WORDS, *_KEY_WORDS, "item", "label", "node", "number", "rank", "row", "subject")
_ROW_NUMBER_WORDS = ("", "unnamed 0", "no", "row", "index")


def read_wide_tables(path: Path, gathered: Gathered) -> None:
    for table in read_tables(path, gathered.draft.notes):
        read_wide(table, gathered)


def read_wide(table: Table, gathered: Gathered) -> None:
    _take_header(table)
    entity, relations = _layout(table, gathered.draft.labels)
    if muted := [relation for relation in relations.values() if NOT_FACTS.fullmatch(heading(relation))]:
        table.notes.append(f"{table.file.name}: columns of prose or addresses make no clues: {', '.join(muted)}")
        for relation in muted:
            gathered.describe(relation, clue=False)
    # A name may hold a semicolon, and an entity has only one.
    columns = [(column, relation, heading(relation) not in LABEL_WORDS) for column, relation in relations.items()]
    seen: set[str] = set()
    repeated = []
    gathered.start_file(table.file)
    start = len(gathered.lines)
    with Problems() as problems:
        for line, cells in table.rows(problems):
            name = cells[entity].strip()
            filled = [column for column in columns if cells[column[0]].strip()]
            if name.lower() in ("total", "totals", "grand total") and all(
                re.search(r"\d", cells[column]) for column, _, _ in filled
            ):
                table.note(line, "the row of totals was not read")
                continue
            if name in seen:
                repeated.append((line, name))
            seen.add(name)
            for column, relation, may_be_several in filled:
                if not relation:
                    problems.add(Problem(f'"{cells[column]}" is in a column with no heading', table.file, line))
                for value in split_values(cells[column]) if may_be_several else [cells[column]]:
                    gathered.row(name, relation, value, line)
    if noun := _noun(table.header[entity]):
        gathered.nouns.append((range(start, len(gathered.lines)), noun))
    if repeated:
        line, name = repeated[0]
        table.note(line, f'"{name}" has an earlier row, and both are read as one entity. Such rows: {len(repeated)}')


def _noun(cell: str) -> str | None:
    """What the rows are: "Players", "player_id" and "Player name" all say "player"."""
    noun = lemma_of(re.sub(" (id|name|title)$", "", heading(cell)), "NOUN")
    return None if noun in _NOT_KINDS else noun


def _take_header(table: Table) -> None:
    table.skip_title(table.likely_header_row())
    if not table.starts_with_header():
        line, cells = table.sample[0]
        hint = "add a first row that names each column"
        raise BadInput(Problem("this row is data, not a header", table.file, line, shown=" | ".join(cells), hint=hint))
    table.take_header()


def _layout(table: Table, labelled: Container[str]) -> tuple[int, dict[int, str]]:
    """The entity's column, and the relation of each other column."""
    words = [heading(cell) for cell in table.header]
    rows = [cells for _, cells in table.sample if len(cells) >= table.width]

    def repeats(column: int) -> bool:
        return len({cells[column] for cells in rows}) < len(set(map(tuple, rows)))

    def numbers_rows(column: int) -> bool:
        return words[column] in _ROW_NUMBER_WORDS and not re.search(r"[^\d\s]", "".join(row[column] for row in rows))

    def holds_values(column: int) -> bool:
        says_so = words[column] == "rank" or names_values(words[column]) or names_time(words[column])
        return says_so and are_numbers({cells[column] for cells in rows if cells != table.header})

    # Exports from pandas and R start with the row's number.
    first = entity = next((column for column in range(table.width - 1) if not numbers_rows(column)), 0)
    if (
        words[first] not in ENTITY_WORDS
        and not words[first].endswith(" id")
        and (repeats(first) or holds_values(first))
    ):
        others = [at for at, word in enumerate(words) if word in ENTITY_WORDS]
        if holds_values(first):
            others += (at for at in range(first, table.width) if not are_numbers({cells[at] for cells in rows}))
        entity = next((at for at in others if not repeats(at)), first)
        if entity != first:
            table.notes.append(f'{table.file.name}: the entities were taken from "{tidy(table.header[entity])}"')
    names = _relation_names(table.header, labelled)
    relations = {column: names[column] for column in range(first, table.width) if column != entity}
    is_key = words[entity].rpartition(" ")[2] in _KEY_WORDS
    if is_key and "title" in words and not LABEL_WORDS.intersection(words):
        relations[words.index("title")] = "name"
    return entity, relations


def _relation_names(header: list[str], labelled: Container[str]) -> list[str]:
    """In lower case, but for ids, and for acronyms in a header that is not all in capitals."""
    shouted = "".join(header).isupper()

    def lowered(word: re.Match[str]) -> str:
        return word[0].lower() if word[0].isalpha() and (shouted or word[0].istitle()) else word[0]

    names = map(tidy, header)
    return [name if name in labelled or "://" in name else re.sub(r"[^\W_]+", lowered, name) for name in names]


def are_numbers(cells: Collection[str]) -> bool:
    return 2 * sum(bool(re.fullmatch(r"\W*\d[\W\d]*", cell)) for cell in cells) > len(cells)
