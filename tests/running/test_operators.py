"""Users' operators, the store behind them, and resuming."""

import asyncio
import os
import signal
import subprocess
import time
from dataclasses import replace

import pytest
from worlds import cli, command, output_bytes, run, write_spec

import unibrowse

FILE = """
import asyncio, dataclasses, unibrowse

class Tag(unibrowse.Operator):
    word: str
    wait: float = 0

    async def process(self, question, context):
        async def pay():
            with open("paid.log", "a") as log:
                log.write(question.id + "\\n")
            await asyncio.sleep(self.wait)
            return self.word.upper()

        return dataclasses.replace(question, extra={"tag": await context.call([self.word, question.id], pay)})
"""


class Judge(unibrowse.Operator):
    """Pays for each question, and keeps those whose id starts with one of its digits."""

    digits: str = "01234567"

    async def process(self, question, context):
        async def pay():
            return question.id[0]

        return question if await context.call(question.id, pay) in self.digits else unibrowse.Reject("bad digit")


class Reword(unibrowse.Operator):
    async def process(self, question, context):
        hint = question.answer if question.depth == 2 else "nothing"
        return replace(question, question=f"{question.question} Hint: {hint}.")


def paid(results):
    return results.summary["calls"]["model"]["paid"]


def test_rejected_questions_are_replaced_and_nothing_is_paid_twice(tmp_path, company):
    def go(count, **options):
        return run(tmp_path, world=company, questions={"count": count}, operators=[Judge()], **options)

    first = go(40)
    rejected = list(first.rows("rejected"))
    assert len(first.questions()) == 40 and paid(first) == 40 + len(rejected) > 50
    assert {(row["step"], row["reason"]) for row in rejected} == {("Judge", "bad digit")}
    assert paid(go(40, out="again", offline=True)) == 0
    assert output_bytes(tmp_path / "again") == output_bytes(tmp_path / "out")
    assert go(50, out="more").summary["calls"]["model"]["cached"] == paid(first)


def test_offline_calls_nobody_and_leaves_the_last_output(tmp_path, company):
    run(tmp_path, world=company, questions={"count": 5})
    before = output_bytes(tmp_path / "out")
    with pytest.raises(unibrowse.UnibrowseError, match="offline"):
        run(tmp_path, world=company, operators=[Judge()], offline=True)
    assert output_bytes(tmp_path / "out") == before


def test_an_operator_that_rejects_everything_is_named(tmp_path, company):
    with pytest.raises(unibrowse.ShortCount, match=r"operators accepted 0 of 105 \(Judge: bad digit\)"):
        run(tmp_path, world=company, questions={"count": 5}, operators=[Judge(digits="x")])


def test_new_wording_is_checked_for_leaks_and_a_free_rejection_is_only_counted(tmp_path, company):
    results = run(tmp_path, world=company, questions={"count": 20}, operators=[Reword()])
    assert {question.depth for question in results.questions()} == {3, 4}
    assert results.summary["funnel"]["Reword"]["rejected"].keys() == {"the new wording gives away a hidden name"}
    assert list(results.rows("rejected")) == []


def test_a_run_works_inside_a_running_loop(tmp_path, company):
    async def notebook():
        return run(tmp_path, world=company, questions={"count": 3})

    assert len(asyncio.run(notebook()).questions()) == 3


def test_a_spec_names_an_operator_and_an_edit_to_it_takes_effect(tmp_path, company, monkeypatch):
    monkeypatch.chdir(tmp_path)
    spec = {
        "world": company,
        "questions": {"count": 3},
        "operators": [{"use": "mine.py:Tag", "settings": {"word": "a"}}],
    }

    def tags(source, *overrides):
        (tmp_path / "mine.py").write_text(source)
        write_spec(tmp_path, **spec)
        return [q.extra for q in unibrowse.run(unibrowse.compile(unibrowse.load("spec.yaml", overrides))).questions()]

    assert tags(FILE) == [{"tag": "A"}] * 3
    assert tags(FILE.replace('"tag"', '"gat"')) == [{"gat": "A"}] * 3
    assert tags(FILE, "operators.0.settings.word=b") == [{"tag": "B"}] * 3
    assert len((tmp_path / "paid.log").read_text().split()) == 6
    with pytest.raises(unibrowse.BadInput, match='did you mean "Tag"'):
        tags(FILE, "operators.0.use=mine.py:Tags")
    with pytest.raises(unibrowse.BadInput, match="wait: Input should be a valid number"):
        tags(FILE, "operators.0.settings.wait=soon")


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT], ids=["kill", "interrupt"])
def test_a_stopped_run_pays_again_only_for_calls_in_flight(tmp_path, company, stop):
    (tmp_path / "mine.py").write_text(FILE)
    operators = [{"use": "mine.py:Tag", "settings": {"word": "a", "wait": 0.05}}]
    write_spec(tmp_path, world=company, questions={"count": 100}, operators=operators, runtime={"concurrency": 4})
    log = tmp_path / "paid.log"
    log.touch()
    # A shell starts background jobs with interrupts ignored, and children inherit that.
    hears = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with subprocess.Popen(command("run", "spec.yaml"), cwd=tmp_path, stderr=subprocess.PIPE, **hears) as process:
        while len(log.read_text().split()) < 20 and process.poll() is None:
            time.sleep(0.01)
        os.kill(process.pid, stop)
        assert b"Traceback" not in process.communicate()[1]
    assert process.returncode != 0 and not (tmp_path / "out" / "spec" / "questions.jsonl").exists()
    assert cli(tmp_path, "run", "spec.yaml").returncode == 0
    assert 100 <= len(log.read_text().split()) <= 104
    assert cli(tmp_path, "run", "spec.yaml", "--out", "unbroken", "--store", "fresh").returncode == 0
    assert output_bytes(tmp_path / "out" / "spec") == output_bytes(tmp_path / "unbroken")
