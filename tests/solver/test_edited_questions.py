"""The scripted solver on questions with described names, wider ranges and attributes."""

import asyncio
from contextlib import closing
from dataclasses import replace

import pytest
from edits import editor_for, evolved, measured_facts, pet_of, with_traits
from worlds import run, write_table

from unibrowse.compiler.sections.agent import EpisodesSpec
from unibrowse.compiler.sections.web import WebSpec
from unibrowse.runtime.agent.answers import extracted
from unibrowse.runtime.agent.episode import Episode, Step
from unibrowse.runtime.agent.loop import play
from unibrowse.runtime.agent.policy import Task
from unibrowse.runtime.agent.review import review
from unibrowse.runtime.agent.solver.policy import ScriptedPolicy
from unibrowse.runtime.messages import content, text_of
from unibrowse.runtime.questions.chain import Proposal
from unibrowse.runtime.questions.edits.editing import Attribute
from unibrowse.runtime.storage.store import Store
from unibrowse.runtime.tools.tools import Toolbox
from unibrowse.runtime.web.opening import open_web
from unibrowse.runtime.web.paths import ROOT


def moved_in(name):
    return 1900 + sum(name.encode()) * 7 % 100


@pytest.fixture(scope="module")
def firms(tmp_path_factory):
    """Each entity has an article, which says what it keeps and when it moved."""
    folder, facts = tmp_path_factory.mktemp("firms"), measured_facts(0)
    (folder / "pages").mkdir()
    for name in {name for subject, _, other in facts for name in (subject, other) if str(name).isalpha()}:
        said = f"{name} was noticed in 1955.\n\nIt keeps {pet_of(name)}. It moved house in {moved_in(name)}."
        (folder / "pages" / f"{name}.txt").write_text(said)
    world = {"triples": write_table(folder / "facts.csv", facts), "documents": "pages", "complete": True}
    return run(folder, world=world, questions={"count": 24, "spare_clues": 1}), *editor_for(folder, folder / "store")


def answers(questions, store, world):
    """Two samples of each. All are well formed, and a right one is fit to learn from."""

    async def played(opened):
        tools, policy = Toolbox(open_web(world, opened), opened, WebSpec()), ScriptedPolicy(opened, 7)
        return [(q, await play(Task.of(q), n, policy, tools, EpisodesSpec())) for q in questions for n in range(2)]

    with closing(Store(store)) as opened:
        episodes = asyncio.run(played(opened))
    found = [(question.answer, extracted(text_of(episode.messages[-1]))) for question, episode in episodes]
    for (question, episode), (_, answer) in zip(episodes, found, strict=True):
        assert episode.ended == "answered"
        assert not answer or review(question, episode, ()).flaw is None
    assert len(found) >= 10
    return found


def test_it_solves_evolved_questions(firms):
    results, editor, world = firms
    questions = [last for question in results.questions() for last in evolved(editor, question, 5)[-1:]]
    assert {clue.spare for question in questions for clue in question.clues if clue.described} == {True, False}
    assert all(right == given for right, given in answers(questions, results.folder.parent / "store", world))


def test_it_solves_evolved_questions_on_atlas(store, tmp_path):
    results = run(tmp_path, store=store, world={"builtin": "atlas"}, questions={"count": 12})
    editor, world = editor_for(tmp_path, store)
    questions = [last for question in results.questions() for last in evolved(editor, question, 5)[-1:]]
    assert all(right == given for right, given in answers(questions, store, world))


def test_it_reads_an_attribute_in_articles(firms, tmp_path):
    results, editor, world = firms
    questions, _ = with_traits(results, editor, world, tmp_path)
    assert {clue.spare for question in questions for clue in question.clues if clue.value} == {True, False}
    assert all(right == given for right, given in answers(questions, results.folder.parent / "store", world))


def with_years(firms, verb):
    """Questions that need the twenty years in which an entity moved house."""
    results, editor, world = firms
    for question in results.questions():
        for clue in question.clues:
            year = moved_in(question.layers[clue.layer][0])
            span, rivals = (year - 10, year + 10), editor.rivals(question, clue) or ()
            differing = [rival for rival in rivals if abs(moved_in(world.name(rival)) - year) > 10]
            phrase = "{} between {} and {}".format(verb, *span)
            attribute = Attribute(phrase, "urn:test:year", "", verb, str(year), (), span, differing)
            if edited := editor.with_attribute(question, clue.layer, attribute, clue):
                # A spare clue might settle the layer first.
                yield replace(edited, clues=tuple(clue for clue in edited.clues if not clue.spare))


def test_it_reads_a_year_in_the_sentence_on_that_subject(firms):
    found = answers(list(with_years(firms, "moved house")), firms[0].folder.parent / "store", firms[2])
    assert all(right == given for right, given in found)


def test_it_gives_up_on_what_no_page_or_measure_tells(firms):
    results, editor, world = firms
    proposal = Proposal("How many towers has the flag of {}?", "seven", (), "towers", "flag", "abc.png")
    questions = [*with_years(firms, "sank"), *(editor.with_proposal(q, proposal) for q in results.questions()[:3])]
    assert {given for _, given in answers(questions, results.folder.parent / "store", world)} == {""}


@pytest.mark.parametrize(
    ("site", "is_of_target", "step"),
    [("https://flags.example/", True, 1), ("https://flags.example/", False, None), (ROOT, True, None)],
)
def test_another_picture_of_the_target_shows_the_answer_except_on_the_local_web(firms, site, is_of_target, step):
    proposal = Proposal("How many towers has the flag of {}?", "seven", (), "towers", "flag", "abc.png")
    question = firms[1].with_proposal(firms[0].questions()[0], proposal)
    hit = f"1. Flag of {question.layers[-1 if is_of_target else 0][0]} <{site}flag>"
    call = {"id": "1", "type": "function", "function": {"name": "image_search", "arguments": "{}"}}
    messages = [{"role": "assistant", "tool_calls": [call]}, {"role": "tool", "content": content(hit, ["other.png"])}]
    episode = Episode(messages, [Step("image_search", ("other",))], "answered", 0)
    assert review(question, episode, {"asked"}).answer_step == step
