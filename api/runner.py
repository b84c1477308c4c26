"""Runs a plan from its world to its output folder."""

import asyncio
import re
import time
from collections.abc import Coroutine, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, nullcontext, suppress
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

import orjson

from .compiler.cost.measures import LOOKAHEAD
from .compiler.errors import UnibrowseError
from .compiler.planning.plan import Plan
from .runtime.execution.crew import Launcher
from .runtime.execution.processes import Processes
from .runtime.job import Job, OnProgress
from .runtime.measuring.remembering import remember
from .runtime.operators.operator import Operator, Stage
from .runtime.operators.questions import Questions
from .runtime.operators.users.loading import users_operators
from .runtime.output import FORMAT_VERSION, SUMMARY, Output
from .runtime.report.page import write_report
from .runtime.results import Results, ShortCount
from .runtime.services import MAKE_ROOM, open_services
from .runtime.versions import versions
from .runtime.web.webs import Webs
from .runtime.world.ntriples import ntriples
from .runtime.world.opening import input_hashes, world_of
from .schedule import agent_steps, prepare_agent_steps
from .stages import stages_of

T = TypeVar("T")
_NO_ROOM = re.compile(r"No space left on device|Dis[ck] quota exceeded|File too large|\d+ requested and \d+ written")
"""By its words, since numpy and tantivy give no error number."""


def run(
    plan: Plan,
    *,
    out: str | Path | None = None,
    store: str | Path | None = None,
    offline: bool = False,
    operators: Sequence[Operator] = (),
    on_progress: OnProgress = lambda step, done, total: None,
) -> Results:
    """Writes the plan's output to `out`, by default out/NAME. `operators` come after the spec's steps.

    Raises BadInput, or ShortCount after writing what it could make. `offline` replays the store and calls nobody.
    """
    folder = Path(out or Path("out", plan.name))
    try:
        with _launcher(plan) as launcher:
            return to_completion(_run(plan, folder, store, offline, operators, on_progress, launcher))
    except (OSError, ValueError) as error:
        if not (found := _NO_ROOM.search(str(error))):
            raise
        raise UnibrowseError(f"the run cannot write its store or its output: {found[0]}\n    {MAKE_ROOM}") from None


def _launcher(plan: Plan) -> AbstractContextManager[Launcher]:
    if plan.source.spec.runtime.executor == "local":
        return nullcontext(Processes())
    from .runtime.execution.cluster import on_ray

    return on_ray(plan.source)


def to_completion(work: Coroutine[Any, Any, T]) -> T:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:
        return _in_a_thread(work)  # A notebook has a loop of its own running already.
    return asyncio.run(work)


def _in_a_thread(work: Coroutine[Any, Any, T]) -> T:
    loop = asyncio.new_event_loop()
    task = loop.create_task(work)

    def finish() -> T:
        with asyncio.Runner(loop_factory=lambda: loop) as runner:
            return runner.get_loop().run_until_complete(task)

    with ThreadPoolExecutor(1) as thread:
        try:
            return thread.submit(finish).result()
        except KeyboardInterrupt:
            with suppress(RuntimeError):  # It has just ended.
                loop.call_soon_threadsafe(task.cancel)
            raise


async def _run(
    plan: Plan,
    out: Path,
    store: str | Path | None,
    offline: bool,
    added: Sequence[Operator],
    on_progress: OnProgress,
    launcher: Launcher,
) -> Results:
    started, source = time.perf_counter(), plan.source
    users = dict(zip((step.id for step in plan.steps if step.operator == "user"), users_operators(source), strict=True))
    with Output(out) as output:
        async with open_services(source, store, offline) as services:
            services.models.require(source.models_used)
            Webs.require(services)
            if source.spec.explore:
                from .runtime.exploring.lists import require_lists

                require_lists(source)
            prepare_agent_steps(services)
            inputs = input_hashes(source, services.store)
            files = ((name, source.path.parent / name) for name in source.files if name not in inputs)
            named = {name: services.store.hash_of(file) for name, file in files if file.is_file()}
            output.protect(source.path.parent / name for name in (source.path.name, *source.files, *inputs))
            world = await world_of(services, inputs, on_progress)
            job = Job(plan, world, services, output, on_progress, launcher, notes=list(world.notes))
            job.seconds["world"] = round(time.perf_counter() - started, 3)
            try:
                made = await _steps(job, stages_of(job, users, added))
            finally:
                await job.workers.close()
        job.seconds["total"] = round(time.perf_counter() - started, 3)
        output.write(SUMMARY, [orjson.dumps(_summary(job, named | inputs, made), option=orjson.OPT_INDENT_2), b"\n"])
        write_report(output, source.spec)
    if job.shortfalls:
        raise ShortCount("\n  ".join(job.shortfalls), Results(out))
    return Results(out)


async def _steps(job: Job, stages: dict[str, Stage]) -> dict[str, Any]:
    with job.ending:
        questions = Questions(job, stages)
        with job.timed("questions"):
            await questions.make()
        if not (job.has(LOOKAHEAD) or any(step and step.count for step in (job.spec.cold_start, job.spec.select))):
            job.candidates.expect_no_more()
        browsed = await agent_steps(job, questions)
        with job.timed("output"):
            if job.has("graph"):
                job.output.write("graph.nt", chain(ntriples(job.world), sorted(job.added_facts)))
            job.webs.write(job.output)
            made = {"questions": questions.write(), **browsed}
        remember(job, questions.tried, (question.id for question in questions.drawn))
    return made


def _summary(job: Job, inputs: dict[str, str], made: dict[str, Any]) -> dict[str, Any]:
    return {
        "format": FORMAT_VERSION,
        "name": job.plan.name,
        "plan_hash": job.plan.hash,
        "versions": versions(),
        **made,
        "shortfalls": job.shortfalls,
        "notes": job.notes,
        "funnel": job.funnel,
        **job.calls.ledger.summary(),
        "seconds": job.seconds,
        "runtime": job.workers.summary(),
        "credits": job.world.credits,
        "inputs": inputs,
    }
