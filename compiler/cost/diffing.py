"""What an edit costs: the steps that would run again after a finished run of the old spec, and why."""

import textwrap
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from ..planning.plan import Plan
from .bill import Line, bill, table_of, total_of
from .edits import Edit, at_prices_of, contents_for, edits
from .fingerprints import counts_of, fingerprints
from .measures import BY_THE_ENTITY, SIEVES, Measure, decider_of
from .spans import Span

Verdict = Literal["new", "changed", "follows", "goes on", "removed"]

_COUNTS = {"questions.count": "questions", "cold_start.count": "cold_start", "select.count": "rollouts"}
_FIRST_RANDOM = ("walk", "split")
_TRAINING = ("sft", "grpo")
_MEANINGS: dict[Verdict, str] = {
    "changed": "changed runs again, and replays each call that is the same as before.",
    "follows": "follows runs again, and replays the calls for questions that stay as they were.",
    "goes on": "goes on keeps what it has paid for, and pays only for more.",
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
        lines = [f"{edit}{'' if edit.key in causes else '  (changes no step)'}" for edit in self.edits]
        if not self.reruns:
            return "\n".join([*lines, "", "No step would run again, and there is nothing to pay."])
        alike = defaultdict(list)
        for rerun in self.reruns:
            alike[f"{rerun.verdict}, because of {', '.join(rerun.because)}"].append(rerun.step)
        groups = [*alike.items(), *([("unchanged", list(self.unchanged))] if self.unchanged else [])]
        lines += ["", *(f"{why}:\n{_listed(steps)}" for why, steps in groups), ""]
        verdicts = {rerun.verdict for rerun in self.reruns if rerun.cost}
        lines += [f"A step that {meaning}" for verdict, meaning in _MEANINGS.items() if verdict in verdicts]
        if trained := [one.step for one in self.reruns if one.step in _TRAINING and one.verdict != "removed"]:
            lines.append(f"Training runs again ({', '.join(trained)}). The bill has no figure for its time.")
        if not (costs := [rerun.cost for rerun in self.reruns if rerun.cost and rerun.cost.calls.high]):
            return "\n".join([*lines, "There is nothing to pay."])
        priced = table_of(costs, self.total, {})
        if guessed := [cost.step for cost in costs if not cost.sample]:
            which = "Nothing is measured yet" if len(guessed) == len(costs) else f"Not measured: {', '.join(guessed)}"
            priced.append(f"{which}. `unibrowse preview` narrows these ranges.")
        lines += ["", "To pay, on top of a finished run of the first:", "", *priced, self.unpriced_note]
        return "\n".join(lines).rstrip()


def diff(old: Plan, new: Plan, measures: Sequence[Measure] = ()) -> Diff:
    """`measures` calibrate the cost."""
    contents = contents_for(old, new)
    made = edits(old, new, contents)
    before, after = fingerprints(old, contents), fingerprints(new, contents)
    bills = [bill(plan, measures, on_empty_store=True) for plan in (at_prices_of(new, old), new)]
    old_lines, new_lines = ({line.step: line for line in one.lines} for one in bills)
    causes, counts = _causes(old, new, made), _counts(new, made)
    more = max(0, 1 - bills[0].questions.likely / max(1, bills[1].questions.likely))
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
            verdict, because = (
                "goes on",
                _in_order(made, *counts[step], *(key for one in _sieves_of(step, new) for key in causes[one])),
            )
            if not because:
                continue
        cost = _cost(verdict, because, old_lines.get(step), new_lines[step], made, more) if step in new_lines else None
        reruns.append(Rerun(step, verdict, because, cost))
    unchanged = tuple(step.id for step in new.steps if all(step.id != rerun.step for rerun in reruns))
    reruns += [Rerun(step, "removed", _own(step, made), None) for step in before if step not in after]
    total = total_of([rerun.cost for rerun in reruns if rerun.cost])
    return Diff(tuple(made), tuple(reruns), unchanged, total, bills[1].unpriced_note)


def _listed(steps: list[str]) -> str:
    return textwrap.fill(", ".join(steps), 120, initial_indent="  ", subsequent_indent="  ")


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
    return tuple(edit.key for edit in made if step in edit.steps and edit.key not in _COUNTS)


def _causes(old: Plan, new: Plan, made: list[Edit]) -> dict[str, tuple[str, ...]]:
    """By step, the edits to it and to whatever it follows in either plan. Counts are not among them."""
    reached: dict[str, set[str]] = {}
    for step in (*old.steps, *new.steps):
        keys = {*_own(step.id, made), *(key for name in step.inputs for key in reached[name])}
        reached[step.id] = reached.get(step.id, set()) | keys | ({"seed"} if step.id in _FIRST_RANDOM else set())
    return {step: _in_order(made, *keys) for step, keys in reached.items()}


def _counts(new: Plan, made: list[Edit]) -> dict[str, tuple[str, ...]]:
    """By step, the edits of the counts that say how much it does."""
    changed = [edit.key for edit in made if edit.key in _COUNTS]
    own_counts = dict(zip(_COUNTS.values(), counts_of(new.source.spec), strict=True))
    reached: dict[str, set[str]] = {}
    for step in new.steps:
        if decider_of(step.id, new) == "questions" or step.id in _FIRST_RANDOM:
            reached[step.id] = set(changed)
        else:
            keys = {key for name in step.inputs for key in reached[name]}
            if step.id in own_counts:
                keys = {key for name in step.inputs if name in _TRAINING for key in reached[name]}
                keys |= {key for key in changed if _COUNTS[key] == step.id}
                keys |= {"questions.count"} if own_counts[step.id] is None else set()
            reached[step.id] = keys
    return {step: _in_order(made, *keys) for step, keys in reached.items()}


def _cost(
    verdict: Verdict, because: tuple[str, ...], old: Line | None, new: Line, made: list[Edit], more: float
) -> Line:
    """`more` is the share of the new run's questions that are beyond the old one's."""
    if old is None:
        return new
    if verdict == "goes on" and _COUNTS.keys() >= set(because):
        # A guess that is capped by the world's size does not show that the world is used up.
        is_capped = new.step in BY_THE_ENTITY and not new.sample
        return _each(old, new, lambda was, now: now.beyond(was).at_least(now * Span(0, 0.5, 1) * (more * is_capped)))
    if verdict == "goes on":  # A later step may now drop more of what this one gives.
        return _each(old, new, lambda was, now: Span(0, now.beyond(was).likely, max(0, now.high - was.likely)))
    if new.step == "rollouts" and because == ("rollouts.per_question",):
        [edit] = (edit for edit in made if edit.key in because)
        return _each(old, old, lambda was, _: was * (max(0, edit.new - edit.old) / edit.old) * Span(0.5, 1, 1.5))
    # The seed and the model are in the key of every model call, and of no web call.
    if "seed" in because or old.models.isdisjoint(new.models):
        return replace(new, web_calls=replace(new.web_calls, low=0))
    return _each(old, new, lambda was, now: replace(now, low=max(0, now.low - was.high)))


def _each(old: Line, new: Line, combine: Callable[[Span, Span], Span]) -> Line:
    calls, tokens_in, tokens_out, web_calls, cost = map(combine, old.amounts, new.amounts)
    return Line(new.step, calls, tokens_in, tokens_out, web_calls, cost, sample=new.sample, is_rough=new.is_rough)
