"""Dates as people write them, packed as in `pack_date`."""

import re
from calendar import isleap

from ..draft import pack_date

_MONTH_NAMES = "january february march april may june july august september october november december"
_MONTHS = {name[:end]: month for month, name in enumerate(_MONTH_NAMES.split(), 1) for end in (3, 4, None)}
_DAYS = (31, 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)
_TIME = r"(?:(?:T|,? )\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]m)?)?(?: ?(?:Z|UTC|GMT|[-+]\d\d:?\d\d))?"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?"
_MONTH = r"(?P<month>[a-z]{3,9})\.?"
_FORMS = [
    re.compile(form + _TIME, re.IGNORECASE | re.ASCII)
    for form in (
        r"(?P<year>[-+]?\d{4})(?P<by>[-/.])(?P<month>\d\d?)(?P=by)(?P<day>\d\d?)",
        r"(?P<year>-?\d{4})[-/](?P<month>\d\d)",
        r"(?P<month>\d\d?)[-/](?P<year>\d{4})",
        r"(?P<year>1\d{3}|20\d\d)(?P<month>\d\d)(?P<day>\d\d)",
        rf"{_WEEKDAY}{_DAY}[- /](?:of )?{_MONTH},?[- /](?P<year>\d{{3,4}})",
        rf"{_WEEKDAY}{_MONTH} {_DAY},? (?P<year>\d{{3,4}})",
        rf"{_MONTH},?[- ](?P<year>\d{{4}})",
    )
]
_EITHER_ORDER = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4})" + _TIME, re.IGNORECASE | re.ASCII)
_ERA = re.compile(r"(?:AD )?([1-9]\d{0,4})(?: ?(BCE?|B\.C\.)| ?(?:AD|CE|A\.D\.))?", re.ASCII)
SHORT_YEAR = re.compile(r"(?:[0-3]?\d/[0-3]?\d/|[0-3]\d\.[01]\d\.|[0-3]?\d-[A-Za-z]{3}-)\d\d" + _TIME)
"""A date whose century is not given."""


def parse_date(text: str) -> dict[str, float]:
    """The date under each order ("dmy", "mdy") that fits. A bare year is left to the caller."""
    if match := _EITHER_ORDER.fullmatch(text):
        first, second, year = int(match[1]), int(match[3]), int(match[4])
        readings = {"dmy": _checked(year, second, first), "mdy": _checked(year, first, second)}
        if match[2] == "." and readings["dmy"] is not None:  # Nobody who writes dots puts the month first.
            readings["mdy"] = readings["dmy"]
        return {order: date for order, date in readings.items() if date is not None}
    date = _plain_date(text)
    return {} if date is None else {"dmy": date, "mdy": date}


def _plain_date(text: str) -> float | None:
    if not text.isdigit() and (match := _ERA.fullmatch(text)):
        return pack_date(1 - int(match[1]) if match[2] else int(match[1]))
    for form in _FORMS:
        if match := form.fullmatch(text):
            month = int(match["month"]) if match["month"].isdigit() else _MONTHS.get(match["month"].lower(), 13)
            day = match.groupdict().get("day")
            return _checked(int(match["year"]), month, int(day or 0)) if month or day else None
    return None


def _checked(year: int, month: int, day: int) -> float | None:
    fits = month <= 12 and day <= _DAYS[month] + (month == 2 and isleap(year)) and (month or not day)
    return pack_date(year, month, day) if fits else None


def pack_year(year: float) -> float:
    """A year as people count them, where -44 is 44 BCE."""
    return pack_date(int(year) + (year < 0))
