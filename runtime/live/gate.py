"""The pace and the concurrency that one host is held to."""

import asyncio
import math
import sys
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from ..calling.calls import Calls


class Gate:
    def __init__(self, calls: Calls, per_minute: float | None = None, concurrency: int | None = None) -> None:
        self._calls = calls
        self._gap = 60 / (per_minute or math.inf)
        self._slots, self._queue = asyncio.Semaphore(concurrency or sys.maxsize), asyncio.Lock()
        self._last_start = self._paused_until = -math.inf

    def pause(self, seconds: float) -> None:
        self._paused_until = max(self._paused_until, time.monotonic() + seconds)

    def slow_to(self, gap: float) -> None:
        self._gap = max(self._gap, gap)

    @asynccontextmanager
    async def passing(self) -> AsyncIterator[None]:
        async with self._slots:
            async with self._queue:
                while (wait := max(self._last_start + self._gap, self._paused_until) - time.monotonic()) > 0:
                    await self._calls.sleep(wait)
                self._calls.raise_if_stopped()
                self._last_start = time.monotonic()
            yield
