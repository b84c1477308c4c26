"""Outside calls, each paid for once, and within the budget."""

import asyncio
import sqlite3
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, Literal, NoReturn

import orjson

from ...compiler.errors import UnibrowseError
from ...compiler.sections.agent import BudgetSpec
from ..models.budget import Bill, Budget
from ..storage.store import Store, key_of
from .ledger import Ledger
from .meter import Meter

CallKind = Literal["model", "web"]

PAID_KINDS: tuple[CallKind, ...] = ("model", "web")
_NO_LIMITS = BudgetSpec()
_UNBILLED = Bill(model="")
_CLAIM_SECONDS = 0.05
_step = ContextVar("step", default="world")


@contextmanager
def charged_to(step: str) -> Iterator[None]:
    """The calls made in here, and in the tasks started in here, are counted under this step."""
    token = _step.set(step)
    try:
        yield
    finally:
        _step.reset(token)


@dataclass(frozen=True, slots=True)
class Billed:
    """What `pay` may give in place of a bare reply, so that its tokens and cost are counted."""

    reply: object
    bill: Bill
    is_provisional: bool = False
    """The reply serves this run, but reaches the store only through `Calls.confirm`."""


class Calls:
    def __init__(self, store: Store, offline: bool, budget: BudgetSpec = _NO_LIMITS) -> None:
        self.offline = offline
        self.ledger = Ledger(PAID_KINDS)
        self.meter = Meter(_step.get)
        self._store = store
        self._budget = Budget(budget)
        self._in_flight: dict[bytes, asyncio.Event] = {}
        self._provisional: dict[bytes, bytes] = {}
        self._stopped = asyncio.Event()
        self._why_stopped = ""

    async def once(
        self, kind: CallKind, request: object, pay: Callable[[], Awaitable[object]], estimate: Bill = _UNBILLED
    ) -> Any:
        """The stored reply to `request`, which must hold all that shapes it, or else what `pay` gives.

        Both are JSON. A fresh reply goes through JSON too, so that it is what a later run would get.
        """
        key = key_of(kind, request)
        while waiting := self._in_flight.get(key):
            await waiting.wait()
        if (reply := self._provisional.get(key) or self._store.reply(key)) is not None:
            self.ledger.count_cached(_step.get(), kind)
        elif self.offline:
            raise UnibrowseError(
                f"the run is offline, and the store lacks a {kind} call that it needs\n"
                "    run without --offline, or `unibrowse cache unpack` a pack made from this very spec and its files"
            )
        else:
            done = self._in_flight[key] = asyncio.Event()
            try:
                reply = await self._fresh(kind, key, pay, estimate)
            finally:
                if reply is None:
                    self.meter.count_failure(key)
                del self._in_flight[key]
                done.set()
        parsed = orjson.loads(reply)
        self.meter.count(kind, key, estimate, parsed, len(reply))
        return parsed

    async def _fresh(self, kind: CallKind, key: bytes, pay: Callable[[], Awaitable[object]], estimate: Bill) -> bytes:
        while not self._store.claim(key):
            await self.sleep(_CLAIM_SECONDS)
        try:
            if (reply := self._store.reply(key)) is not None:  # Another run has just paid for it.
                self.ledger.count_cached(_step.get(), kind)
                return reply
            await self._budget.reserve(estimate)
            paid = await self._paid(kind, pay, estimate)
            if paid.is_provisional:
                reply = self._provisional[key] = orjson.dumps(paid.reply)
                return reply
            try:
                return self._store.keep(key, kind, paid.reply)
            except sqlite3.OperationalError as error:  # Each further call would be paid for and lost.
                self.stop(f"the store in {self._store.folder} cannot be written: {error}\n    run again to resume")
        finally:
            self._store.release(key)

    def confirm(self, kind: CallKind, request: object) -> None:
        key = key_of(kind, request)
        self._store.keep(key, kind, orjson.Fragment(self._provisional.pop(key)))

    async def unstored(self, kind: CallKind, pay: Callable[[], Awaitable[Billed]], estimate: Bill) -> None:
        """Counts a call whose reply is not worth keeping. It is left out where the budget has no room."""
        if self._budget.reserve_now(estimate):
            await self._paid(kind, pay, estimate)

    async def _paid(self, kind: CallKind, pay: Callable[[], Awaitable[object]], estimate: Bill) -> Billed:
        bill = None
        try:
            self.raise_if_stopped()
            reply = await pay()
            paid = reply if isinstance(reply, Billed) else Billed(reply, _UNBILLED)
            bill = paid.bill
        finally:
            self._budget.settle(estimate, bill)
        self.ledger.count_paid(_step.get(), kind, bill)
        return paid

    async def finish(self) -> None:
        """Waits for the calls that are now in flight."""
        for done in list(self._in_flight.values()):
            await done.wait()

    def stop(self, why: str) -> NoReturn:
        """Ends the run: no call starts after this."""
        self._why_stopped = self._why_stopped or why
        self._stopped.set()
        raise UnibrowseError(self._why_stopped)

    def raise_if_stopped(self) -> None:
        if self._stopped.is_set():
            raise UnibrowseError(self._why_stopped)

    async def sleep(self, seconds: float) -> None:
        """A wait that does not outlast the run."""
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._stopped.wait()
        self.raise_if_stopped()
