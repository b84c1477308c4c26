"""`unibrowse diff`."""

import os
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

import unibrowse

from ..compiler.errors import BadInput, Problem
from ..compiler.load import DEFAULT_SPEC, load
from .options import Overrides, StoreFolder

_Side = tuple[str | None, Path | None]
"""A revision, and a spec's path."""


def diff(
    old: Annotated[str | None, typer.Argument(metavar="[A]", help="A spec, a git revision, or REV:path.")] = None,
    new: Annotated[str | None, typer.Argument(metavar="[B]", help="The same. Left out, A's spec as it is now.")] = None,
    store: StoreFolder = None,
    overrides: Overrides = None,
) -> None:
    """Say which steps would run again after an edit, why, and at what cost. --set changes B.

    A spec alone is compared with its last commit, or with --set with itself.
    """
    from .revisions import loaded_at

    (old_revision, old_path), (new_revision, new_path) = _side(old), _side(new)
    if not (new or old_revision or overrides):
        old_revision = "HEAD"
        _require_commit(old_path or Path(DEFAULT_SPEC))
    sides = (old_revision, old_path or new_path, ()), (new_revision, new_path or old_path, overrides or ())
    with ExitStack() as revisions:
        plans = []
        for revision, named, changes in sides:
            path = named or Path(DEFAULT_SPEC)
            source = revisions.enter_context(loaded_at(revision, path, changes)) if revision else load(path, changes)
            plans.append(unibrowse.compile(source))
        print(unibrowse.diff(plans[0], plans[1], unibrowse.measures(store)).describe())


def _require_commit(spec: Path) -> None:
    from .revisions import is_committed

    if not (spec.is_file() and is_committed(spec)):
        load(spec)  # A missing or broken spec is the first thing to mend.
        hint = f"try `unibrowse diff {spec} --set KEY=VALUE`, or `unibrowse diff OLD.yaml {spec}`"
        raise BadInput(Problem("it is in no git commit, so there is nothing to compare it with", str(spec), hint=hint))


def _side(argument: str | None) -> _Side:
    from .revisions import spec_in

    if not argument:
        return None, None
    is_misspelt_file = argument.endswith((".yaml", ".yml")) and ":" not in argument
    return (None, Path(argument)) if os.path.isfile(argument) or is_misspelt_file else spec_in(argument)  # noqa: PTH113
