"""Runs the first few questions of a plan, which the full run then finds paid for."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from math import ceil
from pathlib import Path
from typing import Any

from .compiler.cost.amounts import Amounts
from .compiler.cost.bill import Bill, bill
from .compiler.cost.lines import total_of
from .compiler.cost.measures import LOOKAHEAD, SIEVES
from .compiler.planning.lower import lower
from .compiler.planning.plan import Plan, Step, digest
from .compiler.sections.agent import BudgetSpec
from .compiler.sections.export import ExportSpec
from .compiler.sections.marks import CHECKPOINTS
from .compiler.spec import Spec
from .runner import run
from .runtime.job import OnProgress
from .runtime.operators.operator import Operator
from .runtime.results import Results, ShortCount
from .runtime.storage.records import DEFAULT_STORE, measures

FOLDER = "previews"
_FIRST, _MOST, _MOST_SHARE = 10, 320, 0.02
_NEARLY = 0.85
"""A sample that is this near the most would gain little from another round."""
_CLOSE = 1 / 9
"""The top of a range with this spread is 1.25 times its bottom, so both are within 25% of anything between them."""
_SAMPLES_AHEAD, _FARTHEST = 16, 2000
"""How far the free stream is read, in samples and in questions."""


@dataclass(frozen=True)
class Preview:
    results: Results
    """Its output, which is in the store."""
    bill: Bill
    """What is left for the full run to pay."""
    calls: int
    """This and `cost` are what the preview paid."""
    cost: float
    most: int
    """The questions that it may go on to."""

    @property
    def spread(self) -> float:
        """Of the model calls or the web calls that are left, whichever is wider. Only measured steps count."""
        measured = total_of([line for line in self.bill.lines if line.sample])
        return max(measured.model_calls.spread, measured.web_calls.spread)

    @property
    def is_close(self) -> bool:
        return self.spread <= _CLOSE


def preview(
    plan: Plan,
    count: int | None = None,
    *,
    agents: bool = True,
    store: str | Path | None = None,
    operators: Sequence[Operator] = (),
    on_progress: OnProgress = lambda step, done, total: None,
    on_round: Callable[[Preview, int], None] = lambda so_far, next_size: None,
) -> Preview:
    """With no `count` it makes 10, and goes on until the bill is close, up to 320 or 2% of the run.

    It trains nothing. `agents` says whether the agent steps are sampled too. The spec's budget covers all of it.
    `on_round` is called each time that it is about to go on.
    """
    spec, out = plan.source.spec, Path(store or DEFAULT_STORE, FOLDER, plan.name)
    left, spent = bill(plan, measures(store)), {"calls": 0, "tokens": 0, "cost": 0.0}
    size = min(count or _FIRST, _surely_made(left))
    while True:
        try:
            sample = _sample(plan, size, agents, _less(spec.budget, spent), left.amounts)
            results = run(sample, out=out, store=store, operators=operators, on_progress=on_progress)
        except ShortCount as short:
            results = short.results
        summary = results.summary
        spent["calls"] += sum(calls["paid"] for calls in summary["calls"].values())
        spent["tokens"] += summary["tokens"]["prompt"] + summary["tokens"]["completion"]
        spent["cost"] += summary["cost"]
        left = bill(plan, measures(store))
        most = size if count else _largest_sample(left)
        made = Preview(results, left, int(spent["calls"]), spent["cost"], most)
        if made.is_close or size > _NEARLY * most or summary["shortfalls"]:
            return made
        size = _next_size(made, size)
        on_round(made, size)


def _next_size(made: Preview, size: int) -> int:
    """A range narrows with the root of the sample. But a small sample may take the run for longer than it is."""
    needed = min(4, (made.spread / _CLOSE) ** 2) * size
    return min(made.most, max(2 * size, ceil(min(needed, made.bill.amounts.questions.low / 2))))


def _largest_sample(left: Bill) -> int:
    """Past half of the run, what is left is so little that its range grows wider again."""
    half, share = (int(left.amounts.questions.likely * part) for part in (0.5, _MOST_SHARE))
    return min(_surely_made(left), max(half, 2 * _FIRST), max(_MOST, share))


def _surely_made(left: Bill) -> int:
    """The questions that the full run makes at the least. More might be paid for in vain."""
    return sys.maxsize if left.rows else max(1, int(left.amounts.questions.low))


def _less(budget: BudgetSpec, spent: dict[str, float]) -> BudgetSpec:
    return budget.model_copy(update={name: max(0, limit - spent[name]) for name, limit in budget if limit is not None})


def _sample(plan: Plan, size: int, agents: bool, budget: BudgetSpec, full: Amounts) -> Plan:
    spec = plan.source.spec
    changes: dict[str, Any] = {"train": None, "eval": None, "export": ExportSpec(graph=False), "budget": budget}
    changes["questions"] = spec.questions.model_copy(update={"count": size})
    for step, name in SIEVES.items():
        # The pool is used once. A count stands only where the full run may well try less than this pool.
        tried = (full.tried[step].low + full.tried[step].likely) / 2
        if (section := getattr(spec, name)) and section.count and tried >= _largest_pool(spec, size):
            changes[name] = section.model_copy(update={"count": None})
    sample = lower(replace(plan.source, spec=spec.model_copy(update=changes)))
    left_out = {name for name in SIEVES if not (agents and _replays(spec, name))}
    steps = (step for step in sample.steps if left_out.isdisjoint((step.id, *step.inputs)))
    horizon = ceil(min(_SAMPLES_AHEAD * size, _FARTHEST, full.questions.high, 1.25 * full.questions.likely))
    lookahead = Step(LOOKAHEAD, LOOKAHEAD, {"questions": horizon}, (), digest(LOOKAHEAD))
    return replace(sample, steps=(*steps, lookahead))


def _largest_pool(spec: Spec, size: int) -> int:
    """Two pools take the questions of each mode in turn, and the explored ones apart."""
    return (size + len(spec.questions.modes) + 1) // 2 if spec.cold_start and spec.rollouts else size


def _replays(spec: Spec, name: str) -> bool:
    """A checkpoint has to be trained, and a web that is frozen from a small run is not that of the full one."""
    section = getattr(spec, name)
    is_frozen_here = section and spec.web.live and section.web_in(spec.web) == "frozen"
    return bool(section) and section.agent not in CHECKPOINTS and not is_frozen_here
