"""Decides from a relation's name and its distinct objects whether they are numbers, dates or entities."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

from ..draft import ValueKind
from .dates import SHORT_YEAR, pack_year, parse_date
from .numbers import is_currency, parse_number
from .tables import heading

_MONTH_OR_DAY = "(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|mon|tue|wed|thu|fri|sat|sun)[A-Za-z]{0,6}"
MAY_BE_VALUE = re.compile(rf"\W{{0,4}}\d|[A-Z]{{1,3}}[$ ]{{1,2}}-?\d|(?:{_MONTH_OR_DAY}[-., ]{{1,2}}){{1,2}}\d")
"""A quick test that most names fail."""
NOT_FACTS = re.compile(
    r"comments?|description|abstract|definition|(?:\w+ )?note|notes|remarks?"
    r"|homepage|website|wiki|wikipedia|slug|(?:\w+ )?url|depiction|thumbnail"
)
"""The names of relations that hold prose or addresses."""

_COUNT = r"population|inhabitants|residents|count|number of|num|employees|staff|students|members|seats|pages|votes"
_MEASURE = re.compile(
    rf"\b(?:{_COUNT}|elevation|altitude|height|length|width|depth|area|size|weight|mass|volume|distance|diameter|radius"
    r"|capacity|price|cost|revenue|budget|salary|income|sales|amount|total|quantity|score|points|rating|age|duration"
    r"|runtime|speed|power|density|rate|per|latitude|longitude|temperature|floors|rooms|km|m|kg|ft|metres|meters)\b"
)
_CODE = re.compile(
    r"\b(?:ids?|identifier|codes?|zip|zipcode|postcode|postal|plz|phone|telephone|tel|mobile|fax|isbn|issn|ean|upc"
    r"|gtin|sku|barcode|serial|version)\d*\b"
)
_YEAR = re.compile(r"\b(?:year|date)\b")
_EVENT = re.compile(r"\b(?:born|died|birth|death|founded|established|inception|built|opened|published|released)\b")
_FULL_WIDTH = {code + 0xFEE0: code for code in b"0123456789.,-/%"}


@dataclass
class Column:
    kind: ValueKind
    unit: str
    readings: list[dict[str, float]]
    """For each text, its value under each convention that fits: none if it is not a value, or in another unit."""
    is_count: bool = False

    def conventions(self) -> set[str]:
        """The decimal marks or date orders that some value cannot be read without."""
        return {convention for readings in self.readings if len(readings) == 1 for convention in readings}


def relation_words(name: str) -> str:
    return heading(re.split("[/#]", name)[-1] if "://" in name else name)


def names_values(words: str) -> bool:
    """Whether the relation's name alone says that it holds quantities or dates."""
    return bool(_MEASURE.search(words) or _YEAR.search(words)) and not _CODE.search(words)


def names_time(words: str) -> bool:
    return bool(_YEAR.search(words) or _EVENT.search(words)) and not _MEASURE.search(words)


def are_years(words: str, values: Collection[float]) -> bool:
    if _MEASURE.search(words) or not all(value.is_integer() and -9999 <= value <= 2100 for value in values):
        return False
    return min(values) >= 1000 or (names_time(words) and (max(values) >= 100 or min(values) < 0))


def lacks_century(texts: list[str]) -> bool:
    return 2 * sum(bool(SHORT_YEAR.fullmatch(text)) for text in texts) > len(texts)


def read_column(words: str, texts: list[str], is_entity: list[bool]) -> Column | None:
    """None where the texts are names or codes. `is_entity` marks those that have facts or labels of their own."""
    if _CODE.search(words) and not names_time(words):
        return None
    texts = [text.translate(_FULL_WIDTH) for text in texts]
    names = sum(known or not re.search(r"\d", text) for text, known in zip(texts, is_entity, strict=True))
    if not names_values(words) and names > len(texts) * (0.4 if names_time(words) else 0.2):
        return None
    return _dates(words, texts) or _numbers(words, texts)


def _dates(words: str, texts: list[str]) -> Column | None:
    # Eight digits are a date only where the relation's name says so.
    readings = [parse_date(text) if names_time(words) or not text.isdigit() else {} for text in texts]
    years = {at: float(text) for at, text in enumerate(texts) if re.fullmatch(r"-?[1-9][0-9]{0,3}(?:\.0)?", text)}
    if not any(readings):
        numbers = (parse_number(text) for at, text in enumerate(texts) if at not in years)
        if not years or not are_years(words, years.values()) or (not names_time(words) and any(numbers)):
            return None
    elif _MEASURE.search(words) and not _YEAR.search(words):
        return None
    for at, year in years.items():
        if year <= 2100:
            readings[at] = dict.fromkeys(("dmy", "mdy"), pack_year(year))
    return Column("date", "", readings) if _enough(words, sum(map(bool, readings)), len(texts)) else None


def _numbers(words: str, texts: list[str]) -> Column | None:
    if not names_values(words) and any(re.fullmatch(r"0[0-9][0-9 ]*|[0-9]{16,}", text) for text in texts):
        return None
    numbers = [parse_number(text) for text in texts]
    units = Counter(number.unit for number in numbers if number)
    if not _enough(words, units.total(), len(texts)):
        return None
    unit = min(units, key=lambda unit: (-units[unit], unit))
    if len(units) > 2 and 2 * units[unit] <= units.total() and not names_values(words):
        return None  # "3 idiots", "12 monkeys", "7 samurai"
    kept = {unit}
    if len(units) == 2 and "" in units and is_currency(max(units)):  # People leave the sign off.
        unit, kept = max(units), set(units)
    readings = [number.readings if number and number.unit in kept else {} for number in numbers]
    return Column(
        "number", unit, readings, is_count=not unit and bool(re.search(rf"\b(?:{_COUNT})$|^number of", words))
    )


def _enough(words: str, values: int, texts: int) -> bool:
    return values * (3 if names_values(words) or names_time(words) else 2) > texts
