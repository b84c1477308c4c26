"""Round ranges that hide an exact number or date."""

from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache

from ..world.draft import pack_date, unpack_date
from ..world.world import World
from .chain import Clue

_YEAR_WIDTHS = (100, 50, 20, 10, 5)
_FEWEST_WHOLE_NUMBERS = 4
"""Between 8.5 and 9.5 goals is nine goals."""


def range_clues(world: World, entity: int, relation: int) -> Iterator[Clue]:
    """Ranges around the entity's value, widest first. An entity with several values has none."""
    value, *other_values = world.values(entity)[relation]
    if other_values:
        return
    if world.relations[relation].kind == "date":
        for low, high in _around(Decimal(unpack_date(value)[0]), tuple(map(Decimal, _YEAR_WIDTHS))):
            matches = world.within(relation, pack_date(int(low)), pack_date(int(high), 12, 31))
            yield Clue("range", 2 * relation, matches, bounds=(low, high))
    elif value:
        exact = Decimal(repr(value))
        magnitude = Decimal(10) ** exact.adjusted()
        for low, high in _around(exact, tuple(magnitude * tenths / 10 for tenths in (50, 20, 10, 5, 2))):
            # A range from zero says only "small", and a narrow one is at the mercy of which source is read.
            if low and high and high - low >= max(abs(value) / 10, _FEWEST_WHOLE_NUMBERS * value.is_integer()):
                yield Clue("range", 2 * relation, world.within(relation, low, high), bounds=(low, high))


@lru_cache(100_000)
def _around(value: Decimal, widths: tuple[Decimal, ...]) -> list[tuple[float, float]]:
    """The value is never a bound, which would give it away and leave "between" open to argument."""
    ranges = []
    for width in widths:
        low = (value / width).to_integral_value("ROUND_FLOOR") * width
        ranges.append((float(low - width if low == value else low), float(low + width)))
    return ranges
