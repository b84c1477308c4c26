"""One step's line of a bill or a diff, the total of several, and their table."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from ..tables import table
from .measures import SIEVES
from .spans import Span, count, sum_of

_NEVER_PREVIEWED = ("grpo", "eval")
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


def total_of(lines: Sequence[Line]) -> Line:
    """The steps that make questions err together, as guesses do. Each agent step's sample errs by itself."""
    apart = [line for line in lines if line.step in SIEVES and line.sample and not line.is_rough]
    rest = [line for line in lines if line not in apart]

    def total(name: str, *groups: list[Line]) -> Span:
        sums = [sum_of(getattr(line, name) for line in group) for group in (rest, *groups)]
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
    return rows + _unmeasured(lines)


def _unmeasured(lines: Sequence[Line]) -> list[str]:
    guessed, measured = [line.step for line in lines if not line.sample], [line for line in lines if line.sample]
    notes = []
    if guessed and (calls := total_of(measured).calls).high:
        notes.append(f"Not measured: {', '.join(guessed)}. The other steps come to {calls.counted()} calls.")
    if any(line.is_rough or (not line.sample and line.step not in _NEVER_PREVIEWED) for line in lines):
        notes.append("`unibrowse preview` measures a few questions, and narrows these ranges.")
    return notes
