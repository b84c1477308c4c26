"""The one agent loop. It only appends messages; whatever else an episode needs is its player's own business."""

import asyncio
from collections.abc import Mapping, Sequence
from typing import Any, Protocol

from ...compiler.sections.agent import Limits
from ..messages import BYTES_PER_TOKEN, content, estimated_tokens
from ..tools.reply import Reply
from .episode import Ending, Episode, Step
from .policy import ContextFull, Outage, Policy, Task
from .prompting import opening

MOST_CALLS_PER_TURN = 8
_TOO_MANY_CALLS = Reply(f"Error: a turn may make {MOST_CALLS_PER_TURN} calls at most. Send this again.", is_error=True)


class Tools(Protocol):
    @property
    def schemas(self) -> Sequence[dict[str, Any]]: ...

    async def call(self, name: str, arguments: str | Mapping[str, Any]) -> Reply: ...


async def play(task: Task, sample: int, policy: Policy, tools: Tools, limits: Limits) -> Episode:
    player = policy.start(task, sample, tools.schemas)
    messages, steps = opening(task), list[Step]()
    tokens = sum(map(estimated_tokens, messages)) + len(str(tools.schemas)) // BYTES_PER_TOKEN

    def ending(how: Ending, outage: str | None = None) -> Episode:
        return Episode(messages, steps, how, tokens, outage)

    try:
        for _ in range(limits.max_turns):
            if tokens >= limits.max_context:
                return ending("context_limit")
            turn = await player.act(messages)
            messages.append(turn.message)
            tokens = turn.tokens or tokens + estimated_tokens(turn.message)
            if turn.cut_off or tokens > limits.max_context:
                return ending("cut_off" if turn.cut_off else "context_limit")
            if not (calls := turn.message.get("tool_calls")):
                return ending("answered")
            for call, reply in zip(calls, await _replies(calls, tools), strict=True):
                messages.append(
                    {"role": "tool", "tool_call_id": call["id"], "content": content(reply.text, reply.pictures)}
                )
                steps.append(Step(call["function"]["name"], reply.evidence, reply.is_error))
                tokens += estimated_tokens(messages[-1])
    except ContextFull:
        return ending("context_limit")
    except Outage as outage:
        return ending("outage", str(outage))
    return ending("turn_limit")


async def _replies(calls: Sequence[dict[str, Any]], tools: Tools) -> list[Reply]:
    pending = [
        tools.call(call["function"]["name"], call["function"]["arguments"]) for call in calls[:MOST_CALLS_PER_TURN]
    ]
    replies = [await pending[0]] if len(pending) == 1 else await asyncio.gather(*pending)
    return replies + [_TOO_MANY_CALLS] * (len(calls) - len(replies))
