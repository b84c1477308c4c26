"""Plays and scores the episodes of GRPO's steps, in a training process."""

import asyncio
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from math import ceil, nan
from statistics import fmean
from typing import Any

import orjson

from ..compiler.sections.train import GrpoSpec, StageSpec
from ..runtime.agent.answers import is_tagged
from ..runtime.agent.episode import Episode
from ..runtime.agent.loop import play
from ..runtime.agent.policy import Outage, Task
from ..runtime.messages import picture_name, text_of
from ..runtime.seeds import random_for
from ..runtime.tasks import for_each
from ..runtime.tools.reply import Reply
from .link import Link
from .order import Order
from .policy import LocalPlayer, Manner
from .sampling import Sampler
from .speech import Schemas
from .transcript import Transcript

_AVERAGED = ("correct", "well_formed", "tool_calls", "tokens", "sampled_tokens")
MEASURES = ("reward", *_AVERAGED, "no_spread", "unscored")


@dataclass(frozen=True)
class Score:
    reward: float | None
    """None leaves the episode out of its group's mean and out of the loss."""
    excuse: str
    """Why it would have no reward."""
    correct: bool
    well_formed: bool
    tool_calls: int
    tokens: int
    sampled_tokens: int


@dataclass(frozen=True)
class Rollout:
    transcript: Transcript
    logprobs: list[float]
    score: Score


def measures(scores: Sequence[Score], group_size: int) -> dict[str, float]:
    """The trainer averages `reward` itself."""
    scored = [score for score in scores if score.reward is not None]
    groups = (scores[at : at + group_size] for at in range(0, len(scores), group_size))
    return {name: fmean([getattr(score, name) for score in scored] or [nan]) for name in _AVERAGED} | {
        "no_spread": fmean(len({score.reward for score in group} - {None}) < 2 for group in groups),
        "unscored": 1 - len(scored) / len(scores),
    }


class Rollouts:
    def __init__(self, order: Order, spec: GrpoSpec, link: Link) -> None:
        self._order, self._spec, self._link = order, spec, link
        self.tasks = [
            Task(row["id"], row["question"], tuple(map(picture_name, row["images"])), instructions=order.instructions)
            for row in map(orjson.loads, order.rows.read_bytes().splitlines())
        ]
        count = len(self.tasks)
        self.stages = [
            at for at, stage in enumerate(spec.stages) for _ in range(stage.steps or ceil(count / spec.batch_size))
        ]
        """For each step."""
        wanted = len(self.stages) * spec.batch_size
        passes = (random_for(order.seed, "grpo", at).sample(range(count), count) for at in range(ceil(wanted / count)))
        self.draws = [task for shuffled in passes for task in shuffled][:wanted]
        """The tasks of all steps, in order."""

    def play(self, sampler: Sampler, step: int, tasks: Sequence[int], first_sample: int) -> list[Rollout]:
        played: dict[int, Rollout] = {}

        async def one(at: int) -> None:
            played[at] = await self._one(sampler, tasks[at], first_sample + at, self._spec.stages[self.stages[step]])

        async def every() -> None:
            asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(self._order.concurrency))
            await for_each(range(len(tasks)), one, self._order.concurrency)

        asyncio.run(every())
        return [played[at] for at in range(len(tasks))]

    async def _one(self, sampler: Sampler, task: int, sample: int, stage: StageSpec) -> Rollout:
        order, end = self._order, sampler.chat.end

        async def ready() -> Sampler:
            return sampler

        context = min(stage.max_context, sampler.chat.config.context)
        # Another seed than selection's, or GRPO would begin by replaying the episodes that it was selected on.
        manner = Manner(~order.seed, order.train.temperature, order.train.max_reply_tokens, context)
        player = LocalPlayer(ready, manner, self.tasks[task], sample, order.tools)
        tools = _Tools(self._link, order.tools, order.tools_are_local)
        episode = await play(player.task, sample, _Only(player), tools, stage)
        correct = await tools.ask("judge", task, episode.messages[-1], episode.ended) if player.turns else None
        is_sound = is_well_formed(episode)
        reward = None if correct is None else correct + self._spec.format_weight * is_sound
        unplayed = f"the question alone fills the stage's {context:,} tokens"
        excuse = episode.outage or ("the judge gave no verdict" if player.turns else unplayed)
        blank = Transcript([end, end], [False, False], opening=1)
        transcript = blank if reward is None else player.transcript.to_last_turn()
        sizes = len(episode.steps), len(transcript.ids), sum(transcript.spoken)
        logprobs = [player.logprobs.get(place, 0.0) for place in range(len(transcript.ids))]
        return Rollout(transcript, logprobs, Score(reward, excuse, bool(correct), is_sound, *sizes))


def is_well_formed(episode: Episode) -> bool:
    is_answered = episode.ended == "answered" and is_tagged(text_of(episode.messages[-1]))
    return is_answered and not any(step.is_error for step in episode.steps)


@dataclass(frozen=True)
class _Only:
    """The policy of one episode, whose player is wanted afterwards."""

    player: LocalPlayer
    name: str = "grpo"

    def start(self, task: Task, sample: int, tools: Schemas) -> LocalPlayer:
        return self.player


@dataclass(frozen=True)
class _Tools:
    link: Link
    schemas: Schemas
    are_local: bool

    async def ask(self, name: str, *arguments: object) -> Any:
        # Waiting for a quick reply keeps the batches, and so the arithmetic, the same in every run.
        if self.are_local:
            return self.link.ask(name, *arguments)
        return await asyncio.to_thread(self.link.ask, name, *arguments)

    async def call(self, name: str, arguments: str | Mapping[str, Any]) -> Reply:
        reply = await self.ask("tool", name, arguments)
        if "outage" in reply:
            raise Outage(reply["outage"])
        return Reply(reply["text"], tuple(reply["pictures"]), tuple(reply["evidence"]), reply["is_error"])
