"""One attempt at one question."""

from dataclasses import dataclass
from typing import Literal

from ..messages import Message

Ending = Literal["answered", "turn_limit", "context_limit", "cut_off", "outage"]


@dataclass(frozen=True, slots=True)
class Step:
    """A tool call and what it reached. The episode's nth step is answered by its nth tool message."""

    tool: str
    evidence: tuple[str, ...]
    """Pages and pictures, by canonical address."""
    is_error: bool = False


@dataclass(frozen=True, slots=True)
class Episode:
    messages: list[Message]
    steps: list[Step]
    ended: Ending
    tokens: int
    """As the policy counts them, or else an estimate."""
    outage: str | None = None
    """What failed, where that is how it ended."""

    @property
    def turns(self) -> int:
        return sum(message["role"] == "assistant" for message in self.messages)
