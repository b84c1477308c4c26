"""The one HTTP client for everything but models. It keeps no cookies, and follows no redirect by itself."""

import asyncio
from collections.abc import AsyncIterator, Collection
from contextlib import aclosing, asynccontextmanager, suppress
from functools import cached_property
from importlib.metadata import version
from typing import TYPE_CHECKING
from urllib.parse import quote

from ..calling.calls import Calls
from .exchange import NoConnection, NoReply, Request, Response, TooLarge
from .gate import Gate
from .guard import Forbidden, numbers_of

if TYPE_CHECKING:
    import httpx2

AGENT = "unibrowse"
_CONNECT_SECONDS = 10


class Http:
    """Raises NoReply or TooLarge. `most_bytes` counts after decompression, and `seconds` covers the whole exchange."""

    def __init__(self, contact: str | None, calls: Calls) -> None:
        self.contact, self.calls = contact, calls
        self._gates: dict[str, Gate] = {}
        self._transports: dict[tuple[str | None, bool], httpx2.AsyncHTTPTransport] = {}

    @cached_property
    def user_agent(self) -> str:
        contact = f" ({quote(self.contact.strip(), safe=' @:/+?=&;,%#<>')})" if self.contact else ""
        return f"{AGENT}/{version('unibrowse')}{contact} httpx2/{version('httpx2')}"

    def gate(self, host: str, per_minute: float | None, concurrency: int | None) -> Gate:
        """All who name one host share its gate, whose limits are those that the first gave."""
        if host not in self._gates:
            self._gates[host] = Gate(self.calls, per_minute, concurrency)
        return self._gates[host]

    async def send(self, request: Request, most_bytes: int, seconds: float) -> Response:
        """To an address that the spec gives, which is trusted. It goes through the environment's proxy, if any."""
        import httpx2

        from ..calling.proxies import proxy_for

        url = httpx2.URL(request.url)
        built = httpx2.Request(
            "POST" if request.json is not None or request.form or request.files else "GET",
            url.copy_merge_params(request.params) if request.params else url,
            headers=request.headers,
            json=request.json,
            data=request.form,
            files=request.files,
        )
        transport = self._transport(proxy_for(request.url), keeps_alive=True)
        async with _within(seconds):
            return await self._exchange(transport, built, request.url, most_bytes)

    async def visit(self, address: str, allowed: Collection[str], most_bytes: int, seconds: float) -> Response:
        """A GET of an address from a model, a page or a reply. Raises Forbidden unless it is public or `allowed`."""
        import httpx2

        try:
            url = httpx2.URL(address)
            host, port = url.raw_host.decode(), url.port or {"http": 80, "https": 443}[url.scheme]
        except (httpx2.InvalidURL, KeyError, ValueError):
            raise Forbidden("it is not a web address") from None
        if not host or url.userinfo or url.scheme not in ("http", "https") or not 0 < port < 2**16:
            raise Forbidden("it is not a web address")
        # A connection is known by its IP address alone, so a kept one might serve a host that it was not verified for.
        transport = self._transport(None, keeps_alive=False)

        async def get(number: str) -> Response:
            pinned = httpx2.Request(
                "GET", url.copy_with(host=number), headers={"Host": url.netloc.decode(), "Accept": "*/*"}
            )
            pinned.extensions["sni_hostname"] = host
            return await self._exchange(transport, pinned, address, most_bytes)

        async with _within(seconds):
            *others, last = await numbers_of(host, port, allowed)
            for number in others:
                with suppress(httpx2.ConnectError, httpx2.ConnectTimeout):
                    return await get(number)
            return await get(last)

    async def _exchange(
        self, transport: "httpx2.AsyncHTTPTransport", request: "httpx2.Request", url: str, most_bytes: int
    ) -> Response:
        request.headers.update({"User-Agent": self.user_agent, "Accept-Encoding": "gzip"})
        request.extensions["timeout"] = {"connect": _CONNECT_SECONDS}
        content = bytearray()
        async with aclosing(await transport.handle_async_request(request)) as response:
            async for chunk in response.aiter_bytes():
                content += chunk
                if len(content) > most_bytes:
                    raise TooLarge(f"it is larger than {most_bytes:,} bytes")
        return Response(url, response.status_code, dict(response.headers), bytes(content))

    def _transport(self, proxy: str | None, keeps_alive: bool) -> "httpx2.AsyncHTTPTransport":
        import httpx2

        if (proxy, keeps_alive) not in self._transports:
            limits = httpx2.Limits(max_connections=None, max_keepalive_connections=64 * keeps_alive)
            self._transports[proxy, keeps_alive] = httpx2.AsyncHTTPTransport(proxy=proxy, limits=limits)
        return self._transports[proxy, keeps_alive]

    async def close(self) -> None:
        while self._transports:
            await self._transports.popitem()[1].aclose()


@asynccontextmanager
async def _within(seconds: float) -> AsyncIterator[None]:
    import httpx2

    try:
        async with asyncio.timeout(seconds):
            yield
    except TimeoutError:
        raise NoReply(f"no whole reply in {seconds:g} s") from None
    except (httpx2.ConnectError, httpx2.ConnectTimeout, OSError) as error:
        raise NoConnection(f"no connection: {str(error) or type(error).__name__}") from None
    except httpx2.RequestError as error:
        raise NoReply(f"the connection failed: {str(error) or type(error).__name__}") from None
