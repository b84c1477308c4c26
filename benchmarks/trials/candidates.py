"""What the trials of `verify` and `vision` share: real candidates, and a count of the calls that they take."""

import asyncio
import csv
import json
from collections import defaultdict
from collections.abc import Awaitable, Iterable, Sequence
from contextvars import ContextVar
from itertools import islice
from typing import Any

from common import Trial, context_for, report

from unibrowse.runtime.calling.asking import NoAnswer
from unibrowse.runtime.job import Job
from unibrowse.runtime.operators.operator import Reject, Stage
from unibrowse.runtime.operators.pictures import ShowPicture
from unibrowse.runtime.operators.pipeline import verdict_of
from unibrowse.runtime.questions.question import Question
from unibrowse.runtime.questions.streaming.domains import find_domains
from unibrowse.runtime.questions.streaming.stream import Stream

WORDING_CALLS = 2
_SLOTS = 600
_mode: ContextVar[str | None] = ContextVar("mode", default=None)


def paintings(trial: Trial) -> dict[str, str]:
    folder = trial.data / "paintings"
    records = json.loads((folder / "paintings.json").read_text("utf-8"))
    facts = [(r["slug"], key, r[key]) for r in records for key in ("artist", "medium", "museum", "group")]
    files = [(r["slug"], folder / "pictures" / f"{r['slug']}.jpg", "painting") for r in records]
    tables = {
        "triples": [*facts, *((r["slug"], "instance of", "painting") for r in records)],
        "labels": [(r["slug"], r["title"]) for r in records],
        "images": [row for row in files if row[1].exists()],
    }
    for name, rows in tables.items():
        with (trial.folder / f"painting-{name}.csv").open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows(rows)
    return {name: f"painting-{name}.csv" for name in tables}


async def candidates(job: Job, **wanted: int) -> list[Question]:
    """So many of each mode, each with a target of its own."""
    found: dict[str, Question] = {}
    for slot in islice(Stream(job.world, job.spec, find_domains(job.world, job.plan.source)), _SLOTS):
        if (question := slot.question) and wanted.get(question.mode) and question.target not in found:
            wanted[question.mode] -= 1
            found[question.target] = await ShowPicture(job).process(question, context_for(job, "pictures", question))
        if not any(wanted.values()):
            break
    return list(found.values())


async def rate(measure: str, cases: Iterable[tuple[str, Awaitable[bool]]]) -> None:
    """Each case has a label, and should come out true."""

    async def outcome(label: str, case: Awaitable[bool]) -> tuple[str, bool]:
        try:
            return label, await case
        except NoAnswer as error:
            return f"{label} ({error})", False

    outcomes = await asyncio.gather(*(outcome(*case) for case in cases))
    if outcomes:
        report(measure, [is_met for _, is_met in outcomes])
    print(*(f"  MISS {label}\n" for label, is_met in outcomes if not is_met), sep="", end="")


class Bill:
    """Counts distinct requests, as the store would, so that a second run prints the same figures."""

    def __init__(self) -> None:
        self._requests: dict[str | None, set[str]] = defaultdict(set)
        self._accepted: dict[str, list[bool]] = defaultdict(list)

    def watch(self, job: Job) -> None:
        ask = job.services.asker.ask

        async def counted(model: str, prompt: str, case: Any, read: Any, pictures: Any = (), *rest: Any) -> Any:
            self._requests[_mode.get()].add(repr((prompt, case, list(pictures))))
            return await ask(model, prompt, case, read, pictures, *rest)

        job.services.asker.ask = counted  # type: ignore[method-assign]

    async def through(self, job: Job, stages: Sequence[Stage], question: Question) -> None:
        _mode.set(mode := question.mode)
        for stage in stages:
            verdict = await verdict_of(stage, question, context_for(job, "check", question))
            if isinstance(verdict, Reject):
                print(f"  dropped, as {verdict.reason}: {question.question} [{question.answer}]")
                self._accepted[mode].append(False)
                return
            question = verdict
        print(f"  ACCEPTED {mode}: {question.question} [{question.answer}; target {question.layers[-1][0]}]")
        self._accepted[mode].append(True)

    def print(self) -> None:
        for mode, accepted in sorted(self._accepted.items()):
            calls = len(self._requests[mode])
            report(f"{mode} accepted, in {calls} calls", accepted)
            if any(accepted):
                print(f"  for each, with {WORDING_CALLS} for wording: {calls / sum(accepted) + WORDING_CALLS:.1f}")
