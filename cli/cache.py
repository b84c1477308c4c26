"""`unibrowse cache`."""

from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import unibrowse

from ..compiler.cost.fingerprints import counts_of, fingerprints
from ..compiler.errors import BadInput, Problem, UnibrowseError
from ..compiler.load import DEFAULT_SPEC
from ..compiler.planning.plan import Plan
from ..compiler.tables import table
from ..runtime.storage.records import DEFAULT_STORE, keys_file, measure_files
from .options import Overrides, SpecPath, StoreFolder

if TYPE_CHECKING:
    from ..runtime.storage.pruning import Sizes
    from ..runtime.storage.store import Store

cache = typer.Typer(help="Show the store, prune it, or pack a run's calls for a colleague.")


@cache.callback(invoke_without_command=True)
def _sizes(context: typer.Context, store: StoreFolder = None) -> None:
    context.obj = store
    if context.invoked_subcommand is None:
        from ..runtime.storage.pruning import sizes

        with closing(_existing(store)) as opened:
            print(f"The store in {opened.folder}:\n\n{_table(sizes(opened))}")


@cache.command()
def prune(
    context: typer.Context,
    days: Annotated[float, typer.Option(min=0, help="What has not been used for this long is stale.")] = 7,
    paid: Annotated[bool, typer.Option("--paid", help="Also remove paid calls, but for those of --keep.")] = False,
    keep: Annotated[
        list[Path] | None, typer.Option(metavar="SPEC", help="Keep the calls of its last run. May be repeated.")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say what would be removed.")] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Remove paid calls without asking.")] = False,
    store: StoreFolder = None,
) -> None:
    """Remove what can be made again for free. That is scripted episodes, and stale indexes, streams and checkpoints."""
    from ..caching import keys_used
    from ..runtime.storage.pruning import Pruner

    if keep and not paid:
        raise BadInput(Problem("--keep goes with --paid", hint="without that, every paid call is kept"))
    store, plans = store or context.obj, [unibrowse.compile(unibrowse.load(spec)) for spec in keep or ()]
    kept = set().union(*(keys_used(plan, store) for plan in plans))
    with closing(_existing(store)) as opened:

        def pruned(is_trial: bool) -> Pruner:
            pruner = Pruner(opened, is_trial)
            if paid and not pruner.is_alone:
                raise UnibrowseError("a run is using the store, so no paid call is removed")
            pruner.remove_stale(days)
            if paid:
                pruner.remove_paid(kept, _records_of(plans, opened.folder))
            pruner.finish()
            return pruner

        if paid and not (dry_run or yes):
            print(f"This would remove:\n\n{_table(pruned(is_trial=True).removed)}")
            typer.confirm("Calls that are removed have to be paid for again. Remove them?", abort=True)
        done = pruned(dry_run)
    heading = "This would remove" if dry_run else "Removed"
    print(f"{heading}:\n\n{_table(done.removed)}" if done.removed else "There is nothing to remove.")
    if not done.is_alone:
        print("A run is using the store, so indexes, checkpoints and partial folders are left.")


@cache.command()
def pack(
    context: typer.Context,
    spec: SpecPath = Path(DEFAULT_SPEC),
    out: Annotated[
        Path | None, typer.Option("--out", "-o", metavar="FILE", help="The pack.", show_default="NAME.pack.zip")
    ] = None,
    store: StoreFolder = None,
    overrides: Overrides = None,
) -> None:
    """Put the calls of a spec's last run in one file. With it, the run replays with --offline."""
    plan = unibrowse.compile(unibrowse.load(spec, overrides or ()))
    file = out or Path(f"{plan.name}.pack.zip")
    counts = unibrowse.pack(plan, file, store=store or context.obj)
    print(
        f"Wrote {counts['calls']:,} calls and {counts['pictures']:,} pictures to {file} ({_bytes(file.stat().st_size)})"
    )
    if counts["missing"]:
        raise UnibrowseError(
            f"{counts['missing']:,} of the run's calls failed, so a replay will stop or differ"
            "\n    run again, and then pack again"
        )


@cache.command()
def unpack(
    context: typer.Context, file: Annotated[Path, typer.Argument(help="The pack.")], store: StoreFolder = None
) -> None:
    """Add a pack's calls and pictures to the store. Nothing in the store is replaced."""
    counts = unibrowse.unpack(file, store=store or context.obj)
    held = f" The store had {counts['held']:,} more already." * bool(counts["held"])
    print(
        f"Added {counts['calls']:,} calls and {counts['pictures']:,} pictures.{held} Next: run the spec with --offline"
    )
    if counts["different"]:
        print(f"To {counts['different']:,} calls it keeps its own replies. For the same bytes, use an empty --store.")


def _existing(folder: Path | None) -> "Store":
    from ..runtime.storage.store import Store

    folder = folder or Path(DEFAULT_STORE)
    if not (folder / "calls.sqlite").is_file():
        raise BadInput(Problem("there is no store here", folder, hint="a run makes one; name another with --store"))
    return Store(folder)


def _records_of(plans: list[Plan], store: Path) -> set[Path]:
    """The measures whose calls are all kept."""
    runs = [({step: one.whole for step, one in fingerprints(plan).items()}, plan) for plan in plans]
    return {keys_file(store, plan) for plan in plans} | {
        file
        for file, measure in measure_files(store)
        for wholes, plan in runs
        if {measure.whole, measure.outcome} <= set(wholes.values()) and measure.counts == counts_of(plan.source.spec)
    }


def _table(sizes: "Sizes") -> str:
    rows = [(part, f"{size.items:,}", _bytes(size.bytes)) for part, size in sizes.items()]
    total = _bytes(sum(size.bytes for size in sizes.values()))
    return "\n".join(table([("part", "items", "size"), *rows, ("total", "", total)]))


def _bytes(size: int) -> str:
    from rich.filesize import decimal

    return decimal(size)
