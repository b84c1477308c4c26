"""How many questions a run makes, and how many of them each agent step tries."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import ceil, floor

from ..planning.quotas import next_round
from ..spec import Spec
from .extrapolation import leeway
from .measures import Measure
from .spans import Span

_TRIES = {"cold_start": Span(1, 1.8, 4), "rollouts": Span(1, 2.5, 6)}
"""Questions that go into a step for each that it keeps, until that is measured."""
_UNEVEN_SHARE, _UNEVEN_QUESTIONS = 0.06, 3
"""Questions with one target go to one split together, so a split's size is only near its share."""


@dataclass(frozen=True)
class Amounts:
    questions: Span
    """With those that are drawn to meet `cold_start.count` and `select.count`."""
    tried: dict[str, Span]


def amounts(spec: Spec, measured: Mapping[str, Measure]) -> Amounts:
    """`measured` holds, by step, only what was measured with these very settings."""
    asked = questions = _asked(spec, measured.get("questions"))
    share = spec.split.train / (2 if spec.cold_start and spec.rollouts else 1)
    tried = {}
    for place, (step, section) in enumerate((("cold_start", spec.cold_start), ("rollouts", spec.select)), 1):
        measure = measured.get(step)
        if section and section.count and share:
            tried[step] = _tried_for(section.count, step, measure)
            drawn = tried[step] * (1 / share) * Span(1 - 2 * _UNEVEN_SHARE, 1, 1 + _UNEVEN_SHARE)
            drawn += Span(-1, 0, 1) * (_UNEVEN_QUESTIONS / share)
            if measure and measure.kept >= section.count:
                drawn = drawn.at_most(measure.drawn)
            rounded = Span(*(_in_rounds(spec.questions.count, point) for point in drawn.points))
            questions = questions if spec.questions.takes_every_row else questions.at_least(rounded)
        elif measure and measure.counts[place] is None:
            more = asked.beyond(measure.counts[0] or asked)
            tried[step] = share_of(more, share) + measure.entered if more.high else _part_of(measure, asked)
        else:
            tried[step] = share_of(asked, share)
    return Amounts(questions, tried)


def share_of(whole: Span | int, share: float) -> Span:
    low, likely, high = (Span.of(whole) * share).points
    if share in (0, 1):
        return Span(floor(low), likely, ceil(high))
    low, high = low * (1 - _UNEVEN_SHARE) - _UNEVEN_QUESTIONS, high * (1 + _UNEVEN_SHARE) + _UNEVEN_QUESTIONS
    return Span(max(0, floor(low)), likely, ceil(high))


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
