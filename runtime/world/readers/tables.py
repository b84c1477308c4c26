"""Finds the table in a text file or a spreadsheet, as people save them."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path

from ....compiler.errors import BadInput, Problem
from .cells import SAMPLE, Row, record_rows, sheet_rows, text_rows
from .files import Problems, format_of, tidy
from .records import RECORD_SUFFIXES, Record, stored_records

Roles = Mapping[str, Sequence[str]]
"""The headings that a column may have, best first."""

_SPREADSHEETS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_MAX_TITLE_ROWS = 10
_MAX_FULL_TITLE_ROWS = 3
"""Titles with as many cells as the table: they hold commas, or the details of an export."""
_NOT_A_HEADING = re.compile(r"(?!(?:19|20)\d\d$)\W*\d[\W\d]*|Q\d\d+")


def heading(cell: str) -> str:
    """A heading in lower-case words: `Subject_ID` and `subjectId` are both "subject id"."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", cell).lower()))


def find_columns(cells: list[str], roles: Roles) -> dict[str, int]:
    headings = [heading(cell) for cell in cells]
    columns: dict[str, int] = {}
    for role, words in roles.items():
        found = (headings.index(word) for word in words if word in headings)
        if (column := next((column for column in found if column not in columns.values()), None)) is not None:
            columns[role] = column
    return columns


def used_width(cells: list[str]) -> int:
    return next((width for width in range(len(cells), 0, -1) if cells[width - 1].strip()), 0)


