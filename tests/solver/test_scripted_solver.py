import asyncio
import csv
import json
import random
import re
from collections import Counter
from contextlib import closing
from dataclasses import dataclass, replace

import pytest
from worlds import geo_world, names, write_flags, write_spec

import unibrowse
from unibrowse.compiler.sections.agent import EpisodesSpec
from unibrowse.compiler.sections.web import WebSpec
from unibrowse.runtime.agent.answers import extracted
from unibrowse.runtime.agent.loop import play
from unibrowse.runtime.agent.policy import Task
from unibrowse.runtime.agent.solver.policy import ScriptedPolicy
from unibrowse.runtime.messages import pictures_of, text_of
from unibrowse.runtime.storage.store import Store
from unibrowse.runtime.tools.tools import Toolbox
from unibrowse.runtime.web.opening import open_web
from unibrowse.runtime.world.opening import input_hashes, open_world

MODES = dict.fromkeys(("text", "image_to_text", "text_to_image", "image_to_image"), 0.25)
TIGHT = WebSpec(results=1, page_chars=400, pictures=1, pixels=30_000)
ODD = ('"{}"', "{} (old)", "{}, Jr.", "{}/North", "[{}]", "{} <b>", "{}: capital", "{}; & Co", "#{}?", "{} 100%")


