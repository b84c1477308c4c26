"""A transcript that only grows: its hash, and its form on the wire."""

import base64
import hashlib
import mimetypes
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import orjson

from ..messages import BYTES_PER_TOKEN, Message, estimated_tokens, pictures_of, text_of
from ..storage.store import Store


class Shape(NamedTuple):
    """What a request needs of a server's set-up."""

    has_tools: bool
    has_pictures: bool
    has_history: bool


class Conversation:
    """Each message is hashed, measured and encoded once, however many turns follow it."""

    def __init__(self, tools: Sequence[dict[str, Any]] = (), messages: Sequence[Message] = ()) -> None:
        self.tools = tools
        self.messages: list[Message] = []
        self.call_ids: set[str] = set()
        self.shape = Shape(bool(tools), has_pictures=False, has_history=False)
        schemas = orjson.dumps(list(tools))
        self.estimated_tokens = len(schemas) // BYTES_PER_TOKEN
        self._hash = hashlib.sha256(schemas)
        self._sent: list[orjson.Fragment] = []
        self._encoded = 0
        self.catch_up(messages)

    @property
    def digest(self) -> str:
        return self._hash.hexdigest()

    def catch_up(self, messages: Sequence[Message]) -> None:
        """`messages` begin with those already seen."""
        for message in messages[len(self.messages) :]:
            self.messages.append(message)
            self._hash.update(orjson.dumps(message, option=orjson.OPT_SORT_KEYS))
            self.estimated_tokens += estimated_tokens(message)
            self.call_ids.update(call["id"] for call in message.get("tool_calls") or ())
            self.shape = Shape(
                self.shape.has_tools,
                self.shape.has_pictures or bool(pictures_of(message)),
                self.shape.has_history or message["role"] == "assistant",
            )

    def on_the_wire(self, store: Store) -> list[orjson.Fragment]:
        self._sent += (orjson.Fragment(orjson.dumps(one)) for one in _as_sent(self.messages[self._encoded :], store))
        self._encoded = len(self.messages)
        return self._sent


def _as_sent(messages: Sequence[Message], store: Store) -> Iterator[Message]:
    """Few servers take a picture in a tool message, so a turn's pictures follow its replies in a user message."""
    for is_tool, group in groupby(messages, lambda message: message["role"] == "tool"):
        if not is_tool:
            yield from (_portable(message, store) for message in group)
            continue
        shown: list[object] = []
        for message in group:
            yield message | {"content": text_of(message)}
            for name in pictures_of(message):
                shown += [{"type": "text", "text": f"Picture: {name}"}, _picture(store.picture(name))]
        if shown:
            yield {"role": "user", "content": shown}


def _portable(message: Message, store: Store) -> Message:
    if calls := message.get("tool_calls"):
        return message | {"tool_calls": [_well_formed(call) for call in calls]}
    if names := pictures_of(message):
        pictures = (_picture(store.picture(name)) for name in names)
        return message | {"content": [next(pictures) if "image_url" in part else part for part in message["content"]]}
    return message


def _well_formed(call: dict[str, Any]) -> dict[str, Any]:
    """Servers parse earlier calls for their chat template, and refuse an episode that holds a broken one."""
    arguments = call["function"]["arguments"]
    try:
        if isinstance(orjson.loads(arguments), dict):
            return call
    except orjson.JSONDecodeError:
        pass
    return call | {"function": call["function"] | {"arguments": orjson.dumps({"malformed": arguments}).decode()}}


@lru_cache(maxsize=512)
def _picture(file: Path) -> orjson.Fragment:
    kind = mimetypes.guess_type(file)[0] or f"image/{file.suffix[1:]}"
    url = f"data:{kind};base64,{base64.b64encode(file.read_bytes()).decode()}"
    return orjson.Fragment(orjson.dumps({"type": "image_url", "image_url": {"url": url}}))
