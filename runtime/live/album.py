"""Reverse image search with no service: the world's own pictures, and those in a snapshot."""

import asyncio
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from ...compiler.planning.plan import digest
from ..pictures import matching
from ..pictures.files import open_picture
from ..web import titles
from ..web.web import Hit, Link, Page, Web
from .exchange import MOST_REDIRECTS
from .records import Record, Result, Search, Visit
from .snapshot import Snapshot

# Higher than the world's own bar, since the web holds many more chance likenesses.
_LEAST_SCORE = 0.8
_NOTHING_MORE = "Only its picture is known here. Search for its name."


class Shown(NamedTuple):
    picture: str
    result: Result
    """The page that shows it."""
    query: str


def pictures_in(records: Iterable[Record]) -> Iterator[Shown]:
    """Each search result whose picture was fetched, and then each picture that no search gave."""
    searches: list[Search] = []
    visits: dict[str, Visit] = {}
    for record in records:
        if isinstance(record, Visit) and (record.picture or record.leads_on):
            visits[record.address] = record
        elif isinstance(record, Search) and record.kind == "image_search":
            searches.append(record)

    def picture_at(address: str) -> str:
        for _ in range(MOST_REDIRECTS + 1):
            if (visit := visits.get(address)) is None or visit.picture:
                return visit.picture if visit else ""
            address = visit.redirect
        return ""

    given = {""}
    for search in searches:
        for result in search.results:
            if picture := next(filter(None, map(picture_at, result.pictures)), ""):
                given.add(picture)
                yield Shown(picture, result, search.query)
    for visit in visits.values():
        if visit.picture not in given and (link := visit.link):
            yield Shown(visit.picture, Result(title=link.text, address=link.address, pictures=(visit.address,)), "")


class Album:
    def __init__(self, local: Callable[[], Web] | None, snapshot: Snapshot) -> None:
        """`local` opens the world's web, where the world has pictures."""
        self._local, self._snapshot = local, snapshot
        self._lock = asyncio.Lock()
        self._opened: tuple[matching.Matcher | None, list[list[Link]]] | None = None

    async def search(self, file: Path, limit: int) -> list[Hit]:
        """The world's close matches, then the pages that show the picture, then the world's weak matches."""
        async with self._lock:
            self._opened = matcher, pages = self._opened or await asyncio.to_thread(self._open)
        own = await self._local().search_by_picture(file, limit) if self._local else []
        ranked = await asyncio.to_thread(lambda: matcher.rank(open_picture(file), limit)) if matcher else []
        links = {link.address: link for n, score in ranked if score >= _LEAST_SCORE for link in pages[n]}
        hits = [*own, *(Hit(link, "Shows a picture like it.") for link in links.values())]
        return sorted(hits, key=lambda hit: hit.snippet.startswith(titles.WEAK_MATCH))[:limit]

    async def page(self, address: str) -> Page | None:
        """The page of one of the world's matches. It states no fact, which would be a way round the web."""
        if self._local is None or (page := await self._local().page(address)) is None:
            return None
        return page if page.link.text == titles.LOOK_ALIKES else Page(page.link, lines=[_NOTHING_MORE])

    def _open(self) -> tuple[matching.Matcher | None, list[list[Link]]]:
        store, pages = self._snapshot.store, dict[str, set[Link]]()
        for picture, result, _ in pictures_in(self._snapshot.records(with_text=False)):
            pages.setdefault(picture, set()).add(Link(result.title, result.address))
        if not (names := sorted(pages)):
            return None, []
        key = digest([names, store.hash_of_code(Path(matching.__file__).parent)])
        folder = store.folder_for(
            "albums", key, lambda into: matching.Matcher.build([*map(store.picture, names)], into)
        )
        return matching.Matcher(folder), [sorted(pages[name]) for name in names]