def odd_world(folder):
    """A spreadsheet with punctuation and Chinese in its names, and with namesakes, numbers, dates and flags."""
    rng, taken = random.Random(5), set()
    people, firms, towns, schools = (names(rng, count, taken) for count in (500, 70, 50, 25))
    labels = {id_: rng.choice(ODD).format(id_) for id_ in sorted(taken)}
    labels |= {id_: "".join(chr(0x4E00 + rng.randrange(900)) for _ in range(3)) for id_ in sorted(taken)[::4]}
    labels |= dict.fromkeys(towns[:7], labels[towns[0]]) | dict.fromkeys(schools[:2], labels[schools[0]])
    facts = [(firm, "based in", rng.choice(towns)) for firm in firms]
    facts += [(firm, "founded", f"{rng.randrange(1800, 2020)}-03-14") for firm in firms]
    for person in people:
        facts += [(person, "works for", rng.choice(firms)), (person, "born in", rng.choice(towns))]
        facts += [(person, "studied at", rng.choice(schools)), (person, "salary", rng.randrange(10_000, 900_000) / 10)]
    tables = {"facts": [("subject", "relation", "object"), *facts], "labels": [("id", "name"), *labels.items()]}
    for name, rows in tables.items():
        with (folder / f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(rows)
    return {"triples": "facts.csv", "labels": "labels.csv", "images": write_flags(folder, firms + towns)[0]}


@dataclass
class Course:
    questions: list
    store: Store
    web: object

    def play(self, questions=None, samples=(0,), spec=None, web=None, task_of=Task.of):
        async def episodes():
            tools, policy = Toolbox(web or self.web, self.store, spec or WebSpec()), ScriptedPolicy(self.store, 7)
            attempts = [(question, sample) for question in questions or self.questions for sample in samples]
            return [(q, await play(task_of(q), sample, policy, tools, EpisodesSpec())) for q, sample in attempts]

        return asyncio.run(episodes())


@pytest.fixture(scope="module", params=["atlas", "geo", "odd"])
def course(request, store, tmp_path_factory):
    folder, questions = tmp_path_factory.mktemp("course"), {"count": 48, "modes": MODES, "depth": [1, 8]}
    if request.param == "odd":
        world, questions = odd_world(folder), questions | {"depth": [1, 4]}
    elif request.param == "geo":
        world = geo_world(request.getfixturevalue("shared_data"))
    else:
        world, questions = {"builtin": "atlas"}, questions | {"spare_clues": 1, "depth": [1, 6]}
    source = unibrowse.load(write_spec(folder, world=world, questions=questions))
    made = unibrowse.run(unibrowse.compile(source), out=folder / "out", store=store).questions()
    with closing(Store(store)) as opened:
        world = open_world(source, input_hashes(source, opened), opened, lambda: None)
        yield Course(list(made), opened, open_web(world, opened))


@pytest.fixture(scope="module")
def played(course):
    return course.play(samples=range(4))


def answer(episode):
    assert episode.ended == "answered"
    return extracted(text_of(episode.messages[-1]))


def calls(episode):
    return [tuple(call["function"].values()) for message in episode.messages for call in message.get("tool_calls", ())]


def test_it_solves_every_mode_with_no_bad_or_repeated_call(played):
    assert {question.mode for question, _ in played} == set(MODES)
    for question, episode in played:
        assert answer(episode) == question.answer
        assert not any(step.is_error for step in episode.steps)
        assert len(set(calls(episode))) == len(calls(episode))
        assert all(message["reasoning_content"] for message in episode.messages if message["role"] == "assistant")


def test_it_solves_with_small_replies(course):
    for question, episode in course.play([q for q in course.questions if q.depth <= 4], spec=TIGHT):
        assert answer(episode) == question.answer


def test_it_names_nothing_hidden_before_a_reply_does(played):
    for question, episode in played:
        pictured = [item.subject for item in question.evidence if item.picture]
        for name in {*pictured, *(name for layer in question.layers[1:] for name in layer)}:
            first = next(message for message in episode.messages[2:] if _names(message, name))
            assert first["role"] == "tool"


def _names(message, name):
    arguments = [json.loads(call["function"]["arguments"]) for call in message.get("tool_calls", ())]
    values = [item for given in arguments for v in given.values() for item in (v if isinstance(v, list) else [v])]
    said = " ".join([message.get("reasoning_content", ""), text_of(message), *map(str, values)])
    return re.search(rf"(?<!\w){re.escape(name)}(?!\w)", said)


def test_it_sees_a_picture_before_it_gives_a_colour(played):
    for question, episode in played:
        if question.attribute:
            assert any(pictures_of(message) for message in episode.messages[2:])


def test_samples_differ_and_each_repeats_exactly(course, played):
    routes = Counter(id_ for id_, _ in {(q.id, tuple(episode.steps)) for q, episode in played})
    assert sum(routes.values()) / len(routes) > 2.5
    assert course.play(course.questions[:3], samples=range(4)) == played[:12]


class Without:
    """A web that has lost the pages and pictures with some titles."""

    def __init__(self, web, is_lost):
        self._web, self._is_lost = web, is_lost

    async def page(self, address):
        page = await self._web.page(address)
        return None if page is None or self._is_lost(page.link.text) else page

    def __getattr__(self, kind_of_search):
        async def search(query, limit):
            hits = await getattr(self._web, kind_of_search)(query, limit)
            return [hit for hit in hits if not self._is_lost(hit.link.text)]

        return search


def test_it_gives_up_without_the_pages_of_one_fact(course):
    for question in course.questions[::2]:
        clues = [clue for clue in question.clues if clue.kind != "type"]
        facts = [item for item in question.evidence if not item.picture]
        fact = random.Random(question.id).choice([f for f, c in zip(facts, clues, strict=True) if not c.spare])
        lost = {f"{name}: {fact.relation} (mutual)" for name in (fact.subject, fact.object)}
        lost |= {f"{fact.subject}: {fact.relation}", f"List by {fact.relation}: {fact.object}"}
        for _, episode in course.play([question], samples=range(2), web=Without(course.web, lost.__contains__)):
            assert answer(episode) == ""


def test_it_gives_up_without_the_picture_that_holds_the_answer(course):
    web = Without(course.web, lambda title: title.endswith("(picture)"))
    for _, episode in course.play([question for question in course.questions if question.attribute], web=web):
        assert answer(episode) == ""


def test_it_gives_up_without_the_picture_in_the_question(course):
    shown = [question for question in course.questions if question.images]
    for _, episode in course.play(shown, task_of=lambda q: replace(Task.of(q), pictures=("0" * 16 + ".jpg",))):
        assert answer(episode) == ""


def test_it_does_not_guess_among_candidates(course):
    def short_of_a_clue(question):
        first = [clue for clue in question.clues if clue.layer == 1 and clue.kind != "type" and not clue.spare]
        return replace(Task.of(question), clues=tuple(first[:-1]), attribute=None)

    crossed = [q for q in course.questions if short_of_a_clue(q).clues]
    assert crossed
    for _, episode in course.play(crossed, task_of=short_of_a_clue):
        assert answer(episode) == ""
        assert re.search("several candidates|too many", episode.messages[-1]["reasoning_content"])
