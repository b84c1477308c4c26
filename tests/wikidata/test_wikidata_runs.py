import asyncio
import os
import re
import shutil

import pytest
from oracle import Oracle
from standin import Response
from wikigraphs import CITY, ENTITY, FILM, HUMAN, flag, geo, with_classes
from wikiserver import SITE, WikiServer, check_every_clue, imported
from worlds import THREE_MODES, cli, output_bytes, run, write_spec

import unibrowse
from unibrowse.compiler.errors import BadInput, UnibrowseError
from unibrowse.compiler.sections.wikidata import WikidataSpec
from unibrowse.runtime.questions.streaming.domains import find_domains
from unibrowse.runtime.services import open_services
from unibrowse.runtime.world.wikidata.probes import probes

PART = {"entities": 110, "largest_set": 12}


@pytest.fixture(scope="module")
def served():
    with WikiServer() as server:
        yield server


@pytest.fixture
def server(served):
    served.requests.clear()
    return served


def test_three_modes_are_proven_over_the_whole_endpoint_and_replay_without_it(tmp_path):
    with WikiServer() as server:
        questions = {"count": 20, "depth": 2, "modes": THREE_MODES}
        spec = {"world": {"wikidata": server.section(**PART)}, "questions": questions}
        results = run(tmp_path, **spec)
    own, made = Oracle(tmp_path / "out" / "graph.nt"), list(results.questions())
    for question in made:
        server.oracle.check(question)
        own.check(question)
        assert question.scope.startswith("all of Wikidata")
    assert {question.mode for question in made} == set(THREE_MODES)
    assert any(clue.spare for question in made for clue in question.clues)
    credits = {item.credit.rpartition("/")[0] for question in made for item in question.evidence if item.picture}
    assert credits == {"Example & Co, CC BY-SA 4.0, https://commons.wikimedia.org/wiki"}
    least, most = WikidataSpec(**PART).requests(pictures=True)
    assert least <= results.summary["calls"]["web"]["paid"] == len(server.requests) <= most

    assert run(tmp_path, out="again", **spec).summary["calls"]["web"] == {"paid": 0, "cached": 0}
    for kept in ("worlds", "streams"):
        shutil.rmtree(tmp_path / "store" / kept)
    more = ("--store", "store", "--out", "replay", "--offline", "--set", "runtime.concurrency=1")
    replay = cli(tmp_path, "run", "spec.yaml", *more, env=os.environ | {"PYTHONHASHSEED": "1"})
    assert replay.returncode == 0, replay.stderr
    assert output_bytes(tmp_path / "replay") == output_bytes(tmp_path / "again") == output_bytes(tmp_path / "out")


def test_ranges_rule_out_the_rivals_that_were_not_studied(server, tmp_path):
    questions = {"count": 40, "depth": 1, "spare_clues": 0}
    results = run(tmp_path, world={"wikidata": server.section(entities=60)}, questions=questions)
    ranged = [question for question in results.questions() if any(clue.kind == "range" for clue in question.clues)]
    assert len(ranged) >= 5
    for question in ranged:
        server.oracle.check(question)


def test_plain_truthy_triples_are_enough(tmp_path):
    with WikiServer(plain=True) as server:
        world = imported(tmp_path, server, settings={"entities": 30})
    assert check_every_clue(world, server) > 100
    assert "the endpoint has no sitelinks, so entities were taken whatever their fame" in world.notes
    valued = {relation.name for relation in world.relations if relation.kind != "link"}
    assert valued == {"date of birth", "publication date"}, "an elevation has no unit here"


def test_real_facts_that_are_imported_in_part_prove_questions_over_all_of_them(shared_data, tmp_path):
    with WikiServer(geo(shared_data / "geo")) as server:
        world = {"wikidata": server.section(entities=150, largest_set=60)}
        results = run(tmp_path, world=world, questions={"count": 30, "depth": 2})
    assert len((tmp_path / "out" / "graph.nt").read_text("utf-8").splitlines()) < 40_000
    for question in results.questions():
        server.oracle.check(question)


def test_queries_are_portable_and_text_needs_no_pictures(server, tmp_path, monkeypatch):
    monkeypatch.setenv("UNIBROWSE_CONTACT", "me@example.org")
    imported(tmp_path, server, settings={"entities": 10})
    assert {asked.path for asked in server.requests} == {"/sparql"}
    assert all("(me@example.org)" in asked.headers["user-agent"] for asked in server.requests)
    assert not any(re.search(r"SERVICE|hint:|P\d+\)?[*+]", query) for query in server.queries)


def members(folder, server, where, **settings):
    world = imported(folder, server, settings=settings, domains={"some": where})
    mask = find_domains(world, unibrowse.load(folder / "spec.yaml"))["some"].members
    return {world.iris[entity].removeprefix(ENTITY) for entity in mask.nonzero()[0]}


