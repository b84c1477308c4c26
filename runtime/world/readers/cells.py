"""Cuts a text file, a workbook or a file of records into rows of cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from datetime import date
from io import BytesIO
from itertools import chain, islice, pairwise
from pathlib import Path

from ....compiler.errors import BadInput, Problem
from .files import MAX_ROW, format_of, open_bytes, read_lines
from .records import JSON_SUFFIXES, stored_records

Row = tuple[int, list[str]]
"""A line number and its cells."""
SAMPLE = 200
"""The layout of a table is worked out from this many rows."""
_DELIMITERS = "\t;|,"
_QUOTED = re.compile(r'(?<![^\n\t;|, ])"(?:[^"]++|"")*+"(?![^\n\t;|,])')


def text_rows(path: Path, notes: list[str]) -> Iterator[Row]:
    lines = read_lines(path, MAX_ROW, notes)
    head = list(islice(lines, SAMPLE))
    delimiters = _DELIMITERS
    if head and (stated := re.fullmatch(r'"?sep=(.)"?[,;\s]*', head[0], re.IGNORECASE)):
        head[0], delimiters = "", stated[1]
    delimiter, width = _choose_delimiter(head, delimiters)
    numbered = enumerate(pairwise(chain(head, lines, [""])), 1)
    for number, (line, following) in numbered:
        cells = line.split(delimiter)
        if '"' in line and not line.startswith("# "):
            # Tab-separated files often leave quotes bare, so there a quote cannot join two whole rows.
            whole = delimiter == "\t" and len(cells) >= width and (not following or following.count("\t") >= width - 1)
            more = () if whole else (f"\n{text}" for _, (text, _) in numbered)
            try:
                cells = next(csv.reader(chain([line], more), delimiter=delimiter, strict=True, skipinitialspace=True))
            except csv.Error as error:
                if not whole:
                    hint = 'close the quote, or write a quote inside a name twice: "the ""Big"" one"'
                    raise BadInput(
                        Problem(f"unmatched quote ({error})", path, number, shown=line, hint=hint)
                    ) from error
        yield number, cells


def _choose_delimiter(lines: list[str], delimiters: str) -> tuple[str, int]:
    """The separator that cuts the most lines into the same number of cells, and that number."""
    unquoted = _QUOTED.sub("x", "\n".join(line for line in lines if not line.startswith("# "))).split("\n")
    scores = []
    for delimiter in delimiters:
        counts = Counter(line.count(delimiter) for line in unquoted if delimiter in line)
        agreeing, count = max(((agreeing, count) for count, agreeing in counts.items()), default=(0, 0))
        # Names hold commas, but hardly ever tabs.
        tabbed = delimiter == "\t" and 2 * counts.total() > sum(map(bool, unquoted))
        scores.append((tabbed, agreeing, count))
    best = scores.index(max(scores))
    return delimiters[best], scores[best][-1] + 1


def sheet_rows(path: Path) -> list[tuple[Path, Iterator[Row]]]:
    """Each visible sheet, under a name for messages."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    with open_bytes(path) as stream:
        content = BytesIO(stream.read())
    sheets: list[tuple[Path, Iterator[Row]]] = []
    try:
        book = CalamineWorkbook.from_filelike(content)
        names = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        for name in names:
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            rows = enumerate(([*map(_cell_text, row)] for row in sheet.to_python()), (sheet.start or (0, 0))[0] + 1)
            sheets.append((path.with_name(f"{path.name}[{name}]") if len(names) > 1 else path, rows))
    except CalamineError as error:
        raise BadInput(Problem(f"this is not a spreadsheet that can be read: {error}", path)) from error
    return sheets


def record_rows(path: Path, notes: list[str]) -> Iterator[Row]:
    """A header, then the records. In JSON a key may first come in any record, so the file is read twice."""
    heads = islice(stored_records(path, []), None if format_of(path) in JSON_SUFFIXES else 1)
    keys = list(dict.fromkeys(key for _, record in heads for key in record))
    yield 1, keys
    for line, record in stored_records(path, notes):
        if nested := next((key for key, value in record.items() if _is_nested(value)), None):
            hint = "a value is text, a number or a list of them"
            raise BadInput(Problem(f'"{nested}" holds an object or bytes', path, line, hint=hint))
        yield line, [_cell_text(record.get(key)) for key in keys]


def _is_nested(value: object) -> bool:
    return isinstance(value, dict | bytes) or (isinstance(value, list) and any(map(_is_nested, value)))


def _cell_text(cell: object) -> str:
    if cell is None or isinstance(cell, list):
        return "|".join(map(_cell_text, cell or ()))
    if isinstance(cell, float):
        # A fourth decimal keeps 1.234 from looking like a thousand.
        return re.sub(r"^(-?[1-9]\d{0,2}\.\d{3})$", r"\g<1>0", f"{cell:.15g}")
    return cell.isoformat() if isinstance(cell, date) else str(cell)
