"""Pays for each search and each visit once, and notes which of them this run has used."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit

from ...compiler.sections.live import LiveSpec, ServiceSpec
from ..agent.policy import Outage
from ..calling.calls import Billed
from ..models.budget import Bill
from ..services import Services
from ..storage.store import key_of
from .addresses import canonical
from .backends import Backends
from .guard import host_and_port, is_listed
from .records import Result, Search, SearchTool, Visit
from .service import Refused
from .sites import SILENT
from .snapshot import Used

MOST_SILENT_SITES_IN_A_ROW = 20
_USUAL_RESULTS = 10
"""Asked for whatever is wanted, up to this, so that steps with different limits share a search."""
_PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".webp")


class Fetcher:
    def __init__(self, services: Services, spec: LiveSpec) -> None:
        self._spec, self._calls, self._store = spec, services.calls, services.store
        self._backends = Backends(services.http, spec, services.store)
        self.used: set[Used] = set()
        self._sites_found: set[str] = set()
        self._silent: dict[str, list[object]] = {}

    async def search(self, query: str, limit: int, pictures: bool) -> Sequence[Result]:
        name, count = self._spec.engines[pictures], max(limit, _USUAL_RESULTS)
        return await self._searched(
            "image_search" if pictures else "search",
            query,
            [name, self._backends.base_url(name, pictures), count],
            lambda: self._backends.engine(name).search(query, count, pictures),
            name,
        )

    async def search_by_picture(self, file: Path) -> Sequence[Result] | None:
        if self._spec.reverse_image_search == "local":
            return None
        shaping = [self._spec.serpapi.base_url, self._store.hash_of(file)]
        return await self._searched(
            "reverse_image_search", file.name, shaping, lambda: self._backends.serpapi.search(file), "serpapi"
        )

    async def _searched(
        self, tool: SearchTool, query: str, shaping: object, search: Callable[[], Awaitable[list[Result]]], service: str
    ) -> Sequence[Result]:
        request, bill = [tool, query, shaping], self._bill(service)

        async def pay() -> Billed:
            try:
                return Billed(Search(kind=tool, query=query, results=tuple(await search())).as_json(), bill)
            except Refused as refusal:
                raise Outage(f"the {tool} service refused a query: {refusal}") from None

        found = Search.model_validate(await self._calls.once("web", request, pay, replace(bill, model=service)))
        self.used.add(Used(tool, query, key_of("web", request), has_text=tool == "search"))
        self._sites_found.update(urlsplit(result.address).netloc for result in found.results)
        return found.results

    async def visit(self, address: str, is_picture: bool) -> Visit:
        spec, backends = self._spec, self._backends
        is_direct = spec.browse == "direct" or is_picture or address.lower().endswith(_PICTURE_SUFFIXES)
        is_allowed = is_listed(*host_and_port(canonical(address) or address), backends.allowed)
        request = ["visit", address, is_direct or spec.jina.base_url, is_allowed, spec.max_bytes]
        bill = self._bill("" if is_direct else "jina")

        async def pay() -> Billed:
            visit = await (backends.sites.visit if is_direct else backends.through_jina)(address)
            if visit.fault == SILENT:
                self._note_silence(urlsplit(address).netloc, request)
            elif not visit.fault:
                self.confirm_silences()
            return Billed(visit.as_json(), bill, is_provisional=visit.fault == SILENT)

        estimate = replace(bill, model="sites" if is_direct else "jina")
        visit = Visit.model_validate(await self._calls.once("web", request, pay, estimate))
        if is_direct and not visit.fault:  # A stored page counts too, so a rerun takes an outage for what it is.
            backends.sites.note_served(address)
        self.used.add(Used("visit", address, key_of("web", request), has_text=bool(visit.passages or visit.links)))
        return visit

    def confirm_silences(self) -> None:
        """A site is stored as dead only once another answers or a step ends well, since the fault may be ours."""
        while self._silent:
            for request in self._silent.popitem()[1]:
                self._calls.confirm("web", request)

    def _note_silence(self, site: str, request: object) -> None:
        # A model may well make up one site after another, so only those that a search gave are counted.
        if len(found := self._sites_found.intersection([site, *self._silent])) >= MOST_SILENT_SITES_IN_A_ROW:
            self._calls.stop(
                f"{len(found)} sites in a row do not answer: this machine seems to have no way to the web"
                "\n    run again to resume once it has"
            )
        self._silent.setdefault(site, []).append(request)

    def _bill(self, service: str) -> Bill:
        own = getattr(self._spec, service, None)
        return Bill(service, cost=own.price / 1000) if isinstance(own, ServiceSpec) and own.price else Bill("")
