"""The atlas's relations. A proof takes each list as complete, so each phrase claims no more than its source holds."""

from ....compiler.sections.world import RelationSpec


def _link(label: str, subject: str, phrase: str, object_: str, reverse: str) -> tuple[str, RelationSpec]:
    return label, RelationSpec(
        phrase=phrase,
        reverse_phrase=reverse,
        subject_noun=subject,
        object_noun=object_,
        symmetric=phrase == reverse,
        transitive=False,
    )


def _value(label: str, subject: str, phrase: str, unit: str | None = None) -> tuple[str, RelationSpec]:
    return label, RelationSpec(phrase=phrase, subject_noun=subject, unit=unit)


LAND = "place"

# fmt: off
RELATIONS = {
    "type": ("type", RelationSpec(is_type=True)),
    "borders": _link(
        "land border", LAND, "shares a land border with {}", LAND, "shares a land border with {}"),
    "continent": _link(
        "continent", LAND, "lies in {} (UN geoscheme)",
        "continent", "is the continent of {} (UN geoscheme)"),
    "region": _link(
        "UN subregion", LAND, "belongs to {} (UN subregion)",
        "region", "is the UN subregion of {}"),
    "time_zone": _link(
        "time zone of the capital", LAND, "kept {} as standard time in its capital in 2025",
        "time zone", "was standard time in the capital of {} in 2025"),
    "capital": _link(
        "capital", LAND, "has {} as its capital", "city", "is the capital of {}"),
    "country": _link(
        "country", "city", "is a main city of {} (World Factbook)",
        LAND, "has {} among its main cities (World Factbook)"),
    "airport": _link(
        "airport", "city", "is served by {}", "airport", "serves {}"),
    "language": _link(
        "official language", LAND, "has {} as a nationwide official language",
        "language", "is official throughout {}"),
    "anthem": _link(
        "national anthem", "country", "has {} as its national anthem", "anthem", "is the national anthem of {}"),
    "heritage_site": _link(
        "World Heritage Site", LAND, "has {} among its World Heritage Sites",
        "heritage site", "is a World Heritage Site in {}"),
    "currency": _link(
        "currency", LAND, "has {} as legal tender", "currency", "is legal tender in {}"),
    "export_partner": _link(
        "top five export markets in 2023", LAND, "counted {} among its top five export markets in 2023",
        LAND, "was a top-five export market of {} in 2023"),
    "import_partner": _link(
        "top five import sources in 2023", LAND, "counted {} among its top five import sources in 2023",
        LAND, "was a top-five import source of {} in 2023"),
    "export": _link(
        "top five exported goods in 2023", LAND, "counted {} among its top five exports in 2023",
        "commodity", "ranked among the top five exports of {} in 2023"),
    "member_of": _link(
        "membership", LAND, "is a full member of {}", "organisation", "has {} as a full member"),
    "territory_of": _link(
        "sovereign state", "territory", "is a dependent or autonomous territory of {}",
        "country", "has {} as a dependent or autonomous territory"),
    "independent_from": _link(
        "former ruling power", "country", "became independent from {}",
        "state", "ruled {} until independence"),
    "highest_point": _link(
        "highest point", LAND, "has its highest point on {}", "summit", "holds the highest point of {}"),
    "coast": _link(
        "coast", LAND, "has a coast on {}", "body of water", "meets the coast of {}"),
    "river": _link(
        "major river", LAND, "has {} among its major rivers (World Factbook)",
        "river", "is a major river of {} (World Factbook)"),
    "lake": _link(
        "major lake", LAND, "has {} among its major lakes (World Factbook)",
        "lake", "is a major lake of {} (World Factbook)"),
    "population": _value("population", LAND, "has a population of {}"),
    "urban_population": _value("population of the urban area", "city", "has an urban-area population of {}"),
    "area": _value("area", LAND, "has a total area of {}", "square kilometres"),
    "coastline": _value("length of coastline", LAND, "has a coastline that the World Factbook puts at {}", "km"),
    "highest_elevation": _value("highest elevation", LAND, "rises to a greatest height of {}", "metres"),
    "elevation": _value("elevation", "place", "has an elevation of {}", "metres"),
    "length": _value("length", "river", "has a length that the World Factbook puts at {}", "km"),
    "independence": _value("date of independence", "country", "declared or gained independence {}"),
}
# fmt: on
