"""`unibrowse preview`."""

from pathlib import Path
from typing import Annotated

import typer

import unibrowse

from ..compiler.load import DEFAULT_SPEC
from .options import Overrides, SpecPath, StoreFolder

_SHOWN = 5


def preview(
    spec: SpecPath = Path(DEFAULT_SPEC),
    count: Annotated[
        int | None,
        typer.Option(
            "-n",
            "--count",
            min=1,
            metavar="N",
            help="Make and show N questions. Left out, 10, and more where the bill needs a larger sample.",
        ),
    ] = None,
    agents: Annotated[bool, typer.Option(help="Sample cold start and rollouts too.")] = True,
    store: StoreFolder = None,
    overrides: Overrides = None,
) -> None:
    """Make a few questions, show them, and measure the bill. The full run reuses their calls."""
    from .display import progress_bars

    plan, shown = unibrowse.compile(unibrowse.load(spec, overrides or ())), 0

    def show_questions(so_far: "unibrowse.Preview") -> None:
        """Once, so that they can be read while the sample grows."""
        nonlocal shown
        shown = shown or _show_questions(so_far, count or _SHOWN)

    def on_round(so_far: "unibrowse.Preview", size: int) -> None:
        show_questions(so_far)
        made = f"{so_far.results.summary['questions']['made']:,} questions and {so_far.calls:,} paid calls"
        goal = f"Going on to {size:,} ({so_far.most:,} at most); Ctrl-C loses nothing"
        print(f"After {made}, the bill is known to {so_far.spread:.0%} either way.\n{goal}.", flush=True)

    with progress_bars() as on_progress:
        made = unibrowse.preview(plan, count, agents=agents, store=store, on_progress=on_progress, on_round=on_round)
    show_questions(made)
    _show_sample(made, shown)
    print(f"\n{made.bill.describe()}")
    if shortfalls := made.results.summary["shortfalls"]:
        raise unibrowse.ShortCount("\n  ".join(shortfalls), made.results)
    if not (made.is_close or count):
        print(
            f"The sample stops at {made.most:,} questions, with the calls left known to {made.spread:.0%} either way."
        )


def _show_questions(made: "unibrowse.Preview", most: int) -> int:
    from .terminal import brief

    questions = made.results.questions()[:most]
    for question in questions:
        print(brief(question), end="\n\n")
    return len(questions)


def _show_sample(made: "unibrowse.Preview", shown: int) -> None:
    from .display import at_a_cost, show_rows, summary_rows
    from .terminal import printable

    summary = made.results.summary
    print(f"Shown: {shown:,} of the {summary['questions']['made']:,} questions in {made.results.folder}")
    rows = [row for row in summary_rows(summary) if row[0] in ("modes", "depths", "gave way", "agents", "note")]
    for step, counts in summary["funnel"].items():
        if (reasons := counts.get("rejected")) and "in" in counts:
            commonest = printable(next(iter(reasons)))
            rows.append((step, f"kept {counts['out']:,} of {counts['in']:,}. The commonest reason: {commonest}"))
    show_rows([*rows, ("paid for", f"{made.calls:,} calls{at_a_cost(made.cost)}")])