def _filled(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _is_sentence(cells: list[str]) -> bool:
    """Whether the row is a line of text that was cut at its commas."""
    first, *rest = cells[: used_width(cells)]
    return not first.startswith(" ") and all(cell.startswith(" ") for cell in rest)


class Table:
    """Rows, read once. `sample` holds the first of them, from which a reader works out the layout."""

    def __init__(self, file: Path, rows: Iterator[Row], notes: list[str]) -> None:
        self.file = file
        self.notes = notes
        self.header: list[str] = []
        self.sample = list(islice((row for row in rows if used_width(row[1])), SAMPLE))
        self._rest = rows
        self._drop_margin()
        widths = Counter(used_width(cells) for _, cells in self.sample if not cells[0].startswith("#"))
        self.width = max(widths, key=lambda width: (width > 1, widths[width], width), default=0)
        self.sample = [row for row in self.sample if not self._is_comment(row[1])]

    def find_header(self, roles: Roles, needed: Iterable[str]) -> dict[str, int] | None:
        """Takes the first row that names all the `needed` roles as the header, and gives each role's column."""
        full_rows = 0
        for index, (_, cells) in enumerate(self.sample[:_MAX_TITLE_ROWS]):
            columns = find_columns(cells, roles)
            if all(role in columns for role in needed):
                self.skip_title(index)
                self.take_header()
                return columns
            full_rows += _filled(cells) >= max(2, self.width)
            if full_rows > _MAX_FULL_TITLE_ROWS:
                break
        return None

    def first_full_row(self) -> int:
        return next((index for index, (_, cells) in enumerate(self.sample) if used_width(cells) >= self.width), 0)

    def starts_with_header(self) -> bool:
        return self._may_be_header(self.first_full_row())

    def likely_header_row(self) -> int:
        """Where the headings may be any words: the first full row, unless it is set apart from a likelier one."""
        first = self.first_full_row()
        top = self.sample[:_MAX_TITLE_ROWS]
        for index in range(first + 1, len(top)):
            (line, above), (following, cells) = top[index - 1 : index + 1]
            if used_width(cells) >= self.width and self._may_be_header(index):
                is_below_sentence = all(_is_sentence(row) for _, row in top[first:index]) and not _is_sentence(cells)
                is_set_apart = following > line + 1 or used_width(above) < self.width
                if is_below_sentence or (is_set_apart and not self._may_be_header(first)):
                    return index
        return first

    def skip_title(self, rows: int | None = None) -> None:
        """Drops the leading rows: by default those with a single cell, or a sentence that is too short for a row."""
        if rows is None:
            titles = (
                _filled(cells) < 2 or (_is_sentence(cells) and used_width(cells) < self.width)
                for _, cells in self.sample[:_MAX_TITLE_ROWS]
            )
            rows = next((index for index, is_title in enumerate(titles) if not is_title), 0)
        if rows:
            line, cells = self.sample[0]
            self.note(line, f'"{tidy(" ".join(cells))[:60]}" was taken for a title')
            del self.sample[:rows]

    def take_header(self) -> None:
        _, cells = self.sample.pop(0)
        self.width = used_width(cells)
        self.header = cells[: self.width]

    def note(self, line: int, message: str) -> None:
        self.notes.append(f"{self.file.name}:{line}: {message}")

    def rows(self, problems: Problems) -> Iterator[Row]:
        """The rows of data, each `width` cells long."""
        width, header = self.width, self.header
        for row in chain(self.sample, self._rest):
            line, cells = row
            if len(cells) == width and cells[0][:1] not in " \xa0\ufeff#" and cells != header:
                yield row
            elif not used_width(cells) or self._is_comment(cells) or self._is_header(cells):
                continue
            elif used_width(cells) <= width <= len(cells):
                yield line, cells[:width]
            else:
                count = max(used_width(cells), min(len(cells), width))
                hint = "put quotes round a value that holds the separator" if count > width else None
                message = f"expected {width} columns, found {count}"
                problems.add(Problem(message, self.file, line, shown=" | ".join(cells), hint=hint))

    def _drop_margin(self) -> None:
        """A sheet's table may start in any column."""
        starts = (
            next(at for at, cell in enumerate(cells) if cell.strip()) for _, cells in self.sample if _filled(cells) > 1
        )
        if margin := min(starts, default=0):

            def trimmed(row: Row) -> Row:
                return row if _filled(row[1][:margin]) else (row[0], row[1][margin:] or [""])

            self.sample, self._rest = list(map(trimmed, self.sample)), map(trimmed, self._rest)

    def _may_be_header(self, index: int) -> bool:
        """Whether the row holds only words and years, none of which comes again in its column."""
        row = self.sample[index][1]
        others = [cells for _, cells in self.sample[self.first_full_row() :] if cells != row]
        return not any(
            _NOT_A_HEADING.fullmatch(cell) or (cell and any(cells[column : column + 1] == [cell] for cells in others))
            for column, cell in enumerate(row)
        )

    def _is_header(self, cells: list[str]) -> bool:
        return bool(self.header) and list(map(tidy, cells[: self.width])) == list(map(tidy, self.header))

    def _is_comment(self, cells: list[str]) -> bool:
        """A full row may start with a name such as "#1 Crush"."""
        first = cells[0].strip()
        return first.startswith(("# ", "```")) or (
            first.startswith("#") and len(cells) != self.width > used_width(cells)
        )


def read_tables(path: Path, notes: list[str]) -> Iterator[Table]:
    """The table in a file, or one for each visible sheet of a workbook."""
    cut = record_rows if format_of(path) in RECORD_SUFFIXES else text_rows
    sheets = sheet_rows(path) if format_of(path) in _SPREADSHEETS else [(path, cut(path, notes))]
    tables = [Table(file, rows, notes) for file, rows in sheets]
    if not any(table.sample for table in tables):
        notes.append(f"{path.name} is empty")
    elif all(table.width < 2 for table in tables):
        table = next(table for table in tables if table.sample)
        line, cells = table.sample[0]
        hint = "separate the columns with tabs, commas, semicolons or |"
        raise BadInput(Problem("found only one column", table.file, line, shown=cells[0], hint=hint))
    for table in tables:
        if table.width > 1:
            yield table
        elif table.sample:
            notes.append(f"{table.file.name} has only one column, and was not read")


def read_records(path: Path, headings: Sequence[str]) -> Iterator[Record]:
    """Each row by its headings. A table's header is known by one of `headings`. JSON and Parquet keep their types."""
    if format_of(path) in RECORD_SUFFIXES:
        yield from stored_records(path, [])
        return
    for table in read_tables(path, []):
        if not table.find_header({"known": list(map(heading, headings))}, ["known"]):
            table.skip_title()
            table.take_header()
        with Problems() as problems:
            yield from ((line, dict(zip(table.header, cells, strict=True))) for line, cells in table.rows(problems))
