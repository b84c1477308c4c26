"""The inside of a worker, which is the same in a local process and in a Ray actor."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from ...compiler.errors import UnibrowseError
from ...compiler.sections.web import WebSpec
from ..agent.loop import Tools
from ..versions import code_hash
from ..world.world import World
from .bench import Bench
from .link import Channel, Link
from .node import DistantStore, NodeStore


@dataclass(frozen=True)
class Setup:
    node: str
    """The main process's."""
    code: str
    store: Path
    world: Path
    web: Path | None
    """This and `world` are relative to `store`."""
    web_spec: WebSpec


@dataclass(frozen=True)
class WorkerBench(Bench):
    link: Link
    held: dict[str, Any] = field(default_factory=dict)
    """What is sent once, for many pieces of work."""

    async def ask(self, name: int, *arguments: object) -> Any:
        await self.share_pictures()
        answer = await self.link.ask(name, *arguments)
        await self.get_pictures(answer)
        return answer

    async def get_pictures(self, naming: object) -> None:
        if isinstance(self.store, DistantStore):
            await self.store.fetch_pictures(naming, lambda name: self.world.picture_file(name).exists())

    async def share_pictures(self) -> None:
        if isinstance(self.store, DistantStore):
            await self.store.send_pictures()


class Worker:
    def __init__(self, channel: Channel, node: str) -> None:
        self.link, self._node = Link(channel, {"open": self._open, "do": self._do}), node
        self._bench: WorkerBench

    async def _open(self, setup: Setup) -> None:
        store: NodeStore
        if self._node == setup.node and (setup.store / setup.world).is_dir():
            store = NodeStore(setup.store)
            folder, web = setup.store / setup.world, setup.web and setup.store / setup.web
        else:
            store = DistantStore(self.link)
            if code_hash(store) != setup.code:
                raise UnibrowseError("its machine has another version of unibrowse, Python, numpy, pillow or tantivy")
            folder, web = await store.fetch_folder(setup.world), setup.web and await store.fetch_folder(setup.web)
        world = World(folder)

        @cache
        def tools() -> Tools:
            from ..tools.tools import Toolbox
            from ..web.local import LocalWeb

            assert web
            return Toolbox(LocalWeb(world, web), store, setup.web_spec)

        self._bench = WorkerBench(world, store, tools, self.link)

    async def _do(self, work: Callable[..., Awaitable[object]], *arguments: object) -> object:
        await self._bench.get_pictures(arguments)
        made = await work(self._bench, *arguments)
        await self._bench.share_pictures()
        return made
