"""How many requests a server will take at once, as learnt from its 429s."""

import asyncio
import sys
import time
from dataclasses import dataclass

_GROWTH = 1 / 3
"""For each answer. It makes up for one request in four being refused at random."""
_HOLD = 10
"""A cap is tried again only after this many of the pauses that passing it costs."""
_FEW = 6
"""A lone refusal may be chance. But a cap below this is never passed by more than one request."""


@dataclass
class _Round:
    """The requests that were in flight when the latest was sent, and what has been refused of them."""

    size: int
    limit: float
    refused: int = 0
    lowest_refused: int = sys.maxsize


class Window:
    def __init__(self) -> None:
        self._in_flight = self._most_in_flight = 0
        self._limit: float = 1e9
        self._growth = _GROWTH
        self._held_until = 0.0
        self._round = _Round(0, self._limit)
        self._left = asyncio.Event()

    @property
    def is_full(self) -> bool:
        return self._in_flight + 1 > self._limit

    async def until_one_leaves(self) -> None:
        self._left.clear()
        await self._left.wait()

    def enter(self) -> int:
        """Gives the request's place among those in flight, from 1."""
        self._in_flight += 1
        self._most_in_flight = max(self._most_in_flight, self._in_flight)
        self._round = _Round(self._in_flight, self._limit)
        return self._in_flight

    def leave(self) -> None:
        self._in_flight -= 1
        self._left.set()

    def answered(self) -> None:
        if time.monotonic() >= self._held_until:
            self._limit += self._growth

    def refused(self, place: int, pause: float) -> None:
        """A cap refuses most requests past some place. Refusals that are scattered among them say nothing of one."""
        latest = self._round
        latest.refused += 1
        latest.lowest_refused = min(place, latest.lowest_refused)
        taken = latest.size - latest.refused
        is_capped = 2 * latest.refused > latest.size - latest.lowest_refused
        # A lone refusal may come just as a pause has let the requests in flight run out.
        least = max(1, min(latest.limit, self._most_in_flight) // 2 if latest.refused == 1 else 0)
        self._limit = max(least, taken + latest.limit % 1) if is_capped else latest.limit
        # A server that takes nothing is tried with one request, and then the number doubles with each round.
        self._growth = _GROWTH if taken else 1
        is_sure = is_capped and taken and (latest.refused > 1 or taken < _FEW)
        self._held_until = time.monotonic() + _HOLD * pause if is_sure else 0
