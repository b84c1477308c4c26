"""What a run is expected to pay, step by step, at the spec's prices."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..planning.plan import Plan
from ..spec import Spec
from .amounts import Amounts
from .calibration import Calibration, Forecast
from .lines import Line, table_of, total_of
from .measures import Measure, payee_of
from .spans import Span, count, sum_of
from .usage import Use

_GUESSED = "A low end has every question accepted and every episode over in one turn. A high end has the opposite."


@dataclass(frozen=True)
class Bill:
    """What is left to pay."""

    lines: tuple[Line, ...]
    total: Line
    amounts: Amounts
    unpriced: tuple[str, ...]
    """The models and paid services that the cost leaves out."""
    rows: int | None = None
    """The rows that it is for, where a file of questions has not been counted yet."""

    @property
    def whole(self) -> Span:
        """All the run's calls, with those that are paid for already."""
        return self.total.calls + self.total.paid

    def describe(self) -> str:
        if not self.lines:
            return "The bill: no model or web calls."
        of_rows = f", for each {self.rows:,} rows of the file" if self.rows else ""
        if not any(line.sample or line.paid for line in self.lines):
            head, more = "The bill, from the spec alone", {}
            notes = [_GUESSED]
        else:
            head = "The bill: what is left to pay, calibrated by earlier runs"
            paid = [count(line.paid) if line.paid else "-" for line in (*self.lines, self.total)]
            more = {"paid": paid, "measured on": [*map(_basis, self.lines), ""]}
            notes = [
                f"Calls left to pay for: {self.total.calls.counted() if self.total.calls.high else 'none'}.",
                f"Calls in all, with the {self.total.paid:,} that are paid for already: {self.whole.counted()}.",
            ]
        if (questions := self.amounts.questions).low < questions.high:
            notes.insert(0, f"Questions in all: {questions.counted()}.")
        rows = table_of(self.lines, self.total, more)
        return "\n".join([f"{head}{of_rows}:", "", *rows, *filter(None, [*notes, self.unpriced_note])])

    @property
    def unpriced_note(self) -> str:
        return f"The cost leaves out {', '.join(self.unpriced)}: the spec gives no price." if self.unpriced else ""


def bill(plan: Plan, measures: Sequence[Measure] = (), *, on_empty_store: bool = False) -> Bill:
    """`measures` calibrate it. What their runs paid for is taken off, unless it is to be `on_empty_store`."""
    spec, calibration = plan.source.spec, Calibration(plan, measures)
    forecasts = list(calibration)
    lines = tuple(_line(forecast, spec, on_empty_store) for forecast in forecasts)
    unpriced = {use.name or "operators' calls" for one in forecasts for use in one.whole if _cost(use, spec) is None}
    is_uncounted = spec.questions.takes_every_row and "questions" not in calibration.exact
    return Bill(
        lines,
        total_of(lines),
        calibration.amounts,
        tuple(sorted(unpriced)),
        spec.questions.count if is_uncounted else None,
    )


def _line(forecast: Forecast, spec: Spec, on_empty_store: bool) -> Line:
    uses = forecast.whole if on_empty_store else forecast.to_pay
    return Line(
        forecast.step,
        sum_of(use.calls for use in uses if use.is_model),
        sum_of(use.tokens_in for use in uses),
        sum_of(use.tokens_out for use in uses),
        sum_of(use.calls for use in uses if not use.is_model),
        sum_of(_cost(use, spec) or Span() for use in uses),
        0 if on_empty_store else forecast.paid,
        forecast.sample,
        forecast.is_rough,
        frozenset(payee_of(spec.models[use.name]) for use in uses if use.is_model and use.name in spec.models),
    )


def _basis(line: Line) -> str:
    if not line.sample:
        return "not measured"
    if line.step == "world":
        return ""
    return f"{line.sample:,} question{'s' * (line.sample != 1)}" + ", before an edit" * line.is_rough


def _cost(use: Use, spec: Spec) -> Span | None:
    if not use.is_model:
        if use.name not in ("serper", "serpapi", "jina"):
            return Span()
        thousand = getattr(spec.web.live, use.name).price if spec.web.live else None
        return None if thousand is None else use.calls * (thousand / 1000)
    if use.name not in spec.models or (price := spec.models[use.name].price) is None:
        return None
    cached = price.input if price.cached_input is None else min(price.input, price.cached_input)
    return (
        use.tokens_in * Span(cached, (cached + price.input) / 2, price.input) + use.tokens_out * price.output
    ) * 1e-6
