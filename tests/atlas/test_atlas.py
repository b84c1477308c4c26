import os
import re
import subprocess
import sys
from collections import defaultdict
from importlib.metadata import version
from io import BytesIO
from pathlib import Path

import pytest
from PIL import Image

from unibrowse.runtime.world.atlas import PACKAGES, read_atlas
from unibrowse.runtime.world.draft import pack_date

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def atlas():
    return read_atlas()


@pytest.fixture(scope="module")
def facts(atlas):
    """Objects and values, by relation and subject."""
    entities, relations = list(atlas.entities), list(atlas.relations)
    found = defaultdict(lambda: defaultdict(set))
    for subject, relation, object_ in zip(*(atlas.links[i::3] for i in range(3)), strict=True):
        found[relations[relation]][entities[subject]].add(entities[object_])
    for subject, relation, value in zip(atlas.value_keys[::2], atlas.value_keys[1::2], atlas.values, strict=True):
        found[relations[relation]][entities[subject]].add(value)
    return {relation: dict(subjects) for relation, subjects in found.items()}


def countries_with(facts, relation, object_):
    return sorted(s.removeprefix("country/") for s, objects in facts[relation].items() if object_ in objects)


@pytest.mark.parametrize(
    ("code", "relation", "labels"),
    [
        ("TD", "borders", "Cameroon|Central African Republic|Libya|Niger|Nigeria|Sudan"),
        ("IN", "borders", "Bangladesh|Bhutan|China|Myanmar|Nepal|Pakistan"),
        ("PS", "borders", "Egypt|Israel|Jordan"),
        ("GB", "capital", "London"),
        ("KZ", "capital", "Astana"),
        ("CM", "capital", "Yaoundé"),
        ("RS", "region", "Southern Europe"),
        ("PA", "continent", "North America"),
        ("CL", "time_zone", "UTC-04:00"),
        ("IE", "time_zone", "UTC+00:00"),
        ("JO", "time_zone", "UTC+03:00"),
        ("NP", "time_zone", "UTC+05:45"),
        ("BE", "language", "Dutch|French|German"),
        ("UA", "language", "Ukrainian"),
        ("NO", "language", "Norwegian"),
        ("HR", "currency", "euro"),
        ("BY", "currency", "Belarusian ruble"),
        ("TD", "export_partner", "China|France|Germany|Netherlands|United Arab Emirates"),
        ("GY", "import_partner", "Bahamas|Brazil|China|Trinidad and Tobago|United States"),
        ("TD", "export", "cotton|crude petroleum|gold"),
        ("VU", "independent_from", "France|United Kingdom"),
        ("GL", "territory_of", "Denmark"),
        ("FK", "territory_of", "United Kingdom"),
        ("RU", "highest_point", "Mount Elbrus"),
        ("JP", "anthem", "Kimigayo"),
        ("PE", "heritage_site", "Cuzco|Machu Picchu"),
        ("TW", "type", "territory"),
        ("VA", "type", "country"),
    ],
)
def test_known_facts(atlas, facts, code, relation, labels):
    assert sorted(atlas.labels[entity] for entity in facts[relation][f"country/{code}"]) == labels.split("|")


@pytest.mark.parametrize(
    ("relation", "entity", "codes"),
    [
        ("river", "river/Danube", "AT BG DE HR HU MD RO RS SK UA"),
        ("river", "river/Red", "CN VN"),
        ("river", "river/Red River of the South", "US"),
        ("lake", "lake/Lake Chad", "CM NE NG TD"),
        ("lake", "lake/General Carrera Lake", "AR CL"),
        ("lake", "lake/Dead Sea", "IL JO PS"),
        ("coast", "sea/Black Sea", "BG GE RO RU TR UA"),
        ("coast", "sea/Baltic Sea", "DE DK EE FI LT LV PL RU SE"),
        ("highest_point", "mountain/Mount Stanley/5110", "CD UG"),
        ("highest_point", "mountain/Mont Blanc/4810", "FR IT"),
        ("highest_point", "mountain/Mount Olympus/2917", "GR"),
        ("member_of", "organisation/Group of Seven", "CA DE FR GB IT JP US"),
        ("anthem", "anthem/Ymnos eis tin Eleftherian", "CY GR"),
    ],
)
def test_one_thing_is_one_entity_with_all_its_countries(facts, relation, entity, codes):
    assert countries_with(facts, relation, entity) == codes.split()


@pytest.mark.parametrize(
    ("name", "members"),
    [
        ("African Union", 55),
        ("Arab League", 22),
        ("Commonwealth of Nations", 56),
        ("Council of Europe", 46),
        ("European Union", 27),
        ("North Atlantic Treaty Organization", 32),
        ("Organisation for Economic Co-operation and Development", 38),
    ],
)
def test_organisations_have_their_full_members_only(facts, name, members):
    assert len(countries_with(facts, "member_of", f"organisation/{name}")) == members


def test_countries_are_the_un_members_and_vatican_city(facts):
    assert len(countries_with(facts, "type", "type/country")) == 194


