"""One request on the wire. It is loaded only when a call must be paid.

It speaks through aiohttp itself: the `openai` SDK on top of aiohttp doubles the processor time of a call.
"""

import asyncio
from ssl import SSLContext

import aiohttp
from yarl import URL

from ..calling.proxies import proxy_for
from .outcomes import Answer, Failure, Kind, outcome, tidy

_CONNECT_SECONDS = 10
_IDLE_SECONDS = 5
"""Uvicorn, which most self-hosted servers run on, closes a connection after this long."""
_HEADERS = {"Accept": "application/json", "Content-Type": "application/json", "User-Agent": "unibrowse"}
_NO_CONNECTION = (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError)


class Client:
    def __init__(self, base_url: str, key: str) -> None:
        base = URL(base_url)
        self._url = base.with_path(f"{base.raw_path.rstrip('/')}/chat/completions", encoded=True, keep_query=True)
        self._key = key
        # Not in the session's headers, which aiohttp also sends to a proxy.
        self._headers = _HEADERS | ({"Authorization": f"Bearer {key}"} if key else {})
        self._session = aiohttp.ClientSession(
            proxy=proxy_for(base_url),
            connector=aiohttp.TCPConnector(
                limit=0, keepalive_timeout=_IDLE_SECONDS, ssl=_authorities() if base.scheme == "https" else True
            ),
            timeout=aiohttp.ClientTimeout(sock_connect=_CONNECT_SECONDS),
            cookie_jar=aiohttp.DummyCookieJar(),
        )

    async def post(self, body: bytes, timeout: float) -> Answer | Failure:
        """Failures are returned, not raised: aiohttp's exceptions hold the request, and so the key."""
        try:
            async with (
                asyncio.timeout(timeout),
                self._session.post(self._url, data=body, headers=self._headers, allow_redirects=False) as response,
            ):
                content = await response.read()
        except aiohttp.ClientHttpProxyError as error:
            return Failure(Kind.ABSENT, tidy(f"the proxy answers HTTP {error.status}: {error.message}", self._key))
        except aiohttp.ClientError as error:
            kind = Kind.ABSENT if isinstance(error, _NO_CONNECTION) else Kind.FAULT
            return Failure(kind, tidy(f"the connection failed: {error}", self._key))
        except TimeoutError:
            return Failure(Kind.FAULT, f"no reply in {timeout:g} s")
        if response.status // 100 == 3 and (where := response.headers.get("Location")):
            return Failure(Kind.FATAL, tidy(f"a redirect to {where}, which is never followed", self._key))
        return outcome(response.status, content, self._key, response.headers.get("Retry-After", ""))

    async def close(self) -> None:
        await self._session.close()


def _authorities() -> SSLContext:
    """Those that the web's client trusts: SSL_CERT_FILE, SSL_CERT_DIR or the system's own."""
    from httpx2 import create_ssl_context

    return create_ssl_context()
