"""Tries again after passing failures, and tells a failing request from a failing endpoint.

The count of attempts alone cannot tell them apart, and would give up on good requests in a long spell of trouble.
So a request is given up only when two checks in its run of faults found the endpoint answering others.
"""

import random
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from itertools import count

from ..agent.policy import Outage
from ..calling.calls import Billed, Calls
from .budget import Bill
from .outcomes import Answer, Failure, Kind
from .server import Server

FAULTS_PER_CHECK = 6
_FIRST_WAIT = 0.1
_LONGEST_WAIT = 5.0
_PATIENCE_AT_START = 3.0
_LASTING = (Kind.REFUSED, Kind.OVERFLOW)

Attempt = Callable[[], Awaitable[Answer | Failure]]


class _Unanswered(Exception):
    pass


class Retrying:
    def __init__(self, label: str, patience: float, server: Server, calls: Calls) -> None:
        self._label, self._patience, self._server, self._calls = label, patience, server, calls
        self._longest_wait = min(_LONGEST_WAIT, patience / 20)
        self._answers = 0
        self._was_reached = False
        self._silent_since: float | None = None
        self._is_probing = False
        self._jitter = random.Random()

    async def until_answered(
        self, attempt: Attempt, probe: Attempt, bill: Callable[[Answer | None], Bill]
    ) -> Answer | Failure:
        """Gives an answer or a lasting refusal. `probe` is a trifling request, and `bill` prices it."""
        faults, next_check, is_suspect, answers_seen = 0, FAULTS_PER_CHECK, False, self._answers
        for tries in count():
            outcome = await self._tried(attempt)
            if isinstance(outcome, Answer) or outcome.kind in _LASTING:
                break
            if outcome.kind is not Kind.BUSY:
                faults += 1
                is_due = faults >= next_check
                if self._answers == answers_seen and (is_due or (faults > 1 and self._patience_left() <= 0)):
                    await self._probe(probe, bill)
                if is_due and self._answers > answers_seen:
                    if is_suspect:
                        self._silent_since = None
                        raise Outage(f"{self._label} keeps failing on this request: {outcome.words}")
                    is_suspect, next_check = True, faults + FAULTS_PER_CHECK
            answers_seen = self._answers
            self._stop_if_silent(outcome)
            if not outcome.retry_after:
                longest = min(_FIRST_WAIT * 2 ** min(tries, 20), self._longest_wait)
                await self._calls.sleep(self._jitter.uniform(longest / 2, longest))
        return outcome

    async def _tried(self, attempt: Attempt) -> Answer | Failure:
        outcome = await attempt()
        self._was_reached |= isinstance(outcome, Answer) or outcome.kind is not Kind.ABSENT
        if isinstance(outcome, Answer) or outcome.kind in _LASTING:
            self._answers += 1
            self._silent_since = None
        elif outcome.kind is Kind.FATAL:
            self._calls.stop(f"{self._label} will take no request: {outcome.words}")
        elif outcome.retry_after > self._patience:
            self._calls.stop(
                f"{self._label} asks for a wait of {outcome.retry_after:.0f} s, which is more than its patience: "
                f"{outcome.words}\n    run again later to resume"
            )
        else:
            self._silent_since = self._silent_since or time.monotonic()
            self._server.pause(outcome.retry_after)
        return outcome

    async def _probe(self, probe: Attempt, bill: Callable[[Answer | None], Bill]) -> None:
        """Where nobody else is asking, as at the end of a run, only a request of our own shows who is at fault."""

        async def pay() -> Billed:
            if isinstance(outcome := await self._tried(probe), Failure):
                raise _Unanswered
            return Billed(None, bill(outcome))

        if self._was_reached and not self._is_probing:
            self._is_probing = True
            try:
                with suppress(_Unanswered):
                    await self._calls.unstored("model", pay, bill(None))
            finally:
                self._is_probing = False

    def _patience_left(self) -> float:
        patience = self._patience if self._was_reached else min(self._patience, _PATIENCE_AT_START)
        return float("inf") if self._silent_since is None else self._silent_since + patience - time.monotonic()

    def _stop_if_silent(self, failure: Failure) -> None:
        if self._patience_left() <= 0 and not self._is_probing:
            how = f"has answered nobody for {self._patience:g} s" if self._was_reached else "cannot be reached"
            self._calls.stop(f"{self._label} {how}: {failure.words}\n    run again to resume once it is up")
