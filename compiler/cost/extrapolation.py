"""From the calls of a sample of questions to those of more.

Questions share calls: an entity is looked up once, and a search is made once. So the next question costs what the
sample's questions needed and did not share (Good and Turing's estimate), and that falls as more is fetched.
"""

from math import exp, hypot, log, sqrt

from ..sections.verify import SCREENED_AT_ONCE
from .measures import SIEVES, Measure, Tally
from .spans import Span

_ERRORS = 2.2
"""Standard errors to each side, in a large sample."""
_UNSEEN = 3
"""What a sample never met may well happen this many times in another of its size."""
_UNSEEN_VARIANCE = 0.25
"""For a sample whose questions all happened to cost the same."""
_SHARING_MODELS = ("enrich", "vision")


def leeway(variance: float, sample: float, more: float) -> Span:
    """A factor for a sum over `more` items, from the mean of a sample. `variance` is relative to the squared mean."""
    if not (sample and more):
        return Span.of(1)
    width = min(3, (_ERRORS + 3 / sample) * sqrt(variance * (1 / sample + 1 / max(1, more))))
    return Span(exp(-width), 1, exp(width))


def unseen_calls(sample: int, more: Span) -> Span:
    return Span(0, 0, _UNSEEN * more.high / sample)


def further_calls(tally: Tally, measure: Measure, sample: int, more: Span) -> Span:
    """For `more` questions after the `sample`, which is those that entered the step or those that were kept."""
    if not more.high:
        return Span()
    variance = _UNSEEN_VARIANCE / sample if measure.step in SIEVES else measure.dropped_share
    if measure.step == "screen":
        return _screened(tally, sample, more, leeway(variance, sample, more.likely))
    if not tally.once:
        return unseen_calls(sample, more)
    # Only some modes go to `vision`, and their shares are exact.
    among = tally.users if measure.step == "vision" else measure.entered
    variance += max(0, tally.squares / tally.once**2 - 1 / max(1, among)) * sample
    chance = leeway(variance, sample, more.likely or more.high)
    is_shared = not tally.is_model or measure.step in _SHARING_MODELS
    fading = _fading(tally) if is_shared else Span()

    def calls(times: float, rate: float, tail: float) -> float:
        return tally.once * _area(times / sample, rate, tail)

    # In a world of a few entities the new calls die away at once, and on the web they thin out slowly.
    likely = calls(more.likely, fading.likely, 2)
    lows = calls(more.low, fading.likely, 2), likely * chance.low, calls(more.likely, fading.high, 50)
    most = calls(more.high, fading.likely, 2)
    highs = most, likely + most * (chance.high - 1), calls(more.likely, fading.low, min(1, fading.low))
    # The three doubts are independent: how many questions, what each costs, and how much they share.
    low = likely / exp(hypot(*(_log_ratio(likely, end) for end in lows)))
    return Span(low, likely, likely + hypot(*(end - likely for end in highs)))


def _screened(tally: Tally, sample: int, more: Span, chance: Span) -> Span:
    """Each quota has a batch under way, of which the sample used only a part."""
    batches = tally.users / SCREENED_AT_ONCE
    each = Span(batches, batches, batches + tally.once) * (1 / sample)
    return (each * more * chance + Span(batches - tally.calls, 0, tally.calls)).at_least(0)


def _fading(tally: Tally) -> Span:
    """How fast the share of new calls falls, for each further sample's worth of questions."""
    together = tally.squares / tally.once  # One question's calls come in a bunch, so they are fewer observations.
    pairs = Span(0, 0.25, 1) * tally.borrowed + tally.twice
    errors = (_ERRORS * sqrt(together * (end + together)) for end in (pairs.low, pairs.high))
    return (pairs + Span(-next(errors), 0, next(errors))).at_least(0) * (2 / tally.once)


def _area(samples: float, rate: float, tail: float) -> float:
    """The integral of (1 + rate * t / tail) ** -tail. With a large `tail` that is exp(-rate * t)."""
    if not (rate and tail):
        return samples
    tail = min(tail, 0.99) if tail <= 1 else tail
    return tail / rate / (1 - tail) * (float((1 + rate * samples / tail) ** (1 - tail)) - 1)


def _log_ratio(likely: float, end: float) -> float:
    return log(likely / end) if end else 30
