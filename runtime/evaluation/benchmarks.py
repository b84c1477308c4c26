"""Reads the benchmarks that a spec names. Their text is for the agents and the judge alone: no message holds it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from ...compiler.errors import BadInput, Problem
from ...compiler.sections.evaluation import BenchmarkSpec
from ..pictures.files import PictureError, open_picture
from ..seeds import random_for
from ..services import Services
from ..world.readers.files import Problems
from ..world.readers.records import Record
from ..world.readers.tables import heading, read_records
from .cells import BadCell, cell, located, pictures, texts
from .formats import FORMATS, Format, decoded, recognised

MOST_ROWS = 200_000
_BASE64 = re.compile(r"[A-Za-z0-9+/]{8,}={0,2}")
_PICTURE_FILE = re.compile(r"\.(png|jpe?g|gif|webp|bmp|tiff?)\Z", re.IGNORECASE)
_HIDDEN_ANSWER = "?"


@dataclass(frozen=True, slots=True)
class Item:
    file: Path
    line: int
    question: str = field(repr=False)
    answers: tuple[str, ...] = field(repr=False)
    pictures: tuple[bytes | str, ...] = field(repr=False)
    group: str
    needs_a_file: bool
    """Whether it comes with a file that no tool can read, such as a recording."""


@dataclass(frozen=True)
class Benchmark:
    name: str
    items: Sequence[Item]
    asked: Mapping[int, Item]
    """Those that evaluation asks, by row from 1."""
    folder: Path | None

    def pictures_of(self, item: Item) -> list[bytes | Path]:
        folder = self.folder or item.file.parent
        return [located(picture, folder) if isinstance(picture, str) else picture for picture in item.pictures]


def require_benchmarks(services: Services) -> None:
    """Reads every file now, and every picture that evaluation will show, before anything is paid for."""
    for benchmark in read_benchmarks(services):
        with Problems() as problems:
            for item in benchmark.asked.values() if services.source.spec.eval else ():
                try:
                    _require_askable(benchmark, item)
                except BadCell as fault:
                    problems.add(Problem(str(fault), item.file, item.line, hint=fault.hint))


def _require_askable(benchmark: Benchmark, item: Item) -> None:
    if item.answers in ((), (_HIDDEN_ANSWER,)):
        raise BadCell("this row has no answer", "with limit: 0, the benchmark serves only to drop overlaps")
    try:
        for picture in benchmark.pictures_of(item):
            open_picture(picture)
    except PictureError as error:
        raise BadCell(f"this row's picture cannot be used: {error}") from None


def read_benchmarks(services: Services) -> Iterator[Benchmark]:
    spec, folder = services.source.spec, services.source.path.parent
    for name, section in spec.benchmarks.items():
        try:
            items = [item for file in section.file for item in _items(folder / file, section)]
        except BadInput as error:
            raise BadInput(*(replace(problem, shown=None) for problem in error.problems)) from None
        rows = [row for row, item in enumerate(items, 1) if not item.needs_a_file]
        random_for(spec.seed, "benchmark", name).shuffle(rows)
        asked = {row: items[row - 1] for row in sorted(rows[: section.limit])}
        yield Benchmark(name, items, asked, folder / section.pictures if section.pictures else None)


def _items(file: Path, section: BenchmarkSpec) -> list[Item]:
    rows: list[Record] = []
    headings = [section.columns.question] if section.columns.question else [each.question for each in FORMATS.values()]
    for row in read_records(file, headings):
        rows.append(row)
        if len(rows) > MOST_ROWS:
            raise BadInput(Problem(f"a benchmark's file may have {MOST_ROWS:,} rows at most", file))
    if not rows:
        raise BadInput(Problem("this benchmark has no rows", file))
    format, items = _format_of(file, rows, section), []
    with Problems() as problems:
        for line, record in rows:
            try:
                items.append(_item(file, line, record, format))
            except BadCell as fault:
                problems.add(Problem(str(fault), file, line, hint=fault.hint))
    return items


def _format_of(file: Path, rows: Sequence[Record], section: BenchmarkSpec) -> Format:
    headings = {heading(column) for _, record in rows for column in record}
    format, named = FORMATS[section.format] if section.format else recognised(headings), section.columns
    format = replace(format, **named.model_dump(exclude_defaults=True), canary=section.canary or format.canary)
    for column in filter(None, (format.question, format.answer[0], *named.answer, *named.images, named.group)):
        if heading(column) not in headings and all(cell(record, column) is None for _, record in rows):
            # The headings are not listed: a table with none has a question in their place.
            hint = "give the benchmark's format, or columns: {question: NAME, answer: NAME}"
            raise BadInput(Problem(f'no column is called "{column}"', file, hint=hint))
    # People also keep these files decoded, under the same columns.
    questions = (str(cell(row, format.question)).strip() for _, row in rows)
    is_encoded = 2 * sum(bool(_BASE64.fullmatch(question)) for question in questions) > len(rows)
    if is_encoded and not format.key:
        hint = "give the format whose encoding it has, such as format: browsecomp, and its columns"
        raise BadInput(Problem("the questions are encoded, and the columns do not say how", file, hint=hint))
    return format if is_encoded else replace(format, key=None)


def _item(file: Path, line: int, record: Mapping[str, Any], format: Format) -> Item:
    asked = texts(cell(record, format.question))
    answers = [text for column in format.answer for text in texts(cell(record, column))]
    if format.key:
        if not (canary := "".join(texts(cell(record, "canary"))) or format.canary):
            raise BadCell("this row is encoded, and has no canary", "give the benchmark's as `canary`")
        key = format.key(canary.encode())
        try:
            asked, answers = ([decoded(text, key).strip() for text in part] for part in (asked, answers))
        except ValueError:
            raise BadCell(
                "this row does not decode with its canary", "check the format, or download it again"
            ) from None
    if not (question := "\n".join(asked).strip()):
        raise BadCell("this row has no question")
    shown = tuple(picture for column in format.images for picture in pictures(cell(record, column)))
    needs_a_file = format.has_attachments and any(isinstance(f, str) and not _PICTURE_FILE.search(f) for f in shown)
    group = "; ".join(texts(cell(record, format.group))) if format.group else ""
    return Item(file, line, question, tuple(dict.fromkeys(filter(None, answers))), shown, group, needs_a_file)
