"""Fills each quota with the first of its candidates that every operator accepts.

Work starts on a candidate only while accepted plus in flight is below the quota, so the candidates that are worked on,
and the ones that are kept, are the same at any concurrency.
"""

from collections import deque
from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass, field

from .questions.question import Question
from .questions.stream import Quota, Slot
from .tasks import for_each

_FREE_REJECTIONS = 100
_REJECTIONS_PER_ACCEPTED = 50
"""A quota is given up when operators reject more than these two allow."""
_LONGEST_GAP = 100_000
"""Slots between two candidates of one quota, past which the stream is taken to have no more."""


@dataclass
class _Lane:
    waiting: deque[tuple[int, Question | None]] = field(default_factory=deque)
    """Slots that are drawn but not yet worked on, with their numbers."""
    last_started: int = 0
    verdicts: list[Question | None] = field(default_factory=list)
    wanted: int = 0
    accepted: int = 0
    has_ended: bool = False

    @property
    def is_given_up(self) -> bool:
        return len(self.verdicts) >= self.wanted + _FREE_REJECTIONS + _REJECTIONS_PER_ACCEPTED * self.accepted


class Intake:
    def __init__(
        self, slots: Iterator[Slot], process: Callable[[int, Question], Awaitable[Question | None]], concurrency: int
    ) -> None:
        """`process` takes a slot's number and its candidate, and gives None to reject it."""
        self._slots, self._process, self._concurrency = slots, process, concurrency
        self._quotas: list[Quota] = []
        """Of every slot drawn so far."""
        self._lanes: dict[Quota, _Lane] = {}
        self._asked = 0

    async def fill(self, count: int) -> list[Question]:
        """The questions of the first `count` slots, less those that cannot be had. A larger count goes on from here."""
        await for_each(self._ask(count), self._accept_one, self._concurrency)
        # A lane may have been given up while acceptances that earn it more tries were still in flight.
        while owed := [
            lane
            for lane in self._lanes.values()
            if not (lane.has_ended or lane.is_given_up)
            for _ in range(lane.wanted - lane.accepted)
        ]:
            await for_each(owed, self._accept_one, self._concurrency)
        accepted = {quota: filter(None, lane.verdicts) for quota, lane in self._lanes.items()}
        return [question for quota in self._quotas[:count] if (question := next(accepted[quota], None))]

    def given_up(self) -> dict[Quota, tuple[int, int]]:
        """The quotas that operators left short, each with the number of its candidates accepted and tried."""
        return {
            quota: (lane.accepted, len(lane.verdicts))
            for quota, lane in self._lanes.items()
            if lane.accepted < min(lane.wanted, len(lane.verdicts))
        }

    def _ask(self, count: int) -> Iterator[_Lane]:
        while self._asked < count and (self._asked < len(self._quotas) or self._draw()):
            lane = self._lanes[self._quotas[self._asked]]
            self._asked += 1
            lane.wanted += 1
            yield lane

    def _draw(self) -> bool:
        if slot := next(self._slots, None):
            if slot.quota not in self._lanes:
                self._lanes[slot.quota] = _Lane(last_started=len(self._quotas))
            self._lanes[slot.quota].waiting.append((len(self._quotas), slot.question))
            self._quotas.append(slot.quota)
        return slot is not None

    async def _accept_one(self, lane: _Lane) -> None:
        while not (lane.has_ended or lane.is_given_up):
            while not lane.waiting and len(self._quotas) - lane.last_started <= _LONGEST_GAP and self._draw():
                pass
            number, candidate = lane.waiting.popleft() if lane.waiting else (0, None)
            if candidate is None or number - lane.last_started > _LONGEST_GAP:
                lane.has_ended = True
                return
            lane.last_started, place = number, len(lane.verdicts)
            lane.verdicts.append(None)
            if question := await self._process(number, candidate):
                lane.verdicts[place] = question
                lane.accepted += 1
                return
