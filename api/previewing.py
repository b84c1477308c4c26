"""Runs the first few questions of a plan, which the full run then finds paid for."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from .compiler.cost.bill import Bill, bill, total_of
from .compiler.planning.lower import lower
from .compiler.planning.plan import Plan
from .compiler.sections.agent import BudgetSpec
from .compiler.sections.marks import CHECKPOINTS
from .compiler.spec import ExportSpec, Spec
from .runner import run
from .runtime.job import OnProgress
from .runtime.operators.operator import Operator
from .runtime.records import DEFAULT_STORE, measures
from .runtime.results import Results, ShortCount

FOLDER = "previews"
_FIRST, _MOST = 10, 320
_SPREAD = 0.2
"""An end of such a range is within 25% of a true value near its middle."""


@dataclass(frozen=True)
class Preview:
    results: Results
    """Its output, which is in the store."""
    bill: Bill
    """What is left for the full run to pay."""
    calls: int
    """This and `cost` are what the preview paid."""
    cost: float


def preview(
    plan: Plan,
    count: int | None = None,
    *,
    agents: bool = True,
    store: str | Path | None = None,
    operators: Sequence[Operator] = (),
    on_progress: OnProgress = lambda step, done, total: None,
) -> Preview:
    """With no `count` it makes 10, and doubles that until the bill is close, up to half of the run or 320.

    It trains nothing. `agents` says whether the agent steps are sampled too. The spec's budget covers all of it.
    """
    spec, out = plan.source.spec, Path(store or DEFAULT_STORE, FOLDER, plan.name)
    whole = sys.maxsize if spec.questions.takes_every_row else spec.questions.count
    size = min(count or _FIRST, whole)
    limit = size if count else min(_MOST, whole, max(whole // 2, 2 * _FIRST))
    spent = {"calls": 0, "tokens": 0, "cost": 0.0}
    while True:
        try:
            sample = _sample(plan, size, agents, _less(spec.budget, spent))
            results = run(sample, out=out, store=store, operators=operators, on_progress=on_progress)
        except ShortCount as short:
            results = short.results
        summary = results.summary
        spent["calls"] += sum(calls["paid"] for calls in summary["calls"].values())
        spent["tokens"] += summary["tokens"]["prompt"] + summary["tokens"]["completion"]
        spent["cost"] += summary["cost"]
        left = bill(plan, measures(store))
        is_close = total_of([line for line in left.lines if line.sample]).calls.spread <= _SPREAD
        if is_close or size >= limit or summary["shortfalls"]:
            return Preview(results, left, int(spent["calls"]), spent["cost"])
        size = min(2 * size, limit)


def _less(budget: BudgetSpec, spent: dict[str, float]) -> BudgetSpec:
    return budget.model_copy(update={name: max(0, limit - spent[name]) for name, limit in budget if limit is not None})


def _sample(plan: Plan, size: int, agents: bool, budget: BudgetSpec) -> Plan:
    spec = plan.source.spec
    changes: dict[str, Any] = {"train": None, "eval": None, "export": ExportSpec(graph=False), "budget": budget}
    changes["questions"] = spec.questions.model_copy(update={"count": size})
    for name in ("cold_start", "select"):
        # The pool is used once. Only a smaller count stands, since the full run would not try all of the pool.
        if (section := getattr(spec, name)) and section.count and section.count >= _largest_pool(spec, size):
            changes[name] = section.model_copy(update={"count": None})
    sample = lower(replace(plan.source, spec=spec.model_copy(update=changes)))
    left_out = {name for name in ("cold_start", "rollouts") if not (agents and _replays(spec, name))}
    steps = (step for step in sample.steps if left_out.isdisjoint((step.id, *step.inputs)))
    return replace(sample, steps=tuple(steps))


def _largest_pool(spec: Spec, size: int) -> int:
    """Two pools take the questions of each mode in turn, and the explored ones apart."""
    return (size + len(spec.questions.modes) + 1) // 2 if spec.cold_start and spec.rollouts else size


def _replays(spec: Spec, name: str) -> bool:
    """A checkpoint has to be trained, and a web that is frozen from a small run is not that of the full one."""
    section = getattr(spec, name)
    is_frozen_here = section and spec.web.live and section.web_in(spec.web) == "frozen"
    return bool(section) and section.agent not in CHECKPOINTS and not is_frozen_here
