"""Tells a refusal of one request, which is stored, from a fault in the server's set-up, which stops the run.

Both are a 400. So a refusal is provisional until the server answers a request of the same shape.
"""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import NoReturn

from ..calling.calls import Calls
from .conversation import Shape

REFUSALS_AT_START = 10
REFUSALS_LATER = 40


@dataclass
class _Streak:
    """The refusals of one shape since its last answer."""

    requests: list[object] = field(default_factory=list)
    prompts: set[str] = field(default_factory=set)
    """Samples of one prompt count once."""
    words: str = ""
    limit: int = REFUSALS_AT_START
    in_flight: int = 0
    changed: asyncio.Event = field(default_factory=asyncio.Event)


class Refusals:
    def __init__(self, label: str, calls: Calls) -> None:
        self._label, self._calls = label, calls
        self._streaks: defaultdict[Shape, _Streak] = defaultdict(_Streak)
        self._has_answered = self._has_replayed = False

    @asynccontextmanager
    async def asking(self, shape: Shape) -> AsyncIterator[None]:
        await self.check(shape)
        streak = self._streaks[shape]
        streak.in_flight += 1
        try:
            yield
        finally:
            streak.in_flight -= 1
            streak.changed.set()

    async def check(self, shape: Shape) -> None:
        """Refusals come back sooner than answers, so a long streak waits for the requests in flight."""
        streak = self._streaks[shape]
        while len(streak.prompts) >= streak.limit:
            if not streak.in_flight:
                self._has_answered = False
                self._stop(shape)
            streak.changed.clear()
            await streak.changed.wait()

    def refused(self, shape: Shape, request: object, prompt: str, words: str) -> None:
        streak = self._streaks[shape]
        streak.requests.append(request)
        streak.prompts.add(prompt)
        streak.words = words

    def answered(self, shape: Shape) -> None:
        self._has_answered = True
        self._streaks[shape].limit = REFUSALS_LATER
        self._confirm(self._streaks[shape])

    def replayed(self) -> None:
        """A stored answer shows that the server once worked, but not that it does now."""
        self._has_replayed = True

    def finish(self, is_whole_run: bool) -> None:
        """Settles the short streaks that are left when the run ends."""
        for shape, streak in self._streaks.items():
            if self._has_answered and len(streak.prompts) < streak.limit:
                self._confirm(streak)
            elif is_whole_run and streak.requests and not self._has_replayed:
                self._stop(shape)

    def _confirm(self, streak: _Streak) -> None:
        for request in streak.requests:
            self._calls.confirm("model", request)
        streak.requests.clear()
        streak.prompts.clear()

    def _stop(self, shape: Shape) -> NoReturn:
        which = " with a picture" if shape.has_pictures else " after the first turn" if shape.has_history else ""
        self._calls.stop(
            f"{self._label} refuses every request{which}: {self._streaks[shape].words}\n"
            "    mend the server or the model's settings and run again; these refusals are not stored"
        )
