"""Capitals, the Factbook's major urban areas, and the airports of the best known of them."""

import math
import re

import airportsdata

from .builder import Builder
from .sources import Country, fold, leading_number, split_list, without_brackets

# The sources' names for a city, then its label. With no label it is not one city.
RENAMED = {
    fold(old): new
    for old, _, new in (
        pair.partition("=")
        for pair in (
            "Ad Dammam=Dammam|Ar-Rayyan=Al Rayyan|Bangalore=Bengaluru|Blantyre-Limbe=Blantyre|Bur Sa'id=Port Said|"
            "Cagayan de Oro City=Cagayan de Oro|Chon Buri|Concepcion=Concepción|Daejon=Daejeon|"
            "Dallas-Fort Worth=Dallas|Davao=Davao City|Djibouti=Djibouti City|Dnipropetrovsk=Dnipro|Esfahan=Isfahan|"
            "Fes=Fez|Grand Turk=Cockburn Town|Hai Phong=Haiphong|Hamah=Hama|Hargeysa=Hargeisa|Hims=Homs|"
            "Hufuf-Mubarraz|Kitakyushu-Fukuoka|Krakow=Kraków|Kuwait=Kuwait City|"
            "Los Angeles-Long Beach-Santa Ana=Los Angeles|Luxembourg=Luxembourg City|"
            "Marseille-Aix-en-Provence=Marseille|Medellin=Medellín|Misratah=Misrata|Mombassa=Mombasa|"
            "New York=New York City|New York-Newark=New York City|Nizhniy Novgorod=Nizhny Novgorod|"
            "Nothaburi=Nonthaburi|Nur-Sultan=Astana|Papeete=Papeete|Port Elizabeth=Gqeberha|Rangoon=Yangon|"
            "Samut Prakan|San Marino=City of San Marino|Santa Cruz=Santa Cruz de la Sierra|"
            "Sekondi Takoradi=Sekondi-Takoradi|Shimkent=Shymkent|Shizuoka-Hamamatsu|Songkla|Southampton/Portsmouth|"
            "St. George's=Saint George's|St. Peter Port=Saint Peter Port|Tarawa=South Tarawa|Tel Aviv-Yafo=Tel Aviv|"
            "The Settlement=Flying Fish Cove|Toluca de Lerdo=Toluca|Washington=Washington, D.C.|"
            "Washington, D.C.=Washington, D.C.|West Rand|West Yorkshire|Zanzibar=Zanzibar City"
        ).split("|")
    )
}
OTHER_NAMES = {"Chittagong": "Chattogram", "Kyiv": "Kiev", "Naypyidaw": "Nay Pyi Taw", "Ulaanbaatar": "Ulan Bator"}
# A city that is its whole country is one entity, the country.
CITY_STATES = {"GI", "HK", "MC", "MO", "SG", "VA"}
# Capitals that one source lacks or has out of date.
CAPITALS = {"BI": "Gitega", "MD": "Chișinău", "MM": "Naypyidaw", "XK": "Pristina", "CL": "Santiago"}
# The sources agree, but the capital is contested, moving, abandoned or shared with a seat of government.
DOUBTFUL_CAPITALS = {"GQ", "IL", "MS", "YE"}
CONTESTED_CITIES = {"Donetsk", "Hargeisa", "Jerusalem", "Laayoune"}

# Closed, replaced, without scheduled flights or badly named in airportsdata.
UNFIT_AIRPORTS = {"ANK", "DKR", "HLA", "IEV", "ISL", "PNH"}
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
            cities[country.code, fold(builder.draft.labels[city])] = city
    _add_airports(builder, cities, capitals)


def _label(name: str) -> str:
    return RENAMED.get(fold(name), name)


def _add_city(builder: Builder, country: Country, name: str) -> str:
    label = _label(name)
    city = f"city/{country.code}/{label}"
    if city not in builder.draft.labels:
        record = builder.draft.doubt if label in CONTESTED_CITIES else builder.draft.link
        record(city, "country", country.id)
    # A hyphenated source name is a conurbation, not another name for the city.
    aliases = [OTHER_NAMES.get(label, label), label if "-" in name else name]
    return builder.entity(city, "city", label, aliases)


def _add_capital(builder: Builder, country: Country) -> str | None:
    stated = [without_brackets(name) for name in split_list(country["Government/Capital/name"], ";")]
    other = country.info.get("capital") or ""
    agreed = len(stated) == 1 and fold(_label(stated[0])) == fold(_label(other))
    name = CAPITALS.get(country.code) or (other if agreed and not other.isascii() else agreed and stated[0])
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
    known = {fold(label): label for id_, label in builder.draft.labels.items() if id_.startswith(prefix)}
    cities = []
    for number, written in re.findall(r"(\d[\d,.]*(?: million)?) (\D+?)[,; ]*(?=\d|$)", text, re.MULTILINE):
        name = written.title() if written.isupper() else written
        if label := _label(name):
            city = _add_city(builder, country, known.get(fold(label), name))
            builder.number(city, "urban_population", leading_number(number))
            cities.append(city)
    return cities


def _add_airports(builder: Builder, cities: dict[tuple[str, str], str], capitals: set[str | None]) -> None:
    """The international airports of capitals, and all that IATA groups under a city with several."""
    airports = airportsdata.load("IATA")
    grouped = {code: area["name"] for area in airportsdata.load_iata_macs().values() for code in area["airports"]}
    for code, airport in sorted(airports.items()):
        own, group = (
            cities.get((airport["country"], fold(_label(name)))) for name in (airport["city"], grouped.get(code, ""))
        )
        notable = group or (own and own in capitals and "International" in airport["name"])
        if not notable or code in UNFIT_AIRPORTS or re.search(r"[/(]|Base", airport["name"]):
            continue
        name = airport["name"]
        entity = builder.entity(f"airport/{code}", "airport", name, [name.replace(" International", "")])
        builder.number(entity, "elevation", round(airport["elevation"] * METRES_PER_FOOT))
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
