"""The tools over the real web, where a page that cannot be had is no fault of the agent's."""

from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from typing import Any

from ...compiler.sections.web import WebSpec
from ..calling.asking import NoAnswer
from ..calling.meter import Trails
from ..storage.store import Store
from ..tools.reply import Reply
from ..tools.tools import Toolbox
from ..web.layout import inline, linked, quoted
from ..web.web import Page
from .summary import Summary
from .web import RealWeb

Summariser = Callable[[Page, str], Awaitable[Summary]]


class RealToolbox(Toolbox):
    def __init__(self, web: RealWeb, store: Store, spec: WebSpec, summarise: Summariser | None) -> None:
        super().__init__(web, store, spec)
        self._real, self._summarise = web, summarise
        self._trails = Trails()

    async def call(self, name: str, arguments: str | Mapping[str, Any]) -> Reply:
        with self._trails.of(f"{name} {arguments}"):
            return await super().call(name, arguments)

    async def _browse(self, url: str, query: str = "") -> Reply:
        address, _, place = url.strip().strip("<>").partition("#")
        page = await self._real.page_or_fault(address)
        if isinstance(page, str):
            return Reply(f'"{inline(address)}" cannot be read: {inline(page)}. Try another source.')
        wants_page = place.startswith(("part-", "matches-")) or not query.strip()
        if self._summarise and page and not wants_page and any(isinstance(line, str) for line in page.lines):
            with suppress(NoAnswer):
                return self._told(page, await self._summarise(page, query.strip()))
        return await super()._browse(url, query)

    def _told(self, page: Page, said: Summary) -> Reply:
        label = "Summary" if said.found else "Not found on this page"
        lines = [f"Page: {linked(page.link)}", f"{label}: {inline(said.summary, self._spec.page_chars // 2)}"]
        room = self._spec.page_chars - len(lines[1])
        lines += [quoted(quote) for quote in said.quotes if (room := room - len(quote)) >= 0]
        lines.append(f"Read the page and its links from <{page.link.address}#part-1>")
        return Reply("\n".join(lines), evidence=(page.link.address,))
