"""When unreadable replies stop a run."""

import json
import threading
from contextlib import suppress

import pytest
from standin import text

from unibrowse.compiler.errors import UnibrowseError
from unibrowse.runtime.calling.asking import Asker, NoAnswer
from unibrowse.runtime.calling.streaks import Streaks
from unibrowse.runtime.tasks import for_each


def ask_each(runs, numbers, workers=1, on_end=lambda: None, **options):
    """Gives those whose reply was read."""
    read = []

    async def work(models):
        streaks = Streaks(runs.calls)
        asker = Asker({"count": "Count."}, models, streaks)

        async def ask(number):
            with suppress(NoAnswer):
                read.append(await asker.ask("main", "count", {"n": number}, {"fine": number}.get, **options))
            on_end()

        await for_each(numbers, ask, workers)
        streaks.require_sense()

    runs.run(work)
    return sorted(read)


def test_quick_nonsense_among_slow_answers_is_no_row(runs):
    ended, turn = threading.Semaphore(0), threading.Lock()

    def reply(body):
        if json.loads(body["messages"][1]["content"])["n"] % 2:
            return text("banana")
        with turn:  # All the nonsense comes first.
            for _ in range(30):
                ended.acquire()
            ended.release(30)
        return text("fine")

    runs.server.reply = reply
    assert ask_each(runs, range(60), 60, ended.release) == list(range(0, 60, 2))


def test_repeats_of_one_case_count_once(runs):
    runs.server.reply = lambda body: text("banana")
    assert ask_each(runs, [7] * 50) == []


def test_with_a_fallback_only_a_long_row_stops_the_run(runs):
    runs.server.reply = lambda body: text("banana")
    with pytest.raises(UnibrowseError, match="gave 3 replies in a row"):
        ask_each(runs, range(3))
    assert ask_each(runs, range(19), has_fallback=True) == []
    with pytest.raises(UnibrowseError, match=r"gave 20 replies in a row.*banana"):
        ask_each(runs, range(25), has_fallback=True)
    runs.server.reply = lambda body: text("fine")
    assert ask_each(runs, range(25)) == list(range(25))
