"""Currencies, trading partners and exported goods."""

import re
from datetime import date

from babel.numbers import get_currency_name, get_territory_currencies

from .builder import Builder
from .sources import ENGLISH, Country, split_list

# CLDR dates each currency, so it settles the ones that countryinfo and the Factbook have out of date.
CURRENCY_DAY = date(2026, 6, 1)
CURRENCY_NAMES = {
    "AED": "UAE dirham|United Arab Emirates dirham|Emirati dirham",
    "AFN": "Afghan afghani",
    "BMD": "Bermudian dollar",
    "BWP": "Botswana pula",
    "CNY": "Chinese yuan|renminbi",
    "GBP": "British pound|pound sterling",
    "GYD": "Guyanese dollar",
    "SHP": "Saint Helena pound",
    "USD": "US dollar|United States dollar",
    "XCD": "East Caribbean dollar|Eastern Caribbean dollar",
    "ZWG": "Zimbabwe Gold|ZiG",
}
# The US dollar is legal tender in Liberia, but only customary in Haiti.
CURRENCIES = {"HT": ["HTG"], "LR": ["LRD", "USD"]}
# These have a local pound, dollar or króna with no ISO code, or take a second currency at par.
MORE_CURRENCIES = {"BN", "CK", "EH", "FK", "FO", "GG", "GI", "HT", "IM", "IO", "JE", "KI", "PS", "SH", "TV"}

TRADE_YEAR = "(2023)"
# Goods that no other heading of the trade statistics could be taken for.
GOODS = {
    "aircraft", "bananas", "beef", "cars", "cement", "cloves", "coal", "cocoa beans", "coffee", "computers",
    "copper ore", "corn", "cotton", "crude petroleum", "cut flowers", "diamonds", "electricity", "fertilizers", "fish",
    "footwear", "garments", "gas turbines", "gold", "insulated wire", "integrated circuits", "iron ore", "jewelry",
    "manganese ore", "natural gas", "olive oil", "palm oil", "raw sugar", "refined copper", "refined petroleum",
    "rice", "scrap iron", "shellfish", "ships", "soybeans", "tea", "tobacco", "trucks", "vanilla", "wheat", "wood",
    "zinc ore",
}  # fmt: skip
GOODS_ALIASES = {
    "corn": ["maize"],
    "crude petroleum": ["crude oil"],
    "fertilizers": ["fertilisers"],
    "garments": ["clothing"],
    "jewelry": ["jewellery"],
}


def add(builder: Builder) -> None:
    for country in builder.countries.values():
        _add_currencies(builder, country)
        for relation, field in (("export_partner", "Exports"), ("import_partner", "Imports")):
            names = (re.sub(r" [\d.]+%", "", item) for item in _top_five(country[f"Economy/{field} - partners"]))
            partners = map(builder.country_called, names)
            _link_five(builder, country, relation, [partner.id for partner in partners if partner])
        goods = [good for good in _top_five(country["Economy/Exports - commodities"]) if good in GOODS]
        entities = [builder.named("commodity", good, GOODS_ALIASES.get(good, ())) for good in goods]
        _link_five(builder, country, "export", entities)


def _add_currencies(builder: Builder, country: Country) -> None:
    for code in CURRENCIES.get(country.code) or get_territory_currencies(country.code, CURRENCY_DAY):
        names = CURRENCY_NAMES.get(code) or get_currency_name(code, count=1, locale=ENGLISH).replace("&", "and")
        label, *aliases = names.split("|")
        currency = builder.entity(f"currency/{code}", "currency", label, [*aliases, label.split()[-1]])
        builder.draft.link(country.id, "currency", currency)
    if country.code in MORE_CURRENCIES:
        builder.draft.doubt(country.id, "currency")


def _top_five(text: str) -> list[str]:
    if not text.endswith(TRADE_YEAR):
        return []
    # Names such as "Bahamas, The" hold a comma, so partners are parted after their shares.
    items = text.removesuffix(TRADE_YEAR)
    return split_list(items.replace("%,", "%;"), ";" if "%" in items else ",")


def _link_five(builder: Builder, country: Country, relation: str, objects: list[str]) -> None:
    for object_ in objects:
        if object_ != country.id:
            builder.draft.link(country.id, relation, object_)
    if len(set(objects) - {country.id}) != 5:
        builder.draft.doubt(country.id, relation)
