"""Finds the table in a text file or a spreadsheet, as people save them."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path

from ....compiler.errors import BadInput, Problem
from .cells import SAMPLE, Row, sheet_rows, text_rows
from .files import Problems, format_of, tidy

Roles = Mapping[str, Sequence[str]]
"""The headings that a column may have, best first."""

_SPREADSHEETS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_MAX_TITLE_ROWS = 10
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


class Table:
    """Rows, read once. `sample` holds the first of them, from which a reader works out the layout."""

    def __init__(self, file: Path, rows: Iterator[Row], notes: list[str]) -> None:
        self.file = file
        self.notes = notes
        self.header: list[str] = []
        self.sample = list(islice((row for row in rows if used_width(row[1])), SAMPLE))
        self._rest = rows
        widths = Counter(used_width(cells) for _, cells in self.sample if not cells[0].startswith("#"))
        self.width = max(widths, key=lambda width: (width > 1, widths[width], width), default=0)
        self.sample = [row for row in self.sample if not self._is_comment(row[1])]

    def find_header(self, roles: Roles, needed: Iterable[str]) -> dict[str, int] | None:
        """Takes the first row that names all the `needed` roles as the header, and gives each role's column."""
        for index, (_, cells) in enumerate(self.sample[:_MAX_TITLE_ROWS]):
            columns = find_columns(cells, roles)
            if all(role in columns for role in needed):
                self.skip_title(index)
                self.take_header()
                return columns
            if sum(bool(cell.strip()) for cell in cells) >= max(2, self.width):
                break
        return None

    def first_full_row(self) -> int:
        return next((index for index, (_, cells) in enumerate(self.sample) if used_width(cells) >= self.width), 0)

    def starts_with_header(self) -> bool:
        """Whether the first full row holds only words and years, none of which comes again in its column."""
        first, *rest = (cells for _, cells in self.sample[self.first_full_row() :])
        others = [cells for cells in rest if cells != first]
        return not any(
            _NOT_A_HEADING.fullmatch(cell) or (cell and any(cells[column : column + 1] == [cell] for cells in others))
            for column, cell in enumerate(first)
        )

    def skip_title(self, rows: int | None = None) -> None:
        """Drops the leading rows: by default those with a single cell."""
        if rows is None:
            filled = (sum(bool(cell.strip()) for cell in cells) for _, cells in self.sample[:_MAX_TITLE_ROWS])
            rows = next((index for index, count in enumerate(filled) if count > 1), 0)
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

    def _is_header(self, cells: list[str]) -> bool:
        return bool(self.header) and list(map(tidy, cells[: self.width])) == list(map(tidy, self.header))

    def _is_comment(self, cells: list[str]) -> bool:
        """A full row may start with a name such as "#1 Crush"."""
        first = cells[0].strip()
        return first.startswith("# ") or (first.startswith("#") and len(cells) != self.width > used_width(cells))


def read_tables(path: Path, notes: list[str]) -> Iterator[Table]:
    """The table in a text file, or one for each visible sheet of a workbook."""
    sheets = sheet_rows(path) if format_of(path) in _SPREADSHEETS else [(path, text_rows(path, notes))]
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
