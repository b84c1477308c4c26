"""How questions read on tables that say nothing of their types or relations."""

import random
import re

import pytest
from oracle import Oracle
from worlds import company_facts, names, run, write_flags, write_table

import unibrowse
from unibrowse.runtime.questions.grammar import sentence


@pytest.fixture
def league(tmp_path):
    rng, taken = random.Random(0), set()
    players, clubs, managers, schools = (names(rng, count, taken) for count in (150, 20, 20, 15))
    squads = [(p, rng.choice(clubs), rng.choice(schools), f"${rng.randrange(100, 9000)}") for p in players]
    tables = [
        write_table(tmp_path / "players.csv", squads, ("player", "club", "school", "wage")),
        write_table(tmp_path / "clubs.csv", zip(clubs, managers, strict=True), ("club", "manager")),
    ]
    return {"tables": tables}, players, managers


def test_headings_give_nouns_that_are_not_said_twice(tmp_path, league):
    results = run(tmp_path, world=league[0], questions={"count": 60})
    oracle = Oracle(results.folder / "graph.nt")
    for question in results.questions():
        oracle.check(question)
    text = " ".join(question.question for question in results.questions())
    assert re.search(r"Player [A-D] has [A-D] as club", text)
    assert re.search(r"Who is the manager of club [A-D]\?", text)
    assert re.search(r"between \$[\d,]+ and \$[\d,]+", text)
    assert not re.search(r"(\w+) [A-D] as \1|Which entity is the \w+ of \w+ [A-D]\?", text)


@pytest.mark.parametrize("who", [1, 2], ids=["players", "managers"])
def test_a_heading_tells_that_a_photo_is_of_a_person(tmp_path, league, who):
    world = league[0] | {"images": write_flags(tmp_path, league[who][:20], kind="photo")[0]}
    with pytest.raises(unibrowse.ShortCount, match=r"questions\.faces"):
        run(tmp_path, world=world, questions={"count": 5, "modes": "image_to_text"})


def test_a_name_that_could_mean_another_entity_is_not_given(tmp_path, company):
    towns = sorted({object_ for _, relation, object_ in company_facts() if relation == "born in"})
    aliases = write_table(tmp_path / "aliases.csv", zip(towns[10:20], map(str.upper, towns[:10]), strict=True))
    questions = run(tmp_path, world=company | {"aliases": aliases}).questions()
    given = {clue.given for question in questions for clue in question.clues if clue.relation == "born in"}
    assert given & set(towns[10:])
    assert not given & set(towns[:10])


def test_a_code_keeps_its_case_at_the_start_of_a_sentence():
    assert sentence("e17 knows entity A") == "e17 knows entity A."


def test_a_type_clue_is_a_group_of_its_own_that_still_binds(tmp_path, company):
    people = sorted({subject for subject, relation, _ in company_facts() if relation == "born in"})
    types = write_table(tmp_path / "types.csv", [(person, "type", "person") for person in people])
    results = run(tmp_path, world={"triples": [company["triples"], types]}, questions={"count": 20})
    oracle = Oracle(results.folder / "graph.nt")
    clue = next(c for q in results.questions() for c in q.clues if c.kind == "type" and "?target" in c.sparql)
    assert re.fullmatch(r"\{ [^{}]+ \}", clue.sparql)
    assert len(oracle.targets([clue], limit=1000)) == len(people)
