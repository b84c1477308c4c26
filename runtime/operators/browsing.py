"""The steps in which agents browse, and the exports of what they keep."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import asdict
from typing import Any

from ...compiler.agent_spec import SelectSpec
from ..exports.data import ExportData
from ..exports.writing import write_exports
from ..job import Job
from ..messages import picture_name
from ..output import json_lines
from ..questions.question import Question
from ..spool import Spool
from ..web.schemas import SCHEMAS
from .attempts import Attempts
from .cold_start import cold_start
from .pools import Pool
from .questions import Questions
from .selection import select
from .sieve import Row


async def browse(job: Job, questions: Questions) -> dict[str, Any]:
    """Writes the trajectories and what is kept of them, and gives their part of the run's summary."""
    spec = job.spec
    turns = (0, 1) if spec.cold_start and spec.rollouts else (None, None)
    for_sft, for_rl = (Pool(questions, turn) for turn in turns)
    kept: dict[str, list[Row]] = {}
    with closing(Spool(job.store.folder)) as spool:
        attempts = Attempts(job, spool)
        if spec.cold_start:
            with job.timed("cold_start"):
                kept["sft"] = await cold_start(job, spec.cold_start, for_sft, attempts)
        if spec.rollouts:
            with job.timed("rollouts"):
                kept["rl"] = await select(job, spec.rollouts, spec.select or SelectSpec(), for_rl, attempts)
        with job.timed("output"):
            for name, rows in kept.items():
                job.output.write(f"{name}.jsonl", json_lines(rows))
            summary = attempts.write() | {name: len(rows) for name, rows in kept.items()}
    if job.has("export"):
        with job.timed("export"):
            _export(job, kept, questions.made)
    return summary


def _export(job: Job, kept: dict[str, list[Row]], questions: Sequence[Question]) -> None:
    spec = job.spec
    data = ExportData(
        name=job.plan.name,
        sft=kept.get("sft", ()),
        rl=kept.get("rl", ()),
        held_out=[asdict(question) for question in questions if question.split != "train"],
        tools=SCHEMAS,
        picture=lambda path: job.store.picture(picture_name(path)),
        credits=job.world.credits,
        picture_credits=sorted({picture.credit for picture in job.world.gallery.pictures} - {""}),
        limits=max(filter(None, (spec.rollouts, spec.cold_start)), key=lambda limits: limits.max_context),
    )
    write_exports(spec.export.formats, data, job.output)
