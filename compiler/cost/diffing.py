"""What an edit costs: the steps that would run again after a finished run of the old spec, and why."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from textwrap import fill, indent
from typing import Literal

from ..planning.plan import Plan
from .bill import bill
from .edits import COUNTS, Edit, at_prices_of, contents_for, edits
from .fingerprints import counts_of, fingerprints
from .lines import Line, table_of, total_of
from .measures import SIEVES, Measure, decider_of
from .replays import less_replays

Verdict = Literal["new", "changed", "follows", "goes on", "removed"]

_FIRST_RANDOM = ("walk", "split")
_TRAINING = ("sft", "grpo")
_NO_RERUN = "No step would run again, and there is nothing to pay."
_MEANINGS: dict[Verdict, str] = {
    "changed": "runs again, and replays each call that is the same as before",
    "follows": "runs again, and replays the calls for questions that stay as they were",
    "goes on": "keeps what it has paid for, and pays only for more",
}


@dataclass(frozen=True)
class Rerun:
    step: str
    verdict: Verdict
    because: tuple[str, ...]
    """The keys of the edits."""
    cost: Line | None
    """None for a step that calls nobody."""


@dataclass(frozen=True)
class Diff:
    edits: tuple[Edit, ...]
    reruns: tuple[Rerun, ...]
    unchanged: tuple[str, ...]
    total: Line
    unpriced_note: str

    def describe(self) -> str:
        if not self.edits:
            return "The two specs have the same settings and inputs."
        causes = {key for rerun in self.reruns for key in rerun.because}
        made = [f"{edit}{'' if edit.key in causes else '  (changes no step)'}" for edit in self.edits]
        parts = [self._steps(), self._notes(causes), self._costs()] if self.reruns else [[_NO_RERUN]]
        return "\n\n".join("\n".join(part) for part in (made, *parts) if part)

    def _steps(self) -> list[str]:
        groups = defaultdict(list)
        for rerun in self.reruns:
            groups[f"{rerun.verdict}, because of {', '.join(rerun.because)}"].append(rerun.step)
        groups["unchanged"] += self.unchanged
        return [f"{why}:\n{indent(fill(', '.join(steps), 118), '  ')}" for why, steps in groups.items() if steps]

    def _notes(self, causes: set[str]) -> list[str]:
        verdicts = {rerun.verdict for rerun in self.reruns if rerun.cost}
        notes = [f"A step that {verdict} {meaning}." for verdict, meaning in _MEANINGS.items() if verdict in verdicts]
        if trained := [one.step for one in self.reruns if one.step in _TRAINING and one.verdict != "removed"]:
            notes.append(f"Training runs again ({', '.join(trained)}). The bill has no figure for its time.")
        if any(key.startswith("models.") and key.endswith(".base_url") for key in causes):
            notes.append("A model is known by its address. With a `revision` it keeps its calls when it moves.")
        return notes

    def _costs(self) -> list[str]:
        if not (costs := [rerun.cost for rerun in self.reruns if rerun.cost and rerun.cost.calls.high]):
            return ["There is nothing to pay."]
        head = "To pay, on top of a finished run of the first:"
        return [head, "", *table_of(costs, self.total, {}), *filter(None, [self.unpriced_note])]


def diff(old: Plan, new: Plan, measures: Sequence[Measure] = ()) -> Diff:
    """`measures` calibrate the cost."""
    contents = contents_for(old, new)
    made = edits(old, new, contents)
    before, after = fingerprints(old, contents), fingerprints(new, contents)
    bills = [bill(plan, measures, on_empty_store=True) for plan in (at_prices_of(new, old), new)]
    old_lines, new_lines = ({line.step: line for line in one.lines} for one in bills)
    causes, counts = _causes(old, new, made), _counts(new, made)
    had, wanted = (one.amounts.questions.likely for one in bills)
    more = max(0, 1 - had / max(1, wanted))
    reruns = []
    for step in (planned.id for planned in new.steps):
        because = _in_order(made, *causes[step], *counts[step])
        verdict: Verdict
        if step not in before:
            verdict, because = "new", _own(step, made) or because
        elif before[step].own != after[step].own:
            verdict = "changed"
        elif before[step].whole != after[step].whole or (counts[step] and _needs_training(step, new)):
            verdict = "follows"
        else:
            stricter = (key for sieve in _sieves_of(step, new) for key in causes[sieve])
            verdict, because = "goes on", _in_order(made, *counts[step], *stricter)
            if not because:
                continue
        if (cost := new_lines.get(step)) and step in old_lines:
            reasons = [edit for edit in made if edit.key in because]
            cost = less_replays(old_lines[step], cost, reasons, verdict == "goes on", more)
        reruns.append(Rerun(step, verdict, because, cost))
    unchanged = tuple(step.id for step in new.steps if all(step.id != rerun.step for rerun in reruns))
    reruns += [Rerun(step, "removed", _own(step, made), None) for step in before if step not in after]
    total = total_of([rerun.cost for rerun in reruns if rerun.cost])
    return Diff(tuple(made), tuple(reruns), unchanged, total, bills[1].unpriced_note)


def _in_order(made: list[Edit], *keys: str) -> tuple[str, ...]:
    return tuple(edit.key for edit in made if edit.key in keys)


def _needs_training(step: str, plan: Plan) -> bool:
    """More data gives another checkpoint, so such a step cannot just go on."""
    return step in _TRAINING or any(_needs_training(name, plan) for name in plan.step(step).inputs)


def _sieves_of(step: str, plan: Plan) -> list[str]:
    """The later steps that have a count to meet, so that this one does more where they drop more."""
    _, *counts = counts_of(plan.source.spec)
    counted = [sieve for sieve, count in zip(SIEVES.values(), counts, strict=True) if count is not None]
    if (decider := decider_of(step, plan)) == "questions":
        return [decider, *(sieve for sieve in counted if sieve in {planned.id for planned in plan.steps})]
    return [decider] if decider in counted else []


def _own(step: str, made: list[Edit]) -> tuple[str, ...]:
    return tuple(edit.key for edit in made if step in edit.steps and edit.key not in COUNTS)


def _causes(old: Plan, new: Plan, made: list[Edit]) -> dict[str, tuple[str, ...]]:
    """By step, the edits to it and to whatever it follows in either plan. Counts are not among them."""
    reached: dict[str, set[str]] = {}
    for step in (*old.steps, *new.steps):
        keys = {*_own(step.id, made), *(key for name in step.inputs for key in reached[name])}
        reached[step.id] = reached.get(step.id, set()) | keys | ({"seed"} if step.id in _FIRST_RANDOM else set())
    return {step: _in_order(made, *keys) for step, keys in reached.items()}


def _counts(new: Plan, made: list[Edit]) -> dict[str, tuple[str, ...]]:
    """By step, the edits of the counts that say how much it does."""
    changed = [edit.key for edit in made if edit.key in COUNTS]
    own_counts = dict(zip(COUNTS.values(), counts_of(new.source.spec), strict=True))
    reached: dict[str, set[str]] = {}
    for step in new.steps:
        if decider_of(step.id, new) == "questions" or step.id in _FIRST_RANDOM:
            reached[step.id] = set(changed)
        else:
            keys = {key for name in step.inputs for key in reached[name]}
            if step.id in own_counts:
                keys = {key for name in step.inputs if name in _TRAINING for key in reached[name]}
                keys |= {key for key in changed if COUNTS[key] == step.id}
                keys |= {"questions.count"} if own_counts[step.id] is None else set()
            reached[step.id] = keys
    return {step: _in_order(made, *keys) for step, keys in reached.items()}
