"""Runs a plan from its world to its output folder."""

import asyncio
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from typing import Any

import orjson

from ..compiler.agent_spec import SCRIPTED
from ..compiler.plan import Plan
from ..compiler.spec import Spec
from .calls import Calls
from .job import Job, OnProgress
from .models.registry import Models
from .operators.browsing import browse
from .operators.loading import users_operators
from .operators.operator import Operator
from .operators.pictures import ShowPicture
from .operators.questions import Questions
from .operators.wording import Word
from .output import FORMAT_VERSION, SUMMARY, Output
from .results import Results, ShortCount
from .store import Store
from .world.ntriples import ntriples
from .world.opening import input_hashes, open_world

DEFAULT_STORE = ".unibrowse"


def run(
    plan: Plan,
    *,
    out: str | Path | None = None,
    store: str | Path | None = None,
    offline: bool = False,
    operators: Sequence[Operator] = (),
    on_progress: OnProgress = lambda step, done, total: None,
) -> Results:
    """Writes the plan's output to `out`, by default out/NAME. `operators` come after those in the spec.

    Raises BadInput, or ShortCount after writing what it could make. `offline` replays the store and calls nobody.
    """
    work = _run(
        plan, Path(out or Path("out", plan.name)), Path(store or DEFAULT_STORE), offline, operators, on_progress
    )
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:
        with ThreadPoolExecutor(1) as thread:  # A notebook has a loop of its own running already.
            return thread.submit(asyncio.run, work).result()
    return asyncio.run(work)


async def _run(
    plan: Plan, out: Path, store_folder: Path, offline: bool, added: Sequence[Operator], on_progress: OnProgress
) -> Results:
    started, source = time.perf_counter(), plan.source
    operators = _operators(plan, added)
    with closing(Store(store_folder)) as store:
        calls = Calls(store, offline, source.spec.budget)
        models = Models(source.spec.models, calls, store, plan.seed)
        models.require(_models_used(source.spec))
        inputs = input_hashes(source, store)
        with Output(out, [source.path, *(source.path.parent / name for name in inputs)]) as output:
            world = open_world(source, inputs, store, lambda: on_progress("index", 0, None))
            on_progress("index", 1, 1)
            job = Job(plan, world, store, calls, models, output, on_progress, notes=list(world.notes))
            job.seconds["world"] = round(time.perf_counter() - started, 3)
            async with models:
                made = await _steps(job, operators)
            job.seconds["total"] = round(time.perf_counter() - started, 3)
            output.write(SUMMARY, [orjson.dumps(_summary(job, inputs, made), option=orjson.OPT_INDENT_2), b"\n"])
    if job.shortfalls:
        raise ShortCount("\n  ".join(job.shortfalls), Results(out))
    return Results(out)


def _models_used(spec: Spec) -> set[str]:
    agents = {section.agent for section in (spec.cold_start, spec.rollouts) if section} - {SCRIPTED}
    return agents | {section.model for section in (spec.wording, spec.judge) if section}


def _operators(plan: Plan, added: Sequence[Operator]) -> dict[str, Operator]:
    operators: dict[str, Operator] = {step.id: ShowPicture() for step in plan.steps if step.operator == "pictures"}
    operators |= zip(
        (step.id for step in plan.steps if step.operator == "user"), users_operators(plan.source), strict=True
    )
    if wording := plan.source.spec.wording:
        operators["wording"] = Word(model=wording.model, language=plan.source.spec.language)
    for operator in added:
        name = type(operator).__name__
        while name in operators:
            name += "'"
        operators[name] = operator
    return operators


async def _steps(job: Job, operators: dict[str, Operator]) -> dict[str, Any]:
    with closing(Questions(job, operators)) as questions:
        with job.timed("questions"):
            await questions.make()
        browsed = await browse(job, questions) if job.has("web") else {}
    with job.timed("output"):
        if job.has("graph"):
            job.output.write("graph.nt", ntriples(job.world))
        return {"questions": questions.write(), **browsed}


def _summary(job: Job, inputs: dict[str, str], made: dict[str, Any]) -> dict[str, Any]:
    return {
        "format": FORMAT_VERSION,
        "name": job.plan.name,
        "plan_hash": job.plan.hash,
        "versions": job.versions,
        **made,
        "shortfalls": job.shortfalls,
        "notes": job.notes,
        "funnel": job.funnel,
        "calls": job.calls.summary(),
        **job.calls.spent(),
        "seconds": job.seconds,
        "credits": job.world.credits,
        "inputs": inputs,
    }
