"""Opens a world's local web, indexing it first unless the store has an index of the same world and code."""

from importlib.metadata import version
from pathlib import Path

from ...compiler.planning.plan import digest
from ...compiler.sections.web import WebSpec
from ..questions import nouns
from ..storage.store import Store
from ..tools.tools import Toolbox
from ..world.world import World
from .local import LocalWeb


def open_web(world: World, store: Store) -> LocalWeb:
    # The world's name already covers the code that matches pictures. Nouns are in the notes on links.
    code = [store.hash_of_code(Path(__file__).parent), store.hash_of(Path(nouns.__file__))]
    key = digest([world.folder.name, code, version("tantivy")])
    return LocalWeb(world, store.folder_for("webs", key, lambda folder: LocalWeb.build(world, folder)))


def open_toolbox(world: World, store: Store, spec: WebSpec) -> Toolbox:
    return Toolbox(open_web(world, store), store, spec)
