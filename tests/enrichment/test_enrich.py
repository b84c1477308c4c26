import asyncio
import json
import random
import re
from collections import Counter

import pytest
from internet import KEYS, Internet
from oracle import Oracle
from prompted import as_json, by_prompt, case_of
from replies.enrich import REPLIES, pages_read
from standin import DROP, Response, StandIn, error, text
from worlds import company_facts, output_bytes, run, write_spec, write_table

import unibrowse
from unibrowse.compiler.errors import BadInput, UnibrowseError
from unibrowse.runtime.calling.asking import NoAnswer
from unibrowse.runtime.job import Job
from unibrowse.runtime.output import Output
from unibrowse.runtime.services import open_services
from unibrowse.runtime.world.opening import input_hashes, world_of

FACTS = company_facts(people=100)
NAMES = sorted({name for subject, _, object_ in FACTS for name in (subject, object_)})
YEARS = {name: random.Random(name).randint(1801, 1999) for name in NAMES}


def write_documents(folder, documents):
    (folder / "documents.jsonl").write_text("".join(json.dumps(document) + "\n" for document in documents))
    return "documents.jsonl"


def two_pages_each(names):
    for name in names:
        year = YEARS[name]
        yield {"title": name, "text": f"{name} was founded in {year}. It is named after Odo {name}."}
        yield {
            "title": f"On {name}",
            "text": f"Few recall {name}, set up on 3 May {year}, named for Odo {name}.",
        }


def spec_for(folder, server, documents, facts=FACTS, count=20, **enrich):
    return {
        "world": {
            "triples": write_table(folder / "facts.csv", facts, ("subject", "relation", "object")),
            "documents": write_documents(folder, documents),
        },
        "questions": {"count": count, "depth": [1, 3]},
        "models": {"main": {"base_url": server.url, "model": "stand-in"}},
        "enrich": {"model": "main", **enrich},
    }


def attribute_clues(results):
    return [(q, clue) for q in results.questions() for clue in q.clues if clue.kind == "attribute"]


@pytest.fixture
def server():
    with StandIn(by_prompt(REPLIES)) as server:
        yield server


@pytest.fixture(scope="module")
def enriched(tmp_path_factory):
    folder = tmp_path_factory.mktemp("enriched")
    with StandIn(by_prompt(REPLIES)) as server:
        spec = spec_for(folder, server, two_pages_each(NAMES), count=30, max_rivals=8)
        return folder, spec, run(folder, **spec), server.requests


def test_enriched_questions_keep_their_proofs_in_the_whole_graph(enriched):
    folder, _, results, _ = enriched
    oracle = Oracle(folder / "out" / "graph.nt")
    for question in results.questions():
        oracle.check(question)
    kinds = {(clue.spare, clue.layer > 1) for _, clue in attribute_clues(results)}
    assert kinds == {(True, False), (True, True), (False, False), (False, True)}


def test_real_rivals_share_each_attribute_beyond_the_first_layer(enriched):
    """The query lets an unknown value pass. Here it does not, and still no layer can be skipped."""
    folder, _, results, _ = enriched
    oracle = Oracle(folder / "out" / "graph.nt")
    for question in {q.id: q for q, clue in attribute_clues(results) if clue.layer > 1}.values():
        known = [re.sub(r"FILTER\(EXISTS (\{.*\}) \|\| NOT EXISTS.*", r"\1", clue.sparql) for clue in question.clues]
        known = [pattern.replace("?stated", f"?stated{number}") for number, pattern in enumerate(known)]
        assert "EXISTS" not in "".join(known)
        for number, clue in enumerate(question.clues):
            if clue.kind == "relation" and not clue.given:
                rest = " ".join(known[:number] + known[number + 1 :])
                left = oracle.ask(f"SELECT DISTINCT ?target WHERE {{ {rest} }}")
                assert left == [None] or len(left) > 1, question.question