def test_domains_go_by_class_with_subclasses_and_by_fame(server, tmp_path):
    typed = "?target <http://www.wikidata.org/prop/direct/P31>/<http://www.wikidata.org/prop/direct/P279>*"
    found = server.oracle.ask(f"SELECT ?target {{ {typed} <{ENTITY}{CITY}> }}")
    cities, fame = {iri.removeprefix(ENTITY) for iri in found}, server.graph.fame
    assert members(tmp_path, server, 'type == "city"', classes=CITY) == {id for id in cities if fame[id] >= 10}
    famous = members(tmp_path, server, f'type == "{CITY}" and sitelinks > 40', classes=CITY)
    assert famous == {id for id in cities if fame[id] > 40} != set()
    with pytest.raises(BadInput, match=r"(?s)spec.yaml:.*nothing has .volcano. as its type.*world.wikidata.classes"):
        members(tmp_path, server, 'type == "volcano"', classes=CITY)


def test_a_spec_can_add_a_property_and_say_how_it_is_read(tmp_path):
    graph = with_classes()
    graph.item("feud", id="P9001")
    graph.item("Cade", HUMAN, fame=0, P9001=graph.item("Abel", HUMAN, P9001=graph.item("Bram", HUMAN)))
    with WikiServer(graph) as server:
        settings = {"properties": ["P9001", "P9002"], "classes": [HUMAN, FILM]}
        world = imported(tmp_path, server, settings=settings, relations={"feud": {"symmetric": True}})
    assert check_every_clue(world, server) == 2
    assert {
        "Wikidata gave no item famous enough for Q11424",
        "no entity that was studied is linked to an item by P9002",
    } < set(world.notes)


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ({"settings": {"classes": ["city"]}}, 'classes must hold Wikidata ids, not "city"'),
        ({"settings": {"properties": "P1 } DROP"}}, "properties must hold Wikidata ids"),
        ({"settings": {"sitelinks": 500}}, 'no item of these classes with a label in "en", 500 sitelinks or more'),
        ({"world": {"language": 'en") || ("'}}, "Wikidata takes a language's code"),
        ({"relations": {"P17x": {"clue": False}}}, 'the world has no relation "P17x"'),
    ],
)
def test_bad_settings_name_their_place(server, tmp_path, spec, message):
    with pytest.raises(BadInput, match=rf"spec.yaml:\d+:\d+: .*{re.escape(message)}"):
        imported(tmp_path, server, **spec)


def pictured():
    graph, picture = with_classes(), flag(["red", "white", "blue"])
    for name, type_, property_, content, said in (
        ("Flagged", CITY, "P41", picture, {}),
        ("Photographed", CITY, "P18", picture, {"Artist": "", "LicenseShortName": "CC0"}),
        ("Sitter", HUMAN, "P18", picture, {}),
        ("Premiere", FILM, "P18", picture, {}),
        ("Crowd", CITY, "P18", picture, {"Restrictions": "personality"}),
        ("Fair use", CITY, "P154", picture, {"NonFree": "true"}),
        ("Not for sale", CITY, "P154", picture, {"LicenseShortName": "CC BY-NC 2.0"}),
        ("Unlicensed", CITY, "P154", picture, {"LicenseShortName": ""}),
        ("Damaged", CITY, "P41", picture[:60], {}),
        ("Deleted", CITY, "P41", picture, {}),
        ("Gone", CITY, "P41", picture, {}),
    ):
        graph.picture(graph.item(name, type_), property_, f"{name}_1.png", content, **said)
    del graph.files["Deleted_1.png"]
    return graph


@pytest.mark.parametrize(
    ("questions", "expected"),
    [
        ({"modes": "text_to_image"}, {"Flagged": "flag"}),
        ({"modes": "image_to_text"}, {"Flagged": "flag", "Photographed": "photo"}),
        (
            {"modes": "image_to_text", "faces": True},
            {"Flagged": "flag", "Photographed": "photo", "Crowd": "photo", "Sitter": "portrait"},
        ),
    ],
)
def test_only_free_pictures_that_a_mode_needs_are_fetched(tmp_path, questions, expected):
    with WikiServer(pictured()) as server:
        server.faults[SITE] = lambda asked: Response(b"Not found", 404) if "/Gone" in asked.path else None
        world = imported(tmp_path, server, settings={"classes": [CITY, HUMAN, FILM]}, questions=questions)
    assert {world.name(picture.entity): picture.kind for picture in world.gallery.pictures} == expected
    fetched = {asked.path.split("/")[2].removesuffix("_1.png") for asked in server.requests if "/thumb/" in asked.path}
    assert fetched == {*expected, "Damaged", "Gone"}
    assert {asked.params["iiurlwidth"] for asked in server.requests if "titles" in asked.params} == {"500"}
    assert "pictures with no free licence were left out: 3" in world.notes


def test_probes_make_one_call_each_and_name_what_is_wrong(tmp_path):
    async def probe(server):
        spec = write_spec(tmp_path, world={"wikidata": server.section()}, questions={"modes": THREE_MODES})
        async with open_services(unibrowse.load(spec), tmp_path / "store") as services:
            return {name: await one() for name, one in probes(services).items()}

    with WikiServer(pictured()) as server:
        assert asyncio.run(probe(server)) == {
            "wikidata": "it answers, and holds Wikidata's items",
            "commons": "it answers",
        }
        assert len(server.requests) == 2
    with WikiServer(with_classes()) as server, pytest.raises(UnibrowseError, match="holds no item of Wikidata"):
        asyncio.run(probe(server))
