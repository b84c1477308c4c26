"""The training steps of a run. Each is kept whole in the store, and resumes if it was killed."""

import hashlib
import os
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import fields
from functools import cached_property, partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

import orjson
from filelock import AsyncFileLock

from ..compiler.errors import BadInput, UnibrowseError
from ..compiler.planning.plan import digest
from ..compiler.secrets import quoted
from ..compiler.sections.train import TINY, GrpoSpec
from ..runtime.agent import loop
from ..runtime.agent.episode import Ending, Episode
from ..runtime.agent.judging import judge
from ..runtime.agent.policy import Outage, Policy
from ..runtime.exports import turns
from ..runtime.job import Job
from ..runtime.messages import Message, pictures_of
from ..runtime.output import Row, json_lines
from ..runtime.questions.question import Question
from ..runtime.web import marks
from .bases import base_folder, hash_of_model, model_files
from .configs import ModelConfig
from .launching import launch
from .link import Handlers
from .order import Order, Step
from .policy import CheckpointPolicy, Manner
from .requirements import LIBRARIES
from .residence import Residence
from .tiny import tiny_folder

CURVES = "training.jsonl"
_SAMPLING = {"temperature", "max_reply_tokens", "vllm"}


class Training:
    def __init__(self, job: Job) -> None:
        assert job.spec.train
        self._job, self._train, self._curves = job, job.spec.train, list[Row]()
        self._pictures = job.store.folder.resolve() / "pictures"
        self._residence = Residence(self._train, job.store.folder)
        base = tiny_folder(job) if self._train.base == TINY else base_folder(self._train, job.services)
        job.output.protect(model_files(base))
        self._register("base", base, hash_of_model(base, job.store))

    async def sft(self, rows: Sequence[Row]) -> dict[str, Any]:
        self.require_sight(row["question_id"] for row in rows if pictures_of(row["messages"][1]))
        lines = list(json_lines({key: row[key] for key in ("messages", "tools")} for row in rows))
        summary = await self._trained(self._order("sft"), lines, self._train.model_dump(include={"sft"}), {})
        if summary["too_long"]:
            self._job.notes.append(
                f"train.sft dropped {summary['too_long']:,} of {len(rows):,} trajectories as too long"
            )
        return summary | {"loss": self._curves[-1]["loss"]}

    async def grpo(self, rows: Sequence[Row]) -> dict[str, Any]:
        self.require_sight(row["id"] for row in rows if row["images"])
        job, spec = self._job, self._job.spec
        web = (self._train.grpo or GrpoSpec()).web_in(spec.web)
        toolbox, instructions = job.webs.toolbox(web), job.plan.source.prompts["system"]

        async def use_tool(name: str, arguments: str) -> object:
            try:
                return await toolbox.call(name, arguments)
            except Outage as outage:
                return {"outage": str(outage)}

        async def judged(at: int, last: Message, ended: Ending) -> bool | None:
            question = Question(**{field.name: rows[at][field.name] for field in fields(Question)})
            return await judge(question, Episode([last], [], ended, 0), job.services)

        order = self._order("grpo", instructions=instructions, tools=list(toolbox.schemas))
        order.concurrency, order.tools_are_local = spec.runtime.concurrency, web == "local" and not spec.judge
        shaping = [
            self._train.model_dump(include={"grpo", *_SAMPLING}),
            [instructions, order.tools, web, job.world.folder.name, spec.web.model_dump(mode="json")],
            spec.judge and [spec.models[spec.judge.model].shaping(), job.plan.source.prompts["judge"]],
            job.store.hash_of_code(Path(loop.__file__).parent, Path(marks.__file__).parent),
        ]
        asked = ("id", "question", "images", "answer", "aliases")
        lines = list(json_lines({key: row[key] for key in asked} for row in rows))
        summary = await self._trained(order, lines, shaping, {"tool": use_tool, "judge": judged})
        curve = [point for point in self._curves if point["trainer"] == "grpo"]
        if all(point["no_spread"] == 1 for point in curve):
            job.notes.append("train.grpo learnt nothing: in every group, all the episodes earned the same reward")
        return summary | {"first_reward": curve[0]["reward"], "last_reward": curve[-1]["reward"]}

    def close(self) -> None:
        self._residence.clear()

    def require_sight(self, with_pictures: Iterator[str]) -> None:
        """Questions from a user's file may show pictures, whatever `questions.modes` says."""
        if not ModelConfig.of(self._latest).sees and (question := next(with_pictures, None)):
            message = f"this is a text model, and cannot see the picture of question {quoted(question)}"
            raise BadInput(self._job.plan.source.problem(("train", "base"), message, "name a vision model"))

    def _order(self, step: Step, **more: Any) -> Order:
        places = {"start": self._latest.resolve(), "folder": Path(), "pictures": self._pictures}
        return Order(step=step, train=self._train, seed=self._job.spec.seed, **places, **more)

    async def _trained(self, order: Order, lines: list[bytes], shaping: object, handlers: Handlers) -> dict[str, Any]:
        job, step = self._job, order.step
        if not lines:
            source = "cold_start" if step == "sft" else "select"
            why = ", ".join(f"{reason}: {count:,}" for reason, count in job.funnel[source]["rejected"].items())
            raise UnibrowseError(f"train.{step} has no data, as {source} kept nothing ({why or 'it had no questions'})")
        shared = self._train.model_dump(include={"lora", "precision", "processes", "sharding"})
        data = hashlib.sha256(b"".join(lines)).hexdigest()
        key = digest([step, shaping, shared, order.seed, data, self._latest_hash, self._code])
        kept = job.store.place_of("models", key).resolve()
        kept.parent.mkdir(exist_ok=True)

        async def progress(done: int, total: int) -> None:
            job.on_progress(step, done, total)

        async with AsyncFileLock(kept.with_suffix(".lock")):
            if is_new := not kept.exists():
                order.folder = kept.with_suffix(".partial")
                order.folder.mkdir(exist_ok=True)
                order.rows.write_bytes(b"".join(lines))
                self._residence.clear()
                job.on_progress(step, 0, None)
                try:
                    await launch(order, {**handlers, "progress": progress})
                except UnibrowseError:
                    await job.calls.finish()  # They may be paid for already.
                    raise
                (order.result / "hash").write_text(hash_of_model(order.result / "model", job.store))
                order.result.rename(kept)
            shutil.rmtree(kept.with_suffix(".partial"), ignore_errors=True)
        record = orjson.loads((kept / "record.json").read_bytes())
        self._curves += [{"trainer": step} | point for point in record["curve"]]
        self._register(step, kept / "model", (kept / "hash").read_text())
        self._publish(step)
        return {"model": f"models/{step}", "cached": not is_new, **record["summary"]}

    def _publish(self, step: Step) -> None:
        output = self._job.output
        output.write(CURVES, json_lines(self._curves))
        for file in sorted(self._latest.iterdir()):
            name = f"models/{step}/{file.name}"
            # Only weights are linked: people edit the small files, and that must not reach the store.
            try:
                (os.link if file.suffix == ".safetensors" else shutil.copyfile)(file, output.path(name))
            except OSError:
                shutil.copyfile(file, output.path(name))

    def _register(self, name: str, folder: Path, hashed: str) -> None:
        self._latest, self._latest_hash = folder, hashed
        train, store, context = self._train, self._job.store, ModelConfig.of(folder).context
        identity = digest([hashed, train.model_dump(include={"precision", "vllm"}), self._code])

        def policy(temperature: float | None = None) -> Policy:
            heat = train.temperature if temperature is None else float(temperature)
            manner = Manner(self._job.spec.seed, heat, train.max_reply_tokens, context)
            return CheckpointPolicy(name, identity, partial(self._residence.sampler, folder), manner, store)

        self._job.checkpoints[name] = policy

    @cached_property
    def _code(self) -> str:
        store = self._job.store
        rendering = [store.hash_of(Path(str(module.__file__))) for module in (turns, marks)]
        return digest([store.hash_of_code(Path(__file__).parent), rendering, [version(name) for name in LIBRARIES]])
