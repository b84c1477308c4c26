"""Whether a run may pay for more."""

import asyncio
from collections import defaultdict
from dataclasses import dataclass

from ...compiler.errors import UnibrowseError
from ...compiler.sections.agent import BudgetSpec


class BudgetSpent(UnibrowseError):
    """The run reached its budget. Running it again resumes."""

    def __str__(self) -> str:
        # Worded when it is read, since the calls in flight are paid for after it is raised.
        budget, limit = self.args
        return f"the run reached budget.{limit}, having paid for {budget}. They are stored: run it again to resume"


@dataclass(frozen=True, slots=True)
class Bill:
    """What one call cost, or is expected to. Cached tokens are among the prompt's, reasoning among the completion's."""

    model: str
    prompt: int = 0
    completion: int = 0
    cost: float = 0.0
    cached: int = 0
    reasoning: int = 0

    @property
    def tokens(self) -> int:
        return self.prompt + self.completion


@dataclass
class _Expected:
    """The calls in flight to one model. Each is expected to pass its estimate by as much as any has so far."""

    in_flight: int = 0
    finished: int = 0
    tokens: int = 0
    cost: float = 0.0
    excess_tokens: int = 0
    excess_cost: float = 0.0


class Budget:
    def __init__(self, limits: BudgetSpec) -> None:
        self._limits = limits
        self._calls = self._tokens = 0
        self._cost = 0.0
        self._expected: defaultdict[str, _Expected] = defaultdict(_Expected)
        self._queues: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._settled = asyncio.Event()

    def __str__(self) -> str:
        return f"{self._calls} calls ({self._tokens} tokens, cost {self._cost:.6g})"

    async def reserve(self, estimate: Bill) -> None:
        """Waits while the calls in flight may use up what is left. Must be followed by `settle`."""
        async with self._queues[estimate.model]:
            while self._must_wait(self._expected[estimate.model]):
                self._settled.clear()
                await self._settled.wait()
            if not self.reserve_now(estimate):
                raise BudgetSpent(self, self._reached())

    def reserve_now(self, estimate: Bill) -> bool:
        if self._reached():
            return False
        self._calls += 1
        self._expect(estimate, 1)
        return True

    def settle(self, estimate: Bill, bill: Bill | None) -> None:
        """With no bill the call failed, and cost nothing."""
        expected = self._expect(estimate, -1)
        self._settled.set()
        if bill is None:
            self._calls -= 1
            return
        # A refusal says nothing of what an answer costs.
        expected.finished += bool(bill.tokens or bill.cost or not estimate.tokens)
        expected.excess_tokens = max(expected.excess_tokens, bill.tokens - estimate.tokens)
        expected.excess_cost = max(expected.excess_cost, bill.cost - estimate.cost)
        self._tokens += bill.tokens
        self._cost += bill.cost

    def _expect(self, estimate: Bill, calls: int) -> _Expected:
        expected = self._expected[estimate.model]
        expected.in_flight += calls
        expected.tokens += calls * estimate.tokens
        expected.cost += calls * estimate.cost
        return expected

    def _must_wait(self, own: _Expected) -> bool:
        if (self._limits.tokens is None and self._limits.cost is None) or self._reached():
            return False
        # Little is known of a model's bills at first, so its calls start alone and double.
        if own.in_flight > own.finished:
            return True
        busy = [expected for expected in self._expected.values() if expected.in_flight]
        tokens = sum(expected.tokens + expected.in_flight * expected.excess_tokens for expected in busy)
        cost = sum(expected.cost + expected.in_flight * expected.excess_cost for expected in busy)
        return self._reached(tokens, cost) is not None

    def _reached(self, more_tokens: int = 0, more_cost: float = 0.0) -> str | None:
        used = {"calls": self._calls, "tokens": self._tokens + more_tokens, "cost": self._cost + more_cost}
        for name, amount in used.items():
            if (limit := getattr(self._limits, name)) is not None and amount >= limit:
                return f"{name} ({limit})"
        return None
