import gzip
import json

import pytest

from unibrowse.compiler.sections.world import RelationSpec

PREFIXES = """@prefix : <e:> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . @prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> . @prefix x: <http://x.example/> .
@prefix wd: <http://www.wikidata.org/entity/> . @prefix wdt: <http://www.wikidata.org/prop/direct/> .
"""
X, WDT = "http://x.example/", "http://www.wikidata.org/prop/direct/"


def test_turtle(read):
    turtle = """
    :bern a :City ; x:in :ch ; x:seats 1500 ; x:area "51.62"^^xsd:decimal, "NaN"^^xsd:double ;
      x:founded "1191"^^xsd:gYear ; x:motto "Bear  on", "Bär"@de ; x:depth "12.5 m" ;
      rdfs:comment "A city." ; x:site "https://bern.example" ; wdt:P17 :ch ; wdt:P6 [] .
    :rome x:founded "-0752-04-21T00:00:00Z"^^xsd:dateTime . :basel x:founded 1225 .
    x:in a owl:TransitiveProperty, owl:ObjectProperty ; owl:inverseOf x:holds ; rdfs:domain :City .
    :City a owl:Class . wd:P17 rdfs:label "country"@en .
    """
    world = read({"g.TTL": "\ufeff" + PREFIXES + turtle})
    assert world.links == {
        ("e:bern", "http://www.w3.org/1999/02/22-rdf-syntax-ns#type", "e:City"),
        ("e:bern", X + "in", "e:ch"),
        ("e:bern", X + "motto", "Bear on"),
        ("e:bern", WDT + "P17", "e:ch"),
    }
    assert world.values == {
        ("e:bern", X + "seats", 1500),
        ("e:bern", X + "area", 51.62),
        ("e:bern", X + "depth", 12.5),
        ("e:bern", X + "founded", 11910000),
        ("e:basel", X + "founded", 12250000),
        ("e:rome", X + "founded", -7520000 + 421),
    }
    assert world.draft.described[X + "in"] == RelationSpec(transitive=True, inverse_of=X + "holds")
    assert world.draft.labels[WDT + "P17"] == "country"
    assert world.draft.doubts == [("e:bern", WDT + "P6", None)]
    assert '"NaN" for <e:bern>' in world.notes


@pytest.mark.parametrize(("language", "label"), [("en", "Berne"), ("it", "Berna"), ("fi", "Bern")])
def test_the_label_is_in_the_worlds_language(read, language, label):
    names = ':b x:in :c ; rdfs:label "BE", "Bern"@mul, "Berne"@en, "Berna"@it ; skos:altLabel "Bärn" .'
    draft = read({"g.ttl": PREFIXES + names}, language=language).draft
    assert (draft.labels["e:b"], draft.aliases["e:b"]) == (label, {"BE", "Bern", "Bärn"} - {label})


def test_blank_nodes_are_stable_and_belong_to_their_file(read):
    files = {"a.ttl": "[] <e:p> _:x .", "b.nq.gz": gzip.compress(b"_:x <e:p> <e:o> <e:graph> .\n")}
    assert read(files, triples=list(files)).links == {("_:f1b0", "e:p", "_:f1b1"), ("_:f2b0", "e:p", "e:o")}


def test_a_relation_keeps_one_kind(read):
    world = read({"g.ttl": "<e:a> <e:p> 1, 2, <e:b> ; <e:q> <e:b>, <e:c>, 3 ."})
    assert world.links == {("e:a", "e:q", "e:b"), ("e:a", "e:q", "e:c")}
    assert world.values == {("e:a", "e:p", 1), ("e:a", "e:p", 2)}
    assert world.draft.doubts == [("e:a", "e:q", None)]


def test_rdf_faults_name_their_line(refusal):
    assert refusal({"g.nt": "<e:a> <e:p> <e:b> .\n<e:a> <e:p> b .\n"}).startswith("g.nt:2:13: not valid N-Triples")
    assert "cut short" in refusal({"g.nt.gz": gzip.compress(b"<e:a> <e:p> <e:b> .\n" * 30_000)[:-9]})
    assert "UTF-8" in refusal({"g.nt": b'<e:a> <e:p> "\x81" .\n'})


def statement(kind, value, rank="normal"):
    return {"rank": rank, "mainsnak": {"snaktype": "value", "datavalue": {"type": kind, "value": value}}}


def item(id_, rank="normal"):
    return statement("wikibase-entityid", {"entity-type": "item", "id": id_}, rank)


def quantity(amount, unit):
    return statement("quantity", {"amount": amount, "unit": f"http://www.wikidata.org/entity/{unit}"})


def time(text, precision):
    return statement("time", {"time": f"{text}T00:00:00Z", "precision": precision})


ENTITIES = [
    {
        "id": "Q1",
        "labels": {"mul": {"value": "Roma"}, "en": {"value": "Rome"}, "de": {"value": "Rom"}},
        "aliases": {"en": [{"value": "Eternal City"}]},
        "claims": {
            "P17": [item("Q2"), item("Q3", "preferred")],
            "P47": [item("Q4"), item("Q5", "deprecated")],
            "P6": [{"rank": "normal", "mainsnak": {"snaktype": "somevalue", "datatype": "wikibase-item"}}],
            "P36": [{"rank": "normal", "mainsnak": {"snaktype": "novalue", "datatype": "wikibase-item"}}],
            "P2044": [quantity("+21", "Q11573"), quantity("+139", "Q11573"), quantity("+69", "Q3710")],
            "P571": [time("-0753-04-21", 11), time("+1871-01-01", 9), time("+1900-00-00", 7)],
        },
    },
    {"id": "Q11573", "labels": {"en": {"value": "metre"}}, "aliases": [], "claims": []},
]
LINES = list(map(json.dumps, ENTITIES))


@pytest.mark.parametrize(
    "text",
    [
        "[\n" + ",\n".join(LINES) + "\n]\n",
        "\n".join(LINES),
        json.dumps(ENTITIES),
        json.dumps({"entities": {entity["id"]: entity for entity in ENTITIES}}, indent=1),
    ],
    ids=["dump", "lines", "one line", "API reply"],
)
def test_wikidata(read, text):
    world = read({"dump.json": text})
    assert world.links == {("Q1", "P17", "Q3"), ("Q1", "P47", "Q4")}
    assert {value[1:] for value in world.values} == {
        ("P2044", 21),
        ("P2044", 139),
        ("P571", -7520000 + 421),
        ("P571", 18710000),
    }
    assert (world.draft.labels["Q1"], world.draft.aliases["Q1"]) == ("Rome", {"Roma", "Eternal City"})
    assert world.draft.doubts == [("Q1", "P6", None)]
    assert world.draft.described["P2044"].unit == "metre"
    assert '"P2044" keeps its numbers in metre' in world.notes


def test_wikidata_faults_name_their_line(refusal):
    message = refusal({"d.json": f'[\n{LINES[0]},\n{{"subject": "a"}},\n{LINES[1][:20]}'})
    assert message.startswith("d.json:3: this is not a Wikidata entity: it has no 'id'")
    assert "d.json:4:21: not valid JSON" in message


def test_recorded_wikidata(read, shared_data):
    names = ["wikidata-toolkit/sample-dump-20150815.json.gz", "wikibase-sdk/Q2112.json"]
    world = read({}, triples=[str(shared_data / "recorded" / name) for name in names])
    assert world.draft.labels["Q2112"] == "Bielefeld"
    assert ("Q2112", "P17", "Q183") in world.links
