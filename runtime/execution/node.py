"""A worker's files. It never opens the calls, and on another machine it gets indexes and pictures by transfer."""

import asyncio
import os
import re
from collections.abc import Callable
from pathlib import Path

from ...compiler.atomic import write_atomically
from ..storage.store import Store
from .link import Handler, Link

_CHUNK_BYTES = 4_000_000
_PICTURE_NAME = re.compile(r"\b[0-9a-f]{16,}\.\w{3,4}\b", re.ASCII)


class NodeStore(Store):
    """The store's folder, without its database."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        (folder / "pictures").mkdir(parents=True, exist_ok=True)


class DistantStore(NodeStore):
    """This machine's own folder, which all its workers share, and later runs too."""

    def __init__(self, link: Link) -> None:
        super().__init__(Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "unibrowse"))
        self._link = link
        self._touched: set[str] = set()
        self._shared: set[str] = set()
        """The pictures that the main store is known to hold."""
        self._sending = asyncio.Lock()

    def picture(self, name: str) -> Path:
        if name not in self._shared:
            self._touched.add(name)
        return super().picture(name)

    async def fetch_pictures(self, naming: object, is_elsewhere: Callable[[str], bool]) -> None:
        """Gets each of the main store's pictures whose name occurs anywhere in `naming`."""
        for name in set(_PICTURE_NAME.findall(repr(naming))):
            file = super().picture(name)
            if not (file.exists() or is_elsewhere(name)) and (content := await self._link.ask("picture", name)):
                write_atomically(file, content)
                self._shared.add(name)

    async def send_pictures(self) -> None:
        """Returns once the main store has every picture that has been used here."""
        async with self._sending:
            for name in self._touched - self._shared:
                self._touched.discard(name)
                if (file := super().picture(name)).is_file():
                    await self._link.ask("keep_picture", name, file.read_bytes())
                    self._shared.add(name)

    async def fetch_folder(self, place: Path) -> Path:
        """`place` is relative to the main store. One worker fetches it, and the others on this machine wait."""
        loop = asyncio.get_running_loop()

        async def fetch(into: Path) -> None:
            for name, size in await self._link.ask("listing", place):
                (into / name).parent.mkdir(parents=True, exist_ok=True)
                with (into / name).open("wb") as file:
                    for start in range(0, size, _CHUNK_BYTES):
                        file.write(await self._link.ask("chunk", place / name, start))

        def build(into: Path) -> None:
            asyncio.run_coroutine_threadsafe(fetch(into), loop).result()

        return await asyncio.to_thread(self.folder_for, place.parent.name, place.name, build)


def files_of(store: Store) -> dict[str, Handler]:
    """The main process's end of those transfers."""

    async def listing(place: Path) -> list[tuple[Path, int]]:
        files = (path for path in (store.folder / place).rglob("*") if path.is_file())
        return [(file.relative_to(store.folder / place), file.stat().st_size) for file in files]

    async def chunk(place: Path, start: int) -> bytes:
        with (store.folder / place).open("rb") as file:
            file.seek(start)
            return file.read(_CHUNK_BYTES)

    async def picture(name: str) -> bytes | None:
        return file.read_bytes() if (file := store.picture(name)).is_file() else None

    async def keep_picture(name: str, content: bytes) -> None:
        if not store.picture(name).exists():
            write_atomically(store.picture(name), content)

    return {handler.__name__: handler for handler in (listing, chunk, picture, keep_picture)}
