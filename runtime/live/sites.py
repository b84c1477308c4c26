"""Fetches from ordinary sites, at their pace and as their robots.txt allows."""

import asyncio
import math
import time
from collections.abc import Awaitable, Callable, Collection
from dataclasses import dataclass, field
from urllib.parse import urljoin, urlsplit

from protego import Protego

from ...compiler.sections.live import LiveSpec
from ..agent.policy import Outage
from ..models.outcomes import retry_seconds
from ..storage.store import Store
from .addresses import canonical
from .exchange import NoReply, Response, TooLarge, follow
from .gate import Gate
from .guard import Forbidden
from .http import AGENT, Http
from .mediawiki import PER_MINUTE_WITH_CONTACT, is_wikimedia
from .records import Visit, failed, moved

TRIES = 3
SILENT = "the site does not answer"
_PER_MINUTE, _CONCURRENCY = 60, 2
_PARSERS = 2
_ROUNDS = 20
"""Of tries, at most, within `patience`."""
_LONGEST_CRAWL_DELAY = 30
_SILENCE_REMEMBERED = 60
_MOST_ROBOTS_BYTES = 2_000_000


class _Silent(Exception):
    def __init__(self, is_busy: bool = False, asked_wait: float = 0.0) -> None:
        self.is_busy, self.asked_wait = is_busy, asked_wait


@dataclass
class _Site:
    origin: str
    gate: Gate
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    rules: Protego | None = None
    silent_until: float = 0.0
    has_served: bool = False
    down_since: float | None = None


class Sites:
    def __init__(self, http: Http, spec: LiveSpec, allowed: Collection[str], store: Store) -> None:
        self._http, self._spec, self._allowed, self._store = http, spec, allowed, store
        self._sites: dict[str, _Site] = {}
        self.parsers = asyncio.Semaphore(_PARSERS)

    def gate(self, address: str) -> Gate:
        usual = PER_MINUTE_WITH_CONTACT if self._http.contact and is_wikimedia(address) else _PER_MINUTE
        per_minute = self._spec.site_requests_per_minute or usual
        return self._http.gate(urlsplit(canonical(address) or "").netloc, per_minute, _CONCURRENCY)

    def note_served(self, address: str) -> None:
        """From now on, the site's silence is an outage and not its death."""
        self._site(address).has_served = True

    async def visit(self, address: str) -> Visit:
        """One request. Raises Outage only where a site that has served this run stays down for `patience`."""
        from .extraction import read_content

        try:
            response = await self._waited_for(self._site(address), address)
        except (Forbidden, TooLarge) as error:
            return failed(address, error)
        except _Silent:
            return failed(address, SILENT)
        if response.location is not None:
            return moved(address, response.location)
        if response.status != 200:
            return failed(address, f"the site answered with status {response.status}")
        async with self.parsers:
            kind = response.headers.get("content-type", "")
            return await asyncio.to_thread(read_content, address, kind, response.content, self._store)

    def _site(self, address: str) -> _Site:
        if (origin := urljoin(canonical(address) or "", "/")) not in self._sites:
            self._sites[origin] = _Site(origin, self.gate(address))
        return self._sites[origin]

    async def _waited_for(self, site: _Site, address: str) -> Response:
        """A failure that is waited out leaves no mark on the store or the output."""
        patience, was_up, own_since = self._spec.patience, False, math.inf
        while True:
            try:
                await self._obey_robots(site, address)
                return await self._tried(site, lambda: self._get(site, address))
            except _Silent as silence:
                is_up = site.has_served and not silence.is_busy and await self._is_up(site)
                # The page itself is at fault only if the site was up before its tries as well as after them.
                if not site.has_served or (was_up and is_up):
                    raise
                was_up, wait = is_up, max(silence.asked_wait, patience / _ROUNDS)
            if not is_up:
                site.down_since = site.down_since or time.monotonic()
                own_since = min(own_since, site.down_since)  # Other pages may be served while this one is refused.
                if time.monotonic() + wait > own_since + patience:
                    raise Outage(f"{site.origin} has stopped answering")
                await self._http.calls.sleep(wait)

    async def _get(self, site: _Site, address: str) -> Response:
        async with site.gate.passing():
            return await self._http.visit(address, self._allowed, self._spec.max_bytes, self._spec.timeout)

    async def _tried(self, site: _Site, get: Callable[[], Awaitable[Response]]) -> Response:
        is_busy, wait, asked = False, 0.0, 0.0
        for _ in range(TRIES):
            site.gate.pause(wait)
            await self._http.calls.sleep(wait)
            wait = min(1.0, self._spec.patience / 100)
            try:
                response = await get()
            except NoReply:
                continue
            if response.status < 500 and response.status not in (408, 429):
                site.down_since = None
                return response
            asked = retry_seconds(response.headers.get("retry-after", ""))
            is_busy, wait = response.status == 429 or asked > 0, max(wait, asked)
            if asked > self._spec.patience:
                break
        raise _Silent(is_busy, asked)

    async def _obey_robots(self, site: _Site, address: str) -> None:
        async with site.lock:
            site.rules = rules = site.rules or await self._rules(site)
        delay = rules.crawl_delay(AGENT) or 0
        if not rules.can_fetch(address, AGENT) or delay > _LONGEST_CRAWL_DELAY:
            raise Forbidden("the site's robots.txt does not allow it")
        site.gate.slow_to(delay)

    async def _rules(self, site: _Site) -> Protego:
        """A missing file allows everything, and one that cannot be had allows nothing."""
        if time.monotonic() < site.silent_until and not site.has_served:
            raise _Silent
        try:
            response = await self._tried(site, lambda: self._robots(site))
        except _Silent:
            site.silent_until = time.monotonic() + _SILENCE_REMEMBERED
            raise
        text = response.content.decode("utf-8-sig", "replace") if response.status == 200 else ""
        return await asyncio.to_thread(Protego.parse, text)

    async def _robots(self, site: _Site) -> Response:
        def hop(url: str) -> Awaitable[Response]:
            return self._http.visit(url, self._allowed, _MOST_ROBOTS_BYTES, self._spec.timeout)

        return await follow(f"{site.origin}robots.txt", hop)

    async def _is_up(self, site: _Site) -> bool:
        try:
            return (await self._robots(site)).status < 500
        except (NoReply, Forbidden, TooLarge):
            return False
