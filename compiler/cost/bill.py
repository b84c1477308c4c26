"""What a run is expected to pay, step by step, at the spec's prices."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from ..planning.plan import Plan
from ..spec import Spec
from ..tables import table
from .calibration import Calibration, Forecast
from .measures import SIEVES, Measure, payee_of
from .spans import Span, count
from .usage import Use

_GUESSED = "A low end has every question accepted and every episode over in one turn. A high end has the opposite."
_NARROWER = " The total's is narrower than their sum, as the steps do not all err together."


@dataclass(frozen=True)
class Line:
    step: str
    model_calls: Span
    tokens_in: Span
    tokens_out: Span
    web_calls: Span
    cost: Span
    paid: int = 0
    """The calls that earlier runs paid for. They are in none of the amounts."""
    sample: int | None = None
    """The questions that it was measured on. With none, it is an estimate from the spec alone."""
    is_rough: bool = False
    """Whether it was measured before an edit of another step."""
    models: frozenset[str] = frozenset()
    """The `payee_of` each that it asks."""

    @property
    def amounts(self) -> tuple[Span, ...]:
        return self.model_calls, self.tokens_in, self.tokens_out, self.web_calls, self.cost

    @property
    def calls(self) -> Span:
        return self.model_calls + self.web_calls


@dataclass(frozen=True)
class Bill:
    """What is left to pay."""

    lines: tuple[Line, ...]
    total: Line
    questions: Span
    """That the run makes, with those that are drawn to meet `cold_start.count` and `select.count`."""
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
            notes = [_GUESSED, "`unibrowse preview` measures a few questions, and narrows these ranges."]
        else:
            head = "The bill: what is left to pay, calibrated by earlier runs"
            paid = [count(line.paid) if line.paid else "-" for line in (*self.lines, self.total)]
            more = {"paid": paid, "measured on": [*map(_basis, self.lines), ""]}
            notes = [
                f"Calls left to pay for: {self.total.calls.counted() if self.total.calls.high else 'none'}.",
                f"Calls in all, with the {self.total.paid:,} that are paid for already: {self.whole.counted()}.",
            ]
        if self.questions.low < self.questions.high:
            notes.insert(0, f"Questions made: {self.questions.counted()}.")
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
        calibration.amounts.questions,
        tuple(sorted(unpriced)),
        spec.questions.count if is_uncounted else None,
    )


def total_of(lines: Sequence[Line]) -> Line:
    """The steps that make questions err together, as guesses do. Each agent step's sample errs by itself."""
    apart = [line for line in lines if line.step in SIEVES and line.sample and not line.is_rough]
    rest = [line for line in lines if line not in apart]

    def total(name: str, *groups: list[Line]) -> Span:
        sums = [_sum(getattr(line, name) for line in group) for group in (rest, *groups)]
        return Span.of_independent(sums) if apart else sums[0]

    calls, tokens_in, tokens_out, cost = (
        total(name, *([line] for line in apart)) for name in ("model_calls", "tokens_in", "tokens_out", "cost")
    )
    web_calls = total("web_calls", apart)  # They share what they fetch.
    return Line("total", calls, tokens_in, tokens_out, web_calls, cost, sum(line.paid for line in lines))


def table_of(lines: Sequence[Line], total: Line, more: Mapping[str, list[str]]) -> list[str]:
    """With the notes that explain it. `more` are further columns, and an empty column is left out."""
    every = [*lines, total]

    def column(amounts: Iterable[Span], spell: Callable[[Span], str]) -> list[str]:
        return [spell(amount) if amount.high else "-" for amount in amounts]

    columns = {
        "step": [line.step for line in every],
        "model calls": column((line.model_calls for line in every), Span.counted),
        "web calls": column((line.web_calls for line in every), Span.counted),
        "tokens": column((line.tokens_in + line.tokens_out for line in every), lambda tokens: count(tokens.likely)),
        "cost": column((line.cost for line in every), Span.priced),
        **more,
    }
    shown = [[name, *cells] for name, cells in columns.items() if set(cells) != {"-"}]
    rows = [*table(list(zip(*shown, strict=True))), ""]
    if total.calls.low < total.calls.high:
        is_narrower = total.calls.high < sum(line.calls.high for line in lines) - 1
        rows.append("Each figure is the likely one, with its range." + _NARROWER * is_narrower)
    if total.tokens_in.high:
        rows.append(f"Tokens: {total.tokens_in.counted()} in, and {total.tokens_out.counted()} out.")
    return rows


def _line(forecast: Forecast, spec: Spec, on_empty_store: bool) -> Line:
    uses = forecast.whole if on_empty_store else forecast.to_pay
    return Line(
        forecast.step,
        _sum(use.calls for use in uses if use.is_model),
        _sum(use.tokens_in for use in uses),
        _sum(use.tokens_out for use in uses),
        _sum(use.calls for use in uses if not use.is_model),
        _sum(_cost(use, spec) or Span() for use in uses),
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


def _sum(spans: Iterable[Span]) -> Span:
    return sum(spans, Span())
