"""Capitals, the Factbook's major urban areas, and the airports of the best known of them."""

import math
import re

import airportsdata

from .builder import Builder
from .sources import Country, leading_number, name_key, split_list, without_brackets

# A source's name for a city, then its label. Case, accents and hyphens do not count in the first.
RENAMED = {
    "Ad Dammam": "Dammam", "Ar-Rayyan": "Al Rayyan", "Bangalore": "Bengaluru", "Blantyre-Limbe": "Blantyre",
    "Bur Sa'id": "Port Said", "Cagayan de Oro City": "Cagayan de Oro", "Concepcion": "Concepción", "Daejon": "Daejeon",
    "Dallas-Fort Worth": "Dallas", "Dar es Salaam": "Dar es Salaam", "Davao": "Davao City", "Djibouti": "Djibouti City",
    "Dnipropetrovsk": "Dnipro", "Esfahan": "Isfahan", "Fes": "Fez", "Grand Turk": "Cockburn Town",
    "Hai Phong": "Haiphong", "Hamah": "Hama", "Hargeysa": "Hargeisa", "Hims": "Homs", "Krakow": "Kraków",
    "Kuwait": "Kuwait City", "Los Angeles-Long Beach-Santa Ana": "Los Angeles", "Luxembourg": "Luxembourg City",
    "Marseille-Aix-en-Provence": "Marseille", "Medellin": "Medellín", "Misratah": "Misrata", "Mombassa": "Mombasa",
    "New York": "New York City", "New York-Newark": "New York City", "Nizhniy Novgorod": "Nizhny Novgorod",
    "Nothaburi": "Nonthaburi", "Nur-Sultan": "Astana", "Papeete": "Papeete", "Port Elizabeth": "Gqeberha",
    "Port Vila": "Port Vila", "Rangoon": "Yangon", "San Marino": "City of San Marino",
    "Santa Cruz": "Santa Cruz de la Sierra", "Sekondi Takoradi": "Sekondi-Takoradi", "Shimkent": "Shymkent",
    "St. George's": "Saint George's", "St. Peter Port": "Saint Peter Port", "Tarawa": "South Tarawa",
    "Tel Aviv-Yafo": "Tel Aviv", "The Settlement": "Flying Fish Cove", "Toluca de Lerdo": "Toluca",
    "Valparaiso": "Valparaíso", "Washington": "Washington, D.C.", "Washington, D.C.": "Washington, D.C.",
    "Zanzibar": "Zanzibar City",
}  # fmt: skip
LABELS = {name_key(name): label for name, label in RENAMED.items()}
# Urban areas that are provinces or several cities.
NOT_CITIES = {
    "Chon Buri", "Hufuf-Mubarraz", "Kitakyushu-Fukuoka", "Samut Prakan", "Shizuoka-Hamamatsu", "Songkla",
    "Southampton/Portsmouth", "West Rand", "West Yorkshire",
}  # fmt: skip
OTHER_NAMES = {
    "Chittagong": "Chattogram", "Ho Chi Minh City": "Saigon", "Kyiv": "Kiev", "Marrakech": "Marrakesh",
    "Naypyidaw": "Nay Pyi Taw", "New Delhi": "Delhi", "New York City": "New York", "Odesa": "Odessa",
    "Ulaanbaatar": "Ulan Bator", "Washington, D.C.": "Washington",
}  # fmt: skip
# A city that is its whole country is one entity, the country.
CITY_STATES = {"GI", "HK", "MC", "MO", "SG", "VA"}
# Capitals that one source lacks or has out of date.
CAPITALS = {"BI": "Gitega", "MD": "Chișinău", "MM": "Naypyidaw", "XK": "Pristina", "CL": "Santiago"}
# The sources agree, but the capital is contested, moving, abandoned or shared with a seat of government.
DOUBTFUL_CAPITALS = {"GQ", "IL", "MS", "YE"}
CONTESTED_CITIES = {"Donetsk", "Hargeisa", "Jerusalem", "Laayoune"}

UNFIT_AIRPORTS = {
    # Closed, contested, or with few or no scheduled flights.
    "ADJ", "ANK", "DIA", "DKR", "EAX", "ECN", "HLA", "IEV", "ILS", "ISL", "OSF", "PLU", "PNH", "SYQ", "TIP", "TXL",
    # Misspelt or under a former name.
    "ACC", "AUH", "BDA", "BSB", "DCA", "GND", "HRE", "LGA", "LLW", "NKC", "NKM", "TIA",
    # As much another city's airport.
    "AVV", "CRL", "DFW", "EBB", "ICN", "LTN", "TPE", "TRF", "UKB", "VCP",
}  # fmt: skip
NEARBY_KM = 80
METRES_PER_FOOT = 0.3048


