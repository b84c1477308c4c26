"""The countries themselves: names, size, neighbours, region and time zone."""

import re
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from .builder import Builder
from .sources import BORDERS, Country, leading_number, package_path, split_list, without_brackets

# Borders that only countryinfo has, or neither source, and that hold. French Guiana is part of France.
MORE_BORDERS = {("BR", "FR"), ("FR", "SR"), ("CN", "HK"), ("CN", "MO"), ("DZ", "EH"), ("EH", "MA"), ("EH", "MR")}
# Hans Island, the British bases on Cyprus, and the edge of Western Sahara.
DOUBTFUL_BORDERS = {("CA", "DK"), ("CA", "GL"), ("CY", "GB"), ("MA", "MR")}

# Where countryinfo departs from the UN geoscheme, or has no record.
REGIONS = {
    **dict.fromkeys(("ME", "RS", "XK"), ("Europe", "Southern Europe")),
    **dict.fromkeys(("GG", "JE"), ("Europe", "Northern Europe")),
    "HM": ("Oceania", "Australia and New Zealand"),
}
REGION_ALIASES = {
    "Eastern Africa": "East Africa",
    "Eastern Asia": "East Asia",
    "Middle Africa": "Central Africa",
    "Northern Africa": "North Africa",
    "South-eastern Asia": "Southeast Asia",
    "Southern Asia": "South Asia",
    "Western Africa": "West Africa",
    "Western Asia": "West Asia",
}
# The Factbook gives these capitals' summer time.
CAPITAL_HOURS = {"AU": 10, "CL": -4}
# Summer time is ahead of standard time, and one of these days is free of it in each hemisphere.
WINTER_DAYS = (datetime(2025, 1, 15, tzinfo=UTC), datetime(2025, 7, 15, tzinfo=UTC))


def add(builder: Builder) -> None:
    offsets = _standard_offsets()
    for country in builder.countries.values():
        builder.entity(country.id, "country" if country.is_state else "territory", country.names[0], _aliases(country))
        builder.number(country.id, "area", leading_number(country["Geography/Area/total"]))
        builder.number(country.id, "population", leading_number(country["People and Society/Population/total"]))
        _add_region(builder, country)
        _add_time_zone(builder, country, offsets.get(country.code, set()))
    _add_borders(builder)


def _aliases(country: Country) -> list[str]:
    long_form = re.split(r";|\n", country["Government/Country name/conventional long form"])[0]
    names = [*country.names, country.names[0].replace("Saint ", "St. ")]
    if long_form and long_form != "none" and country.code != "MM":  # The Union of Burma ended in 1989.
        names.append(without_brackets(long_form).removeprefix("The "))
    return names


def _add_borders(builder: Builder) -> None:
    pairs = set(MORE_BORDERS)
    for country in builder.countries.values():
        for item in split_list(country[BORDERS], ";\n"):
            if neighbour := builder.country_called(re.split(r" \d| \(", item)[0]):
                pairs.add((min(country.code, neighbour.code), max(country.code, neighbour.code)))
    for pair in sorted(pairs | DOUBTFUL_BORDERS):
        record = builder.draft.doubt if pair in DOUBTFUL_BORDERS else builder.draft.link
        one, other = (builder.countries[code].id for code in pair)
        record(one, "borders", other)
        record(other, "borders", one)


def _add_region(builder: Builder, country: Country) -> None:
    info = country.info
    continent, region = REGIONS.get(country.code) or (
        info["region"],
        info.get("intermediateregion") or info["subregion"],
    )
    if continent == "Americas":
        continent = region if region == "South America" else "North America"
    builder.draft.link(country.id, "continent", builder.named("continent", continent))
    if region != continent:
        builder.draft.link(country.id, "region", builder.named("region", region, [REGION_ALIASES.get(region, region)]))


def _standard_offsets() -> dict[str, set[timedelta]]:
    """Read from the pinned package, since ZoneInfo prefers the system's own database."""
    folder = package_path("tzdata", "tzdata/zoneinfo")
    offsets: dict[str, set[timedelta]] = {}
    for line in (folder / "zone.tab").read_text(encoding="utf-8").splitlines():
        if not line.startswith("#"):
            code, _, name, *_ = line.split("\t")
            with (folder / name).open("rb") as file:
                zone = ZoneInfo.from_file(file)
            offsets.setdefault(code, set()).add(min(zone.utcoffset(day) or timedelta() for day in WINTER_DAYS))
    return offsets


def _add_time_zone(builder: Builder, country: Country, offsets: set[timedelta]) -> None:
    # The Factbook lags behind changes of clock, so it only picks the capital's zone among several.
    stated = re.match(r"UTC ?([+-]?[\d.]+)", country["Government/Capital/time difference"])
    if stated and len(offsets) != 1:
        offset = timedelta(hours=CAPITAL_HOURS.get(country.code, float(stated[1])))
        offsets = {offset} & offsets if offsets else {offset}
    if not stated or not offsets:
        builder.draft.doubt(country.id, "time_zone")
        return
    (offset,) = offsets
    sign = "-" if offset < timedelta() else "+"
    hours, minutes = divmod(abs(offset) // timedelta(minutes=1), 60)
    short = f"{sign}{hours}:{minutes}" if minutes else f"{sign}{hours}"
    zone = builder.named("time zone", f"UTC{sign}{hours:02}:{minutes:02}", [f"UTC{short}", f"GMT{short}"])
    builder.draft.link(country.id, "time_zone", zone)
