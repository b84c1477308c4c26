"""What one run paid for and what it had from the store, for run.json."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from ..models.budget import Bill

_TOKENS = ("prompt", "completion", "cached", "reasoning")


@dataclass(slots=True)
class _Line:
    step: str
    kind: str
    payee: str
    paid: int = 0
    cached: int = 0
    tokens: dict[str, int] = field(default_factory=lambda: dict.fromkeys(_TOKENS, 0))
    cost: float = 0.0


class Ledger:
    def __init__(self, kinds: Sequence[str]) -> None:
        self._kinds = kinds
        self._lines: dict[tuple[str, ...], _Line] = {}

    def count_cached(self, step: str, kind: str) -> None:
        self._line(step, kind, "").cached += 1

    def count_paid(self, step: str, kind: str, bill: Bill) -> None:
        line = self._line(step, kind, bill.model)
        line.paid += 1
        line.cost += bill.cost
        for part in _TOKENS:
            line.tokens[part] += getattr(bill, part)

    def summary(self) -> dict[str, Any]:
        """Calls, tokens and cost: in all, by model and by step."""
        by_model: defaultdict[str, list[_Line]] = defaultdict(list)
        by_step: defaultdict[str, list[_Line]] = defaultdict(list)
        for _, line in sorted(self._lines.items()):
            by_model[line.payee].append(line)
            by_step[line.step].append(line)
        return self._total(list(self._lines.values())) | {
            "by_model": {
                name: self._total(lines) | {"calls": sum(line.paid for line in lines)}
                for name, lines in sorted(by_model.items())
                if name
            },
            "by_step": {step: self._total(lines) for step, lines in by_step.items()},
        }

    def _line(self, step: str, kind: str, payee: str) -> _Line:
        if (key := (step, kind, payee)) not in self._lines:
            self._lines[key] = _Line(*key)
        return self._lines[key]

    def _total(self, lines: Sequence[_Line]) -> dict[str, Any]:
        calls = {kind: {"paid": 0, "cached": 0} for kind in self._kinds}
        for line in lines:
            calls[line.kind]["paid"] += line.paid
            calls[line.kind]["cached"] += line.cached
        return {
            "calls": calls,
            "tokens": {part: sum(line.tokens[part] for line in lines) for part in _TOKENS},
            "cost": round(sum((line.cost for line in lines), 0.0), 9),
        }
