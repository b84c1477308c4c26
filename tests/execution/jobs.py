"""A small job that uses every kind of work that a worker can take."""

import os
import re
import signal
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path

from standin import text, tool_call
from worlds import THREE_MODES, company_facts, write_flags, write_spec, write_table

import unibrowse

OPERATOR = """
import asyncio, dataclasses, functools, os, signal, unibrowse

@functools.cache
def table():
    return {digit: int(digit, 16) for digit in "0123456789abcdef"}

class Stamp(unibrowse.Operator):
    log: str
    model: str | None = None

    def worth(self, question):
        return table()[question.id[0]]

    async def process(self, question, context):
        async def pay():
            with open(self.log, "a") as log:
                log.write(f"{question.id} {os.getpid()}\\n")
            await asyncio.sleep(0.002)
            while os.path.exists(f"{self.log}.held") and not os.path.exists(f"{self.log}.{question.id}"):
                await asyncio.sleep(0.01)
            return [self.worth(question), "padding " * 500]

        worth, _ = await context.call(question.id, pay)
        if worth < 2:
            return unibrowse.Reject("worth too little")
        extra = {"worth": worth, "luck": context.random().random(), "entities": context.world.size}
        extra["shown"] = [context.store.picture(name.split("/")[1]).stat().st_size for name in question.images]
        if self.model:
            extra["said"] = (await context.chat(self.model, [{"role": "user", "content": question.id}]))["content"]
        return dataclasses.replace(question, extra=extra)
"""

KILLER = """
import os, signal, unibrowse

class Killer(unibrowse.Operator):
    main: int
    mark: str | None

    async def process(self, question, context):
        if os.getpid() != self.main:
            try:
                if self.mark:
                    open(self.mark, "x").close()
                os.kill(os.getpid(), signal.SIGKILL)
            except FileExistsError:
                pass
        return question
"""
"""Kills the worker that it runs in: with a `mark`, only the first."""


def spec_in(folder, url=None, count=30, concurrency=4):
    (folder / "mine.py").write_text(OPERATOR)
    (folder / "paid.log").touch()
    facts = company_facts(people=100)
    images, _ = write_flags(folder, sorted({firm for _, relation, firm in facts if relation == "works for"}))
    settings = {"log": str(folder / "paid.log"), "model": url and "main"}
    spec = {
        "world": {"triples": write_table(folder / "facts.csv", facts), "images": images},
        "questions": {"count": count, "depth": 2, "modes": THREE_MODES},
        "operators": [{"use": "mine.py:Stamp", "settings": settings}],
        "rollouts": {"per_question": 2},
        "runtime": {"concurrency": concurrency},
    }
    if url:
        spec |= {"models": {"main": {"base_url": url, "model": "m"}}, "cold_start": {"agent": "main", "tries": 1}}
    return spec


def run_spec(folder, *overrides, out="out", store=None, offline=False, **spec):
    plan = unibrowse.compile(unibrowse.load(write_spec(folder, **spec), overrides))
    return unibrowse.run(plan, out=folder / out, store=store or folder / "store", offline=offline)


def with_killer(spec, folder, main, mark):
    (folder / "killer.py").write_text(KILLER)
    killer = {"use": "killer.py:Killer", "settings": {"main": main, "mark": mark and str(folder / mark)}}
    return spec | {"operators": [*spec["operators"], killer]}


def model(body):
    """Echoes an operator, refusing some. As an agent, it finds a picture, crops it and searches by the crop."""
    messages = body["messages"]
    if "tools" not in body:
        asked = messages[0]["content"]
        return text(None, refusal="no") if asked.startswith("f") else text(asked.upper())
    turn = sum(message["role"] == "assistant" for message in messages)
    pictures = re.findall(r"Picture: (\w+\.\w+)", str(messages))
    if turn == 0:
        return tool_call("image_search", {"query": "flag"}, id="a")
    if turn == 1:
        return tool_call("crop", {"image": pictures[-1], "box": [0, 0, 900, 900]}, id="b")
    if turn == 2:
        return tool_call("reverse_image_search", {"image": pictures[-1]}, id="c")
    return text("<answer>red</answer>")


def payments(folder):
    """Each question that was paid for, and by which process."""
    return [tuple(line.split()) for line in (folder / "paid.log").read_text().splitlines()]


@contextmanager
def held_run(folder, command, until, env=None):
    """A run in a session of its own. Its calls are let through one by one until `until(payers)`, and then hang.

    `payers` are the workers that have a call in flight. The calls go on when the block ends.
    """
    (held := folder / "paid.log.held").touch()
    done, hears = len(payments(folder)), lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    start = {"cwd": folder, "env": env, "stderr": subprocess.PIPE, "text": True, "start_new_session": True}
    with subprocess.Popen(command, preexec_fn=hears, **start) as process:
        try:
            while True:
                assert process.poll() is None, process.stderr.read()
                waiting = [paid for paid in payments(folder)[done:] if not (folder / f"paid.log.{paid[0]}").exists()]
                payers = {int(payer) for _, payer in waiting if status_of(payer)} - {process.pid}
                if until(payers):
                    break
                if waiting:
                    (folder / f"paid.log.{waiting[0][0]}").touch()
                time.sleep(0.5 if payers else 0.02)  # Another worker may still be starting.
            yield process, payers
        except BaseException:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            raise
        finally:
            held.unlink()
            for released in folder.glob("paid.log.*"):
                released.unlink()
        process.errors = process.communicate()[1].strip()


def status_of(process):
    """Its parent, group and session, or None once it has ended."""
    try:
        state, *numbers = Path(f"/proc/{process}/stat").read_text().rpartition(") ")[2].split()[:4]
    except OSError:
        return None
    return None if state == "Z" else tuple(map(int, numbers))


def until_ended(processes):
    while any(map(status_of, processes)):
        time.sleep(0.02)
