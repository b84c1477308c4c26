"""The loop, with policies that keep their own state and use no store."""

import asyncio
import json
from dataclasses import replace

import pytest
from worlds import run

import unibrowse
from unibrowse.compiler.sections.agent import EpisodesSpec
from unibrowse.compiler.sections.web import WebSpec
from unibrowse.runtime.agent.loop import play
from unibrowse.runtime.agent.policy import ContextFull, Outage, Task, Turn
from unibrowse.runtime.agent.review import review
from unibrowse.runtime.agent.solver.policy import ScriptedPolicy
from unibrowse.runtime.messages import pictures_of
from unibrowse.runtime.storage.store import Store
from unibrowse.runtime.web.opening import open_toolbox
from unibrowse.runtime.world.opening import input_hashes, open_world


@pytest.fixture(scope="module")
def atlas(tmp_path_factory, store):
    folder = tmp_path_factory.mktemp("loop")
    asked = {"count": 12, "modes": {"text": 0.5, "image_to_text": 0.5}}
    questions = run(folder, store=store, world={"builtin": "atlas"}, questions=asked).questions()
    source, opened = unibrowse.load(folder / "spec.yaml"), Store(store)
    world = open_world(source, input_hashes(source, opened), opened, lambda: None)
    yield questions, open_toolbox(world, opened, WebSpec()), opened
    opened.close()


def calls(*named):
    listed = [
        {"id": f"c{number}", "type": "function", "function": {"name": name, "arguments": json.dumps(arguments)}}
        for number, (name, arguments) in enumerate(named)
    ]
    return Turn({"role": "assistant", "content": "", "tool_calls": listed})


def search(query):
    return calls(("search", {"queries": [query]}))


def says(text, **more):
    return Turn({"role": "assistant", "content": text}, **more)


class Fixed:
    name = "fixed"

    def __init__(self, turns):
        self._turns = iter(turns)

    def start(self, task, sample, tools):
        return self

    async def act(self, messages):
        if isinstance(turn := next(self._turns), Exception):
            raise turn
        return turn


def played(atlas, turns, question=None, **limits):
    task = Task.of(question or atlas[0][0])
    return asyncio.run(play(task, 0, Fixed(turns), atlas[1], EpisodesSpec(**limits)))


class Batching:
    """As a trainer's policy: it acts only when every live episode waits, and keeps a mask for each."""

    name = "batching"

    def __init__(self, inner, episodes):
        self._inner, self._live, self._waiting = inner, episodes, []
        self.batches, self.masks = [], {}

    def start(self, task, sample, tools):
        policy, inner, seen = self, self._inner.start(task, sample, tools), []
        mask = self.masks[task.id] = []

        class Player:
            async def act(self, messages):
                assert messages[: len(seen)] == seen
                mask.extend([0] * (len(messages) - len(seen)))
                policy._waiting.append(future := asyncio.get_running_loop().create_future())
                policy._release()
                await future
                turn = await inner.act(messages)
                seen[:] = json.loads(json.dumps([*messages, turn.message]))
                mask.append(1)
                return turn

        return Player()

    def finished(self):
        self._live -= 1
        self._release()

    def _release(self):
        if self._waiting and len(self._waiting) == self._live:
            self.batches.append(self._live)
            while self._waiting:
                self._waiting.pop().set_result(None)


def test_a_policy_may_batch_waiting_episodes_and_bypass_the_store(atlas, monkeypatch):
    questions, tools, store = atlas
    for method in ("reply", "keep"):
        monkeypatch.delattr(Store, method)
    policy = Batching(ScriptedPolicy(store, 0), len(questions))

    async def one(question):
        episode = await play(Task.of(question), 0, policy, tools, EpisodesSpec())
        policy.finished()
        return episode

    async def together():
        return await asyncio.gather(*map(one, questions))

    episodes = asyncio.run(together())
    assert policy.batches[0] == 12 and len(policy.batches) == max(episode.turns for episode in episodes)
    for question, episode in zip(questions, episodes, strict=True):
        assert f"<answer>{question.answer}</answer>" in episode.messages[-1]["content"]
        assert policy.masks[question.id] == [message["role"] == "assistant" for message in episode.messages]


