"""Messages in OpenAI's form. A picture is a part that holds its path from the output folder, never its bytes.

A picture's file name is its name in the store, and what the agent passes to a tool.
"""

from collections.abc import Sequence
from typing import Any

Message = dict[str, Any]

IMAGES_FOLDER = "images"
BYTES_PER_TOKEN = 3
_TOKENS_PER_PICTURE = 400


def picture_name(path: str) -> str:
    return path.rpartition("/")[2]


def content(text: str, pictures: Sequence[str] = ()) -> str | list[dict[str, Any]]:
    if not pictures:
        return text
    parts = ({"type": "image_url", "image_url": {"url": f"{IMAGES_FOLDER}/{name}"}} for name in pictures)
    return [{"type": "text", "text": text}, *parts]


def text_of(message: Message) -> str:
    parts = message.get("content") or ""
    return parts if isinstance(parts, str) else "".join(part.get("text", "") for part in parts)


def said_in(message: Message) -> str:
    """Its text, less the reasoning that some servers leave in it."""
    return text_of(message).rpartition("</think>")[2]


def pictures_of(message: Message) -> list[str]:
    parts = message.get("content") or ""
    urls = () if isinstance(parts, str) else (part["image_url"]["url"] for part in parts if "image_url" in part)
    return list(map(picture_name, urls))


def estimated_tokens(message: Message) -> int:
    """On the high side for English, and about right for Chinese."""
    text = text_of(message) + "".join(call["function"]["arguments"] for call in message.get("tool_calls") or ())
    return 4 + len(text.encode()) // BYTES_PER_TOKEN + _TOKENS_PER_PICTURE * len(pictures_of(message))
