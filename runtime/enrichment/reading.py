"""Finds the independent pages that speak of an entity, with one search."""

from dataclasses import dataclass, replace

from ...compiler.sections.enrich import EnrichSpec
from ..agent.policy import Outage
from ..calling.asking import NoAnswer
from ..calling.streaks import MOST_IN_A_ROW
from ..evaluation.likeness import Features
from ..job import Job
from ..live.sites import SILENT
from ..live.web import RealWeb
from ..web.passages import PASSAGE_CHARS, pieces
from ..web.web import Hit, Page
from .documents import Documents
from .profile import Profile
from .quotes import holds, text_of_page
from .sources import is_copied_page, runs_of, site_of

_HITS = 10


@dataclass(frozen=True)
class Reading:
    address: str
    title: str
    text: str
    """The whole page, which quotes are checked against."""
    excerpt: str
    """What the model is shown: the opening of a page about the entity, or else the passages that name it."""


class Reader:
    def __init__(self, job: Job, spec: EnrichSpec) -> None:
        kind = spec.web_in(job.spec.web)
        self._spec, self._calls, self._world = spec, job.calls, job.world
        self._documents = Documents(job) if kind == "local" else None
        self._web = self._documents or job.webs.web(kind)
        self._unread_in_a_row = 0

    async def read(self, profile: Profile) -> list[Reading]:
        """No two share a site or a text. Raises NoAnswer where pages that are down leave too few."""
        readings: list[Reading] = []
        sites: set[str] = set()
        texts: list[Features] = []
        outage = None
        for hit in await self._search(profile.query):
            address = hit.link.address
            site = self._documents.site_of(address) if self._documents else site_of(address)
            if site in sites or len(readings) == self._spec.sources:
                continue
            try:
                page = await self._page(address)
            except Outage as error:
                outage = error
                continue
            if page and (reading := self._reading(page, profile)):
                # Where a redirect leads is the source too.
                own_sites = {site} if self._documents else {site, site_of(reading.address)}
                runs = runs_of(reading.text.partition("\n")[2])
                if sites.isdisjoint(own_sites) and not any(is_copied_page(runs, other) for other in texts):
                    readings.append(reading)
                sites |= own_sites
                texts.append(runs)
        self._judge(outage if len(readings) < self._spec.min_support else None)
        return readings

    async def _search(self, query: str) -> list[Hit]:
        try:
            return list(await self._web.search(query, _HITS))
        except Outage as error:
            self._calls.stop(f"enrich cannot search the web: {error}\n    run again to resume once it is up")

    async def _page(self, address: str) -> Page | None:
        """Its prose, without its links."""
        web = self._web
        page = await (web.page_or_fault if isinstance(web, RealWeb) else web.page)(address)
        if page == SILENT:
            raise Outage(f"{address}: {SILENT}")
        if not isinstance(page, Page):
            return None
        return replace(page, lines=[line for line in page.lines if isinstance(line, str)])

    def _judge(self, outage: Outage | None) -> None:
        self._unread_in_a_row = self._unread_in_a_row + 1 if outage else 0
        if self._unread_in_a_row >= MOST_IN_A_ROW:
            self._calls.stop(f"enrich cannot read the web's pages: {outage}")
        if outage:
            raise NoAnswer("the pages on an entity are down")

    def _reading(self, page: Page, profile: Profile) -> Reading | None:
        text, title = text_of_page(page), page.link.text
        about = self._documents.about(page.link.address) if self._documents else []
        if self._may_be_of_namesake(text, about, profile):
            return None
        is_about_it = profile.entity in about if about else _names(title, profile)
        passages = (piece for line in text.splitlines()[bool(title) :] for piece in pieces(line, PASSAGE_CHARS))
        excerpt = "\n".join(one for one in passages if is_about_it or _names(one, profile))[: self._spec.page_chars]
        return Reading(page.link.address, title, text, excerpt) if excerpt else None

    def _may_be_of_namesake(self, text: str, about: list[int], profile: Profile) -> bool:
        """Where the graph itself has namesakes, the model's word is not enough."""
        if profile.marks is None:
            return False
        if len(about) == 1 and about[0] in self._world.namesakes(profile.entity):
            return about[0] != profile.entity
        return not any(holds(text, mark) for mark in profile.marks)


def _names(text: str, profile: Profile) -> bool:
    return any(holds(text, name) for name in profile.names)
