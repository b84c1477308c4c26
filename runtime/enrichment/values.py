"""Values as pages write them, in a form in which two pages can be compared."""

import re
from dataclasses import dataclass
from typing import Literal

from ..world.draft import pack_date, unpack_date
from ..world.english import ARTICLES
from ..world.phrasing.units import split_unit
from ..world.readers.dates import parse_date
from ..world.readers.numbers import parse_number
from .quotes import words

Kind = Literal["date", "number", "text"]

TOLERANCE = 0.02
"""How far two sources' numbers may differ, through rounding and other units."""
_MOST_WORDS = 6
_LONGEST_TEXT = 80
_NO_VALUE = {"none", "unknown", "n a", "not stated", "null", "various", "yes", "no"}
_IN_BASE_UNITS = {
    unit: (base, size)
    for base, sizes in {
        "metres": {
            "millimetres": 0.001, "centimetres": 0.01, "kilometres": 1000, "inches": 0.0254, "feet": 0.3048,
            "miles": 1609.344,
        },
        "square kilometres": {
            "square metres": 1e-6, "hectares": 0.01, "square feet": 9.290304e-8, "acres": 0.00404685642,
            "square miles": 2.58998811,
        },
        "kilograms": {"grams": 0.001, "tonnes": 1000},
        "minutes": {"seconds": 1 / 60, "hours": 60},
    }.items()
    for unit, size in sizes.items()
}  # fmt: skip
_QUANTITY = re.compile(r"(\D{0,4}\d(?:[\d.,'’ ]*\d)?(?: ?(?:thousand|[mb]illion|trillion))?)[ -]?([^\d]*[23]?)")


@dataclass(frozen=True, slots=True)
class Value:
    kind: Kind
    text: str = ""
    amount: float = 0
    """A number in `unit`, or a packed date."""
    unit: str = ""

    def agrees_with(self, other: "Value") -> bool:
        if (self.kind, self.unit) != (other.kind, other.unit):
            return False
        if self.kind == "text":
            return _is_same_text(self.text, other.text)
        if self.kind == "number":
            return abs(self.amount - other.amount) <= TOLERANCE * min(abs(self.amount), abs(other.amount))
        (year, *parts), (other_year, *other_parts) = unpack_date(self.amount), unpack_date(other.amount)
        return year == other_year and all(a == b for a, b in zip(parts, other_parts, strict=True) if a and b)


def read_value(written: str, kind: Kind) -> Value | None:
    """None for what could be misread, or could not be blurred."""
    written = " ".join(written.split()).strip(' ,;"“”')
    if len(written) > _LONGEST_TEXT:
        return None
    return {"date": _date, "number": _number, "text": _text}[kind](written)


def _date(written: str) -> Value | None:
    if re.fullmatch(r"[1-9][0-9]{2,3}", written):
        return Value("date", amount=pack_date(int(written)))
    readings = sorted(set(parse_date(written.replace(" ,", ",")).values()))
    if len(readings) > 1:  # The day and the month could be either way round.
        readings = [pack_date(unpack_date(readings[0])[0])]
    return Value("date", amount=readings[0]) if readings else None


def _number(written: str) -> Value | None:
    if not (parts := _QUANTITY.fullmatch(written)) or not (number := parse_number(parts[1])):
        return None
    amounts = list(number.readings.values())
    if len(set(amounts)) > 1 and "." in parts[1]:  # 1.250 is a thousand times more in German.
        return None
    spelt = number.unit or parts[2].strip()
    unit = unit_called(spelt)
    if unit is None and (number.unit or not re.fullmatch(r"[^\W\d_]*", spelt)):
        return None
    unit = unit or spelt.casefold()
    base, size = _IN_BASE_UNITS.get(unit, (unit, 1))
    return Value("number", amount=float(f"{amounts[0] * size:.9g}"), unit=base)


def unit_called(spelling: str) -> str | None:
    return split_unit(f"size ({spelling})")[1] or split_unit(f"size ({spelling}s)")[1]


def _text(written: str) -> Value | None:
    found = words(written)
    is_plain = written.isprintable() and not re.search(r"[\d{}<>\[\]\\?]", written)
    is_short = bool(found) and len(written.split()) <= _MOST_WORDS
    return Value("text", written) if is_plain and is_short and " ".join(found) not in _NO_VALUE else None


def _is_same_text(one: str, other: str) -> bool:
    first, second = ([word for word in words(text) if word not in ARTICLES] for text in (one, other))
    return "".join(first) == "".join(second) or (len(first) == len(second) and all(map(_is_respelt, first, second)))


def _is_respelt(one: str, other: str) -> bool:
    """Harbour and harbor, organisation and organization, centre and center."""
    one, other = (re.sub(r"(?<=\w{3})our", "or", re.sub(r"re(s?)$", r"er\1", word)) for word in (one, other))
    return one.replace("iz", "is") == other.replace("iz", "is")
