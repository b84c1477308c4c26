"""The workers that are running. One that dies is replaced."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Protocol

from ..storage.store import Store
from .link import Channel, Link
from .node import files_of

if TYPE_CHECKING:
    from .worker import Setup

_MOST_FAILED_STARTS = 3
_SECONDS_FOR_THE_REST = 1
"""Once the first worker is ready, work waits this long for the others, so that one does not get it all."""


class Launcher(Protocol):
    @property
    def node(self) -> str:
        """A worker on this one shares the main process's files."""

    @property
    def cores(self) -> int: ...

    async def start(self) -> Channel: ...


class NoWorker(Exception):
    """None can be started."""


@dataclass(eq=False)
class Hand:
    """The main process's view of one worker."""

    link: Link
    load: int = 0
    done: int = 0
    given: dict[str, "asyncio.Future[object]"] = field(default_factory=dict)
    """What it has been sent to hold."""


class Crew:
    def __init__(self, launcher: Launcher, store: Store, setup: Callable[[], "Setup"]) -> None:
        self._launcher, self._handlers, self._setup = launcher, files_of(store), setup
        self._places: list[asyncio.Task[None]] = []
        self._ready: list[Hand] = []
        self._can_choose = asyncio.Event()
        self.faults: list[str] = []
        """Why each place that was given up could not be filled."""
        self._last: tuple[object, Hand] | None = None
        self.hands: list[Hand] = []
        """All that were ever started."""
        self.lost = 0

    @property
    def size(self) -> int:
        return len(self._places)

    def grow(self, size: int) -> None:
        self._places += [asyncio.create_task(self._staff(self._setup())) for _ in range(size - self.size)]

    async def choose(self, near: object) -> Hand:
        """Items in a row with the same `near` go to the same worker, whose caches they share, unless one is idle."""
        while not ((ready := [hand for hand in self._ready if hand.link.is_open]) and self._can_choose.is_set()):
            if len(self.faults) == self.size:
                raise NoWorker(self.faults[0])
            self._can_choose.clear()
            await self._can_choose.wait()
        hand = min(ready, key=lambda hand: hand.load)
        if hand.load and near is not None and self._last and self._last[0] == near and self._last[1] in ready:
            hand = self._last[1]
        self._last = near, hand
        return hand

    async def close(self) -> None:
        for place in self._places:
            place.cancel()
        await asyncio.gather(*self._places, return_exceptions=True)
        for hand in self.hands:
            hand.link.close()

    async def _staff(self, setup: "Setup") -> None:
        """Keeps one place filled."""
        faults: list[str] = []
        while len(faults) < _MOST_FAILED_STARTS:
            try:
                await self._employ(setup)
                faults.clear()
            except Exception as error:
                faults.append(str(error))
        self.faults.append(faults[-1])
        self._can_choose.set()

    async def _employ(self, setup: "Setup") -> None:
        channel = await self._launcher.start()
        self.hands.append(hand := Hand(Link(channel, self._handlers)))
        listening = asyncio.create_task(hand.link.listen())
        try:
            await hand.link.ask("open", setup)
            self._ready.append(hand)
            wait = 0 if len(self._ready) + len(self.faults) == self.size else _SECONDS_FOR_THE_REST
            asyncio.get_running_loop().call_later(wait, self._can_choose.set)
            await listening
            self.lost += 1
        finally:
            listening.cancel()
            channel.close()
            with suppress(ValueError):
                self._ready.remove(hand)
