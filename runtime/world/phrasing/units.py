"""Finds the unit in the name of a column or a relation."""

import re

_UNITS = {
    spelling: unit
    for unit, spellings in {
        "millimetres": "mm", "centimetres": "cm", "metres": "m, meters", "kilometres": "km, kilometers",
        "feet": "ft", "inches": "", "miles": "mi", "square metres": "m2, m², sqm, sq m",
        "square kilometres": "km2, km², sqkm, sq km", "square miles": "mi2, sq mi", "square feet": "sqft, sq ft",
        "hectares": "ha", "acres": "", "grams": "g", "kilograms": "kg", "tonnes": "", "tons": "", "pounds": "lb, lbs",
        "litres": "liters", "millilitres": "ml", "seconds": "sec", "minutes": "mins", "hours": "hrs", "days": "",
        "years": "yrs", "km/h": "kmh, kph, km h", "mph": "", "knots": "", "kW": "", "MW": "", "hp": "",
        "°C": "celsius", "°F": "fahrenheit", "per cent": "%, pct, percent", "US dollars": "usd", "dollars": "$",
        "euros": "eur, €", "pounds sterling": "gbp, £", "million": "millions", "billion": "billions, bn",
    }.items()
    for spelling in (unit.lower(), *filter(None, spellings.split(", ")))
}  # fmt: skip
_SCALES = {
    spelling: scale
    for scale, spellings in {"thousand": "k 000 000s", "million": "m mn mm", "billion": "b bn"}.items()
    for spelling in (scale, f"{scale}s", *spellings.split())
}
_CURRENCY = r"[$€£]|usd|eur|gbp"
_SCALED_MONEY = re.compile(
    rf"(?i)(?P<rest>[^(\[]*?\w)(?:[\s_,(\[]+in)??[\s_,(\[]+(?:(?:US)?(?P<before>{_CURRENCY})[\s_,']*)?"
    rf"(?P<scale>{'|'.join(_SCALES)})(?:[\s_]*(?:of )?(?P<after>{_CURRENCY}))?[)\]]?"
)
_NO_LENGTH = re.compile(
    r"(?i)assets|budget|cost|debt|earnings|fee|followers|funding|gdp|gross|income|market.?cap|office|population|price"
    r"|profit|revenue|salary|sales|turnover|users|valuation|value|viewers|visitors|worth"
)


def split_unit(name: str) -> tuple[str, str | None]:
    """A name and the unit that ends it: "Area (km2)" is "Area" in square kilometres."""
    scaled = _SCALED_MONEY.fullmatch(name)
    if scaled and ((currency := scaled["before"] or scaled["after"]) or _NO_LENGTH.search(scaled["rest"])):
        scale = _SCALES[scaled["scale"].lower()]  # Here "m" is not metres.
        return scaled["rest"].rstrip("_"), f"{scale} {_UNITS[currency.lower()]}" if currency else scale
    name = re.sub(r"(?i)\(min\)$", "(minutes)", name)  # Without the brackets it is a minimum.
    parts = list(re.finditer(r"[A-Z]?[^\sA-Z_()\[\],]+|[A-Z]+[2²]?", name))
    for index in range(max(1, len(parts) - 2), len(parts)):
        tail = name[parts[index].start() :]
        unit = _UNITS.get(" ".join(re.sub(r"[_.()\[\]]", " ", tail).lower().split()))
        rest = re.sub(r"(?i)[\s_(\[]in$", "", name[: parts[index].start()].rstrip(" _-,([")).rstrip(" _")
        # In "(1000 km)" or "million tonnes" the last word is only part of the unit.
        if unit and not re.search(r"(?i)(\b|_)(of|per|num|no|n|thousand|[mb]illion)$|[(\[][^)\]]*$", rest):
            return rest, unit
    return name, None
