"""Opens a world, indexing it first unless the store has an index of the same bytes, settings and code."""

from collections.abc import Callable, Mapping
from importlib.metadata import version
from itertools import count
from os.path import relpath
from pathlib import Path

from ...compiler.load import LoadedSpec
from ...compiler.planning.plan import digest
from ..services import Services
from ..storage.store import Store
from .atlas import PACKAGES, read_atlas
from .draft import Draft
from .readers import read_world
from .readers.inputs import input_files
from .wikidata.needs import picture_needs
from .world import World

_RUNTIME = Path(__file__).parents[1]
_KIND = "worlds"


def input_hashes(source: LoadedSpec, store: Store) -> dict[str, str]:
    """Each input's path from the spec and the hash of its bytes, or each data package and its version."""
    spec, folder = source.spec.world, source.path.parent
    if spec.builtin:
        return {package: version(package) for package in PACKAGES}
    return {Path(relpath(path, folder)).as_posix(): store.hash_of(path) for path in input_files(spec, folder)}


async def world_of(
    services: Services, inputs: Mapping[str, str], on_progress: Callable[[str, int, int | None], None]
) -> World:
    source, store, imported = services.source, services.store, None
    if (wikidata := source.spec.world.wikidata) and not store.place_of(_KIND, _key(source, inputs, store)).exists():
        from .wikidata.importer import Importer

        requests = count(1)
        imported = await Importer(services, wikidata, lambda: on_progress("wikidata", next(requests), None)).draft()
    world = open_world(source, inputs, store, lambda: on_progress("index", 0, None), imported)
    on_progress("index", 1, 1)
    return world


def open_world(
    source: LoadedSpec,
    inputs: Mapping[str, str],
    store: Store,
    on_indexing: Callable[[], None],
    imported: Draft | None = None,
) -> World:
    def build(into: Path) -> None:
        from .indexing import build_index

        on_indexing()
        build_index(imported or _read(source), source.spec.relations, source.problem, into)

    return World(store.folder_for(_KIND, _key(source, inputs, store), build))


def _read(source: LoadedSpec) -> Draft:
    world = source.spec.world
    if world.is_empty:
        return Draft()
    return read_atlas() if world.builtin else read_world(world, source.path.parent)


def _key(source: LoadedSpec, inputs: Mapping[str, str], store: Store) -> str:
    spec = source.spec
    settings = spec.model_dump(include={"world", "relations"}, exclude={"world": {"complete"}})
    needs = picture_needs(spec) if spec.world.wikidata else None
    return digest(
        [settings, needs and list(needs), inputs, store.hash_of_code(_RUNTIME / "world", _RUNTIME / "pictures")]
    )
