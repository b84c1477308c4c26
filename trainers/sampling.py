"""What samples a turn, and the queue that lets concurrent episodes share their passes through a model."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any, Protocol

import torch

from .chat import Chat
from .transcript import Transcript


@dataclass(eq=False)
class Draw:
    """One turn, to follow a transcript."""

    transcript: Transcript
    most_tokens: int
    temperature: float
    random: Random
    ids: list[int] = field(default_factory=list)
    logprobs: list[float] = field(default_factory=list)
    """Given by a sampler whose arithmetic is not the trainer's."""


class Sampler(Protocol):
    chat: Chat

    async def fill(self, draw: Draw) -> None: ...


class Batching(ABC):
    def __init__(self, model: Any, chat: Chat) -> None:
        self.model, self.chat = model, chat
        self._waiting: dict[Draw, asyncio.Future[None]] = {}
        self._work: asyncio.Task[None] | None = None

    async def fill(self, draw: Draw) -> None:
        done = self._waiting[draw] = asyncio.get_running_loop().create_future()
        if self._work is None or self._work.done():
            self._work = asyncio.create_task(self._serve())
        await done

    def forget(self) -> None:  # noqa: B027
        """The weights have changed."""

    @abstractmethod
    def _advance(self, draws: Sequence[Draw]) -> None:
        """Takes some of these nearer to their end."""

    async def _serve(self) -> None:
        while self._waiting:
            # An episode whose tools answer at once takes a few rounds of the loop to come back.
            for _ in range(8):
                await asyncio.sleep(0)
            failure = None
            try:
                with torch.inference_mode():
                    self._advance(list(self._waiting))
            except Exception as error:
                failure = error
            for draw in [draw for draw, done in self._waiting.items() if failure or done.done() or self._is_over(draw)]:
                if (done := self._waiting.pop(draw)).done():
                    continue
                if failure:
                    done.set_exception(failure)
                else:
                    done.set_result(None)

    def _is_over(self, draw: Draw) -> bool:
        return draw.ids[-1:] == [self.chat.end] or len(draw.ids) >= draw.most_tokens

    def _choose(self, draws: Sequence[Draw], logits: torch.Tensor) -> None:
        """Each draw spends one number of its own on a token, so its neighbours in the batch do not sway it."""
        logits = logits[:, : len(self.chat.tokenizer)].float()
        logits[:, self.chat.config.picture_tokens] = -torch.inf
        for draw, row in zip(draws, logits, strict=True):
            if draw.temperature:
                bounds = (row / draw.temperature).softmax(0).cumsum(0, dtype=torch.float64)
                draw.ids.append(int(torch.searchsorted(bounds, bounds[-1] * draw.random.random(), right=True)))
            else:
                draw.ids.append(int(row.argmax()))

    def _on_device(self, inputs: dict[str, torch.Tensor]) -> dict[str, torch.Tensor]:
        dtype, device = self.model.dtype, self.model.device
        return {key: value.to(device, dtype if value.is_floating_point() else None) for key, value in inputs.items()}


def sampler_for(model: Any, chat: Chat) -> Batching:
    from .packed import PackedSampler
    from .padded import PaddedSampler

    return (PackedSampler if PackedSampler.suits(chat.config) else PaddedSampler)(model.eval(), chat)