def test_numbers_and_dates(facts):
    assert facts["area"]["country/TD"] == {1_284_000}
    assert facts["population"]["country/TD"] == {19_674_004}
    assert facts["highest_elevation"]["country/EC"] == {6267}
    assert facts["length"]["river/Nile"] == {6650}
    assert facts["urban_population"]["city/TD/N'Djamena"] == {1_592_000}
    assert facts["elevation"]["airport/BOG"] == {2548}
    assert facts["independence"]["country/TL"] == {pack_date(1975, 11, 28), pack_date(2002, 5, 20)}
    assert "country/TD" not in facts["coastline"]
    assert "country/PS" not in facts["population"]


@pytest.mark.parametrize(
    ("subject", "relation", "object_"),
    [
        ("country/MA", "borders", "country/MR"),
        ("country/IR", "river", "river/Tigris"),
        ("country/ZA", "capital", None),
        ("country/IL", "capital", None),
        ("country/TW", "territory_of", None),
        ("country/CA", "anthem", None),
        ("river/Congo", "length", None),
    ],
)
def test_contested_matters_are_doubts_and_not_facts(atlas, facts, subject, relation, object_):
    assert (subject, relation, object_) in atlas.doubts
    stated = facts[relation].get(subject, set())
    assert object_ not in stated if object_ else not stated


def test_partial_lists_are_marked(atlas, facts):
    assert facts["airport"]["city/GB/London"] >= {"airport/LHR", "airport/LGW"}
    assert ("city/GB/London", "airport", None) in atlas.doubts
    assert ("country/FR", "member_of", None) in atlas.doubts
    assert ("country/IT", "heritage_site", None) in atlas.doubts


def test_borders_hold_both_ways(facts):
    borders = facts["borders"]
    assert all(one in borders[other] for one, others in borders.items() for other in others)


def test_every_entity_has_one_type_and_a_clean_name(atlas, facts):
    for entity in atlas.entities:
        label = atlas.labels[entity]
        assert entity.startswith("type/") or len(facts["type"][entity]) == 1
        assert label == " ".join(label.split())
        assert not re.search(r"[<>&*;\[]|\b(none|unnamed|note|NA|km)\b", label), entity
        assert not re.match(r"[Tt]he ", label) or label == "The Valley"


def test_aliases_name_one_entity_and_are_not_iso_codes(atlas):
    aliases = [alias for names in atlas.aliases.values() for alias in names]
    assert len(set(aliases)) == len(aliases)
    assert not set(aliases) & set(atlas.labels.values())
    assert atlas.aliases["country/US"] == {"USA", "United States of America"}
    assert "Ivory Coast" in atlas.aliases["country/CI"]
    assert "river/Niger" not in atlas.aliases


def test_every_relation_is_described_and_documented(atlas, facts):
    assert set(atlas.described) == set(facts)
    manual = (ROOT / "docs" / "atlas.md").read_text(encoding="utf-8")
    for relation, subjects in facts.items():
        assert f"| `{relation}` | {sum(map(len, subjects.values())):,} |" in manual
        assert atlas.labels[relation]
        assert relation == "type" or atlas.described[relation].phrase.count("{}") == 1


def test_flags_are_cropped_and_transparent_outside(atlas):
    flags = {picture.entity: Image.open(BytesIO(picture.content)) for picture in atlas.pictures}
    chad = flags["country/TD"]
    assert chad.size == (360, 260)
    assert [chad.getpixel((x, 130)) for x in (60, 300)] == [(0, 38, 100, 255), (198, 12, 48, 255)]
    assert flags["country/NP"].getpixel((flags["country/NP"].width - 1, 0))[3] == 0
    assert flags["country/AU"].tobytes() == flags["country/HM"].tobytes()
    assert "country/AF" not in flags
    assert all(picture.kind == "flag" and "CC BY 4.0" in picture.credit for picture in atlas.pictures)


def test_documents_are_plain_prose_that_keeps_flags_secret(atlas, facts):
    texts = {document.entity: document.text for document in atlas.documents}
    assert set(texts) == set(facts["continent"])
    assert texts["country/TD"].startswith("Background: Chad emerged from")
    assert "string of islands" in texts["country/TC"]
    for entity, text in texts.items():
        assert not re.search(r"(?i)</?[a-z]+\b[^<>]*>|&#?\w+;|\bflags?\b|coat of arms|national color", text), entity


def test_the_packages_are_pinned_to_what_is_installed():
    project = (ROOT / "pyproject.toml").read_text(encoding="utf-8")
    assert all(f'"{package}=={version(package)}"' in project for package in PACKAGES)


def test_any_hash_seed_gives_the_same_draft():
    script = """
from hashlib import sha256
from unibrowse.runtime.world.atlas import read_atlas
draft = read_atlas()
draft.aliases = {entity: sorted(names) for entity, names in draft.aliases.items()}
print(sha256(ascii(draft).encode()).hexdigest())
"""
    runs = [
        subprocess.Popen(
            [sys.executable, "-c", script], env=os.environ | {"PYTHONHASHSEED": seed}, stdout=subprocess.PIPE
        )
        for seed in ("1", "2")
    ]
    first, second = (run.communicate()[0].strip() for run in runs)
    assert len(first) == 64
    assert first == second