def add(builder: Builder) -> None:
    cities: dict[tuple[str, str], str] = {}
    capitals = set()
    for country in builder.countries.values():
        if country.code in CITY_STATES:
            continue
        capital = _add_capital(builder, country)
        capitals.add(capital)
        for city in filter(None, (capital, *_add_urban_areas(builder, country))):
            cities[country.code, name_key(builder.draft.labels[city])] = city
    _add_airports(builder, cities, capitals)


def _label(name: str) -> str:
    return LABELS.get(name_key(name), name)


def _add_city(builder: Builder, country: Country, name: str) -> str:
    label = _label(name)
    city = f"city/{country.code}/{label}"
    if city not in builder.draft.labels:
        record = builder.draft.doubt if label in CONTESTED_CITIES else builder.draft.link
        record(city, "country", country.id)
    # A hyphenated source name is a conurbation, not another name for the city.
    aliases = [OTHER_NAMES.get(label, label), label.replace("Saint ", "St. "), label if "-" in name else name]
    return builder.entity(city, "city", label, aliases)


def _add_capital(builder: Builder, country: Country) -> str | None:
    stated = [without_brackets(name) for name in split_list(country["Government/Capital/name"], ";")]
    other = country.info.get("capital") or ""
    agreed = len(stated) == 1 and name_key(_label(stated[0])) == name_key(_label(other))
    # Of two spellings, the one with accents is the fuller.
    name = CAPITALS.get(country.code) or (agreed and (stated[0] if other.isascii() else other))
    if not name or country.code in DOUBTFUL_CAPITALS:
        builder.draft.doubt(country.id, "capital")
        return None
    capital = _add_city(builder, country, name)
    builder.draft.link(country.id, "capital", capital)
    return capital


def _add_urban_areas(builder: Builder, country: Country) -> list[str]:
    text = without_brackets(country["People and Society/Major urban areas - population"])
    # This list writes capitals in upper case and without accents.
    prefix = f"city/{country.code}/"
    known = {name_key(label): label for id_, label in builder.draft.labels.items() if id_.startswith(prefix)}
    cities = []
    for number, written in re.findall(r"(\d[\d,.]*(?: million)?) (\D+?)[,; ]*(?=\d|$)", text, re.MULTILINE):
        name = written.title() if written.isupper() else written
        if name not in NOT_CITIES:
            city = _add_city(builder, country, known.get(name_key(_label(name)), name))
            builder.number(city, "urban_population", leading_number(number))
            cities.append(city)
    return cities


def _add_airports(builder: Builder, cities: dict[tuple[str, str], str], capitals: set[str | None]) -> None:
    """The international airports of capitals, and all that IATA groups under a city with several."""
    airports = airportsdata.load("IATA")
    grouped = {code: area["name"] for area in airportsdata.load_iata_macs().values() for code in area["airports"]}
    for code, airport in sorted(airports.items()):
        own, group = (
            cities.get((airport["country"], name_key(_label(name))))
            for name in (airport["city"], grouped.get(code, ""))
        )
        notable = group or (own and own in capitals and "International" in airport["name"])
        if not notable or code in UNFIT_AIRPORTS or re.search(r"[/(]| - |Base", airport["name"]):
            continue
        name = airport["name"]
        entity = builder.entity(f"airport/{code}", "airport", name, [name.replace(" International", "")])
        # An elevation of 0 stands for an unknown one.
        builder.number(entity, "elevation", round(airport["elevation"] * METRES_PER_FOOT) or None)
        has_rival = any(other is not airport and _near(airport, other) for other in airports.values())
        for city in sorted(filter(None, {own, group})):
            builder.draft.link(city, "airport", entity)
            if has_rival:
                builder.draft.doubt(city, "airport")


def _near(one: airportsdata.Airport, other: airportsdata.Airport) -> bool:
    km_per_degree = 111
    north = (one["lat"] - other["lat"]) * km_per_degree
    if abs(north) > NEARBY_KM:
        return False
    east = (one["lon"] - other["lon"]) * km_per_degree * math.cos(math.radians(one["lat"]))
    return math.hypot(north, east) <= NEARBY_KM
