"""After any failure, only the calls in flight are paid for again, and the output is an unbroken run's."""

import asyncio
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from execution.jobs import held_run, payments, run_spec, spec_in, until_ended
from worlds import command, output_bytes, run, write_spec

import unibrowse

CONCURRENCY = 4


@pytest.mark.parametrize(("way", "runs", "status"), [("kill", 5, -9), ("interrupt", 2, 130), ("fill", 3, 1)])
def test_a_run_broken_at_any_moment_resumes(tmp_path, way, runs, status):
    write_spec(tmp_path, **spec_in(tmp_path, count=12, concurrency=CONCURRENCY))
    script = [sys.executable, Path(__file__).with_name("breaking.py"), way, str(runs)]
    done = subprocess.run(script, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert done.stderr == ""
    lines = done.stdout.splitlines()
    assert [line for line in lines if line.startswith("status")] == [f"status {status} 0"] * runs
    assert all("run again to resume" in line for line in lines if not line.startswith("status"))
    whole, paid = output_bytes(tmp_path / "whole" / "out"), len(payments(tmp_path / "whole"))
    for folder in tmp_path.glob("broken-*"):
        assert output_bytes(folder / "out") == whole
        assert paid <= len(payments(folder)) <= paid + CONCURRENCY


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT], ids=["kill", "interrupt"])
def test_workers_end_with_the_main_process(tmp_path, stop):
    spec = spec_in(tmp_path, count=40, concurrency=CONCURRENCY)
    write_spec(tmp_path, **spec)
    started = command("run", "spec.yaml", "--out", "out", "--store", "store", "--set", "runtime.workers=1")
    with held_run(tmp_path, started, until=bool) as (process, workers):
        os.killpg(process.pid, stop)
        until_ended([process.pid, *workers])
    assert process.errors in ("", "Aborted.")
    resumed, paid = run_spec(tmp_path, **spec), len(payments(tmp_path))
    whole = run_spec(tmp_path, out="whole", store=tmp_path / "other", **spec)
    assert output_bytes(resumed.folder) == output_bytes(whole.folder)
    assert 0 < paid - whole.summary["calls"]["model"]["paid"] <= CONCURRENCY


def test_two_runs_at_once_pay_for_each_call_once(tmp_path):
    spec = spec_in(tmp_path, count=20, concurrency=CONCURRENCY)
    # No call is answered before both runs have reached their first.
    meet = "while len(os.listdir('met')) < 2: await asyncio.sleep(0.01)"
    operator = (tmp_path / "mine.py").read_text().replace("await asyncio.sleep(0.002)", meet)
    arrive = "        open(f'met/{os.getpid()}', 'w').close()\n        worth, _ ="
    (tmp_path / "mine.py").write_text(operator.replace("        worth, _ =", arrive))
    (tmp_path / "met").mkdir()
    write_spec(tmp_path, **spec)
    runs = [subprocess.Popen(command("run", "spec.yaml", "--out", out), cwd=tmp_path) for out in ("one", "two")]
    assert [process.wait() for process in runs] == [0, 0]
    questions = [question for question, _ in payments(tmp_path)]
    assert len(questions) == len(set(questions)) > 20
    assert output_bytes(tmp_path / "one") == output_bytes(tmp_path / "two")


def test_an_interrupt_stops_a_run_in_a_notebook(tmp_path, company):
    class Waits(unibrowse.Operator):
        async def process(self, question, context):
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
            await asyncio.Event().wait()

    async def cell():
        signal.signal(signal.SIGINT, signal.default_int_handler)
        with pytest.raises(KeyboardInterrupt):
            run(tmp_path, world=company, questions={"count": 1}, operators=[Waits()])

    before = signal.getsignal(signal.SIGINT)
    asyncio.run(cell())
    signal.signal(signal.SIGINT, before)
    assert len(run(tmp_path, world=company, questions={"count": 1}).questions()) == 1
