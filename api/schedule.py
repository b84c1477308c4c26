"""The steps after the questions, in their order: cold start, SFT, selection, exports, GRPO and evaluation."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, closing
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from .compiler.sections.agent import SelectSpec
from .runtime.exports.data import ExportData
from .runtime.exports.writing import write_exports
from .runtime.job import Job
from .runtime.messages import picture_name
from .runtime.operators.attempts import Attempts
from .runtime.operators.cold_start import cold_start
from .runtime.operators.pools import Pool
from .runtime.operators.questions import Questions
from .runtime.operators.selection import select
from .runtime.questions.question import Question
from .runtime.services import Services
from .runtime.spool import Spool
from .runtime.tools.schemas import schemas_for

if TYPE_CHECKING:
    from .trainers.training import Training


def prepare_agent_steps(services: Services) -> None:
    """Refuses now what would otherwise fail after the data is paid for."""
    if services.source.spec.train:
        from .trainers.requirements import require_training

        require_training(services)
    if services.source.spec.benchmarks:
        from .runtime.evaluation.benchmarks import require_benchmarks

        require_benchmarks(services)


async def agent_steps(job: Job, questions: Questions) -> dict[str, Any]:
    """Gives their part of the run's summary."""
    if not job.spec.train:
        return await _in_order(job, questions, None)
    from .trainers.training import Training

    with closing(Training(job)) as training:
        training.require_sight(question.id for question in questions.made if question.images)
        return await _in_order(job, questions, training)


async def _in_order(job: Job, questions: Questions, training: "Training | None") -> dict[str, Any]:
    spec = job.spec
    turns = (0, 1) if spec.cold_start and spec.rollouts else (None, None)
    for_sft, for_rl = (Pool(questions, turn) for turn in turns)
    kept: dict[str, Spool] = {}
    summary: dict[str, Any] = {}
    attempts = Attempts(job)
    if spec.cold_start and job.has("cold_start"):
        with _browsing(job, "cold_start"):
            kept["sft"] = await cold_start(job, spec.cold_start, for_sft, attempts)
    if training and job.has("sft"):
        with job.timed("sft"):
            summary["training"] = {"sft": await training.sft(kept["sft"])}
    if spec.rollouts and job.has("rollouts"):
        with _browsing(job, "rollouts"):
            kept["rl"] = await select(job, spec.rollouts, spec.select or SelectSpec(), for_rl, attempts)
    if kept:
        with job.timed("output"):
            for name, rows in kept.items():
                job.output.write(f"{name}.jsonl", rows.lines())
            summary |= attempts.write() | {name: len(rows) for name, rows in kept.items()}
    if job.has("export"):
        with job.timed("export"):
            _export(job, kept, questions.made)
    if training and job.has("grpo"):
        with _browsing(job, "grpo"):
            summary.setdefault("training", {})["grpo"] = await training.grpo(kept["rl"])
    if spec.eval:
        from .runtime.evaluation.evaluating import evaluate

        with _browsing(job, "eval"):
            summary["eval"] = await evaluate(job, spec.eval, questions.made)
    return summary


def _browsing(job: Job, step: str) -> AbstractContextManager[None]:
    """Fixes what the frozen web and the index of fetched pictures hold, so that neither depends on timing."""
    job.webs.settle()
    return job.timed(step)


def _export(job: Job, kept: dict[str, Spool], questions: Sequence[Question]) -> None:
    spec = job.spec
    data = ExportData(
        name=job.plan.name,
        sft=kept.get("sft", ()),
        rl=kept.get("rl", ()),
        held_out=[asdict(question) for question in questions if question.split != "train"],
        tools=schemas_for(spec.web),
        instructions=job.plan.source.prompts["system"],
        picture=lambda path: job.store.picture(picture_name(path)),
        credits=job.world.credits,
        picture_credits=sorted({picture.credit for picture in job.world.gallery.pictures} - {""}),
        limits=max(filter(None, (spec.rollouts, spec.cold_start)), key=lambda limits: limits.max_context),
    )
    write_exports(spec.export.formats, data, job.output)
