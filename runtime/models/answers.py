"""Brings each server's answers into one form."""

from collections.abc import Set
from itertools import count
from typing import Any

import orjson

from ..messages import Message
from .outcomes import field


def assistant_message(sent: dict[str, Any], earlier_ids: Set[str]) -> Message:
    """Unknown fields stay, since servers want their reasoning and signatures back."""
    message = {"role": "assistant", "content": _text(sent.get("content"))}
    message |= _others(sent, "role", "content", "tool_calls")
    calls = sent.get("tool_calls")
    taken = set(earlier_ids)
    calls = [_call(call, taken) for call in (calls if isinstance(calls, list) else [calls]) if isinstance(call, dict)]
    return message | {"tool_calls": calls} if calls else message


def token_count(usage: object, *path: str) -> int:
    for name in path:
        usage = field(usage, name)
    return int(usage) if isinstance(usage, int | float) and 0 < usage < 1e12 else 0


def _call(sent: dict[str, Any], taken: set[str]) -> dict[str, Any]:
    identifier = sent.get("id")
    if not (identifier and isinstance(identifier, str)) or identifier in taken:
        # Nine letters and digits, which is all that Mistral's templates take.
        identifier = next(name for n in count(len(taken)) if (name := f"call{n:05}") not in taken)
    taken.add(identifier)
    name, arguments = field(sent.get("function"), "name"), field(sent.get("function"), "arguments") or {}
    function = {
        "name": _text(name),
        "arguments": arguments if isinstance(arguments, str) else orjson.dumps(arguments).decode(),
    }
    call = {"id": identifier, "type": "function", "function": function}
    return call | _others(sent, *call, "index")


def _others(sent: dict[str, Any], *known: str) -> dict[str, Any]:
    return {name: sent[name] for name in sorted(sent) if name not in known and sent[name] not in (None, [])}


def _text(content: object) -> str:
    if isinstance(content, list):
        return "".join(part if isinstance(part, str) else str(field(part, "text") or "") for part in content)
    return "" if content is None else str(content)
