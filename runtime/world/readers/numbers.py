"""Numbers as people write them."""

import math
import re
from typing import NamedTuple

_CURRENCY = r"(?:[A-Z]{0,2}[$€£¥₹₩₽₺₪]|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD)"
_SCALES = {"thousand": 3, "million": 6, "mn": 6, "billion": 9, "bn": 9, "trillion": 12, "k": 3}
_MONEY_SCALES = {"m": 6, "b": 9}
_NUMBER = re.compile(
    rf"(?P<sign>[-+−–]?)(?P<currency>{_CURRENCY})? ?(?P<inner_sign>[-−]?)"
    r"(?P<digits>[.,]?[0-9](?:[0-9.,'’ ]{0,40}[0-9])?)(?:[eE](?P<exponent>[-+]?[0-9]{1,3}))?"
    r"(?: ?(?P<scale>(?i:thousand|million|billion|trillion)|[mb]n|k)\b)?(?P<suffix>.{0,20})"
)
# A capitalised word is more likely part of a name ("12 Monkeys"), as are "4th", "1990s" and "12B".
_UNIT = re.compile(
    rf" ?(?:{_CURRENCY}|[%‰]|° ?[CF]?|(?!(?:st|nd|rd|th|s)$)[a-zµ][a-zA-Z]*\.?[²³23]?(?:[ /][a-z]+[²³23]?)?"
    r"|[KMGT](?:B|W|Wh|Hz|Pa)|Hz)| [KWVJNL]"
)


def _grammar(mark: str, separator: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?P<by>[{separator}'’ ])(?:\d{{2,3}}(?P=by))*\d{{3}}"
    return re.compile(rf"(?P<whole>\d*|{grouped})(?:[{mark}](?P<fraction>\d+))?")


_GRAMMARS = {".": _grammar(".", ","), ",": _grammar(",", ".")}


class Number(NamedTuple):
    readings: dict[str, float]
    """Its value under each decimal mark that fits."""
    unit: str


def parse_number(text: str) -> Number | None:
    if text.isascii() and text.isdigit() and len(text) < 40:
        return Number(dict.fromkeys(_GRAMMARS, float(text)), "")
    if text.startswith("(") and text.endswith(")"):  # An accountant's minus.
        text = "-" + text[1:-1]
    if not (match := _NUMBER.fullmatch(text)):
        return None
    currency, suffix = match["currency"] or "", match["suffix"]
    exponent = int(match["exponent"] or 0) + _SCALES.get((match["scale"] or "").lower(), 0)
    if currency and (scale := (_SCALES | _MONEY_SCALES).get(suffix.strip().lower())):
        exponent, suffix = exponent + scale, ""
    if suffix and not _UNIT.fullmatch(suffix):
        return None
    sign = "-" if match["sign"] not in "+" or match["inner_sign"] else ""
    readings = {}
    for mark, grammar in _GRAMMARS.items():
        if parts := grammar.fullmatch(match["digits"]):
            whole = parts["whole"].replace(parts["by"] or " ", "")
            if math.isfinite(value := float(f"{sign}{whole}.{parts['fraction'] or 0}e{exponent}")):
                readings[mark] = value
    return Number(readings, f"{currency} {suffix.strip()}".strip()) if readings else None


def is_currency(unit: str) -> bool:
    return bool(re.fullmatch(_CURRENCY, unit))
