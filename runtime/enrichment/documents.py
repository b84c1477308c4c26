"""The user's documents, searched apart from the rest of the local web: a page made from the graph is no source."""

from pathlib import Path

from ...compiler.planning.plan import digest
from ..job import Job
from ..web.articles import Articles
from ..web.index import Index, build_index
from ..web.terms import telling, terms
from ..web.web import Hit, Page
from ..world.world import World
from .sources import site_of


class Documents:
    def __init__(self, job: Job) -> None:
        world = job.world
        key = digest([world.folder.name, job.code])
        folder = job.store.folder_for("documents", key, lambda folder: _build(world, folder))
        self._articles, self._index = Articles(folder), Index(folder / "index")
        self._origins = [(document.url, document.about) for document in world.documents()]
        self._numbers: dict[str, int] = {}

    async def search(self, query: str, limit: int) -> list[Hit]:
        found = terms(query)
        hits = {
            number: self._articles.hit(number, telling(found)) for number in self._index.search(query, found, limit)
        }
        self._numbers |= {hit.link.address: number for number, hit in hits.items()}
        return list(hits.values())

    async def page(self, address: str) -> Page:
        return self._articles.page(self._numbers[address])

    def site_of(self, address: str) -> str:
        """A document that does not say where it is from is a site of its own."""
        url, _ = self._origins[self._numbers[address]]
        return (url and site_of(url)) or address

    def about(self, address: str) -> list[int]:
        return self._origins[self._numbers[address]][1]


def _build(world: World, folder: Path) -> None:
    Articles.build(world, folder)
    articles = Articles(folder)
    build_index(map(articles.entry, range(len(articles))), folder / "index")
