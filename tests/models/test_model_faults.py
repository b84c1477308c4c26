"""Passing failures, lasting refusals, and what stops a run."""

import asyncio
import random
import socket
import threading
import time
from email.utils import formatdate

import pytest
from standin import DROP, Response, error, in_turn, text

from unibrowse.compiler.errors import UnibrowseError
from unibrowse.runtime.agent.policy import ContextFull, Outage
from unibrowse.runtime.messages import content
from unibrowse.runtime.models import retrying
from unibrowse.runtime.models.outcomes import outcome
from unibrowse.runtime.models.refusals import REFUSALS_AT_START, REFUSALS_LATER

SET_UP = '"auto" tool choice requires --enable-auto-tool-choice'


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr(retrying, "_LONGEST_WAIT", 0.005)


def only_for(bad, response):
    return lambda body: response if body["messages"][-1]["content"] in bad else text("OK")


def failed(results):
    return {prompt for prompt, result in results.items() if result != "OK"}


@pytest.mark.parametrize(
    "fault",
    [
        *(error(status) for status in (408, 409, 429, 500, 502, 503, 529)),
        DROP,
        Response(b"<html>Bad gateway</html>", 502),
        Response(b"<html>Hello</html>"),
        Response(b'{"choices": [{"mess'),
        Response(b"[" * 100_000),
        Response(b"not gzip", headers={"Content-Encoding": "gzip"}),
        Response({"choices": []}),
        Response({"choices": [None]}),
        Response({"choices": [{"message": {"content": "ha"}, "error": {"code": 502}}]}),
        text("ha", finish_reason="error"),
        error(200, "the provider fell over"),
        error(200, code=429),
        Response([error(429, "You exceeded your current quota", code=429).body], 429),
    ],
)
def test_a_passing_failure_is_retried_and_not_counted(runs, fault):
    runs.server.reply = in_turn(fault, fault, text("OK"))
    assert runs.each("a") == {"a": "OK"}
    assert (len(runs.server.requests), runs.paid) == (3, 1)


def test_a_time_out_is_retried(runs):
    retried = threading.Event()

    def reply(body):
        if len(runs.server.requests) == 1:
            retried.wait(30)
            return text("late")
        return text("OK")

    runs.server.reply = reply
    assert runs.each("a", timeout=0.3) == {"a": "OK"}
    retried.set()


def test_no_item_is_lost_when_a_fifth_of_requests_fail(runs):
    rng = random.Random(0)
    runs.server.reply = lambda body: rng.choice([DROP, error(500)]) if rng.random() < 0.2 else text("OK")
    assert runs.each(range(300), workers=32) == {str(n): "OK" for n in range(300)}


@pytest.mark.parametrize("fault", [error(429), error(503), DROP])
def test_no_item_is_lost_in_a_long_spell_of_trouble(runs, fault):
    runs.server.reply = in_turn(*[text("OK")] * 3, *[fault] * 150, text("OK"))
    assert runs.each(range(12), workers=4, patience=60) == {str(n): "OK" for n in range(12)}


@pytest.mark.parametrize("workers", [1, 8])
@pytest.mark.parametrize("fault", [error(500, "no parse"), error(429, "Request too large: no parse")])
def test_a_request_that_always_fails_is_an_outage_and_is_not_stored(runs, workers, fault):
    runs.server.reply = only_for({"0", "19"}, fault)
    for _ in range(2):  # The second time, the rest are stored, so nobody else is asking.
        results = runs.each(range(20), workers)
        assert failed(results) == {"0", "19"}
        assert isinstance(results["0"], Outage) and "no parse" in str(results["0"])
    runs.server.reply = in_turn(text("OK"))
    assert (failed(runs.each(range(20))), runs.paid) == (set(), 2)


@pytest.mark.parametrize("fault", [error(500, "on fire"), error(429, "on fire")])
def test_an_endpoint_that_answers_nobody_stops_the_run(runs, fault):
    runs.server.reply = in_turn(text("OK"), fault)
    with pytest.raises(UnibrowseError, match=r"answered nobody for 0.3 s: HTTP \d+: on fire"):
        runs.each(range(9), workers=3, patience=0.3)
    assert runs.paid == 1


