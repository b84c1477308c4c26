"""The rules and the spread of questions on atlas and geo."""

import random
from collections import Counter

import pytest
from oracle import Oracle
from PIL import Image
from worlds import geo_world, run

FOUR_MODES = {"text": 0.3, "image_to_text": 0.25, "text_to_image": 0.35, "image_to_image": 0.1}


@pytest.fixture(scope="module", params=["atlas", "geo"])
def world(request):
    return {"builtin": "atlas"} if request.param == "atlas" else geo_world(request.getfixturevalue("shared_data"))


@pytest.fixture(scope="module")
def mixed(world, store, tmp_path_factory):
    return run(
        tmp_path_factory.mktemp("mixed"), store=store, world=world, questions={"count": 300, "modes": FOUR_MODES}
    )


def test_a_sparql_engine_agrees_with_every_proof(mixed):
    oracle = Oracle(mixed.folder / "graph.nt")
    for question in mixed.questions():
        oracle.check(question)


def test_the_mix_is_exact_and_every_mode_has_every_depth(mixed):
    questions = mixed.questions()
    assert Counter(q.mode for q in questions) == {mode: 300 * share for mode, share in FOUR_MODES.items()}
    assert Counter(q.depth for q in questions) == {2: 100, 3: 100, 4: 100}
    assert min(Counter((q.mode, q.depth) for q in questions).values()) >= 8
    assert all(len(q.layers) == q.depth + 1 for q in questions)
    assert len({q.id for q in questions}) == len({(q.question, q.images) for q in questions}) == 300


def test_nothing_hidden_is_given_away(mixed):
    for question in mixed.questions():
        pictured = [item.subject for item in question.evidence if item.picture]
        hidden = [question.answer, *pictured, *(name for layer in question.layers[1:] for name in layer)]
        said = " ".join([question.question, *(clue.text for clue in question.clues if clue.kind != "type")])
        assert not [name for name in hidden if name.casefold() in said.casefold()]


def test_some_layer_is_an_intersection(mixed):
    for question in mixed.questions():
        assert max(Counter(clue.layer for clue in question.clues if clue.kind != "type").values()) > 1


def test_splits_share_no_target(mixed):
    targets = [{q.target for q in mixed.questions(split)} for split in ("train", "validation", "test")]
    assert sum(map(len, targets)) == len(set().union(*targets))
    assert all(20 <= len(mixed.questions(split)) <= 40 for split in ("validation", "test"))


def test_pictures_are_shown_afresh_and_bare(mixed):
    for question in mixed.questions():
        assert len(question.images) == question.mode.startswith("image")
        assert sum(clue.kind == "picture" for clue in question.clues) == len(question.images)
        for name in question.images:
            with Image.open(mixed.folder / name) as image:
                assert not image.getexif() and not {"comment", "icc_profile", "xmp"} & image.info.keys()
            assert (mixed.folder / name).read_bytes() != (mixed.folder / question.evidence[0].picture).read_bytes()


def test_no_colour_is_worth_guessing(mixed):
    asked = [q for q in mixed.questions() if q.mode == "text_to_image"]
    totals = Counter(q.attribute for q in asked)
    assert sum(total >= 6 for total in totals.values()) >= 4
    for (attribute, _), count in Counter((q.attribute, q.answer) for q in asked).items():
        assert count <= max(2, 0.35 * totals[attribute])


def test_a_thousand_text_questions_are_varied(world, store, tmp_path):
    questions = run(tmp_path, store=store, world=world, questions={"count": 1000}, export={"graph": False}).questions()
    relations = Counter(clue.relation for q in questions for clue in q.clues if clue.kind != "type")
    assert max(Counter(q.answer for q in questions).values()) <= 20
    assert max(relations.values()) <= 0.35 * relations.total()
    assert not (tmp_path / "out" / "graph.nt").exists()


@pytest.mark.parametrize("settings", [{"depth": 1}, {"depth": 8}, {"spare_clues": 1}], ids=str)
def test_other_depths_and_spare_clues_are_proven_too(store, tmp_path, settings):
    asked = {"count": 20, "modes": FOUR_MODES} | settings
    results = run(tmp_path, store=store, world={"builtin": "atlas"}, questions=asked)
    oracle = Oracle(results.folder / "graph.nt")
    for question in results.questions():
        oracle.check(question)
        assert question.depth == settings.get("depth", question.depth)
    assert any(clue.spare for q in results.questions() for clue in q.clues) == ("spare_clues" in settings)


def test_questions_from_part_of_geo_seldom_have_a_second_answer_on_all_of_it(shared_data, store, tmp_path):
    world, rng = geo_world(shared_data), random.Random(2027)
    whole = Oracle(run(tmp_path, out="whole", store=store, world=world, questions={"count": 1}).folder / "graph.nt")
    lines = [line for name in ("triples", "types") for line in (shared_data / "geo" / f"{name}.tsv").open()]
    (tmp_path / "part.tsv").write_text("".join(line for line in lines if rng.random() < 0.8))
    part = run(tmp_path, world={"triples": "part.tsv", "labels": world["labels"]}, questions={"count": 1000})
    found = [whole.targets(clue for clue in q.clues if clue.kind != "type") for q in part.questions()]
    assert all(found)
    assert 0 < sum(len(targets) > 1 for targets in found) <= 80
