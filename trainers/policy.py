"""A local model as the agent."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import orjson

from ..runtime.agent.policy import ContextFull, Task, Turn
from ..runtime.messages import Message
from ..runtime.seeds import random_for
from ..runtime.storage.store import Store, key_of
from .speech import Schemas
from .transcript import Transcript

if TYPE_CHECKING:
    from .sampling import Sampler


@dataclass(frozen=True)
class Manner:
    """How turns are sampled."""

    seed: int
    temperature: float
    """0 takes the likeliest token."""
    max_reply_tokens: int
    context: int


@dataclass
class LocalPlayer:
    sampler: Callable[[], Awaitable["Sampler"]]
    manner: Manner
    task: Task
    sample: int
    tools: Schemas
    transcript: Transcript = field(default_factory=Transcript)
    logprobs: dict[int, float] = field(default_factory=dict)
    """By place in the transcript, where the sampler gives them."""
    turns: dict[int, list[int]] = field(default_factory=dict)
    """The sampled tokens, by their message's place."""
    _heard: int = 0

    async def act(self, messages: Sequence[Message]) -> Turn:
        from .sampling import Draw

        sampler, transcript, manner, place = await self.sampler(), self.transcript, self.manner, len(messages)
        for spoken_at in [at for at in self.turns if at >= self._heard]:
            sampler.chat.hear(transcript, messages[self._heard : spoken_at], self.tools)
            transcript.say(self.turns[spoken_at])
            self._heard = spoken_at + 1
        sampler.chat.hear(transcript, messages[self._heard :], self.tools)
        if (room := manner.context - len(transcript.ids)) <= 0:
            raise ContextFull
        random = random_for(manner.seed, "turn", self.task.id, self.sample, place)
        draw = Draw(transcript, min(room, manner.max_reply_tokens), manner.temperature, random)
        await sampler.fill(draw)
        self.logprobs.update(enumerate(draw.logprobs, len(transcript.ids)))
        transcript.say(draw.ids)
        self.turns[place], self._heard = draw.ids, place + 1
        message = sampler.chat.message_of(draw.ids, self.tools, len(self.turns))
        return Turn(message, len(transcript.ids), cut_off=draw.ids[-1] != sampler.chat.end)


@dataclass(frozen=True)
class CheckpointPolicy:
    """Its turns are kept in the store, so a model is loaded only for a turn that no run has sampled."""

    name: str
    identity: str
    """A hash of the weights, and of all else that shapes a turn and is not in `manner`."""
    sampler: Callable[[], Awaitable["Sampler"]]
    manner: Manner
    store: Store

    def start(self, task: Task, sample: int, tools: Schemas) -> "_KeptPlayer":
        # With no temperature every sample is the same.
        sample = sample if self.manner.temperature else 0
        key = key_of(self.identity, self.manner, task.id, sample, tools)
        return _KeptPlayer(LocalPlayer(self.sampler, self.manner, task, sample, tools), self.store, key)


@dataclass
class _KeptPlayer:
    player: LocalPlayer
    store: Store
    key: bytes
    _hashed: int = 0

    async def act(self, messages: Sequence[Message]) -> Turn:
        self.key, self._hashed = key_of(self.key.hex(), messages[self._hashed :]), len(messages)
        if (kept := self.store.reply(self.key)) is None:
            try:
                kept = self.store.keep(
                    self.key, "turn", [await self.player.act(messages), self.player.turns[len(messages)]]
                )
            except ContextFull:
                kept = self.store.keep(self.key, "turn", [None, []])
        turn, self.player.turns[len(messages)] = orjson.loads(kept)
        if turn is None:
            raise ContextFull
        return Turn(**turn)
