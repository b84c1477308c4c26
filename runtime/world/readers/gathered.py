"""What the readers have found so far, before it is known which texts are names, numbers or dates."""

from array import array
from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ....compiler.errors import Problem
from ....compiler.sections.world import RelationSpec, WorldSpec
from ..draft import Draft, Numbering, ValueKind


@dataclass
class Series:
    """A relation's values of one kind and unit."""

    subjects: "array[int]" = field(default_factory=lambda: array("i"))
    values: "array[float]" = field(default_factory=lambda: array("d"))


class Gathered:
    """Sure links go straight to `draft`. The rest waits here for `settle`."""

    def __init__(self, world: WorldSpec) -> None:
        self.world = world
        self.draft = Draft()
        self.texts = Numbering()
        self.relations = Numbering()
        self.cells = array("i")
        """Subject, relation and object of each row in turn, numbered as they were typed."""
        self.lines = array("i")
        """The line of each row, or 0 where the format does not tell."""
        self.possible_headers: list[range] = []
        """The rows of each table whose first row may be a header in unfamiliar words."""
        self.nouns: list[tuple[range, str]] = []
        """The rows of each table whose header says what its entities are, with that noun."""
        self.series: defaultdict[tuple[str, ValueKind, str], Series] = defaultdict(Series)
        self._files: list[Path] = []
        self._first_rows: list[int] = []

    def start_file(self, file: Path) -> int:
        """Rows from now on come from `file`. Gives its number."""
        self._files.append(file)
        self._first_rows.append(len(self.lines))
        return len(self._files)

    def row(self, subject: str, relation: str, object_: str, line: int = 0) -> None:
        self.cells.fromlist([self.texts[subject], self.relations[relation], self.texts[object_]])
        self.lines.append(line)

    def value(self, subject: str, relation: str, kind: ValueKind, value: float, unit: str = "") -> None:
        series = self.series[relation, kind, unit]
        series.subjects.append(self.draft.entities[subject])
        series.values.append(value)

    def describe(self, relation: str, **traits: Any) -> None:
        self.draft.described[relation] = self.draft.described.get(relation, RelationSpec()).model_copy(update=traits)

    def problem(self, row: int, message: str, hint: str | None = None) -> Problem:
        return Problem(message, self._file_of(row), self.lines[row] or None, hint=hint)

    def note(self, row: int, message: str) -> None:
        self.draft.notes.append(str(Problem(message, self._file_of(row).name, self.lines[row] or None)))

    def _file_of(self, row: int) -> Path:
        return self._files[bisect_right(self._first_rows, row) - 1]