def test_clues_blur_the_date_hide_the_name_and_cite_their_sources(enriched):
    for question, clue in attribute_clues(enriched[2]):
        name = question.layers[clue.layer][0]
        low, high = clue.between
        assert low < YEARS[name] < high
        assert f"was founded between {low:.0f} and {high:.0f}" in question.question
        assert "Odo" not in question.question
        [fact] = (item for item in question.evidence if item.sources and item.layer == clue.layer)
        assert (fact.subject, fact.object) == (name, str(YEARS[name]))
        assert {source.url for source in fact.sources} == {
            f"https://local.test/articles/{s}{name}" for s in ("", "On_")
        }
        assert clue.spare or all(not low <= YEARS[rival] <= high for rival in fact.differing)
        assert question.checks["attributes_supported"]


def test_an_entity_is_enriched_once(enriched):
    _, _, results, requests = enriched
    asked = Counter(case_of(body)["entity"]["name"] for body in requests)
    hidden = Counter(name for question in results.questions() for (name,) in question.layers[1:])
    assert set(asked.values()) == {1}
    assert set(hidden) <= set(asked)
    assert max(hidden.values()) > 1
    assert results.summary["funnel"]["attributes"]["entities"] == len(asked)


def test_the_bytes_depend_on_neither_concurrency_nor_the_server(enriched):
    folder, spec, _, _ = enriched
    run(folder, "runtime.concurrency=1", out="again", offline=True, **spec)
    assert output_bytes(folder / "again") == output_bytes(folder / "out")


def test_a_smaller_count_gives_the_first_questions(enriched):
    folder, spec, results, _ = enriched
    few = run(folder, "questions.count=8", out="few", offline=True, **spec)
    assert few.questions() == results.questions()[:8]


def test_evolved_questions_keep_their_proofs(tmp_path, server):
    spec = spec_for(tmp_path, server, two_pages_each(NAMES), count=30)
    results = run(tmp_path, **spec, evolve={"model": "main"})
    oracle = Oracle(tmp_path / "out" / "graph.nt")
    for question in results.questions():
        oracle.check(question)
    assert any(edit.change == "swapped in an attribute" for q in results.questions() for edit in q.rewrites)
    assert len({case_of(body)["entity"]["name"] for body in server.requests}) == len(server.requests)


def test_a_rival_with_no_pages_is_unknown_so_nothing_narrows(enriched, tmp_path, server):
    narrowing = [(q, clue) for q, clue in attribute_clues(enriched[2]) if not clue.spare]
    rivals = {name for q, _ in narrowing for item in q.evidence for name in item.differing}
    results = run(tmp_path, **spec_for(tmp_path, server, two_pages_each(sorted(set(NAMES) - rivals)), max_rivals=8))
    assert attribute_clues(results)
    assert rivals.isdisjoint(name for q in results.questions() for item in q.evidence for name in item.differing)


def test_text_is_a_spare_clue_and_one_that_no_rival_shares_stays_in_the_first_layer(tmp_path, server):
    patrons = {name: "Saint Odo" if YEARS[name] % 2 else name[::-1].title() for name in NAMES}
    texts = ("It is named after {}.", "Named for {}, it thrives.")
    documents = ({"title": name, "text": words.format(patrons[name])} for name in NAMES for words in texts)
    results = run(tmp_path, **spec_for(tmp_path, server, documents))
    used = {(clue.spare, clue.layer > 1, clue.value == "Saint Odo") for _, clue in attribute_clues(results)}
    assert used == {(True, False, False), (True, False, True), (True, True, True)}
    oracle = Oracle(tmp_path / "out" / "graph.nt")
    for question in results.questions():
        oracle.check(question)


def test_the_scripted_solver_gets_only_spares_and_still_solves(tmp_path, server):
    spec = spec_for(tmp_path, server, two_pages_each(NAMES), count=10, max_rivals=8)
    results = run(tmp_path, **spec, rollouts={"agent": "scripted", "per_question": 2})
    assert {clue.spare for _, clue in attribute_clues(results)} == {True}
    lines = (tmp_path / "out" / "trajectories.jsonl").read_text().splitlines()
    assert {json.loads(line)["correct"] for line in lines} == {True}


