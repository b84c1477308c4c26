"""Moves a run's calls from one store to another, and says which calls a plan's run used."""

from collections import Counter
from contextlib import closing
from pathlib import Path

from .compiler.errors import BadInput, Problem, UnibrowseError
from .compiler.planning.plan import Plan
from .runner import to_completion
from .runtime.services import open_services
from .runtime.storage.packing import read_pack, write_pack
from .runtime.storage.records import DEFAULT_STORE, keys_file, keys_in
from .runtime.storage.store import Store


def pack(plan: Plan, file: str | Path, *, store: str | Path | None = None) -> Counter[str]:
    """Writes the calls and pictures that the plan's last finished run used.

    Counts the `calls`, the `pictures`, and the calls that are `missing` because they failed.
    """
    keys = keys_used(plan, store)
    with closing(Store(Path(store or DEFAULT_STORE))) as opened:
        return write_pack(Path(file), opened, keys)


def unpack(file: str | Path, *, store: str | Path | None = None) -> Counter[str]:
    """Adds a pack to a store, and replaces nothing.

    Counts the `calls` and `pictures` added, and the calls that were `held` already or held with a `different` reply.
    """
    if not Path(file).is_file():
        raise BadInput(Problem("no such pack", file))
    with closing(Store(Path(store or DEFAULT_STORE))) as opened:
        return read_pack(Path(file), opened)


def keys_used(plan: Plan, store: str | Path | None) -> set[bytes]:
    if not (listed := keys_file(Path(store or DEFAULT_STORE), plan)).is_file():
        hint = "run it first, with the same --set and --store"
        raise BadInput(Problem("no run of this spec, as it is now, has finished here", plan.source.path, hint=hint))
    return keys_in(listed) | to_completion(_keys_of_import(plan, store))


async def _keys_of_import(plan: Plan, store: str | Path | None) -> set[bytes]:
    """A run that finds its world indexed makes none of these calls, but a run on an empty store does."""
    if not (wikidata := plan.source.spec.world.wikidata):
        return set()
    from .runtime.world.wikidata.importer import Importer

    async with open_services(plan.source, store, offline=True) as services:
        try:
            await Importer(services, wikidata, lambda: None).draft()
        except UnibrowseError:
            hint = "remove its index with `unibrowse cache prune --days 0`, and run again"
            raise UnibrowseError(str(Problem("the store lacks a part of the world's import", hint=hint))) from None
        return services.calls.meter.keys()
