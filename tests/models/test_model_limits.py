"""The bill, the budget, and limits on concurrency and rate."""

import asyncio
import itertools
import random
import threading
import time

import pytest
from standin import error, in_turn, text

from unibrowse.runtime.calling.calls import Billed
from unibrowse.runtime.models.budget import Bill, BudgetSpent
from unibrowse.runtime.models.window import Window
from unibrowse.runtime.tasks import for_each

PRICE = {"input": 2, "output": 10, "cached_input": 1}


def test_the_bill_holds_what_this_run_paid(runs):
    usage = {
        "prompt_tokens": 1000,
        "completion_tokens": 200,
        "prompt_tokens_details": {"cached_tokens": 400},
        "completion_tokens_details": {"reasoning_tokens": 50},
        "cost": 0.5,
    }
    runs.server.reply = in_turn(text("OK", usage=usage))
    runs.each("a")
    runs.each("abc", model=lambda prompt: "routed" if prompt == "c" else "main", others={"routed": {}}, price=PRICE)
    tokens = {"prompt": 1000, "completion": 200, "cached": 400, "reasoning": 50}
    calls = {"model": {"paid": 2, "cached": 1}, "web": {"paid": 0, "cached": 0}}
    total = {"calls": calls, "tokens": {kind: 2 * count for kind, count in tokens.items()}, "cost": 0.5036}
    assert runs.calls.ledger.summary() == total | {
        "by_step": {"world": total},
        "by_model": {
            "main": {"calls": 1, "tokens": tokens, "cost": 0.0036},
            "routed": {"calls": 1, "tokens": tokens, "cost": 0.5},
        },
    }


def test_thinking_that_shows_only_in_the_total_is_billed(runs):
    runs.server.reply = in_turn(text("OK", usage={"prompt_tokens": 10, "completion_tokens": 5, "total_tokens": 100}))
    runs.chat()
    assert runs.calls.ledger.summary()["tokens"]["completion"] == 90


def test_runs_under_a_budget_of_calls_add_up_to_one_run(runs):
    for done in (25, 50):
        with pytest.raises(BudgetSpent, match=r"budget.calls \(25\), having paid for 25 calls \(3000 tokens.*resume"):
            runs.each(range(75), workers=256, budget={"calls": 25})
        assert len(runs.server.requests) == done
    runs.each(range(75), workers=256, budget={"calls": 25})
    assert len(runs.each(range(75), budget={"calls": 0, "tokens": 0})) == 75
    assert sorted(map(int, runs.prompts)) == list(range(75))


def test_calls_in_flight_are_stored_though_nobody_waits_for_them(runs):
    def all_at_once(models):
        return asyncio.gather(*(models["main"].chat([{"role": "user", "content": prompt}]) for prompt in "abcd"))

    with pytest.raises(BudgetSpent):
        runs.run(all_at_once, budget={"calls": 3})
    assert runs.each("abc", offline=True) == dict.fromkeys("abc", "OK")


def test_failures_use_no_budget(runs):
    runs.server.reply = in_turn(error(500), text("OK"))
    assert runs.each("ab", budget={"calls": 2}) == {"a": "OK", "b": "OK"}


@pytest.mark.parametrize("completion", [(10, 30), (4000, 5000)])
@pytest.mark.parametrize("limit", ["tokens", "cost"])
def test_tokens_and_cost_overshoot_by_about_a_call_at_most(runs, limit, completion):
    def reply(body):
        used = random.Random(body["messages"][0]["content"]).randint(*completion)
        return text("OK", usage={"prompt_tokens": 100, "completion_tokens": used})

    runs.server.reply = reply
    dearest = {"tokens": 100 + completion[1], "cost": (200 + 10 * completion[1]) / 1e6}[limit]
    with pytest.raises(BudgetSpent, match=f"budget.{limit}"):
        runs.each(range(1000), workers=256, budget={limit: 60 * dearest}, price=PRICE)
    spent = runs.calls.ledger.summary()
    amount = spent["cost"] if limit == "cost" else spent["tokens"]["prompt"] + spent["tokens"]["completion"]
    assert 60 <= amount / dearest < 62
    assert runs.paid == len(runs.server.requests)


def test_users_own_calls_are_held_to_the_budget(runs):
    at_once = [0]

    async def pay():
        at_once.append(at_once[-1] + 1)
        await asyncio.sleep(0.02)
        at_once.append(at_once[-1] - 1)
        return Billed("reply", Bill("mine", prompt=10))

    def work(models):
        return for_each(range(2000), lambda n: runs.calls.once("web", n, pay), 256)

    with pytest.raises(BudgetSpent):
        runs.run(work, budget={"tokens": 10_000})
    assert runs.calls.ledger.summary()["by_model"]["mine"]["calls"] == 1000
    assert max(at_once) > 16


@pytest.mark.parametrize(
    ("settings", "at_once"), [({"concurrency": 3, "others": {"b": {"concurrency": 5}}}, 3), ({}, 120)]
)
def test_names_for_one_address_share_the_lowest_concurrency(runs, settings, at_once):
    together = threading.Barrier(at_once)

    def reply(body):
        together.wait(30)
        return text("OK")

    runs.server.reply = reply
    runs.each(range(120), 120, lambda prompt: "b" if int(prompt) % 2 else "main", **{"others": {"b": {}}} | settings)
    assert runs.server.most_at_once == at_once


@pytest.mark.parametrize("limit", [{"requests_per_minute": 1200}, {"tokens_per_minute": 120_000}])
def test_requests_are_spaced_by_the_rate(runs, limit):
    runs.chat()  # Loads the client.
    start = time.monotonic()
    runs.each((f"{n:300}" for n in range(7)), workers=7, **limit)
    assert time.monotonic() - start > 0.25


def test_concurrency_falls_to_a_servers_cap(runs):
    room, together = threading.Semaphore(4), threading.Barrier(4)

    def reply(body):
        if not room.acquire(blocking=False):
            return error(429, headers={"Retry-After": 0.2})
        together.wait(30)  # So the cap is used in full.
        # The first answers come after the refusals, as they do from a real model.
        while len(runs.server.requests) < 32:
            time.sleep(0.01)
        time.sleep(0.1 * (len(runs.server.requests) == 32))
        room.release()
        return text("OK")

    runs.server.reply = reply
    assert set(runs.each(range(80), workers=32, patience=60).values()) == {"OK"}
    # At 32 a round, there would be 28 refusals for every 4 answers.
    assert len(runs.server.requests) < 80 + 2 * 28


@pytest.mark.parametrize("is_refused", [lambda n: n < 40, lambda n: n % 5 == 0], ids=["spell", "scattered"])
def test_concurrency_comes_back_after_429s_that_are_no_cap(runs, is_refused):
    numbers = itertools.count()

    def reply(body):
        if is_refused(number := next(numbers)):
            return error(429, headers={"Retry-After": 0.01})
        if number in (151, 152):
            runs.server.most_at_once = 0
        time.sleep(0.05)
        return text("OK")

    runs.server.reply = reply
    assert set(runs.each(range(200), workers=32, patience=60).values()) == {"OK"}
    assert runs.server.most_at_once >= 8


def test_a_lone_429_after_a_pause_only_halves_the_requests_in_flight():
    window = Window()
    for _ in range(32):
        window.enter()
    for _ in range(32):
        window.leave()
    window.refused(window.enter(), pause=1)
    places = []
    while not window.is_full:
        places.append(window.enter())
    assert places[-1] == 16
