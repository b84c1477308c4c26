"""How many questions a run makes, and how many of them each agent step tries."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import ceil, floor, hypot, sqrt

from ..planning.quotas import next_round
from ..spec import Spec
from .extrapolation import leeway
from .measures import Measure
from .spans import Span

_TRIES = {"cold_start": Span(1, 1.8, 4), "rollouts": Span(1, 2.5, 6)}
"""Questions that go into a step for each that it keeps, until that is measured."""
_DRIFT = 0.25
"""Questions with one target go to one split together, so the smaller side of a split may be off by this share."""
_ODD_ONES = 1.5
"""Two pools take the questions of each mode in turn, so one of them may be this far from half."""


@dataclass(frozen=True)
class Amounts:
    questions: Span
    """With those that are drawn to meet `cold_start.count` and `select.count`."""
    tried: dict[str, Span]


def amounts(spec: Spec, measured: Mapping[str, Measure]) -> Amounts:
    """`measured` holds, by step, only what was measured with these very settings."""
    asked = questions = _asked(spec, measured.get("questions"))
    train, pools, tried = spec.split.train, 2 if spec.cold_start and spec.rollouts else 1, {}
    for place, (step, section) in enumerate((("cold_start", spec.cold_start), ("rollouts", spec.select)), 1):
        measure = measured.get(step)
        if section and section.count and train:
            tried[step] = _tried_for(section.count, step, measure)
            drawn = (tried[step] + _unevenness(tried[step] * (pools / train), train, pools)) * (pools / train)
            if measure and measure.kept >= section.count:
                drawn = drawn.at_most(measure.drawn)
            rounded = Span(*(_in_rounds(spec.questions.count, point) for point in drawn.points))
            questions = questions if spec.questions.takes_every_row else questions.at_least(rounded)
        elif measure and measure.counts[place] is None:
            more = asked.beyond(measure.counts[0] or asked)
            tried[step] = share_of(more, train, pools) + measure.entered if more.high else _part_of(measure, asked)
        else:
            tried[step] = share_of(asked, train, pools)
    return Amounts(questions, tried)


def share_of(questions: Span, share: float, pools: int = 1) -> Span:
    """Those in a split, or in one of its pools."""
    low, likely, high = (questions * (share / pools) + _unevenness(questions, share, pools)).points
    return Span(max(0, floor(low)), likely, ceil(high))


def _unevenness(questions: Span, share: float, pools: int) -> Span:
    def either_way(count: float) -> float:
        by_drops, by_targets = 2 * sqrt(count * share * (1 - share)), _DRIFT * count * min(share, 1 - share)
        return hypot(by_drops / pools, by_targets / pools, _ODD_ONES * (pools - 1))

    return Span(-either_way(questions.low), 0, either_way(questions.high)) if share else Span()


def _asked(spec: Spec, measure: Measure | None) -> Span:
    if not (spec.questions.takes_every_row and measure and measure.entered):
        return Span.of(spec.questions.count)
    rows = measure.rows - measure.entered
    return (_passing(measure, rows) * (rows * measure.kept / measure.entered)).at_most(rows) + measure.kept


def _part_of(measure: Measure, asked: Span) -> Span:
    return asked * (measure.entered / measure.counts[0]) if measure.counts[0] else Span.of(measure.entered)


def _tried_for(count: int, step: str, measure: Measure | None) -> Span:
    if not (measure and measure.entered):
        return _TRIES[step] * count
    if not measure.kept:
        return (_TRIES[step] * (count * measure.entered / 2)).at_least(count + measure.entered)
    each, more = measure.entered / measure.kept, count - measure.kept
    if more <= 0:
        return Span.of(count * each)
    return (_passing(measure, more) * (more * each)).at_least(more) + measure.entered


def _passing(measure: Measure, more: int) -> Span:
    return leeway(measure.dropped_share, measure.kept, more)


def _in_rounds(count: int, needed: float) -> int:
    while count < needed:
        count = next_round(count)
    return count
