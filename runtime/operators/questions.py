"""The questions step: the stream of candidates, through the operators, into exact quotas."""

from collections import Counter
from collections.abc import Mapping
from pathlib import PurePosixPath
from typing import Any

from ..intake import Intake
from ..job import Job
from ..output import json_lines
from ..questions.domains import find_domains
from ..questions.question import Question
from ..questions.shortfall import explained, shortfalls
from ..questions.splitting import Splitter
from ..questions.stream import Quota, Slot, Stream
from .operator import Operator
from .pipeline import Pipeline, ranked


class Questions:
    def __init__(self, job: Job, operators: Mapping[str, Operator]) -> None:
        spec, self._job = job.spec, job
        complete = spec.world.complete or spec.world.builtin is not None
        self._stream = Stream(job.world, spec.questions, find_domains(job.world, job.plan.source), spec.seed, complete)
        self._pipeline = Pipeline(operators, job.world, job.store, job.calls, spec.seed)
        split = Splitter(spec.split)
        slots = (Slot(slot.quota, slot.question and split(slot.question)) for slot in self._stream)
        self._intake = Intake(slots, self._process, spec.runtime.concurrency)
        self._accepted = self._tried = 0
        self.made: list[Question] = []

    async def _process(self, number: int, candidate: Question) -> Question | None:
        question = await self._pipeline(number, candidate)
        self._tried += 1
        self._accepted += question is not None
        self._job.on_progress("questions", self._accepted, max(self._accepted, self._job.spec.questions.count))
        return question

    async def make(self) -> None:
        job = self._job
        self.made = await self._intake.fill(job.spec.questions.count)
        reasons: dict[Quota, str] = dict(self._stream.starved.items())
        if len(self.made) == job.spec.questions.count:
            job.notes += [f"the mix was met without more of {line}" for line in explained(reasons)]
            return
        for quota, (accepted, tried) in self._intake.given_up().items():
            reasons[quota] = f"operators accepted {accepted:,} of {tried:,} ({self._pipeline.commonest_rejection()})"
        job.shortfalls.append(f"made {len(self.made):,} of {job.spec.questions.count:,} questions")
        job.shortfalls += shortfalls(job.spec, self.made, reasons)

    def write(self) -> dict[str, Any]:
        """Gives their part of the run's summary."""
        job = self._job
        job.output.write("questions.jsonl", json_lines(self.made))
        job.output.write("rejected.jsonl", json_lines(self._pipeline.rejected()))
        for question in self.made:
            for name in question.images:
                job.output.copy(name, job.store.picture(PurePosixPath(name).name))
            for name in filter(None, (item.picture for item in question.evidence)):
                job.output.copy(name, job.world.picture_file(PurePosixPath(name).name))
        walk = {"in": self._stream.walks, "out": self._tried}
        job.funnel = {"walk": walk, **self._pipeline.funnel(), "questions": {"out": len(self.made)}, **job.funnel}
        spread = {
            f"{field}s": dict(sorted(Counter(str(getattr(question, field)) for question in self.made).items()))
            for field in ("mode", "depth", "domain", "split")
        }
        gave_way = ranked(Counter(name for question in self.made for name in question.gave_way))
        return {"asked": job.spec.questions.count, "made": len(self.made), **spread, "gave_way": gave_way}
