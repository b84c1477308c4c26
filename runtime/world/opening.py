"""Opens a world, indexing it first unless the store has an index of the same bytes, settings and code."""

from collections.abc import Callable, Mapping
from importlib.metadata import version
from os.path import relpath
from pathlib import Path

from ...compiler.plan import digest
from ...compiler.spec import RelationSpec, WorldSpec
from ..store import Store
from .atlas import PACKAGES, read_atlas
from .readers import read_world
from .readers.inputs import input_files
from .relations import Locate
from .world import World

_RUNTIME = Path(__file__).parents[1]


def input_hashes(spec: WorldSpec, folder: Path, store: Store) -> dict[str, str]:
    """Each input's path from the spec and the hash of its bytes, or each data package and its version."""
    if spec.builtin:
        return {package: version(package) for package in PACKAGES}
    return {Path(relpath(path, folder)).as_posix(): store.hash_of(path) for path in input_files(spec, folder)}


def open_world(
    spec: WorldSpec,
    relations: Mapping[str, RelationSpec],
    folder: Path,
    inputs: Mapping[str, str],
    store: Store,
    locate: Locate,
    on_indexing: Callable[[], None],
) -> World:
    def build(into: Path) -> None:
        from .indexing import build_index

        on_indexing()
        build_index(read_atlas() if spec.builtin else read_world(spec, folder), relations, locate, into)

    settings = [spec.model_dump(), {name: relation.model_dump() for name, relation in relations.items()}]
    return World(store.folder_for("worlds", digest([settings, inputs, _code_hashes(store)]), build))


def _code_hashes(store: Store) -> list[str]:
    parts = (_RUNTIME / "world", _RUNTIME / "pictures")
    files = sorted(path for part in parts for path in part.rglob("*") if path.suffix in (".py", ".yaml"))
    return [store.hash_of(path) for path in files]
