"""One address and key, with the limits that all its models share."""

import asyncio
import os
import sys
import time
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from ...compiler.errors import BadInput, Problem
from ...compiler.sections.agent import ModelSpec
from ..calling.calls import Calls
from .outcomes import Answer, Failure, Kind
from .window import Window

if TYPE_CHECKING:
    from .client import Client

# A busy event loop wakes late. This much lost time may be made up for, so that a high rate is reached.
_SLACK_SECONDS = 0.02


class Server:
    def __init__(self, specs: Sequence[ModelSpec], calls: Calls) -> None:
        """`specs` have one address and key. The lowest limit that any of them sets holds for them all."""
        self._base_url, self._variable = specs[0].base_url, specs[0].api_key_env
        self._calls = calls
        self.slots = asyncio.Semaphore(int(_lowest(spec.concurrency for spec in specs)))
        self._seconds_per_request = 60 / _lowest(spec.requests_per_minute for spec in specs)
        self._seconds_per_token = 60 / _lowest(spec.tokens_per_minute for spec in specs)
        self._queue = asyncio.Lock()
        self._window = Window()
        self._next_start = time.monotonic()
        self._client: Client | None = None

    def key(self) -> str:
        return key_in(self._variable, self._base_url)

    def pause(self, seconds: float) -> None:
        self._next_start = max(self._next_start, time.monotonic() + seconds)

    async def post(self, body: bytes, tokens: int, timeout: float) -> Answer | Failure:
        if self._client is None:
            from .client import Client

            self._client = Client(self._base_url, self.key())
        window = self._window
        async with self._queue:
            while (wait := self._next_start - time.monotonic()) > 0 or window.is_full:
                await (self._calls.sleep(wait) if wait > 0 else window.until_one_leaves())
            self._calls.raise_if_stopped()
            start = max(self._next_start, time.monotonic() - _SLACK_SECONDS)
            self._next_start = start + max(self._seconds_per_request, tokens * self._seconds_per_token)
        place = window.enter()
        try:
            outcome = await self._client.post(body, timeout)
        finally:
            window.leave()
        if isinstance(outcome, Answer):
            window.answered()
        elif outcome.kind is Kind.BUSY:
            window.refused(place, outcome.retry_after)
        return outcome

    async def close(self) -> None:
        if self._client is not None:
            await self._client.close()
            self._client = None


def key_in(variable: str | None, base_url: str) -> str:
    if variable is None:
        return ""
    key = os.environ.get(variable, "").strip()
    if not key or not (key.isascii() and key.isprintable()):
        fault = "holds characters that no key has" if key else "is not set"
        hint = "set it to the key, or replay the store with --offline"
        raise BadInput(Problem(f"{variable}, the key for {base_url}, {fault}", hint=hint))
    return key


def _lowest(limits: Iterable[float | None]) -> float:
    return min(filter(None, limits), default=sys.maxsize)