def test_a_dead_model_is_not_hidden_by_a_live_one_at_its_address(runs):
    runs.server.reply = lambda body: text("OK") if body["model"] == "live" else error(500)
    with pytest.raises(UnibrowseError, match=r'model "main" .* answered nobody'):
        others = {"live": {"model": "live"}}
        runs.each(range(10_000), 2, lambda prompt: "main" if prompt == "0" else "live", others=others, patience=0.3)


def test_an_endpoint_that_was_never_there_does_not_get_the_whole_patience(runs, monkeypatch):
    monkeypatch.setattr(retrying, "_PATIENCE_AT_START", 0.05)
    with socket.socket() as deaf, pytest.raises(UnibrowseError, match="cannot be reached: the connection failed"):
        deaf.bind(("127.0.0.1", 0))
        runs.each(range(9), workers=3, base_url=f"http://127.0.0.1:{deaf.getsockname()[1]}/v1", patience=20)


@pytest.mark.parametrize(
    "fatal",
    [
        *(error(status, "no luck") for status in (401, 402, 403, 404)),
        error(429, "no luck", type="insufficient_quota"),
        error(429, "no luck", code="project_spend_limit_exceeded"),
        error(400, "no luck: your credit balance is too low"),
        error(200, "no luck", code=402),
        Response([error(400, "no luck: API key not valid").body], 400),
        Response({"detail": "no luck"}, 404),
    ],
)
def test_a_bad_key_or_spent_quota_stops_every_request(runs, fatal):
    runs.server.reply = in_turn(fatal, text("OK"))

    def all_at_once(models):
        chats = (models[name].chat([{"role": "user", "content": name + n}]) for name in ("main", "b") for n in "123")
        return asyncio.gather(*chats, return_exceptions=True)

    errors = runs.run(all_at_once, concurrency=1, others={"b": {}})
    assert all(type(stop) is UnibrowseError and "no luck" in str(stop) for stop in errors)
    assert len(runs.server.requests) == 1
    assert runs.each("a") == {"a": "OK"}


def test_a_stop_wakes_those_that_wait_to_retry(runs):
    waiting = threading.Event()

    def reply(body):
        if body["messages"][0]["content"] == "a":
            waiting.wait(30)
            return error(401)
        waiting.set()
        return error(429, headers={"Retry-After": 3000})

    runs.server.reply = reply
    with pytest.raises(UnibrowseError, match="401"):
        runs.each("ab", workers=2, patience=3600)


def test_retry_after_pauses_every_model_at_the_address(runs):
    arrivals = []

    def reply(body):
        arrivals.append(time.monotonic())
        return error(429, headers={"Retry-After": 0.3}) if len(arrivals) == 1 else text("OK")

    async def work(models):
        sleep = runs.calls.sleep
        runs.calls.sleep = lambda seconds: slept.set() or sleep(seconds)
        first = asyncio.create_task(models["main"].chat([{"role": "user", "content": "a"}]))
        await slept.wait()
        await asyncio.gather(first, models["b"].chat([{"role": "user", "content": "b"}]))

    slept, runs.server.reply = asyncio.Event(), reply
    runs.run(work, others={"b": {}})
    assert [arrival - arrivals[0] >= 0.3 for arrival in arrivals] == [False, True, True]


def test_retry_after_is_seconds_or_a_date():
    def wait(header):
        return outcome(429, b"", "", header).retry_after

    assert [wait(header) for header in ("7", "", "soon", "-1", "nan", formatdate(0, usegmt=True))] == [7, 0, 0, 0, 0, 0]
    assert wait(formatdate(time.time() + 3600, usegmt=True)) == pytest.approx(3600, abs=60)


def test_a_wait_beyond_the_patience_stops_the_run(runs):
    runs.server.reply = in_turn(error(429, headers={"Retry-After": 86400}))
    with pytest.raises(UnibrowseError, match="a wait of 86400 s"):
        runs.chat()


