"""Reads messages into the one plain form that every trainer's layout is built from."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from ..messages import Message, pictures_of, text_of
from ..web.marks import PICTURE, escaped, escaped_speech

# A template wraps a tool's turn in these tags once, so this renders as several results would.
_BETWEEN_RESULTS = "\n</tool_response>\n<tool_response>\n"


@dataclass(frozen=True)
class Turn:
    """A message whose text holds no mark by accident."""

    role: str
    text: str
    pictures: Sequence[str] = ()
    reasoning: str = ""
    calls: Sequence[dict[str, Any]] = ()
    """Each has a name, and its arguments as a structure."""

    @property
    def flat(self) -> str:
        """Reasoning, text and a mark for each picture, as one string."""
        thinking = f"<think>\n{self.reasoning}\n</think>\n\n" if self.reasoning else ""
        return thinking + PICTURE * len(self.pictures) + self.text

    @property
    def before_calls(self) -> str:
        """For trainers that put the calls straight after the words. Chat templates start a new line."""
        return self.flat + "\n" * bool(self.text)


def turns_of(messages: Iterable[Message]) -> list[Turn]:
    return [
        Turn(
            message["role"],
            (escaped_speech if message["role"] in ("system", "assistant") else escaped)(text_of(message)),
            pictures_of(message),
            escaped(message.get("reasoning_content") or message.get("reasoning") or "").strip(),
            [_call(**call["function"]) for call in message.get("tool_calls") or ()],
        )
        for message in messages
    ]


def _call(name: str, arguments: str) -> dict[str, Any]:
    try:
        # Written out again first, since JSON may spell a mark with escapes.
        return {"name": name, "arguments": json.loads(escaped(as_json(json.loads(arguments))))}
    except ValueError:
        return {"name": name, "arguments": escaped(arguments)}


def with_results_merged(turns: Iterable[Turn]) -> list[Turn]:
    """One turn for the results of parallel calls. Its text holds the pictures' marks."""
    merged: list[Turn] = []
    for role, run in groupby(turns, lambda turn: turn.role):
        alike = list(run)
        merged += [Turn(role, _BETWEEN_RESULTS.join(turn.flat for turn in alike))] if role == "tool" else alike
    return merged


def pictures_in(turns: Iterable[Turn]) -> list[str]:
    return [name for turn in turns for name in turn.pictures]


def as_json(value: object) -> str:
    """With the spacing that chat templates use, since some put it in the prompt as it is."""
    return json.dumps(value, ensure_ascii=False)
