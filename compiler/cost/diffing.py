"""What an edit costs: the steps that would run again after a finished run of the old spec, and why."""

import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from ..planning.plan import Plan
from ..tables import table
from .bill import Line, bill, table_of, total_of
from .edits import Edit, at_prices_of, contents_for, edits
from .fingerprints import counts_of, fingerprints
from .measures import Measure, decider_of
from .spans import Span

Verdict = Literal["new", "changed", "follows", "goes on", "removed"]

_COUNTS = {"questions.count": "questions", "cold_start.count": "cold_start", "select.count": "rollouts"}
_FIRST_RANDOM = ("walk", "split")
_MEANINGS: dict[Verdict, str] = {
    "changed": "runs again. A call that is the same as before is replayed.",
    "follows": "runs again on what an edited step gives. It replays the calls for questions that stay as they were.",
    "goes on": "keeps what it has paid for, and pays only for more.",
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
        rows = [(rerun.step, rerun.verdict, ", ".join(rerun.because)) for rerun in self.reruns]
        lines += ["", *table([("step", "verdict", "because of"), *rows])]
        lines += textwrap.wrap(f"Unchanged: {', '.join(self.unchanged)}.", 120) if self.unchanged else []
        verdicts = {rerun.verdict for rerun in self.reruns if rerun.cost}
        lines += [f"{verdict}: {meaning}" for verdict, meaning in _MEANINGS.items() if verdict in verdicts]
        if not (costs := [rerun.cost for rerun in self.reruns if rerun.cost and rerun.cost.calls.high]):
            return "\n".join([*lines, "", "There is nothing to pay."])
        priced = table_of(costs, self.total, {})
        if guessed := [cost.step for cost in costs if not cost.sample]:
            priced.append(f"Not measured: {', '.join(guessed)}. `unibrowse preview` narrows these ranges.")
        lines += ["", "To pay, on top of a finished run of the first:", "", *priced, self.unpriced_note]
        return "\n".join(lines).rstrip()


def diff(old: Plan, new: Plan, measures: Sequence[Measure] = ()) -> Diff:
    """`measures` calibrate the cost."""
    contents = contents_for(old, new)
    made = edits(old, new, contents)
    before, after = fingerprints(old, contents), fingerprints(new, contents)
    bills = [bill(plan, measures, on_empty_store=True) for plan in (at_prices_of(new, old), new)]
    old_lines, new_lines = ({line.step: line for line in one.lines} for one in bills)
    causes = _causes(old, new, made)
    counts = _counts(new, made)
    reruns = []
    for step in (planned.id for planned in new.steps):
        decider, because = decider_of(step, new), causes[step] + counts[step]
        verdict: Verdict
        if step not in before:
            verdict, because = "new", _own(step, made) or because
        elif before[step].own != after[step].own:
            verdict = "changed"
        elif before[step].whole != after[step].whole:
            verdict = "follows"
        else:
            has_quota = decider == "questions" or counts_of(new.source.spec)[2] is not None
            verdict, because = "goes on", counts[step] + (causes[decider] if has_quota else ())
            if not because:
                continue
        cost = _cost(verdict, because, old_lines.get(step), new_lines[step], made) if step in new_lines else None
        reruns.append(Rerun(step, verdict, because, cost))
    unchanged = tuple(step.id for step in new.steps if all(step.id != rerun.step for rerun in reruns))
    reruns += [Rerun(step, "removed", _own(step, made), None) for step in before if step not in after]
    total = total_of([rerun.cost for rerun in reruns if rerun.cost])
    return Diff(tuple(made), tuple(reruns), unchanged, total, bills[1].unpriced_note)


def _own(step: str, made: list[Edit]) -> tuple[str, ...]:
    return tuple(edit.key for edit in made if step in edit.steps and edit.key not in _COUNTS)


def _causes(old: Plan, new: Plan, made: list[Edit]) -> dict[str, tuple[str, ...]]:
    """By step, the edits to it and to whatever it follows in either plan. Counts are not among them."""
    reached: dict[str, set[str]] = {}
    for step in (*old.steps, *new.steps):
        keys = {*_own(step.id, made), *(key for name in step.inputs for key in reached[name])}
        reached[step.id] = reached.get(step.id, set()) | keys | ({"seed"} if step.id in _FIRST_RANDOM else set())
    return {step: tuple(edit.key for edit in made if edit.key in keys) for step, keys in reached.items()}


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
                keys = {key for key in changed if _COUNTS[key] == step.id}
                keys |= {"questions.count"} if own_counts[step.id] is None else set()
            reached[step.id] = keys
    return {step: tuple(key for key in changed if key in keys) for step, keys in reached.items()}


def _cost(verdict: Verdict, because: tuple[str, ...], old: Line | None, new: Line, made: list[Edit]) -> Line:
    if old is None:
        return new
    if verdict == "goes on" and _COUNTS.keys() >= set(because):
        return _each(old, new, lambda was, now: now.beyond(was))
    if verdict == "goes on":  # A later step may now drop more of what this one gives.
        return _each(old, new, lambda was, now: Span(0, now.beyond(was).likely, max(0, now.high - was.likely)))
    if because == ("rollouts.per_question",):
        [edit] = (edit for edit in made if edit.key in because)
        return _each(old, old, lambda was, _: was * (max(0, edit.new - edit.old) / edit.old) * Span(0.5, 1, 1.5))
    if "seed" in because or old.models.isdisjoint(
        new.models
    ):  # They are in the key of every model call, and of no web call.
        return replace(new, web_calls=replace(new.web_calls, low=0))
    return _each(old, new, lambda was, now: replace(now, low=max(0, now.low - was.high)))


def _each(old: Line, new: Line, combine: Callable[[Span, Span], Span]) -> Line:
    calls, tokens_in, tokens_out, web_calls, cost = map(combine, old.amounts, new.amounts)
    return Line(new.step, calls, tokens_in, tokens_out, web_calls, cost, sample=new.sample, is_rough=new.is_rough)
