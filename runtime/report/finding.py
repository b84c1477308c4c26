"""Finds a question, kept or rejected, by the start of its id."""

from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter

from ...compiler.errors import BadInput, Problem
from ..output import SUMMARY, Row
from ..questions.question import Question
from ..results import Results, read

_RUNS = Path("out")
_MOST_LISTED = 5


@dataclass(frozen=True)
class Found:
    results: Results
    question: Question | None
    """None for a candidate that was rejected before it became one."""
    row: Row


def find(prefix: str, folder: Path | None) -> Found:
    """With no folder, in the runs under out/. Where several have the question, it is the latest one's."""
    summaries = sorted(_RUNS.glob(f"*/{SUMMARY}"), key=lambda file: file.stat().st_mtime, reverse=True)
    runs = [read(folder)] if folder else [read(file.parent) for file in summaries]
    if not runs:
        raise BadInput(Problem("no finished run is in this folder", _RUNS, hint="name a run's folder with --out"))
    found: dict[str, tuple[Results, str, Row]] = {}
    for results in runs:
        for name in ("questions", "rejected"):
            for row in (row for row in results.rows(name) if row["id"].startswith(prefix)):
                if row["id"] == prefix:
                    return _found(results, name, row)
                if len(found) <= _MOST_LISTED:
                    found.setdefault(row["id"], (results, name, row))
    if len(found) == 1:
        return _found(*found.popitem()[1])
    if not found:
        hint = "ids are in questions.jsonl, rejected.jsonl and report.html"
        raise BadInput(Problem(f"no question's id starts with {prefix!r}", folder or _RUNS, hint=hint))
    listed = ", ".join(map(repr, list(found)[:_MOST_LISTED])) + " and more" * (len(found) > _MOST_LISTED)
    raise BadInput(Problem(f"several ids start with {prefix!r}: {listed}", folder or _RUNS, hint="give more of it"))


def _found(results: Results, name: str, row: Row) -> Found:
    return Found(results, TypeAdapter(Question).validate_python(row) if name == "questions" else None, row)
