"""Outside calls, each paid for once."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable
from typing import Any, Literal

import orjson

from ..compiler.errors import UnibrowseError
from .store import Store, key_of

CallKind = Literal["model", "web"]


class Calls:
    def __init__(self, store: Store, offline: bool) -> None:
        self._store = store
        self._offline = offline
        self._in_flight: dict[bytes, asyncio.Event] = {}
        self._counts: Counter[tuple[CallKind, str]] = Counter()

    async def once(self, kind: CallKind, request: object, pay: Callable[[], Awaitable[object]]) -> Any:
        """The stored reply to `request`, which must hold all that shapes it, or else what `pay` gives.

        Both are JSON. A fresh reply goes through JSON too, so that it is what a later run would get.
        """
        key = key_of(kind, request)
        while waiting := self._in_flight.get(key):
            await waiting.wait()
        if (reply := self._store.reply(key)) is not None:
            self._counts[kind, "cached"] += 1
            return orjson.loads(reply)
        if self._offline:
            raise UnibrowseError(f"the run is offline, and the store lacks a {kind} call that it needs")
        done = self._in_flight[key] = asyncio.Event()
        try:
            reply = self._store.keep(key, kind, await pay())
        finally:
            del self._in_flight[key]
            done.set()
        self._counts[kind, "paid"] += 1
        return orjson.loads(reply)

    def summary(self) -> dict[str, dict[str, int]]:
        kinds: tuple[CallKind, ...] = ("model", "web")
        return {kind: {how: self._counts[kind, how] for how in ("paid", "cached")} for kind in kinds}
