from importlib.resources import files

import pytest
import yaml

from unibrowse.runtime.world.catalogue import describe, inverse_pairs, known_name

CATALOGUE = yaml.safe_load(files("unibrowse.runtime.world").joinpath("catalogue.yaml").read_text(encoding="utf-8"))


def link(name, many=False):
    return describe(name, name, "link", many)


def test_every_relation_of_geo_has_a_phrase_of_its_own(shared_data):
    def rows(file):
        return [line.split("\t") for line in (shared_data / "geo" / file).read_text(encoding="utf-8").splitlines()]

    labels = dict(rows("labels.tsv"))
    ids = {relation for _, relation, _ in rows("triples.tsv") + rows("types.tsv")}
    specs = [describe(id, labels[id], "link", many=True) for id in ids]
    assert all(map(known_name, ids))
    assert specs == [describe(id, id, "link", many=True) for id in ids]
    assert len({spec.phrase for spec in specs}) == len(ids) == 63
    assert inverse_pairs({id: labels[id] for id in ids}) == [("P36", "P1376")]


def test_every_entry_is_well_formed():
    ids = [(entry["id"], kind) for kind in CATALOGUE for entry in CATALOGUE[kind].values() if "id" in entry]
    assert len({id for id, _ in ids}) == len(ids)
    for id, kind in ids:
        for many in (False, True):
            spec = describe(id, id, kind, many)
            for phrase in (spec.phrase, spec.reverse_phrase or "{}"):
                assert phrase.count("{}") == 1
                assert set(phrase).isdisjoint("[|]")
    assert {entry["inverse"] for entry in CATALOGUE["link"].values() if "inverse" in entry} <= set(CATALOGUE["link"])


@pytest.mark.parametrize(
    "id", ["P47", "wdt:P47", "http://www.wikidata.org/prop/direct/P47", "http://www.wikidata.org/entity/P47"]
)
def test_wikidata_ids(id):
    assert known_name(id) == "shares border with"
    assert describe(id, "P47" if ":" in id else id, "link", many=True).phrase == "borders {}"


def test_a_users_own_p_number_keeps_its_meaning():
    assert describe("P47", "supplies", "link", many=True) == link("supplies", many=True)
    assert describe("http://example.org/P47", "P47", "link", many=True).symmetric is None
    assert describe("wdt:P47", "grenzt an", "link", many=True).symmetric


def test_an_unnamed_property_is_no_clue():
    assert known_name("P999999") is None
    assert link("P999999").clue is False


@pytest.mark.parametrize("name", ["borders", "sharesBorderWith", "NEIGHBORS", "is_next_to", "hasSibling", "Twin towns"])
def test_symmetric_names(name):
    spec = link(name)
    assert spec.symmetric
    assert spec.reverse_phrase == spec.phrase


@pytest.mark.parametrize("name", ["type", "is a", "is_a", "Kind", "rdf:type", "instanceOf"])
def test_type_names(name):
    assert link(name).is_type


@pytest.mark.parametrize(
    ("name", "phrase"),
    [
        ("parent", "has {} as a parent"),
        ("parent of", "is a parent of {}"),
        ("isParent", "is a parent of {}"),
        ("has capital", "has {} as its capital"),
        ("is capital", "is a capital of {}"),
        ("director", "has {} as director"),
        ("director of", "is a director of {}"),
        ("directed", "directed {}"),
        ("directed by", "was directed by {}"),
    ],
)
def test_direction(name, phrase):
    assert link(name).phrase == phrase


def test_a_name_takes_traits_but_no_narrower_meaning():
    assert (link("lies in").phrase, link("lies in").transitive) == ("lies in {}", True)
    assert link("follows").phrase == "follows {}"
    assert describe("P155", "follows", "link", many=False).phrase == "comes directly after {}"


def test_the_kind_must_match():
    assert describe("founded", "founded", "date", many=False).phrase == "was founded {}"
    assert link("founded").phrase == "founded {}"


def test_several_objects_are_not_worded_as_one():
    assert link("capital").reverse_phrase == "is the capital of {}"
    assert link("capital", many=True).reverse_phrase == "is a capital of {}"


@pytest.mark.parametrize(
    "pair",
    [
        ("P36", "P1376"), ("P361", "P527"), ("P749", "P355"), ("P127", "P1830"), ("capital", "capital of"),
        ("parent of", "child of"), ("owned by", "owns"), ("directed by", "directed"), ("works for", "employs"),
        ("mentor", "mentor_of"), ("hasSupplier", "isSupplierOf"), ("brewed", "brewed by"), ("eats", "eaten by"),
    ],
)  # fmt: skip
def test_inverses(pair):
    assert inverse_pairs({name: name for name in (*pair, "borders")}) == [pair]


@pytest.mark.parametrize(
    "pair",
    [
        ("P131", "P150"), ("father", "child"), ("parent", "child of"), ("founded", "found by"), ("type", "type of"),
        ("director", "directed by"), ("located in", "contains"),
    ],
)  # fmt: skip
def test_not_inverses(pair):
    assert inverse_pairs({name: name for name in pair}) == []


def test_a_relation_is_in_one_pair_at_most():
    names = ["owner", "owned by", "owns", "owner of"]
    assert inverse_pairs({name: name for name in names}) == [("owned by", "owner of"), ("owner", "owns")]
