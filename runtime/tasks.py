"""A fixed number of workers over a shared source of work."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from typing import TypeVar

T = TypeVar("T")

_STARTED_AT_ONCE = 64
"""So that the first requests leave before thousands of workers have each prepared their own."""


async def for_each(items: Iterable[T], work: Callable[[T], Awaitable[object]], concurrency: int) -> None:
    """Items are drawn only as workers come free.

    After a failure no more are drawn, but those under way finish, since their calls may be paid for already.
    """
    remaining = iter(items)
    failures: list[Exception] = []

    async def worker() -> None:
        try:
            while not failures and (item := next(remaining, None)) is not None:
                await work(item)
                await asyncio.sleep(0)  # Work that never waits would keep an interrupt from being heard.
        except Exception as error:
            failures.append(error)

    workers: list[asyncio.Task[None]] = []
    try:
        while len(workers) < concurrency:
            workers += (asyncio.create_task(worker()) for _ in range(min(_STARTED_AT_ONCE, concurrency - len(workers))))
            await asyncio.sleep(0)
        await asyncio.gather(*workers)
    finally:
        for task in workers:
            task.cancel()
    if failures:
        raise failures[0]
