"""The services that a spec names, each set up when it is first needed. Nothing here is stored."""

import asyncio
from collections.abc import Collection
from contextlib import suppress
from functools import cached_property
from urllib.parse import urlsplit

from ...compiler.errors import BadInput, Problem
from ...compiler.sections.live import Engine as EngineName
from ...compiler.sections.live import LiveSpec, ServiceSpec
from ...compiler.spec import Spec
from ..models.server import key_in
from ..storage.store import Store
from .addresses import canonical
from .engines import Engine, Searxng, Serper, Wikipedia
from .guard import Forbidden, entry_for, host_and_port, numbers_of
from .http import Http
from .jina import Jina
from .mediawiki import MediaWiki, is_wikimedia
from .records import Visit, failed
from .serpapi import SerpApi
from .service import Refused, Service
from .sites import Sites

_COMMONS = "https://commons.wikimedia.org"
_JINA_PER_MINUTE, _JINA_PER_MINUTE_WITH_KEY = 20, 200


def tools_used(spec: Spec) -> set[str]:
    """Those that agents are offered, and those that steps call for themselves."""
    reads = ("search", "browse") if spec.enrich or spec.explore or spec.web.excerpt_chars else ()
    return {*spec.web.tools, *reads, *(("image_search",) if spec.vision else ())}


class Backends:
    def __init__(self, http: Http, spec: LiveSpec, store: Store) -> None:
        self._http, self._spec = http, spec
        self._engines: dict[EngineName, Engine] = {}
        wikis = (self.base_url("wikipedia"), self.base_url("wikipedia", pictures=True))
        own_wikis = [url for url in wikis if "wikipedia" in spec.engines and not is_wikimedia(url)]
        self.allowed = {*spec.allow_hosts, *(entry_for(*host_and_port(url)) for url in own_wikis)}
        self.sites = Sites(http, spec, self.allowed, store)

    def require(self, tools: Collection[str]) -> None:
        """Refuses a missing key or contact, where one of these tools needs it."""
        spec = self._spec
        for tool, name, pictures in zip(("search", "image_search"), spec.engines, (False, True), strict=True):
            if tool in tools:
                self.engine(name)
            if tool in tools and is_wikimedia(self.base_url(name, pictures)) and not self._http.contact:
                hint = "add contact: YOUR_EMAIL to the spec, or set UNIBROWSE_CONTACT"
                raise BadInput(Problem("Wikipedia asks for an e-mail or web address at which to reach you", hint=hint))
        if "reverse_image_search" in tools and spec.reverse_image_search == "serpapi":
            key_in(spec.serpapi.api_key_env, spec.serpapi.base_url)
        if "browse" in tools and spec.browse == "jina":
            key_in(spec.jina.api_key_env, spec.jina.base_url)

    def base_url(self, name: EngineName, pictures: bool = False) -> str:
        url: str = getattr(self._spec, name).base_url
        if name != "wikipedia":
            return url
        if pictures:
            url = self._spec.wikipedia.pictures_url or (_COMMONS if is_wikimedia(url) else url)
        return url.rstrip("/").removesuffix("/w/api.php")

    def engine(self, name: EngineName) -> Engine:
        if name not in self._engines:
            self._engines[name] = self._new_engine(name)
        return self._engines[name]

    def _new_engine(self, name: EngineName) -> Engine:
        spec, url = self._spec, self.base_url(name)
        if name == "serper":
            return Serper(self._service("Serper", spec.serper, spec.serper.api_key_env), url)
        if name == "searxng" and spec.searxng:
            return Searxng(self._service("SearXNG", spec.searxng), url)
        wikis = (url, self.base_url(name, pictures=True))
        return Wikipedia(url, *(MediaWiki(self._http, f"{wiki}/w/api.php", spec.patience) for wiki in wikis))

    @cached_property
    def serpapi(self) -> SerpApi:
        spec = self._spec.serpapi
        return SerpApi(self._service("SerpApi", spec, spec.api_key_env), spec.base_url)

    @cached_property
    def jina(self) -> Jina:
        spec, per_minute = self._spec.jina, None
        if urlsplit(spec.base_url).hostname == "r.jina.ai":
            per_minute = _JINA_PER_MINUTE_WITH_KEY if spec.api_key_env else _JINA_PER_MINUTE
        return Jina(self._service("Jina", spec, spec.api_key_env, per_minute), spec.base_url)

    def _service(self, name: str, own: ServiceSpec, variable: str | None = None, usual: int | None = None) -> Service:
        gate = self._http.gate(own.base_url, own.requests_per_minute or usual, own.concurrency)
        label, key = f"{name} at {own.base_url}", key_in(variable, own.base_url)
        spec = self._spec
        return Service(self._http, label, gate, spec.patience, spec.timeout, spec.max_bytes, key, variable)

    async def through_jina(self, address: str) -> Visit:
        from .extraction import read_markdown

        try:
            await self._check(address)
            async with self.sites.gate(address).passing():
                page = await self.jina.read(address)
            final = canonical(page.address) or address
            if final != address:
                await self._check(final)
        except (Forbidden, Refused) as error:
            return failed(address, error)
        if page.fault:
            return failed(address, page.fault)
        async with self.sites.parsers:
            visit = await asyncio.to_thread(read_markdown, final, page.title, page.text)
        return visit.model_copy(
            update={"address": address, "redirect": final if visit.title and final != address else ""}
        )

    async def _check(self, address: str) -> None:
        """The reader may run on our own network. A name that only it can look up is its own to judge."""
        with suppress(OSError):
            await numbers_of(*host_and_port(address), self.allowed)
