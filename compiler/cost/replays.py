"""What is left of a step's cost once it has replayed the calls of a run from before an edit."""

from collections.abc import Callable
from dataclasses import replace

from .edits import COUNTS, Edit
from .lines import Line
from .measures import BY_THE_ENTITY
from .spans import Span

_REPEATS = {"rollouts.per_question": "rollouts", "eval.runs": "eval"}
"""The settings that multiply a step's episodes. The earlier ones stay as they were."""


def less_replays(old: Line, new: Line, edits: list[Edit], goes_on: bool, more: float) -> Line:
    """`edits` are those that reach the step. `more` is the share of the new run's questions beyond the old one's."""
    because = [edit.key for edit in edits]
    if goes_on and COUNTS.keys() >= set(because):
        # A guess that is capped by the world's size does not show that the world is used up.
        is_capped = new.step in BY_THE_ENTITY and not new.sample
        return _each(old, new, lambda was, now: now.beyond(was).at_least(now * Span(0, 0.5, 1) * (more * is_capped)))
    # A later step may now drop more of what this one gives. Or a question gets more tries.
    if goes_on or (new.step, because) == ("cold_start", ["cold_start.tries"]):
        return _each(old, new, lambda was, now: Span(0, now.beyond(was).likely, max(0, now.high - was.likely)))
    if [new.step] == [_REPEATS.get(key) for key in because]:
        [edit] = edits
        return _each(old, old, lambda was, _: was * (max(0, edit.new - edit.old) / edit.old) * Span(0.5, 1, 1.5))
    # The seed and the model are in the key of every model call, and of no web call.
    if "seed" in because or old.models.isdisjoint(new.models):
        return replace(new, web_calls=replace(new.web_calls, low=0))
    return _each(old, new, lambda was, now: replace(now, low=max(0, now.low - was.high)))


def _each(old: Line, new: Line, combine: Callable[[Span, Span], Span]) -> Line:
    calls, tokens_in, tokens_out, web_calls, cost = map(combine, old.amounts, new.amounts)
    return Line(new.step, calls, tokens_in, tokens_out, web_calls, cost, sample=new.sample, is_rough=new.is_rough)
