"""An amount that is not known yet."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from math import ceil, floor, hypot, log10
from operator import add, mul

_Rounding = Callable[[float], int]


@dataclass(frozen=True)
class Span:
    low: float = 0
    likely: float = 0
    high: float = 0

    @classmethod
    def of(cls, value: "Span | float") -> "Span":
        return value if isinstance(value, Span) else cls(value, value, value)

    @classmethod
    def of_independent(cls, parts: Sequence["Span"]) -> "Span":
        """Their sum, where they will hardly all be at their ends together."""
        likely = sum(part.likely for part in parts)
        below, above = (hypot(*(part.points[end] - part.likely for part in parts)) for end in (0, 2))
        return cls(max(0, likely - below), likely, likely + above)

    @property
    def points(self) -> tuple[float, float, float]:
        return self.low, self.likely, self.high

    def __add__(self, other: "Span | float") -> "Span":
        return Span(*map(add, self.points, Span.of(other).points))

    def __mul__(self, other: "Span | float") -> "Span":
        return Span(*map(mul, self.points, Span.of(other).points))

    __radd__, __rmul__ = __add__, __mul__

    def beyond(self, other: "Span | float") -> "Span":
        """What is left of it after `other`, which is a part of the same unknown amount."""
        return Span(*sorted(max(0, round(left, 9)) for left in (self + Span.of(other) * -1).points))

    @property
    def spread(self) -> float:
        """How far its ends are from its middle, as a share of that."""
        return (self.high - self.low) / (self.high + self.low) if self.high else 0

    def at_most(self, other: "Span | float") -> "Span":
        return Span(*map(min, self.points, Span.of(other).points))

    def at_least(self, other: "Span | float") -> "Span":
        return Span(*map(max, self.points, Span.of(other).points))

    def counted(self) -> str:
        return self._shown(count)

    def priced(self) -> str:
        return self._shown(price)

    def _shown(self, spell: Callable[[float, _Rounding], str]) -> str:
        """The ends are rounded outwards, so that the printed range holds the true one."""
        low, high = spell(self.low, floor), spell(self.high, ceil)
        return low if low == high else f"{spell(self.likely, round)} ({low} to {high})"


def sum_of(spans: Iterable[Span]) -> Span:
    return sum(spans, Span())


def count(value: float, rounding: _Rounding = round) -> str:
    """Whole up to 10,000, and in three figures from there."""
    unit = 10 ** (floor(log10(value)) - 2) if value >= 10_000 else 1
    rounded = rounding(round(value / unit, 6)) * unit
    for size, suffix in ((10**12, "T"), (10**9, "B"), (10**6, "M")):
        if rounded >= size:
            return f"{rounded / size:g}{suffix}"
    return f"{rounded:,}"


def price(value: float, rounding: _Rounding = round) -> str:
    """In two figures at least, so that a small cost does not read as none."""
    if not 0 < value < 100:
        return count(value, rounding)
    places = max(2, 1 - floor(log10(value)))
    return f"{rounding(round(value * 10**places, 6)) / 10**places:.{places}f}"
