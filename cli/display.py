"""What a run shows in the terminal."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ..compiler.cost.spans import price
from ..runtime.job import OnProgress
from ..runtime.results import Results

_MOST_NOTES = 8


@contextmanager
def progress_bars() -> Iterator[OnProgress]:
    """A bar for each step, on a terminal only."""
    if not sys.stderr.isatty():
        yield lambda step, done, total: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TaskID, TimeElapsedColumn

    columns = "{task.description}", BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
    with Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=sys.stdout.isatty()
    ) as progress:
        bars: dict[str, TaskID] = {}

        def on_progress(step: str, done: int, total: int | None) -> None:
            if step not in bars:
                bars[step] = progress.add_task(step, total=total)
            progress.update(bars[step], completed=done, total=total)

        yield on_progress


def show_results(results: Results) -> None:
    summary, questions = results.summary, results.summary["questions"]
    print(f"Wrote {questions['made']:,} questions to {results.folder} in {summary['seconds']['total']:.1f} s")
    report = results.folder / "report.html"
    show_rows([*summary_rows(summary), ("report", str(report) * report.exists())])


def summary_rows(summary: dict[str, Any]) -> list[tuple[str, str]]:
    questions = summary["questions"]
    rows = {name: _counts(questions[name]) for name in ("modes", "depths", "domains", "splits")}
    rows["gave way"] = _counts(questions["gave_way"])
    rows["agents"] = _counts({name: summary[name] for name in ("trajectories", "sft", "rl") if name in summary})
    rows |= {f"{kind} calls": _counts(calls) for kind, calls in summary["calls"].items() if any(calls.values())}
    if any(summary["tokens"].values()):
        tokens = ", ".join(f"{count:,} {kind}" for kind, count in summary["tokens"].items() if count)
        rows["paid for"] = f"{tokens} tokens{at_a_cost(summary['cost'])}"
    for agent, measured in summary.get("eval", {}).items():
        scores = {"held out": measured, **measured.get("benchmarks", {})}
        shown = (
            f"{name}: {one['accuracy']:.1%} of {one['n']:,}"
            for name, one in scores.items()
            if one["accuracy"] is not None
        )
        rows[f"eval {agent}"] = ", ".join(shown)
    notes = summary["notes"]
    if len(notes) > _MOST_NOTES:
        notes = [*notes[:_MOST_NOTES], f"and {len(notes) - _MOST_NOTES:,} more in run.json"]
    return [*rows.items(), *(("note", note) for note in notes)]


def show_rows(rows: list[tuple[str, str]]) -> None:
    for name, text in rows:
        if text:
            print(f"  {name:11} {text}")
    sys.stdout.flush()


def at_a_cost(cost: float) -> str:
    """Nothing, where the spec gives no price."""
    return f", at a cost of {price(cost)}" if cost else ""


def _counts(counts: dict[str, int]) -> str:
    return ", ".join(f"{name}: {count:,}" for name, count in counts.items())
