"""The errors that users see. Anything else that is raised is a bug."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Problem:
    """One fault in a spec or an input file. Lines and columns count from 1."""

    message: str
    file: str | Path | None = None
    line: int | None = None
    column: int | None = None
    shown: str | None = None
    """The offending line, as written."""
    hint: str | None = None

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.file, self.line, self.column) if part is not None)
        lines = [f"{place}: {self.message}" if place else self.message]
        if self.shown is not None:
            column = (self.column or 1) - 1
            start = max(0, column - 80)
            lines.append("    " + "".join(c if c.isprintable() else " " for c in self.shown[start : start + 160]))
            if self.column is not None:
                lines.append("    " + " " * (column - start) + "^")
        if self.hint:
            lines.append(f"    {self.hint}")
        return "\n".join(lines)


class UnibrowseError(Exception):
    """A run could not go on. The command line exits with `exit_status`."""

    exit_status = 1


class BadInput(UnibrowseError):
    """The spec or a file that it names is at fault."""

    exit_status = 2

    def __init__(self, *problems: Problem) -> None:
        super().__init__(*problems)
        self.problems = problems

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))
