"""Decides where each item runs. The calls, the budget, the rate limits and the store stay in the main process."""

from collections.abc import Awaitable, Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from ...compiler.errors import UnibrowseError
from .crew import Crew, Hand, Launcher, NoWorker
from .link import Failed, Lost
from .work import Work

if TYPE_CHECKING:
    from ..job import Job
    from .worker import Setup

T = TypeVar("T")

_SECONDS_PER_WORKER = 4
"""The work that repays starting one and filling its caches, with room for early items being the slow ones."""
_MOST_DEATHS = 5
"""Of the workers that hold one item. It is then taken to be what kills them."""


class Workers:
    def __init__(self, job: "Job", launcher: Launcher) -> None:
        self._job, self._launcher, runtime = job, launcher, job.spec.runtime
        self._is_asked_for = runtime.executor == "ray" or runtime.workers is not None
        cores = min(launcher.cores, runtime.concurrency)
        worth_having = cores if self._is_asked_for or cores > 1 else 0
        self._most = worth_having if runtime.workers is None else runtime.workers
        self._crew = Crew(launcher, job.store, lambda: self._setup)

    async def apply(
        self, work: Work, function: Callable[..., Awaitable[T]], *arguments: object, near: object = None
    ) -> T:
        """`function(bench, *arguments)`, here or in a worker."""
        if not self.takes(work):
            return await self.here(work, function(self._job.bench, *arguments))
        return await self.there(
            work,
            lambda hand: hand.link.ask("do", function, *arguments),
            lambda: function(self._job.bench, *arguments),
            near,
        )

    def takes(self, work: Work) -> bool:
        """Whether its next item is worth sending out."""
        return not work.stays and self._wanted(work) > 0

    def _wanted(self, work: Work) -> int:
        if self._is_asked_for:
            return self._most
        if not (seconds := work.seconds_ahead):
            return 0
        repaid = min(self._most, int(seconds / _SECONDS_PER_WORKER))
        return max(self._crew.size, repaid if repaid > 1 else 0)

    def here(self, work: Work, item: Awaitable[T]) -> Awaitable[T]:
        work.started += 1
        return work.timed(item)

    async def there(
        self, work: Work, send: Callable[[Hand], Awaitable[T]], here: Callable[[], Awaitable[T]], near: object = None
    ) -> T:
        """An item that fails in a worker is run `here`, which raises its real exception if it has one."""
        self._crew.grow(self._wanted(work))
        work.started += 1
        try:
            return await self._until_done(work, send, near)
        except NoWorker as error:
            why = f"no worker could be started: {error}"
            if self._is_asked_for:
                raise UnibrowseError(why) from None
        except Failed as error:
            why = f"it failed in a worker, with {error}"
        made = await here()
        self.keep_here(work, why)
        return made

    async def _until_done(self, work: Work, send: Callable[[Hand], Awaitable[T]], near: object) -> T:
        for _ in range(_MOST_DEATHS):
            hand = await self._crew.choose(near)
            hand.load += 1
            try:
                made = await send(hand)
            except Lost as error:
                why = error
                continue
            finally:
                hand.load -= 1
            hand.done += 1
            return made
        raise UnibrowseError(
            f"{_MOST_DEATHS} workers died on the same item of {work.name}: {why}\n"
            "    it may need more memory than they have; --set runtime.workers=0 runs it in the main process"
        )

    def keep_here(self, work: Work, why: str) -> None:
        if not work.stays:
            work.stays = True
            self._job.notes.append(f"{work.name} ran in the main process, as {why}")

    def summary(self) -> dict[str, Any]:
        items = [hand.done for hand in self._crew.hands if hand.done]
        return {"executor": self._job.spec.runtime.executor, "items_by_worker": items, "workers_lost": self._crew.lost}

    async def close(self) -> None:
        await self._crew.close()
        if faults := self._crew.faults:
            self._job.notes.append(f"{len(faults)} of {self._crew.size} workers could not be started: {faults[0]}")

    @cached_property
    def _setup(self) -> "Setup":
        from ..web.opening import open_web
        from .worker import Setup

        job, spec = self._job, self._job.spec
        browses = any(step and step.web_in(spec.web) == "local" for step in (spec.cold_start, spec.rollouts))
        web = open_web(job.world, job.store).folder.relative_to(job.store.folder) if browses else None
        world = job.world.folder.relative_to(job.store.folder)
        return Setup(self._launcher.node, job.code, job.store.folder.resolve(), world, web, spec.web)