def test_with_nothing_but_pages_from_the_graph_the_questions_stay_as_they_were(tmp_path, server):
    spec = spec_for(tmp_path, server, [{"title": "Tea", "text": "Tea is a drink."}], count=5, min_support=1)
    plain = run(tmp_path, out="plain", **spec | {"enrich": None})
    results = run(tmp_path, **spec)
    assert results.questions() == plain.questions()
    assert any(note.startswith("enrich kept no attribute") for note in results.summary["notes"])
    assert not server.requests


@pytest.mark.parametrize(
    ("reply", "cause"),
    [(lambda body: error(401), "401"), (lambda body: text(body["messages"][0]["content"]), "not in the form")],
)
def test_a_model_that_is_down_or_echoes_stops_the_run(tmp_path, reply, cause):
    with StandIn(reply) as server, pytest.raises(UnibrowseError, match=cause):
        run(tmp_path, **spec_for(tmp_path, server, two_pages_each(NAMES), count=30))


def test_support_beyond_the_sources_is_refused(tmp_path, server):
    with pytest.raises(BadInput, match="set sources to 6 or more"):
        run(tmp_path, **spec_for(tmp_path, server, [], min_support=6))


# One entity, and pages that are chosen to try it.

MILLS = [("Tarn Mill", "based in", "Keld"), ("Moor Mill", "based in", "Reeth")]
FIRST = "Tarn Mill, at Keld, was founded in 1887. It is 30 metres tall."
SECOND = "Established in 1887, Tarn Mill stands 98 ft high beside the river."


def attributes(folder, spec, id="Tarn Mill"):
    async def look():
        plan = unibrowse.compile(unibrowse.load(write_spec(folder, **spec)))
        async with open_services(plan.source, folder / "store") as services:
            world = await world_of(services, input_hashes(plan.source, services.store), lambda *_: None)
            with Output(folder / "out") as output:
                job = Job(plan, world, services, output, lambda *_: None)
                return await job.enricher.attributes(list(world.ids).index(id))

    return {one.name: one.value.text or one.value.amount for one in asyncio.run(look())}


def found_in(folder, server, *pages, facts=MILLS):
    documents = [{"title": "Tarn Mill", **({"text": page} if isinstance(page, str) else page)} for page in pages]
    return attributes(folder, spec_for(folder, server, documents, facts))


def at(url, text):
    return {"url": url, "text": text}


COPIED = "According to the parish records of the time, the works were founded in 1887 by weavers from the dale."
BOTH = {"founded": 1887_0000, "height": pytest.approx(30, abs=0.2)}


@pytest.mark.parametrize(
    ("pages", "kept"),
    [
        ([FIRST, SECOND], BOTH),
        ([at("https://a.co.uk/x", FIRST), at("https://b.co.uk/x", SECOND)], BOTH),
        ([at("https://www.a.co.uk/x", FIRST), at("http://news.a.co.uk/y", SECOND)], {}),
        ([at("https://de.wikipedia.org/x", FIRST), at("https://www.wikiwand.com/x", SECOND)], {}),
        ([FIRST, f"From our archive. {FIRST.upper()}"], {}),
        ([FIRST, SECOND, "Tarn Mill was set up in 1902, and is named after Ada Tarn."], {"height": BOTH["height"]}),
        (
            [
                f"{COPIED} Its wheel still turns on open days, when children may grind corn to take home.",
                f"Walkers pass it on the path to the coast, and most stop for tea in the old drying shed. {COPIED}",
            ],
            {},
        ),
    ],
    ids=["two", "two domains", "one domain", "a mirror", "a copy", "a dissenter", "a copied sentence"],
)
def test_only_what_independent_sources_agree_on_is_kept(tmp_path, server, pages, kept):
    assert found_in(tmp_path, server, *pages) == kept


