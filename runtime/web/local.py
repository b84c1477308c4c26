"""The local web: a world's documents, graph and pictures, searched and browsed with no network."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from ..world.world import World
from . import titles
from .articles import Articles
from .directory import Directory
from .index import Entry, Index, build_index
from .lexicon import Lexicon
from .lines import Listing
from .paths import ARTICLES, path_of
from .recent import Recent
from .searching import Searcher
from .site import Site
from .terms import telling, terms
from .web import Hit, Page, PictureHit

if TYPE_CHECKING:
    from ..pictures.matching import Matcher

_BYTES_OF_PAGES = 50_000_000
_LEAST_BYTES_KEPT = 2000
"""A smaller page is quick to make again."""


class LocalWeb:
    def __init__(self, world: World, folder: Path) -> None:
        self._world, self.folder = world, folder
        self._articles, lexicon = Articles(folder), Lexicon(folder)
        self._site = Site(world, Directory(world, folder), lexicon, self._articles)
        self._searcher = Searcher(world, self._site, lexicon, self._articles, Index(folder / "texts"))
        self._pictures = Index(folder / "captions")
        self._pages: Recent[Page] = Recent(_BYTES_OF_PAGES)

    @staticmethod
    def build(world: World, folder: Path) -> None:
        from ..pictures.matching import Matcher

        Directory.build(world, folder)
        Lexicon.build(world, folder)
        Articles.build(world, folder)
        articles = Articles(folder)
        build_index(map(articles.entry, range(len(articles))), folder / "texts")

        def caption(entity: int, kind: str) -> Entry:
            names = [world.name(entity), *world.aliases(entity)]
            return Entry(titles.of_picture(names[0], kind), [*names, *(f"{name} {kind}" for name in names)], "")

        build_index((caption(picture.entity, picture.kind) for picture in world.gallery.pictures), folder / "captions")
        (folder / "matcher").mkdir()
        Matcher.build([picture.file for picture in world.gallery.pictures], folder / "matcher")

    @cached_property
    def _matcher(self) -> "Matcher":
        from ..pictures.matching import Matcher

        return Matcher(self.folder / "matcher")

    async def search(self, query: str, limit: int) -> Sequence[Hit]:
        return self._searcher.hits(query, limit)

    async def page(self, address: str) -> Page | None:
        if not (path := tuple(path_of(address))):
            return None
        if kept := self._pages.get(path):
            return kept
        if (page := self._render(*path)) and (size := _bytes_when_read(page)) >= _LEAST_BYTES_KEPT:
            self._pages.keep(path, page, size)
        return page

    def _render(self, *path: str) -> Page | None:
        if len(path) == 2 and path[0] == ARTICLES:
            number = self._articles.number_at(path[1])
            return None if number is None else self._articles.page(number)
        return self._site.page(list(path))

    async def search_pictures(self, query: str, limit: int) -> Sequence[PictureHit]:
        """Pictures are dear: one is left out if another matches the same words and more, or if only its kind does."""
        world, found = self._world, terms(query)
        wanted, matched = set(telling(found)), {}
        for number in self._pictures.search(query, found, limit):
            picture = world.gallery.pictures[number]
            by_name = wanted.intersection(terms(" ".join([world.name(picture.entity), *world.aliases(picture.entity)])))
            by_kind = wanted.intersection(terms(titles.of_picture("", picture.kind)))
            if by_name or by_kind == wanted:
                matched[number] = by_name | by_kind
        best = (world.gallery.pictures[n] for n, own in matched.items() if not any(own < m for m in matched.values()))
        return [PictureHit(self._site.picture_link(picture), picture.file) for picture in best]

    async def search_by_picture(self, file: Path, limit: int) -> Sequence[Hit]:
        """The best match and its look-alikes come first. Where they are too many, a page that lists them leads."""
        from ..pictures.files import open_picture

        ranked = [self._world.gallery.pictures[n] for n, _ in self._matcher.rank(open_picture(file), limit)]
        if not ranked:
            return []
        best, hits = ranked[0], []
        kinds = {picture.entity: picture.kind for picture in reversed(ranked)}
        if len(best.look_alikes) > limit:
            hits.append(Hit(self._site.look_alikes_link(best), f"All {len(best.look_alikes):,} that match."))
        for entity in dict.fromkeys([best.entity, *best.look_alikes[:limit], *(picture.entity for picture in ranked)]):
            likeness = titles.CLOSE_MATCH if entity in best.look_alikes else titles.WEAK_MATCH
            kind = kinds.get(entity) or self._world.gallery.of(entity)[0].kind
            hits.append(Hit(self._site.hub_link(entity), f"{likeness} {kind}."))
        return hits[:limit]


def _bytes_when_read(page: Page) -> int:
    """Roughly, with the terms that the toolbox gathers for a query."""
    if isinstance(page.lines, Listing):
        return 1500 + 9 * len(page.lines)
    return sum(20 * len(line) if isinstance(line, str) else 150 for line in page.lines)
