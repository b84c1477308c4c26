"""The scripted solver without `browse`."""

import asyncio
from contextlib import closing

from edits import editor_for, evolved, measured_facts
from worlds import run, write_table

from unibrowse.compiler.sections.agent import EpisodesSpec
from unibrowse.compiler.sections.web import WebSpec
from unibrowse.runtime.agent.judging import answer_of
from unibrowse.runtime.agent.loop import play
from unibrowse.runtime.agent.policy import Task
from unibrowse.runtime.agent.solver.policy import ScriptedPolicy
from unibrowse.runtime.storage.store import Store
from unibrowse.runtime.web.opening import open_toolbox


def test_it_solves_described_names_and_ranges_and_gives_up_on_long_lists(tmp_path):
    world = {"triples": write_table(tmp_path / "facts.csv", measured_facts(0)), "complete": True}
    made = run(tmp_path, world=world, questions={"count": 16}).questions()
    editor, opened = editor_for(tmp_path, tmp_path / "store")
    questions = [last for question in made for last in evolved(editor, question, 3)[-1:]]
    clues = [clue for question in questions for clue in question.clues]
    assert any(clue.described for clue in clues)
    assert any(clue.between for clue in clues)

    async def answers(chars):
        with closing(Store(tmp_path / "store")) as store:
            tools = open_toolbox(opened, store, WebSpec(tools="search", excerpt_chars=chars))
            policy = ScriptedPolicy(store, 7)
            return [answer_of(await play(Task.of(q), 0, policy, tools, EpisodesSpec())) for q in questions]

    assert asyncio.run(answers(900)) == [question.answer for question in questions]
    cramped = asyncio.run(answers(50))
    assert "" in cramped
    assert all(given in ("", question.answer) for given, question in zip(cramped, questions, strict=True))
