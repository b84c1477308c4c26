"""`unibrowse explain`."""

from pathlib import Path
from typing import Annotated

import typer


def explain(
    question_id: Annotated[str, typer.Argument(metavar="ID", help="A question's id, or the start of it.")],
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The run's output folder.", show_default="each folder in out/")
    ] = None,
) -> None:
    """Show how one question was made. That is its layers, candidates, evidence, rewrites, checks and rollouts."""
    from ..runtime.report.finding import find
    from .explanation import explanation

    for lines in explanation(find(question_id, out)):
        print(lines)
