from collections import Counter

import pytest
from worlds import THREE_MODES, run

import unibrowse

ATLAS = {"builtin": "atlas"}


def test_weights_are_honoured_in_every_mode(tmp_path, store):
    domains = {
        "rest": 'type == "country" and continent != "Africa"',
        "africa": {"where": 'continent == "africa"', "weight": 3},
    }
    questions = run(
        tmp_path, store=store, world=ATLAS, domains=domains, questions={"count": 120, "modes": THREE_MODES}
    ).questions()
    assert Counter(q.domain for q in questions) == {"africa": 90, "rest": 30}
    assert len({(q.domain, q.mode) for q in questions}) == 6
    graph = (tmp_path / "out" / "graph.nt").read_text()
    for question in questions:
        is_african = f"<{question.target}> <urn:unibrowse:relation:continent> <urn:unibrowse:entity:continent/Africa>"
        assert (is_african in graph) == (question.domain == "africa")


def test_a_domain_with_no_pictures_leaves_that_mode_to_the_others(tmp_path, store):
    domains = {"cities": 'type == "city"', "countries": 'type == "country"'}
    asked = {"count": 100, "modes": THREE_MODES}
    questions = run(tmp_path, store=store, world=ATLAS, domains=domains, questions=asked).questions()
    assert Counter(q.mode for q in questions) == {"text": 40, "image_to_text": 30, "text_to_image": 30}
    assert 49 <= sum(q.domain == "cities" for q in questions) <= 51


@pytest.mark.parametrize(
    ("where", "answers"),
    [
        ("population > 1e9", {"China", "India"}),
        ('name in ["Peru", "USA"]', {"Peru", "United States"}),
        ('independence > 2010 or capital == "Lima"', {"South Sudan", "Peru"}),
        ('independence >= "2011-07-09" and has(borders)', {"South Sudan"}),
        ('`land border` == "Portugal"', {"Spain"}),
    ],
)
def test_a_condition_picks_the_answers(tmp_path, store, where, answers):
    results = run(tmp_path, store=store, world=ATLAS, domains={"few": where}, questions={"count": 12})
    assert {question.answer for question in results.questions()} == answers


def test_typos_are_placed_and_get_the_nearest_real_words(tmp_path, store):
    spec = tmp_path / "spec.yaml"
    spec.write_text(
        "world: {builtin: atlas}\n"
        "domains:\n"
        '  a: {where: contnent == "Asia"}\n'
        '  b: {where: continent == "Afrika"}\n'
        '  c: {where: area == "big"}\n'
    )
    with pytest.raises(unibrowse.BadInput) as caught:
        unibrowse.run(unibrowse.compile(unibrowse.load(spec)), out=tmp_path / "out", store=store)
    first, second, third = caught.value.problems
    assert (first.line, first.column) == (3, 14) and first.hint.startswith('did you mean "continent"')
    assert (second.line, second.column) == (4, 27) and second.hint.startswith('did you mean "Africa"')
    assert (third.line, third.message) == (5, '"area" holds numbers')


def test_a_relation_that_the_world_lacks_is_refused(tmp_path, company):
    with pytest.raises(
        unibrowse.BadInput, match=r'spec.yaml:\d+:\d+: the world has no relation "work for"(?s:.*)works for'
    ):
        run(tmp_path, world=company, relations={"work for": {"clue": False}})


def test_a_spec_words_its_relations_and_keeps_some_out(tmp_path, company):
    relations = {"works_for": {"phrase": "toils at {}"}, "studied at": {"clue": False}}
    text = " ".join(
        q.question for q in run(tmp_path, world=company, relations=relations, questions={"count": 30}).questions()
    )
    assert "toils at" in text
    assert "studied" not in text and "works for" not in text and "employs" not in text


def test_a_domain_whose_pictures_have_one_colour_starves(tmp_path, store):
    with pytest.raises(unibrowse.ShortCount, match="too few colours"):
        run(
            tmp_path, store=store, world=ATLAS, domains={"one": 'name == "China"'}, questions={"modes": "text_to_image"}
        )
