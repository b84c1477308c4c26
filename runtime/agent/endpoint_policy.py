"""An OpenAI-compatible endpoint as the agent."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ..messages import Message
from ..models.conversation import Conversation
from ..models.endpoint import Endpoint
from .policy import Player, Task, Turn


@dataclass(frozen=True)
class EndpointPolicy:
    name: str
    endpoint: Endpoint

    def start(self, task: Task, sample: int, tools: Sequence[dict[str, Any]]) -> Player:
        return _Player(self.endpoint, Conversation(tools), sample)


@dataclass(frozen=True)
class _Player:
    endpoint: Endpoint
    conversation: Conversation
    sample: int

    async def act(self, messages: Sequence[Message]) -> Turn:
        self.conversation.catch_up(messages)
        reply = await self.endpoint.reply_to(self.conversation, self.sample)
        tokens = reply.prompt_tokens and reply.prompt_tokens + (reply.completion_tokens or 0)
        return Turn(reply.message, tokens, reply.cut_off)