def test_a_hundred_turns_and_a_full_context(atlas):
    def reading():
        return (calls(("browse", {"url": "https://local.test/articles/France"})) for _ in range(999))

    long = played(atlas, (search(f"river {n}") for n in range(999)), max_turns=100)
    assert (long.ended, long.turns, len(long.steps)) == ("turn_limit", 100, 100)
    full = played(atlas, reading(), max_turns=999)
    assert full.ended == "context_limit" and 128_000 <= full.tokens < 130_000


@pytest.mark.parametrize(
    ("turn", "ended"),
    [
        (says("done"), "answered"),
        (says("do", cut_off=True), "cut_off"),
        (says("done", tokens=128_001), "context_limit"),
        (ContextFull(), "context_limit"),
        (Outage("down"), "outage"),
    ],
)
def test_endings(atlas, turn, ended):
    assert played(atlas, [search("Peru"), turn]).ended == ended


def test_every_call_is_answered_and_pictures_stay_in_tool_messages(atlas):
    many = calls(("image_search", {"query": "Peru flag"}), ("nonsense", {}), *[("search", {"queries": ["x"]})] * 7)
    episode = played(atlas, [many, says("done")])
    replies = episode.messages[3:-1]
    assert [reply["tool_call_id"] for reply in replies] == [f"c{number}" for number in range(9)]
    assert pictures_of(replies[0])
    assert [step.is_error for step in episode.steps] == [False, True, *[False] * 6, True]


def test_a_task_holds_nothing_hidden(atlas):
    for question in atlas[0]:
        hidden = [name for layer in question.layers[1:] for name in layer]
        assert "urn:" not in repr(Task.of(question))
        assert not [name for name in hidden if name in repr(Task.of(question))]


def test_what_makes_an_episode_unfit_for_training(atlas):
    text, pictured = (next(q for q in atlas[0] if q.mode == mode) for mode in ("text", "image_to_text"))

    def seen(question, *turns, answer="<answer>x</answer>"):
        found = review(question, played(atlas, [*turns, says(answer)], question), ())
        return found.answer_step, found.flaw

    nothing, find = search("zzzz"), search(text.answer)
    assert seen(text, nothing, find) == (2, None)
    assert seen(text, find, answer="x") == (1, "not well formed")
    assert seen(text, find, calls(("browse", {}))) == (1, "not well formed")
    assert seen(text, find, nothing, find) == (1, "goes in a loop")
    assert seen(text, find, *(search("z" * n) for n in (5, 6, 7))) == (1, "goes in a loop")
    assert seen(text, nothing) == (None, "answer not seen in the evidence")

    by_picture = calls(("reverse_image_search", {"image": pictured.images[0].rpartition("/")[2]}))
    assert seen(pictured, search(pictured.answer))[1] == "picture not used"
    assert seen(pictured, by_picture, search(pictured.answer))[1] is None
    assert seen(pictured, search(pictured.evidence[0].subject), search(pictured.answer))[1] is None


@pytest.mark.parametrize("guess", ["Zzqüxx", "鱻麤", "Zzq\nXxq"])
def test_a_guess_that_is_read_back_is_no_evidence_however_its_json_is_spelt(atlas, guess):
    question = replace(atlas[0][0], answer=guess, aliases=())
    episode = played(atlas, [calls(("search", {"queries": ["Peru", guess]})), says("<answer>x</answer>")], question)
    assert review(question, episode, ()).answer_step is None


@pytest.mark.parametrize(("answer", "step"), [("🍎🍌", 1), ("A1", None)])
def test_an_answer_is_seen_only_as_itself(atlas, answer, step):
    question = replace(atlas[0][0], answer=answer, aliases=())
    episode = played(atlas, [search("Peru"), says("<answer>x</answer>")], question)
    episode.messages[3]["content"] = "1. 🍎🍌 <https://local.test/unnamed>"
    assert review(question, episode, ()).answer_step == step


def test_a_call_with_its_keys_in_another_order_is_a_loop(atlas):
    arguments = {"url": "/Peru", "query": "capital"}
    turns = [calls(("browse", arguments)), calls(("browse", dict(reversed(arguments.items()))))]
    episode = played(atlas, [*turns, says("<answer>x</answer>")])
    assert review(atlas[0][0], episode, ()).flaw == "goes in a loop"
