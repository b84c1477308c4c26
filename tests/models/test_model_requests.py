"""What is sent, what is stored, and how odd replies are read."""

import asyncio
import base64
import json
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from standin import Response, error, in_turn, text, tool_call

from unibrowse.compiler.errors import BadInput, UnibrowseError
from unibrowse.compiler.sections.agent import EpisodesSpec
from unibrowse.runtime.agent.endpoint_policy import EndpointPolicy
from unibrowse.runtime.agent.loop import play
from unibrowse.runtime.agent.policy import Task
from unibrowse.runtime.messages import pictures_of
from unibrowse.runtime.models.answers import assistant_message
from unibrowse.runtime.models.endpoint import Completion
from unibrowse.runtime.tools.reply import Reply

SCHEMAS = [{"type": "function", "function": {"name": "look", "parameters": {"type": "object"}}}]


class Looking:
    schemas = SCHEMAS

    def __init__(self, *pictures, text="seen"):
        self.reply = Reply(text, pictures)

    async def call(self, name, arguments):
        return self.reply


def episode(runs, tools, pictures=(), **options):
    task, limits = Task("q", "What is it?", pictures), EpisodesSpec(max_turns=100)
    return runs.run(lambda models: play(task, 0, EndpointPolicy("main", models["main"]), tools, limits), **options)


def call(identifier, arguments="{}", **fields):
    return {"id": identifier, "type": "function", "function": {"name": "look", "arguments": arguments}, **fields}


def test_a_request_holds_the_settings_and_no_seed(runs):
    reply = runs.chat(tools=SCHEMAS, temperature=0, max_tokens=9, extra_body={"top_k": 3, "stream": True}, seed=4)
    assert reply == Completion({"role": "assistant", "content": "OK"}, 100, 20, cut_off=False)
    messages = [{"role": "user", "content": "hello"}]
    assert runs.server.requests == [
        {"model": "m", "messages": messages, "tools": SCHEMAS, "temperature": 0, "max_tokens": 9, "top_k": 3}
    ]
    runs.chat(base_url=runs.server.url + "/?api-version=1")
    assert runs.server.requests[1] == {"model": "m", "messages": messages}
    assert runs.server.paths == ["/v1/chat/completions", "/v1/chat/completions?api-version=1"]


def test_the_newer_name_for_the_cap_is_used_once_a_server_asks(runs):
    words = "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead."
    runs.server.reply = lambda body: error(400, words) if "max_tokens" in body else text("OK")
    assert runs.each("ab", max_tokens=9) == {"a": "OK", "b": "OK"}
    assert [body.get("max_completion_tokens") for body in runs.server.requests] == [None, 9, 9]


@pytest.mark.parametrize(
    ("change", "paid"),
    [
        ({}, 0),
        ({"concurrency": 3, "timeout": 9, "price": {"input": 1, "output": 1}}, 0),
        ({"prompt": "other"}, 1),
        ({"tools": SCHEMAS}, 1),
        ({"sample": 1}, 1),
        ({"seed": 1}, 1),
        ({"model": "n"}, 1),
        ({"temperature": 0.5}, 1),
        ({"extra_body": {"top_k": 1}}, 1),
    ],
)
def test_only_what_shapes_a_reply_is_paid_for_again(runs, change, paid):
    runs.chat()
    runs.chat(**change)
    assert (runs.paid, len(runs.server.requests)) == (paid, 1 + paid)


def test_a_revision_lets_the_server_move(runs):
    first = runs.chat(revision="r1")
    assert runs.chat(revision="r1", base_url=runs.server.url + "/moved", offline=True) == first
    with pytest.raises(UnibrowseError, match="offline"):
        runs.chat(revision="r2", offline=True)


def test_equal_requests_at_once_pay_once(runs):
    messages = [{"role": "user", "content": "hello"}]
    runs.run(lambda models: asyncio.gather(*(models["main"].chat(messages) for _ in range(20))))
    assert runs.calls.ledger.summary()["calls"]["model"] == {"paid": 1, "cached": 19}


def test_an_unknown_model_gets_a_hint(runs):
    with pytest.raises(BadInput, match='did you mean "main"'):
        runs.each("a", model=lambda prompt: "mian")


def test_a_replay_imports_no_client(runs):
    runs.chat()
    script = f"""
import asyncio, pathlib, sys
from unibrowse.runtime.agent import endpoint_policy
from unibrowse.runtime.models.registry import Calls, Models, ModelSpec, Store
async def main():
    store = Store(pathlib.Path(sys.argv[1]))
    async with Models(dict(a=ModelSpec(base_url="{runs.server.url}", model="m")), Calls(store, False), store, 0) as m:
        print((await m["a"].chat([dict(content="hello", role="user")])).message["content"])
asyncio.run(main())
print(sorted(set(sys.modules) & set(["aiohttp", "httpx2"])))
"""
    assert subprocess.check_output([sys.executable, "-c", script, runs.store.folder], text=True).split() == ["OK", "[]"]


