"""Each step's calls, from what earlier runs measured where there is any, and from the prior elsewhere."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import exp, sqrt

from ..planning.plan import Plan
from ..sections.questions import SHOWS_PICTURE
from .amounts import amounts
from .extrapolation import further_calls, unseen_calls
from .fingerprints import counts_of, fingerprints
from .measures import SIEVES, Measure, Tally, decider_of, payee_of
from .spans import Span
from .usage import Usage, Use

_ROUGHLY = Span(0.5, 1, 2)
"""For a step that was measured on other questions."""
_DIVERTED = 0.15
"""The most of the episodes that start from a picture in which a reverse search is taken to find something new."""


@dataclass(frozen=True)
class Forecast:
    step: str
    whole: tuple[Use, ...]
    """On an empty store."""
    to_pay: tuple[Use, ...]
    paid: int
    """The calls that are known to be in the store."""
    sample: int | None
    """The questions that it was measured on."""
    is_rough: bool


class Calibration:
    def __init__(self, plan: Plan, measures: Sequence[Measure]) -> None:
        self._plan, self._spec, self._prints = plan, plan.source.spec, fingerprints(plan) if measures else {}
        self._models = {payee_of(model): name for name, model in reversed(self._spec.models.items())}
        self._measures: defaultdict[str, list[Measure]] = defaultdict(list)
        for measure in measures:
            if measure.step in self._prints:
                self._measures[measure.step].append(measure)
        self.exact = {step: one for step, all_ in self._measures.items() for one in all_ if self._is_exact(one)}
        self.amounts = amounts(self._spec, self.exact)

    def __iter__(self) -> Iterator[Forecast]:
        priors = [use for use in Usage(self._plan.source, self.amounts) if use.calls.high]
        for step in self._plan.steps:
            forecast = self._forecast(step.id, _joined([use for use in priors if use.step == step.id]))
            if forecast.whole:
                yield forecast

    def _is_exact(self, measure: Measure) -> bool:
        whole, outcome = (self._prints[step].whole for step in (measure.step, decider_of(measure.step, self._plan)))
        return (measure.whole, measure.outcome) == (whole, outcome)

    def _forecast(self, step: str, prior: list[Use]) -> Forecast:
        alike = [one for one in self._measures[step] if one.own == self._prints[step].own]
        same = [one for one in alike if one.whole == self._prints[step].whole]
        best = self.exact.get(step) or max(same or alike, key=lambda one: one.entered, default=None)
        sample, wanted = self._sizes(best) if best else (0, Span())
        # What `select` keeps does not change what a whole pool's rollouts cost.
        is_whole_pool = step == "rollouts" and bool(same) and not (self._spec.select and self._spec.select.count)
        is_rough = bool(sample) and step not in self.exact and not is_whole_pool
        if best and sample:
            if is_whole_pool and step not in self.exact:
                wanted = amounts(self._spec, self.exact | {step: best}).tried[step]
            whole = [use * (_ROUGHLY if is_rough else 1) for use in self._scaled(best, sample, wanted, prior)]
        else:
            whole = prior
        to_pay, paid = [], 0
        for use in whole:
            held, near = self._most(use, same), self._most(use, self._measures[step])
            left = use.calls.beyond(held)
            # Another run may have made the very same calls, where an edit left a question as it was.
            left = Span(max(0, left.low - (near - held)), left.likely, left.high + held * self._unrepeated(use, same))
            to_pay.append(_with_calls(use, left))
            paid += min(held, round(use.calls.likely))
        return Forecast(step, tuple(whole), tuple(to_pay), paid, sample or None, is_rough)

    def _unrepeated(self, use: Use, measures: Sequence[Measure]) -> float:
        """The share of an agent's paid calls that may not replay, as a reverse search finds more in a longer run."""
        spec = self._spec
        if not (use.step in SIEVES and use.is_model and spec.web.live) or spec.web.live.reverse_image_search != "local":
            return 0
        if any(measure.counts == counts_of(spec) for measure in measures):
            return 0
        mix = spec.questions.mix
        return _DIVERTED * sum(mix.get(mode, 0) for mode in SHOWS_PICTURE) / sum(mix.values())

    def _sizes(self, measure: Measure) -> tuple[int, Span]:
        """The questions that were measured, and those to come in all. With none, the measure cannot be scaled."""
        step = measure.step
        if step in SIEVES:
            return measure.entered, self.amounts.tried[step]
        if decider_of(step, self._plan) == "questions":
            return measure.kept, self.amounts.questions
        is_repeat = step in self.exact and (step == "world" or measure.counts == counts_of(self._spec))
        return (measure.drawn, Span.of(measure.drawn)) if is_repeat else (0, Span())

    def _scaled(self, measure: Measure, sample: int, wanted: Span, prior: list[Use]) -> Iterator[Use]:
        more, part = wanted.beyond(sample), wanted.at_most(sample) * (1 / sample)
        blur = exp(min(1, 1 / sqrt(sample)))
        for tally in measure.tallies:
            calls = part * tally.calls + further_calls(tally, measure, sample, more)
            tokens = (
                calls * Span(1 / blur, 1, blur) * (total / tally.calls) for total in (tally.tokens_in, tally.tokens_out)
            )
            yield Use(measure.step, self._name_of(tally), tally.is_model, calls, *tokens)
        seen = {(self._name_of(tally), tally.is_model) for tally in measure.tallies}
        for use in prior:
            if more.high and (use.name, use.is_model) not in seen:
                yield _with_calls(use, unseen_calls(sample, more).at_most(use.calls.high))

    def _name_of(self, tally: Tally) -> str:
        return self._models.get(tally.payee, tally.payee) if tally.is_model else tally.payee

    def _most(self, use: Use, measures: Sequence[Measure]) -> int:
        """The most calls to this payee that any of these runs made. A model's calls hold the seed."""
        model = self._spec.models.get(use.name) if use.is_model else None
        payee = payee_of(model) if model else use.name
        tallies = (tally for one in measures if not model or one.seed == self._plan.seed for tally in one.tallies)
        return max((one.calls for one in tallies if (one.payee, one.is_model) == (payee, use.is_model)), default=0)


def _joined(uses: list[Use]) -> list[Use]:
    """One for each model or service."""
    joined: dict[tuple[str, bool], Use] = {}
    for use in uses:
        if earlier := joined.get((use.name, use.is_model)):
            sums = {name: getattr(use, name) + getattr(earlier, name) for name in ("calls", "tokens_in", "tokens_out")}
            use = replace(use, **sums)
        joined[use.name, use.is_model] = use
    return list(joined.values())


def _with_calls(use: Use, calls: Span) -> Use:
    shares = (new / old if old else 0 for new, old in zip(calls.points, use.calls.points, strict=True))
    return replace(use * Span(*shares), calls=calls)
