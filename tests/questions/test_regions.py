"""A graph that is too large to plan on at once. The limits are lowered, so that geo is one."""

from collections import Counter

import pytest
from oracle import Oracle
from worlds import geo_world, run

import unibrowse
from unibrowse.runtime.questions.planning import regions
from unibrowse.runtime.questions.streaming import terrain
from unibrowse.runtime.world import sets

MODES = {"text": 0.7, "image_to_text": 0.3}


@pytest.fixture
def in_regions(monkeypatch, shared_data, store, tmp_path):
    monkeypatch.setattr(regions, "MOST_LINKS", 50_000)
    monkeypatch.setattr(regions, "LINKS_PER_REGION", 50_000)
    monkeypatch.setattr(terrain, "QUESTIONS_PER_REGION", 20)
    # A seed of their own, so that no other test replays these streams.
    return lambda **spec: run(tmp_path, store=store, seed=4242, world=geo_world(shared_data), **spec)


def test_proofs_range_over_the_whole_graph_and_a_larger_count_keeps_them(in_regions, monkeypatch):
    few = in_regions(questions={"count": 21, "modes": MODES}).questions()
    monkeypatch.setattr(sets, "_MEMBERS_CACHED", 100_000)
    results = in_regions(questions={"count": 30, "modes": MODES})
    questions, oracle = results.questions(), Oracle(results.folder / "graph.nt")
    assert questions[:21] == few
    assert len({question.id for question in questions}) == 30
    assert Counter(question.depth for question in questions) == {2: 10, 3: 10, 4: 10}
    for question in questions:
        assert oracle.ask(question.sparql) == [question.target]


def test_a_tiny_domain_is_in_every_region(in_regions):
    domains = {"rest": {}, "few": {"where": 'name in ["Lyon", "Turin", "Porto"]'}}
    questions = in_regions(questions={"count": 24, "depth": 2}, domains=domains, export={"graph": False}).questions()
    answers = [question.answer for question in questions if question.domain == "few"]
    assert len(answers) == 12 and set(answers) <= {"Lyon", "Turin", "Porto"}


def test_a_kind_starves_only_when_several_regions_lack_it(in_regions):
    asked = {"questions": {"count": 5, "depth": 2}, "domains": {"kinds": {"where": 'name == "sovereign state"'}}}
    with pytest.raises(unibrowse.ShortCount, match=r"in 3 regions of the graph"):
        in_regions(**asked, export={"graph": False})
