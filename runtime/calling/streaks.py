"""Stops the run where a model keeps failing at a task, and has its replies forgotten, so that it is asked again.

Tries count in the order in which they start. Bad ones end sooner, and would else seem to come in rows.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import count, takewhile
from typing import NamedTuple, NoReturn

from .calls import Calls

MOST_IN_A_ROW = 20
_QUOTED = 200


class Weight(Enum):
    MISTAKE = auto()
    """A working model makes many, so only a row from the very first try counts."""
    FAULT = auto()
    NONSENSE = auto()
    """Two of these and no pass stop even a step that is too small for a long row."""


@dataclass(frozen=True)
class Failure:
    case: Hashable
    """Repeats of one case count once."""
    weight: Weight
    cause: str
    """It goes on from "the model gave 20"."""
    reply: str
    forget: Callable[[], None]


class Try(NamedTuple):
    model: str
    task: str
    number: int


@dataclass
class _Streak:
    started: int = 0
    last_passed: int = -1
    failures: dict[int, Failure] = field(default_factory=dict)
    """By number, those since the last to pass."""


class Streaks:
    def __init__(self, calls: Calls) -> None:
        self._calls = calls
        self._by_model: defaultdict[str, defaultdict[str, _Streak]] = defaultdict(lambda: defaultdict(_Streak))
        self._given_up: set[str] = set()

    def start(self, model: str, task: str) -> Try:
        streak = self._by_model[model][task]
        streak.started += 1
        return Try(model, task, streak.started - 1)

    def passed(self, attempt: Try) -> None:
        streak = self._by_model[attempt.model][attempt.task]
        streak.last_passed = max(streak.last_passed, attempt.number)
        streak.failures = {
            number: one
            for number, one in streak.failures.items()
            if number > attempt.number and one.weight is not Weight.MISTAKE
        }

    def failed(self, attempt: Try, failure: Failure) -> None:
        model, task, number = attempt
        streak = self._by_model[model][task]
        if model in self._given_up:
            failure.forget()
            self._calls.raise_if_stopped()
        if number < streak.last_passed or (failure.weight is Weight.MISTAKE and streak.last_passed >= 0):
            return
        failures = streak.failures
        failures[number] = failure
        row = [n for side in (count(number), count(number - 1, -1)) for n in takewhile(failures.get, side)]
        counts = 0 in row or all(failures[n].weight is not Weight.MISTAKE for n in row)
        if counts and len({failures[n].case for n in row}) >= MOST_IN_A_ROW:
            quote = failure.reply and f" The last ends: {failure.reply[-_QUOTED:]!r}"
            self._stop(model, MOST_IN_A_ROW, f"{failure.cause}.{quote}")

    def require_sense(self) -> None:
        """For the end of a step. No reply is quoted, since nothing here could keep a benchmark's text out of it."""
        for model, streaks in sorted(self._by_model.items()):
            for _, streak in sorted(streaks.items()):
                nonsense = {one.case: one.cause for one in streak.failures.values() if one.weight is Weight.NONSENSE}
                if len(nonsense) > 1 and streak.last_passed < 0:
                    self._stop(model, len(nonsense), f"{nonsense.popitem()[1]}.")

    def _stop(self, model: str, failures: int, cause: str) -> NoReturn:
        self._given_up.add(model)
        for streak in self._by_model.pop(model).values():
            for failure in streak.failures.values():
                failure.forget()
        self._calls.stop(
            f'model "{model}" gave {failures} {cause}\n    mend or change the model, and run again to resume'
        )
