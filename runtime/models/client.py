"""One request on the wire. This module is slow to import, so it is loaded when a call must be paid."""

import asyncio
from urllib.parse import urlsplit

import aiohttp
import httpx2
import openai

from .outcomes import Answer, Failure, Kind, outcome, tidy

_CONNECT_SECONDS = 10
_NO_CONNECTION = (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError)


class _Sdk(openai.AsyncOpenAI):
    @property
    def default_headers(self) -> dict[str, str | openai.Omit]:
        """Without those that the SDK takes from OPENAI_ variables, which were not meant for this server."""
        return {"Accept": "application/json", "Content-Type": "application/json", "User-Agent": "unibrowse"}


class Client:
    def __init__(self, base_url: str, key: str) -> None:
        self._key = key
        address = urlsplit(base_url)
        self._url = address._replace(path=f"{address.path.rstrip('/')}/chat/completions").geturl()
        self._options: openai.RequestOptions = {"headers": {} if key else {"Authorization": openai.omit}}
        # To aiohttp, a limit of 0 is none.
        transport = openai.DefaultAioHttpClient(follow_redirects=False, limits=httpx2.Limits(max_connections=0))
        self._sdk = _Sdk(
            base_url=base_url,
            api_key=key,
            admin_api_key="",
            max_retries=0,
            timeout=httpx2.Timeout(None, connect=_CONNECT_SECONDS),
            http_client=transport,
        )

    async def post(self, body: bytes, timeout: float) -> Answer | Failure:
        """Failures are returned, not raised: the SDK's exceptions hold the request, and so the key."""
        try:
            async with asyncio.timeout(timeout):
                response = await self._sdk.post(self._url, content=body, cast_to=httpx2.Response, options=self._options)
        except openai.APIStatusError as error:
            response = error.response
        except TimeoutError:
            return Failure(Kind.FAULT, f"no reply in {timeout:g} s")
        except (openai.APIConnectionError, aiohttp.ClientError) as error:
            # The SDK's transport calls most of aiohttp's errors a time-out, so only the original tells.
            cause = error.__cause__ or error
            kind = Kind.ABSENT if isinstance(cause.__cause__, _NO_CONNECTION) else Kind.FAULT
            return Failure(kind, tidy(f"the connection failed: {cause}", self._key))
        if response.has_redirect_location:
            where = response.headers["location"]
            return Failure(Kind.FATAL, tidy(f"a redirect to {where}, which is never followed", self._key))
        return outcome(response.status_code, response.content, self._key, response.headers.get("retry-after", ""))

    async def close(self) -> None:
        await self._sdk.close()
