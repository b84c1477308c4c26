"""A fixed number of workers over a shared source of work."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from typing import TypeVar

T = TypeVar("T")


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

    await asyncio.gather(*(worker() for _ in range(concurrency)))
    if failures:
        raise failures[0]
