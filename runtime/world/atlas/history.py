"""Who rules a territory, and when and from whom a country became independent."""

import re

from ..draft import pack_date
from .builder import Builder
from .sources import Country, split_list

MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905

# How the Factbook names a ruling power: a country's code, or a former state.
POWERS = {
    r"\bUK\b|Brit(ish|ain)": "GB", r"\bUS\b": "US", "France|French": "FR", "Spain": "ES", "Portugal": "PT",
    "Netherlands": "NL", "Belgi": "BE", "Denmark": "DK", "Norway": "NO", "Sweden": "SE", "Australia": "AU",
    r"New Zealand|\bNZ\b": "NZ", "China": "CN", "Japan": "JP", "Ethiopia": "ET", "Sudan": "SD", "Egypt": "EG",
    "South Africa": "ZA", "Haiti": "HT", "Colombia": "CO", "Brazil": "BR", "Indonesia": "ID", "Malaysia": "MY",
    "Pakistan": "PK", "Russia": "RU", "Germany": "DE", "Ital": "IT", "Soviet Union": "Soviet Union",
    "Yugoslavia": "Yugoslavia", "Ottoman": "Ottoman Empire", "Czechoslovakia": "Czechoslovakia",
    "Serbia and Montenegro": "Serbia and Montenegro",
}  # fmt: skip
FORMER_STATE_ALIASES = {"Soviet Union": ["USSR", "Union of Soviet Socialist Republics"]}

# Entries that tell a longer story, or leave out a ruler, put in the form that the others have.
INDEPENDENCE = {
    "AU": "1 January 1901 (from the UK)",
    "CA": "1 July 1867 (from the UK); 11 December 1931 (from the UK)",
    "CZ": "1 January 1993 (from Czechoslovakia)",
    "DO": "1821 (from Spain); 27 February 1844 (from Haiti); 1865 (from Spain)",
    "EG": "28 February 1922 (from the UK)",
    "IL": "14 May 1948 (from the UK)",
    "IS": "1 December 1918 (from Denmark); 17 June 1944 (from Denmark)",
    "LR": "26 July 1847 (declared)",
    "LY": "24 December 1951 (from the UK, France and Italy)",
    "MA": "2 March 1956 (from France); 7 April 1956 (from Spain)",
    "NL": "26 July 1581 (from Spain)",
    "NO": "7 June 1905 (from Sweden)",
    "PL": "11 November 1918 (declared)",
    "RO": "9 May 1877 (from the Ottoman Empire)",
    "RS": "13 July 1878 (from the Ottoman Empire); 5 June 2006 (from Serbia and Montenegro)",
    "SK": "1 January 1993 (from Czechoslovakia)",
    "SO": "1 July 1960 (from the UK and Italy)",
    "TZ": "9 December 1961 (from the UK)",
    "VA": "11 February 1929 (from Italy)",
    "YE": "1918 (from the Ottoman Empire); 30 November 1967 (from the UK)",
    "ZA": "31 May 1910 (from the UK); 11 December 1931 (from the UK)",
}
# These broke from more powers than their entries name.
MORE_RULERS = {"AM", "AZ", "BY", "CM", "GE", "LI", "ME", "PL", "SG", "UA", "UY", "VN", "CR", "GT", "HN", "NI", "SV"}
# In free association with a state, or of contested status.
DOUBTFUL_TERRITORIES = {"CK": "country/NZ", "NU": "country/NZ", "EH": None, "PS": None, "TW": None, "XK": None}


def add(builder: Builder) -> None:
    for country in builder.countries.values():
        if country.is_state:
            _add_independence(builder, country)
        elif country.code in DOUBTFUL_TERRITORIES:
            builder.draft.doubt(country.id, "territory_of", DOUBTFUL_TERRITORIES[country.code])
        else:
            (power,) = _powers(builder, country["Government/Dependency status"].split(";")[0])
            builder.draft.link(country.id, "territory_of", power)


def _powers(builder: Builder, text: str) -> list[str]:
    return [
        builder.countries[power].id
        if power in builder.countries
        else builder.named("former state", power, FORMER_STATE_ALIASES.get(power, ()))
        for pattern, power in POWERS.items()
        if re.search(pattern, text)
    ]


def _add_independence(builder: Builder, country: Country) -> None:
    text = INDEPENDENCE.get(country.code) or country["Government/Independence"].split("notable earlier")[0]
    dated = False
    powers = set()
    for event in split_list(text, ";\n"):
        found = re.match(
            r"(?:(?:\d+-)?(\d+) (\w+) )?(\d{4}) \((.*(?:from|declared|recognized by|independence).*)", event
        )
        if found:
            day, month, year, how = found.groups()
            date = pack_date(int(year), MONTHS.index(month) + 1, int(day)) if day else pack_date(int(year))
            builder.draft.value(country.id, "independence", "date", date)
            powers.update(_powers(builder, how.partition("from")[2]))
            dated = True
    for power in sorted(powers):
        builder.draft.link(country.id, "independent_from", power)
    if not dated:
        builder.draft.doubt(country.id, "independence")
    if not powers or country.code in MORE_RULERS:
        builder.draft.doubt(country.id, "independent_from")
