"""Users' own small worlds, where each fact is known."""

import random
from collections import Counter

import pytest
from oracle import Oracle
from worlds import THREE_MODES, company_facts, names, run, write_flags, write_table

import unibrowse


def facts_of(results):
    lines = (results.folder / "graph.nt").read_text().splitlines()
    links = (line.split()[:3] for line in lines if "#label" not in line)
    return {tuple(term.strip("<>").rpartition(":")[2].replace("%20", " ") for term in link) for link in links}


def test_a_spreadsheet_of_four_relations_is_enough(tmp_path, company):
    results = run(tmp_path, world=company)
    oracle = Oracle(results.folder / "graph.nt")
    for question in results.questions():
        oracle.check(question)
    assert Counter(q.depth for q in results.questions()) == {2: 67, 3: 67, 4: 66}


def test_a_colour_answer_is_the_colour_that_was_painted(tmp_path, company):
    firms = sorted({object_ for _, relation, object_ in company_facts() if relation == "works for"})
    images, bands = write_flags(tmp_path, firms)
    results = run(tmp_path, world=company | {"images": images}, questions={"count": 100, "modes": THREE_MODES})
    asked = [q for q in results.questions() if q.attribute]
    assert len(asked) == 30
    for question in asked:
        top, middle, bottom = bands[question.layers[-1][0]]
        painted = {"top_band": top, "middle_band": middle, "bottom_band": bottom, "main_colour": top == bottom and top}
        assert question.answer == painted[question.attribute]


def test_a_colour_that_a_page_states_is_not_asked(tmp_path, company):
    firms = sorted({object_ for _, relation, object_ in company_facts() if relation == "works for"})
    images, bands = write_flags(tmp_path, firms)
    (tmp_path / "pages").mkdir()
    for firm, (top, _, _) in bands.items():
        (tmp_path / "pages" / f"{firm}.txt").write_text(f"It is old.\n\nIts flag has a {top} band.")
    world = company | {"images": images, "documents": "pages"}
    questions = run(tmp_path, world=world, questions={"count": 30, "modes": "text_to_image"}).questions()
    assert not [q for q in questions if q.answer == bands[q.layers[-1][0]][0]]


def test_faces_are_shown_only_when_the_spec_says_so(tmp_path, company):
    people = sorted({subject for subject, relation, _ in company_facts() if relation == "born in"})
    world = company | {"images": write_flags(tmp_path, people[:40], kind="photo")[0]}
    with pytest.raises(unibrowse.ShortCount, match=r"questions\.faces"):
        run(tmp_path, world=world, questions={"count": 5, "modes": "image_to_text"})
    assert (
        len(run(tmp_path, world=world, questions={"count": 5, "modes": "image_to_text", "faces": True}).questions())
        == 5
    )


def test_the_graph_holds_what_a_reader_takes_for_granted(tmp_path):
    stated = [("a", "borders", "b"), ("a", "located in", "c"), ("c", "located in", "d"), ("a", "capital of", "c")]
    stated += [("d", "capital", "b"), ("a", "feeds", "b"), ("b", "feeds", "c"), ("a", "mocks", "b")]
    world = {"triples": write_table(tmp_path / "facts.csv", stated + company_facts())}
    results = run(tmp_path, world=world, relations={"mocks": {"symmetric": True}}, questions={"count": 1})
    implied = {("b", "borders", "a"), ("a", "located in", "d"), ("c", "capital", "a"), ("b", "capital of", "d")}
    assert facts_of(results) - {*stated, *company_facts()} == implied | {("b", "mocks", "a")}


def test_namesakes_and_odd_names_are_inside_the_proof(tmp_path, company):
    rng = random.Random(1)
    ids = sorted({entity for fact in company_facts() for entity in fact[::2]})
    odd = ['Say "hi"', "back\\slash", "} UNION { ?target", "{0} {}", "北京", "Zoë"]
    pool = [f"{rng.choice(odd)} {name}" for name in names(rng, len(ids) * 2 // 3, set())]
    (tmp_path / "labels.tsv").write_text("".join(f"{id_}\t{rng.choice(pool)}\n" for id_ in ids), "utf-8")
    results = run(tmp_path, world=company | {"labels": "labels.tsv"}, questions={"count": 60})
    oracle = Oracle(results.folder / "graph.nt")
    for question in results.questions():
        oracle.check(question)
        assert all(name.lower() in question.question.lower() for name in question.layers[0])


def test_numbers_and_dates_become_ranges_that_hide_them(tmp_path):
    rng, facts = random.Random(2), company_facts()
    people = sorted({subject for subject, relation, _ in facts if relation == "born in"})
    facts += [(person, "date of birth", f"{rng.randint(1900, 2000)}-0{rng.randint(1, 9)}-17") for person in people]
    facts += [(person, "savings", round(rng.lognormvariate(8, 2), 2)) for person in people[:180]]
    facts += [(person, "medals", rng.randint(1, 15)) for person in people]
    results = run(tmp_path, world={"triples": write_table(tmp_path / "facts.csv", facts), "complete": True})
    oracle, used = Oracle(results.folder / "graph.nt"), Counter()
    for question in results.questions():
        oracle.check(question)
        for clue, fact in zip((c for c in question.clues if c.kind != "type"), question.evidence, strict=True):
            if clue.kind == "range":
                used[clue.relation] += 1
                assert clue.between[0] < float(fact.object.partition("-")[0]) < clue.between[1]
                assert clue.relation != "medals" or clue.between[1] - clue.between[0] >= 4
    assert used.keys() == {"date of birth", "savings", "medals"}


def test_the_order_of_rows_and_the_format_change_nothing(tmp_path, company):
    shuffled = random.Random(3).sample(company_facts(), len(company_facts()))
    (tmp_path / "other.tsv").write_text("".join("\t".join(fact) + "\r\n" for fact in shuffled + shuffled[:9]))
    assert run(tmp_path, world=company).questions() == run(tmp_path, world={"triples": "other.tsv"}).questions()


def test_a_chain_too_long_to_close_is_refused(tmp_path):
    world = {"triples": write_table(tmp_path / "facts.csv", [(f"n {n}", "part of", f"n {n + 1}") for n in range(300)])}
    with pytest.raises(unibrowse.BadInput, match="transitive: false"):
        run(tmp_path, world=world)
