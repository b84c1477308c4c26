"""Fills each quota of questions with the first of its candidates that every operator accepts."""

from collections.abc import Awaitable, Callable, Iterator

from .candidates import Candidates, Numbered
from .lanes import Lane, fill
from .questions.question import Question
from .questions.streaming.slots import Quota


class Intake:
    def __init__(
        self,
        candidates: Candidates,
        process: Callable[[Numbered], Awaitable[Question | None]],
        settle: Callable[[Question], Question | None],
        concurrency: int,
    ) -> None:
        """`settle` has the last word on what `process` accepts. It sees the questions in the order of their slots."""
        self._candidates, self._process, self._settle, self._concurrency = candidates, process, settle, concurrency
        self._settled: list[Question | None] = []
        self._asked: list[Lane[Numbered, Question]] = []
        """By slot."""
        self.lanes: dict[Quota, Lane[Numbered, Question]] = {}

    async def fill(self, count: int) -> list[Question]:
        """The questions of the first `count` slots, less those that cannot be had. A larger count goes on from here."""
        while True:
            await fill(self._asks(count), self.lanes.values(), self._concurrency)
            if self._settle_all():
                return list(filter(None, self._settled))

    def _settle_all(self) -> bool:
        """False where a lane has to replace what was dropped before the next slot can be settled."""
        while len(self._settled) < len(self._asked):
            lane = self._asked[len(self._settled)]
            if (kept := lane.next_kept()) is None:
                if lane.can_go_on:
                    return False
                self._settled.append(None)
            elif question := self._settle(kept):
                self._settled.append(question)
            else:
                lane.accepted -= 1
        return True

    def _asks(self, count: int) -> Iterator[Lane[Numbered, Question]]:
        while len(self._asked) < count and (quota := self._candidates.quota_of(len(self._asked))):
            self._asked.append(self.lanes.get(quota) or self._open(quota))
            yield self._asked[-1]

    def _open(self, quota: Quota) -> Lane[Numbered, Question]:
        async def draw(place: int) -> Numbered | None:
            return self._candidates.nth(quota, place)

        return self.lanes.setdefault(quota, Lane(draw, self._process))