@pytest.mark.parametrize(
    "spoil",
    [
        lambda page: page["attributes"][0].update(quote="it was opened in 1887"),
        lambda page: page["attributes"][0].update(quote="Tarn Mill"),
        lambda page: page["attributes"][0].update(name="<b>founded</b> in 1887"),
        lambda page: page.update(same_entity=False),
    ],
    ids=["an invented quote", "a quote without the value", "a name that is none", "a namesake"],
)
def test_what_a_page_does_not_bear_out_is_dropped(tmp_path, spoil):
    def reply(body):
        pages = pages_read(body)
        for page in pages:
            spoil(page)
        return as_json(pages=pages)

    with StandIn(reply) as server:
        assert "founded" not in " ".join(found_in(tmp_path, server, FIRST, SECOND))


def test_a_number_that_is_cut_from_its_unit_is_dropped(tmp_path):
    def reply(body):
        height = {"name": "height", "kind": "number", "value": "30", "single": True, "quote": "is 30"}
        return as_json(pages=[{"page": n, "same_entity": True, "attributes": [height]} for n in (1, 2)])

    with StandIn(reply) as server:
        assert found_in(tmp_path, server, FIRST, "From footing to vane, the tower is 30 feet.") == {}


def test_what_the_graph_holds_is_left_to_the_graph(tmp_path, server):
    facts = [*MILLS, ("Tarn Mill", "founded", "1750-01-01")]
    assert found_in(tmp_path, server, FIRST, SECOND, facts=facts) == {"height": BOTH["height"]}


def test_namesakes_each_get_their_own_pages(tmp_path, server):
    texts = [
        FIRST,
        f"{SECOND} Keld is near.",
        "Reeth's Tarn Mill was founded in 1750.",
        "Set at Reeth, set up in 1750.",
    ]
    facts = [("m1", "based in", "Keld"), ("m2", "based in", "Reeth")]
    spec = spec_for(tmp_path, server, [{"title": "Tarn Mill", "text": text} for text in texts], facts)
    spec["world"]["labels"] = write_table(tmp_path / "labels.csv", [("m1", "Tarn Mill"), ("m2", "Tarn Mill")])
    assert attributes(tmp_path, spec, "m1") == BOTH
    assert attributes(tmp_path, spec, "m2") == {"founded": 1750_0000}


@pytest.fixture
def internet(monkeypatch):
    monkeypatch.setenv("SERPER_API_KEY", KEYS["SERPER_API_KEY"])
    with Internet() as internet:
        yield internet


def live_spec(folder, server, internet, **settings):
    spec = spec_for(folder, server, [], **settings) | {"web": {"live": internet.live()}, "contact": "me@example.org"}
    del spec["world"]["documents"]
    return spec


def test_on_the_live_web_one_search_serves_and_a_dead_site_does_no_harm(tmp_path, server, internet):
    for site, words in {"dead": "Tarn Mill, Keld, is gone.", "guide": FIRST, "walks": SECOND}.items():
        internet.add_page("Tarn Mill", words, site)
    internet.add_page("Tarn Mill history", "Tarn Mill was founded in 1600, some say.", "guide")
    spec = live_spec(tmp_path, server, internet, facts=MILLS)
    internet.faults["dead"] = lambda asked: DROP
    assert attributes(tmp_path, spec) == BOTH
    [search] = internet.asked("serper")
    assert re.fullmatch("Tarn Mill .*Keld", search.params["q"])


def test_sites_that_are_down_are_not_taken_for_no_attributes(tmp_path, server, internet):
    internet.add_page("Tarn Mill", FIRST, "guide")
    internet.add_page("Tarn Mill", SECOND, "dead")
    internet.faults["dead"] = lambda asked: DROP
    with pytest.raises(NoAnswer, match="are down"):
        attributes(tmp_path, live_spec(tmp_path, server, internet, facts=MILLS))


def test_a_search_that_is_down_stops_the_run(tmp_path, server, internet):
    internet.faults["serper"] = lambda asked: Response(b"", 503)
    with pytest.raises(UnibrowseError, match="keeps failing"):
        run(tmp_path, **live_spec(tmp_path, server, internet, count=1))