def test_pictures_move_on_the_wire_alone(runs):
    shown, found = runs.store.keep_picture(b"shown", ".jpg"), runs.store.keep_picture(b"found", ".png")
    runs.server.reply = in_turn(text(None, tool_calls=[call("a"), call("b")]), text("<answer>it</answer>"))
    played = episode(runs, Looking(found), (shown,))
    assert (played.ended, played.tokens) == ("answered", 120)
    assert [(m["role"], pictures_of(m)) for m in played.messages[3:]] == [("tool", [found])] * 2 + [("assistant", [])]

    def part(kind, content):
        url = f"data:image/{kind};base64,{base64.b64encode(content).decode()}"
        return {"type": "image_url", "image_url": {"url": url}}

    sent = runs.server.requests[1]["messages"]
    assert sent[1]["content"][1] == part("jpeg", b"shown")
    assert sent[3:] == [
        {"role": "tool", "tool_call_id": "a", "content": "seen"},
        {"role": "tool", "tool_call_id": "b", "content": "seen"},
        {"role": "user", "content": [{"type": "text", "text": f"Picture: {found}"}, part("png", b"found")] * 2},
    ]
    assert episode(runs, Looking(found), (shown,), offline=True) == played
    assert runs.chat(played.messages[:-1], tools=SCHEMAS, offline=True).message == played.messages[-1]


def test_reasoning_and_signatures_are_passed_back(runs):
    kept = {
        "reasoning": "hm",
        "reasoning_content": "",
        "reasoning_details": [{"type": "reasoning.encrypted", "data": "x"}],
        "tool_calls": [call("a", extra_content={"google": {"thought_signature": "sig"}})],
    }
    runs.server.reply = in_turn(text(None, refusal=None, annotations=[], **kept), text("done"))
    episode(runs, Looking())
    assert runs.server.requests[1]["messages"][2] == {"role": "assistant", "content": "", **kept}


def test_call_ids_are_made_unique_and_arguments_text(runs):
    odd = [call(None, {"q": "é"}), call("a", None), call("a", "{broken", index=2)]
    runs.server.reply = in_turn(text(None, tool_calls=odd), tool_call("look", {}, id="a"), text("done"))
    messages = episode(runs, Looking()).messages
    assert [made for message in messages for made in message.get("tool_calls", ())] == [
        call("call00000", '{"q":"é"}'),
        call("a"),
        call("call00002", "{broken"),
        call("call00003"),
    ]
    sent = runs.server.requests[1]["messages"][2]["tool_calls"][2]
    assert json.loads(sent["function"]["arguments"]) == {"malformed": "{broken"}


@pytest.mark.parametrize(
    ("response", "content"),
    [
        (text(None, tool_calls=[]), ""),
        (text([{"type": "text", "text": "a"}, {"type": "thinking"}, "b"]), "ab"),
        (text("a\ud83d 😀"), "a? 😀"),
        (Response(b'\n\n {"choices": [{"message": {"content": "a\xff"}, "logprobs": NaN}]}'), "a\ufffd"),
        (Response([text("a").body]), "a"),
    ],
)
def test_odd_answers_are_read(runs, response, content):
    runs.server.reply = in_turn(response)
    assert runs.chat().message == {"role": "assistant", "content": content}


@pytest.mark.parametrize("usage", [None, {}, "none", {"prompt_tokens": "many", "completion_tokens": -1}])
def test_missing_usage_is_unknown_to_the_loop_and_estimated_on_the_bill(runs, usage):
    runs.server.reply = in_turn(text("x" * 300, usage=usage, finish_reason="length"))
    assert runs.chat("y" * 600) == Completion({"role": "assistant", "content": "x" * 300}, None, None, cut_off=True)
    tokens = runs.calls.ledger.summary()["tokens"]
    assert (tokens["prompt"], tokens["completion"]) == (204, 111)


NAMES = st.sampled_from(["id", "function", "name", "arguments", "content", "tool_calls", "text", "role"])
JSON = st.recursive(
    st.none() | st.booleans() | st.integers(-9, 9) | st.sampled_from(["", "a", "call00001"]),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(NAMES, inner, max_size=4),
)


@given(JSON, JSON)
def test_any_message_becomes_one_that_the_loop_can_use(content, tool_calls):
    message = assistant_message({"content": content, "tool_calls": tool_calls}, {"a"})
    calls = message.get("tool_calls", [])
    texts = [message["content"], *(value for made in calls for value in (made["id"], *made["function"].values()))]
    assert all(isinstance(value, str) for value in texts)
    assert len({made["id"] for made in calls} - {"a"}) == len(calls)


def test_a_hundred_turns_of_128k_tokens_store_only_the_replies(runs):
    def reply(body):
        turn = len(body["messages"]) // 2
        usage = {"prompt_tokens": turn * 1270, "completion_tokens": 20}
        return tool_call("look", {}, usage=usage) if turn < 100 else text("done", usage=usage)

    runs.server.reply = reply
    played = episode(runs, Looking(text="page " * 1000))
    assert (played.ended, played.turns, played.tokens) == ("answered", 100, 127_020)
    assert b"page page" not in runs.stored_bytes()
