"""From the calls of a sample of questions to those of more.

Questions share calls: an entity is looked up once, and a search is made once. Where a step pays by the entity, those
to come are counted on the free stream. Elsewhere the next question costs what the sample's questions needed and did not
share (Good and Turing's estimate), and that falls as more is fetched.
"""

from collections.abc import Iterable
from math import exp, hypot, log, sqrt

from ..sections.verify import SCREENED_AT_ONCE
from .measures import BY_THE_ENTITY, SIEVES, Measure, Outlook, Tally
from .spans import Span

_ERRORS = 2.2
"""Standard errors to each side, in a large sample."""
_UNSEEN = 3
"""What a sample never met may well happen this many times in another of its size."""
_UNSEEN_IN_EPISODES = 0.25
"""A variance, for a sample whose questions all happened to cost the same. Elsewhere it is 1: one more is dropped."""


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
    if measure.step == "screen":
        return _screened(tally, sample, more, leeway(measure.dropped_share, sample, more.likely))
    if measure.step in BY_THE_ENTITY and measure.outlook and measure.outlook.once and tally.once:
        return _by_the_entity(tally, measure.outlook, sample, more)
    if not tally.once:
        return unseen_calls(sample, more)
    unseen = (_UNSEEN_IN_EPISODES if measure.step in SIEVES else 1) / sample
    chance = leeway(tally.variance + unseen, sample, more.likely or more.high)
    # One question's calls come in a bunch, so they are fewer observations.
    pairs, bunch = Span(0, 0.25, 1) * tally.borrowed + tally.twice, tally.squares / tally.once
    fading = Span() if tally.is_model else _fading(tally.once, pairs, bunch)
    by_count = Span(*(_areas(one / sample, fading).likely for one in more.points))
    doubts = by_count, chance * (by_count.likely or by_count.high), _areas(more.likely / sample, fading)
    calls = _together(by_count.likely, doubts) * tally.once
    if tally.is_model or not (measure.outlook and measure.outlook.once):
        return calls
    # One call for each question may be for its target. The stream avoids a target until the world has few others, so
    # the sample does not show how soon they come again.
    new = _new_entities(measure.outlook, measure.drawn, more.low / sample * measure.drawn).low
    for_targets = min(tally.users, tally.once)
    fewest = calls.low * (1 - for_targets / tally.once) + for_targets * new / measure.outlook.once * chance.low
    saved = max(0, calls.low - fewest)
    return calls + Span(-saved, -saved / 2, 0)


def _screened(tally: Tally, sample: int, more: Span, chance: Span) -> Span:
    """Each quota has a batch under way, of which the sample used only a part."""
    batches = tally.users / SCREENED_AT_ONCE
    each = Span(batches, batches, batches + tally.once) * (1 / sample)
    unused = max(0, tally.calls - batches)
    return (each * more * chance + Span(-unused, 0, unused + _UNSEEN)).at_least(0)


def _by_the_entity(tally: Tally, outlook: Outlook, sample: int, more: Span) -> Span:
    def entities(questions: float) -> float:
        return _new_entities(outlook, sample, questions).likely

    coming = leeway(outlook.variance + 1 / sample, sample, more.likely) * more.likely
    by_count, by_drops = (Span(*map(entities, questions.points)) for questions in (more, coming))
    new = by_count.likely
    # An entity's calls take in those for its rivals. The latest entities say more of that, but they are fewer.
    each = (tally.once / outlook.once + tally.calls / outlook.entities) / 2
    variance = tally.variance + outlook.missed + 1 / outlook.once
    chance = (leeway(variance, outlook.entities, new) * new + Span(-1, 0, 1)).at_least(0)
    found = _together(new, (by_count, by_drops, chance, _new_entities(outlook, sample, more.likely)))
    return found.at_most(max(new, outlook.most - outlook.entities)) * each


def _new_entities(outlook: Outlook, sample: int, more: float) -> Span:
    read = len(outlook.new)
    counted = (0, *outlook.new)[min(read, round(more))]
    if more <= read or not outlook.last_once:
        return Span.of(counted)
    fading = _fading(outlook.last_once, Span.of(outlook.last_twice), 1)
    guessed = _areas((more - read) / (sample + read), fading) * outlook.last_once
    return (guessed + counted).at_most(outlook.most - outlook.entities)


def _together(likely: float, doubts: Iterable[Span]) -> Span:
    """Each doubt is the range if it were the only one. They are independent."""
    lows, highs = zip(*((doubt.low, doubt.high) for doubt in doubts), strict=True)
    below = hypot(*(log(likely / low) for low in lows)) if likely and all(lows) else None
    return Span(0 if below is None else likely / exp(below), likely, likely + hypot(*(high - likely for high in highs)))


def _fading(once: int, pairs: Span, bunch: float) -> Span:
    """How fast the share of new calls falls, for each further sample's worth of questions."""
    errors = (_ERRORS * sqrt(bunch * (end + bunch)) for end in (pairs.low, pairs.high))
    return (pairs + Span(-next(errors), 0, next(errors))).at_least(0) * (2 / once)


def _areas(samples: float, fading: Span) -> Span:
    """In a world of a few entities the new calls die away at once, and on the web they thin out slowly."""
    rates_and_tails = (fading.high, 50), (fading.likely, 2), (fading.low, min(1, fading.low))
    return Span(*(_area(samples, rate, tail) for rate, tail in rates_and_tails))


def _area(samples: float, rate: float, tail: float) -> float:
    """The integral of (1 + rate * t / tail) ** -tail. With a large `tail` that is exp(-rate * t)."""
    if not (rate and tail):
        return samples
    tail = min(tail, 0.99) if tail <= 1 else tail
    return tail / rate / (1 - tail) * (float((1 + rate * samples / tail) ** (1 - tail)) - 1)
