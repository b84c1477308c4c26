"""Plays and judges episodes for the agent steps, and keeps every trajectory."""

import asyncio
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import orjson

from ...compiler.sections.agent import EpisodesSpec, Limits
from ...compiler.sections.marks import SCRIPTED
from ...compiler.spec import Spec
from ..agent.episode import Episode, Step
from ..agent.judging import answer_of, judge
from ..agent.loop import play
from ..agent.policy import Task
from ..agent.review import Review, review
from ..execution.bench import Bench
from ..execution.tools import SpreadTools
from ..execution.work import Work
from ..job import Job
from ..messages import IMAGES_FOLDER, pictures_of
from ..questions.question import Question
from ..storage.store import key_of
from ..tools.reply import picture_address


@dataclass(frozen=True, slots=True)
class Attempt:
    episode: Episode
    review: Review
    correct: bool | None


def trajectory(
    question: Question, sample: int, agent: str, step: str, episode: Episode, correct: bool | None
) -> dict[str, Any]:
    """A row of trajectories.jsonl."""
    row = {"question_id": question.id, "sample": sample, "agent": agent, "step": step, "correct": correct}
    row |= {"answer": answer_of(episode), "ended": episode.ended, "outage": episode.outage}
    return row | {"tokens": episode.tokens, "steps": episode.steps, "messages": episode.messages}


class Attempts:
    def __init__(self, job: Job) -> None:
        self._job, self._spool = job, job.spool()
        self._room = asyncio.Semaphore(job.spec.runtime.concurrency)
        self._pictures: set[str] = set()
        self._unjudged = 0
        self._instructions = job.plan.source.prompts["system"]
        self._work = Work("the scripted solver", _expected(job.spec, scripted=True))

    async def make(self, step: str, place: int, question: Question, sample: int, spec: EpisodesSpec) -> Attempt:
        """`place` is the question's in its step's pool."""
        async with self._room:
            episode, seen = await (self._scripted if spec.agent == SCRIPTED else self._played)(question, sample, spec)
            correct = await judge(question, episode, self._job.services)
        self._unjudged += correct is None
        self._spool.add((step, place, sample), trajectory(question, sample, spec.agent, step, episode, correct))
        self._pictures.update(name for message in episode.messages for name in pictures_of(message))
        return Attempt(episode, seen, correct)

    def write(self) -> dict[str, Any]:
        job = self._job
        job.output.write("trajectories.jsonl", self._spool.lines())
        for name in self._pictures:
            job.output.copy(f"{IMAGES_FOLDER}/{name}", job.store.picture(name))
        if self._unjudged:
            job.notes.append(
                f"{self._unjudged:,} of {len(self._spool):,} episodes met an outage or got no verdict, "
                "and are in no measure: see trajectories.jsonl"
            )
        return {"trajectories": len(self._spool)}

    async def _played(self, question: Question, sample: int, spec: EpisodesSpec) -> tuple[Episode, Review]:
        job, web = self._job, spec.web_in(self._job.spec.web)
        tools = self._local_tools if web == "local" else job.webs.toolbox(web)
        episode = await play(Task.of(question, self._instructions), sample, job.policy(spec.agent), tools, spec)
        return episode, _review(job.bench, question, episode)

    async def _scripted(self, question: Question, sample: int, spec: EpisodesSpec) -> tuple[Episode, Review]:
        """These make no call that the store could replay, so they are kept whole, under the code that played them."""
        job, key = self._job, key_of(self._scripted_key, spec.max_turns, spec.max_context, question, sample)
        if (kept := job.store.reply(key)) is None:
            arguments = question, sample, spec, job.spec.seed, self._instructions
            kept = await job.workers.apply(self._work, _solved, *arguments, near=question.id)
            job.store.keep(key, SCRIPTED, orjson.Fragment(kept))
        else:
            self._work.expected -= 1
        episode, seen = orjson.loads(kept)
        steps = [Step(step["tool"], tuple(step["evidence"]), step["is_error"]) for step in episode["steps"]]
        return Episode(**episode | {"steps": steps}), Review(**seen)

    @cached_property
    def _local_tools(self) -> SpreadTools:
        job = self._job
        return SpreadTools(job.webs.toolbox("local"), job.workers, _expected(job.spec, scripted=False))

    @cached_property
    def _scripted_key(self) -> str:
        job = self._job
        return key_of(
            job.code, job.world.folder.name, job.spec.web.model_dump(), job.spec.seed, self._instructions
        ).hex()


def _expected(spec: Spec, scripted: bool) -> int:
    """Roughly how many episodes the solver, or else a model, will play."""
    pool = spec.questions.count * spec.split.train / (2 if spec.cold_start and spec.rollouts else 1)
    episodes = 0.0
    if spec.cold_start and (spec.cold_start.agent == SCRIPTED) == scripted:
        episodes += spec.cold_start.count or pool
    if spec.rollouts and (spec.rollouts.agent == SCRIPTED) == scripted:
        episodes += ((spec.select and spec.select.count) or pool) * spec.rollouts.per_question
    return round(episodes)


async def _solved(bench: Bench, question: Question, sample: int, limits: Limits, seed: int, instructions: str) -> bytes:
    from ..agent.solver.policy import ScriptedPolicy

    episode = await play(
        Task.of(question, instructions), sample, ScriptedPolicy(bench.store, seed), bench.tools(), limits
    )
    return orjson.dumps((episode, _review(bench, question, episode)))


def _review(bench: Bench, question: Question, episode: Episode) -> Review:
    files = (bench.evidence_file(item.picture) for item in question.evidence if item.picture and item.layer)
    return review(question, episode, {picture_address(bench.store.hash_of(file)) for file in files})
