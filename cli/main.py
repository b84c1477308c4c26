"""The `unibrowse` command. Exit status: 0 done, 2 a bad spec or input, 1 anything else."""

import errno
import gc
import json
import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

import unibrowse

from ..compiler.errors import Problem, UnibrowseError
from ..compiler.load import DEFAULT_SPEC
from ..compiler.planning.saving import require_saved, save
from .cache import cache
from .diff import diff
from .explain import explain
from .init import init
from .options import Overrides, SpecPath, StoreFolder
from .preview import preview
from .serve import serve

app = typer.Typer(
    help="Compiles a YAML spec into training data for web-browsing agents.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)


@app.callback(invoke_without_command=True)
def _options(version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False) -> None:
    if version:
        from importlib import metadata

        print("unibrowse", metadata.version("unibrowse"))
        raise typer.Exit


app.command()(init)


@app.command("compile")
def compile_(spec: SpecPath = Path(DEFAULT_SPEC), store: StoreFolder = None, overrides: Overrides = None) -> None:
    """Check a spec, and print its plan and its bill. The plan is saved beside it."""
    plan = unibrowse.compile(unibrowse.load(spec, overrides or ()))
    save(plan)
    bill = unibrowse.bill(plan, unibrowse.measures(store))
    print(f"{plan.describe()}\n\n{bill.describe()}\n\nWrote {plan.file}")


app.command()(preview)
app.command(short_help="Say what an edit would run again, why, and at what cost.")(diff)


@app.command()
def run(
    spec: SpecPath = Path(DEFAULT_SPEC),
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="The output folder.", show_default="out/NAME")] = None,
    store: StoreFolder = None,
    overrides: Overrides = None,
    locked: Annotated[bool, typer.Option("--locked", help="Refuse to run unless the saved plan is current.")] = False,
    offline: Annotated[bool, typer.Option("--offline", help="Replay the store and call nobody.")] = False,
) -> None:
    """Run a spec, compiling it first where needed."""
    from .display import progress_bars, show_results

    plan = unibrowse.compile(unibrowse.load(spec, overrides or ()))
    if locked:
        require_saved(plan)
    elif not overrides:  # The saved plan is the file's own, so a passing change does not replace it.
        with suppress(OSError):  # A spec in a read-only folder can still be run.
            save(plan)
    try:
        with progress_bars() as on_progress:
            results = unibrowse.run(plan, out=out, store=store, offline=offline, on_progress=on_progress)
    except unibrowse.ShortCount as short:
        show_results(short.results)
        raise
    show_results(results)


@app.command()
def check(spec: SpecPath = Path(DEFAULT_SPEC), store: StoreFolder = None, overrides: Overrides = None) -> None:
    """Try each endpoint, key and file with one cheap call."""
    findings = unibrowse.check(unibrowse.compile(unibrowse.load(spec, overrides or ())), store=store)
    width = max(len(finding.name) for finding in findings)
    for finding in findings:
        words = finding.words.replace("\n", "\n" + " " * (width + 6))
        print(f"{'FAILED' if finding.error else 'ok':8}{finding.name:{width + 2}}{words}")
    raise typer.Exit(max((finding.error.exit_status for finding in findings if finding.error), default=0))


app.command()(explain)
app.command()(serve)
app.add_typer(cache, name="cache")


@app.command()
def schema(markdown: Annotated[bool, typer.Option("--markdown", help="Print the page of keys.")] = False) -> None:
    """Print the spec's JSON Schema, for editors."""
    if markdown:
        from ..compiler.describing.reference import reference

        print(reference(), end="")
        return
    from ..compiler.describing.schema import json_schema

    print(json.dumps(json_schema(), indent=2))


def main() -> None:
    # Our matrices are small, and idle BLAS threads spin on the cores that the run needs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.freeze()  # What is imported by now stays to the end, so the collector need never go through it.
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        app(prog_name="unibrowse")
    except UnibrowseError as error:
        print(error, file=sys.stderr)
        sys.exit(error.exit_status)
    except OSError as error:
        if error.filename is None and error.errno not in (errno.ENOSPC, errno.EDQUOT):
            raise
        print(Problem(str(error.strerror), error.filename), file=sys.stderr)
        sys.exit(2 if isinstance(error, FileExistsError | NotADirectoryError | IsADirectoryError) else 1)
