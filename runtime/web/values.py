"""Numbers and dates as pages write them, and the way back."""

import re
from decimal import Decimal

from ..world.draft import unpack_date
from ..world.english import spell_year
from ..world.relations import Relation

_MONTHS = (
    "", "January", "February", "March", "April", "May", "June",
    "July", "August", "September", "October", "November", "December",
)  # fmt: skip
_VALUE = re.compile(rf"(?:(?:\d+ )?(?:{'|'.join(_MONTHS[1:])}) )?(-?\d[\d,]*(?:\.\d+)?)( BCE\b)?")


def spelt(value: float, relation: Relation) -> str:
    if relation.kind == "date":
        year, month, day = unpack_date(value)
        return " ".join(filter(None, [str(day or ""), _MONTHS[month], spell_year(year)]))
    number, unit = f"{Decimal(repr(value)):,f}".removesuffix(".0"), relation.unit or ""
    return number + (unit if unit in ("", "%") else f" {unit}")


def preposition(value: float, relation: Relation) -> str:
    """What a date needs in a phrase that was made for "between 1900 and 1950"."""
    return "" if relation.kind != "date" else "on " if unpack_date(value)[2] else "in "


def number_or_year(text: str) -> float | None:
    if not (found := _VALUE.match(text)):
        return None
    number = float(found[1].replace(",", ""))
    return 1 - number if found[2] else number
