"""The real web behind the tools, as it is now or as it was frozen."""

import asyncio
from collections import OrderedDict
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import Protocol

from ..calling.meter import Trails
from ..storage.store import Store
from ..web.paths import ROOT
from ..web.web import Hit, Link, Page, PictureHit
from .addresses import Blocklist, canonical
from .album import Album
from .exchange import BAD_REDIRECT, ENDLESS_REDIRECT, MOST_REDIRECTS
from .records import Result, Visit, failed

_PAGES_KEPT = 512
_BLOCKED = "the site is blocked"


class Source(Protocol):
    """It may give more results than `limit`, and blocked ones."""

    async def search(self, query: str, limit: int, pictures: bool) -> Sequence[Result]: ...

    async def search_by_picture(self, file: Path) -> Sequence[Result] | None:
        """None leaves it to the local index."""

    async def visit(self, address: str, is_picture: bool) -> Visit: ...


class RealWeb:
    """Raises Outage for a passing failure, and UnibrowseError where the run cannot go on."""

    def __init__(self, source: Source, album: Album, blocklist: Blocklist, store: Store) -> None:
        self._source, self._album, self._blocklist, self._store = source, album, blocklist, store
        self._pages: OrderedDict[str, Page | str] = OrderedDict()
        self._trails = Trails()

    async def search(self, query: str, limit: int) -> Sequence[Hit]:
        return _hits(await self._results(query, limit, pictures=False), limit)

    async def search_by_picture(self, file: Path, limit: int) -> Sequence[Hit]:
        results = await self._source.search_by_picture(file)
        return await self._album.search(file, limit) if results is None else _hits(self._unblocked(results), limit)

    async def search_pictures(self, query: str, limit: int) -> Sequence[PictureHit]:
        """The first that can be fetched. No more are fetched than are needed."""
        remaining, hits = iter(await self._results(query, limit, pictures=True)), dict[str, PictureHit]()
        while batch := list(islice(remaining, limit - len(hits))):
            # A failure waits for the others, so that what was fetched does not depend on timing.
            pictures = await asyncio.gather(*map(self._picture_of, batch), return_exceptions=True)
            for result, picture in zip(batch, pictures, strict=True):
                if isinstance(picture, BaseException):
                    raise picture
                if picture:
                    hits.setdefault(
                        picture, PictureHit(Link(result.title, result.address), self._store.picture(picture))
                    )
        return list(hits.values())

    async def page(self, address: str) -> Page | None:
        return page if isinstance(page := await self.page_or_fault(address), Page) else None

    async def page_or_fault(self, address: str) -> Page | str | None:
        """The page, or why it cannot be had, or None for what is no address."""
        if address.startswith(ROOT):
            return await self._album.page(address)
        if (spelt := canonical(address)) is None:
            return None
        with self._trails.of(spelt):
            page = self._pages.pop(spelt, None) or self._page_of(await self._followed(spelt, False))
        self._pages[spelt] = page
        if len(self._pages) > _PAGES_KEPT:
            self._pages.popitem(last=False)
        return page

    async def _results(self, query: str, limit: int, pictures: bool) -> list[Result]:
        query = " ".join(query.split())
        return self._unblocked(await self._source.search(query, limit, pictures)) if query else []

    def _unblocked(self, results: Sequence[Result]) -> list[Result]:
        return [result for result in results if not self._blocklist.blocks(result.address, result.title)]

    async def _picture_of(self, result: Result) -> str:
        for address in result.pictures:
            if picture := (await self._followed(address, is_picture=True)).picture:
                return picture
        return ""

    async def _followed(self, address: str, is_picture: bool) -> Visit:
        """Each hop is a visit of its own, with all the checks."""
        for _ in range(MOST_REDIRECTS + 1):
            if canonical(address) is None:
                return failed(address, BAD_REDIRECT)
            if self._blocklist.blocks(address):
                return failed(address, _BLOCKED)
            visit = await self._source.visit(address, is_picture)
            if not visit.leads_on:
                is_blocked = self._blocklist.blocks(visit.redirect or address, visit.title)
                return failed(address, _BLOCKED) if is_blocked else visit
            address = visit.redirect
        return failed(address, ENDLESS_REDIRECT)

    def _page_of(self, visit: Visit) -> Page | str:
        if visit.fault or (link := visit.link) is None:
            return visit.fault or "it is not a web address"
        links = [Link(anchor.text, anchor.address, "picture" * anchor.is_picture) for anchor in visit.links]
        picture = self._store.picture(visit.picture) if visit.picture else None
        return Page(link, lines=[*visit.passages, *links], picture=picture)


def _hits(results: Sequence[Result], limit: int) -> list[Hit]:
    hits: dict[str, Hit] = {}
    for result in results:
        hits.setdefault(result.address, Hit(Link(result.title, result.address), result.snippet))
    return list(hits.values())[:limit]