@pytest.mark.parametrize("bad", ["a", "c"])
@pytest.mark.parametrize(
    ("refusal", "raised"),
    [
        (error(400, "not this one"), Outage),
        (Response({"detail": [{"msg": "not this one"}]}, 422), Outage),
        (error(403, "Your input was flagged", code=403), Outage),
        (text(None, finish_reason="content_filter"), Outage),
        (text(None, refusal="I cannot"), Outage),
        (error(400, code="context_length_exceeded"), ContextFull),
        (error(500, type="exceed_context_size_error"), ContextFull),
        (error(200, "This model's maximum context length is 9 tokens", code=400), ContextFull),
        (Response([error(400, "The input exceeds the maximum number of tokens").body], 400), ContextFull),
    ],
)
def test_a_refusal_costs_one_request_for_ever(runs, bad, refusal, raised):
    runs.server.reply = only_for({bad}, refusal)
    first = runs.each("abc")
    assert (failed(first), type(first[bad]), runs.paid) == ({bad}, raised, 3)
    assert repr(runs.each("abc")) == repr(runs.each("abc", offline=True)) == repr(first)
    assert runs.prompts == list("abc")


@pytest.mark.parametrize(("prompts", "workers"), [(2, 1), (500, 1), (500, 16)])
@pytest.mark.parametrize("words", [SET_UP, "maximum context length is less than max_tokens"])
def test_a_server_that_refuses_everything_stops_the_run_and_leaves_no_trace(runs, prompts, workers, words):
    runs.server.reply = in_turn(error(400, words))
    with pytest.raises(UnibrowseError, match=f"refuses every request: HTTP 400: {words}"):
        runs.each(range(prompts), workers)
    assert len(runs.server.requests) < REFUSALS_AT_START + workers
    runs.server.reply = in_turn(text("OK"))
    assert not failed(runs.each(range(min(prompts, 30)), workers))


def test_a_server_that_breaks_in_mid_run_leaves_no_trace(runs):
    runs.server.reply = in_turn(text("OK"), error(400, SET_UP))
    with pytest.raises(UnibrowseError, match="refuses every request"):
        runs.each(range(500))
    assert len(runs.server.requests) == 1 + REFUSALS_LATER
    assert b"tool choice" not in runs.stored_bytes()


def test_stored_answers_do_not_vouch_for_the_server(runs):
    runs.each("ab")
    runs.server.reply = in_turn(error(400, SET_UP))
    assert failed(runs.each("abc")) == {"c"}
    assert b"tool choice" not in runs.stored_bytes()


def test_answers_to_text_do_not_vouch_for_pictures(runs):
    picture = runs.store.keep_picture(b"picture", ".png")
    runs.server.reply = lambda body: error(400, "no vision") if "image_url" in str(body) else text("OK")

    async def work(models):
        for n in range(100):
            message = {"role": "user", "content": content(str(n), [picture] * (n % 2))}
            await asyncio.gather(models["main"].chat([message]), return_exceptions=True)
            runs.calls.raise_if_stopped()

    with pytest.raises(UnibrowseError, match="refuses every request with a picture: HTTP 400: no vision"):
        runs.run(work)
    assert b"no vision" not in runs.stored_bytes()


def test_quick_refusals_wait_for_a_slow_answer(runs):
    everyone = threading.Barrier(21)

    def reply(body):
        everyone.wait(30)
        if body["messages"][0]["content"] != "0":
            return error(400)
        while runs.paid < 20:
            time.sleep(0.005)
        return text("OK")

    runs.server.reply = reply
    assert len(failed(runs.each(range(21), workers=21))) == 20
    assert len(failed(runs.each(range(21), offline=True))) == 20


@pytest.mark.parametrize("history", [False, True])
def test_many_samples_of_a_refused_prompt_or_many_long_episodes_do_not_stop_the_run(runs, history):
    refusal = error(400, code="context_length_exceeded" if history else "invalid_prompt")
    runs.server.reply = only_for({"bad"}, refusal)

    async def work(models):
        for n in range(REFUSALS_LATER + 1):
            earlier = [{"role": "assistant", "content": str(n)}] * history
            with pytest.raises(ContextFull if history else Outage):
                await models["main"].chat([*earlier, {"role": "user", "content": "bad"}], sample=n)
        return await models["main"].chat([{"role": "user", "content": "good"}])

    assert runs.run(work) == runs.run(work, offline=True)
