"""Messages in OpenAI's form. A picture is a part that holds its path from the output folder, never its bytes.

A picture's file name is its name in the store, and what the agent passes to a tool.
"""

from collections.abc import Sequence
from typing import Any

Message = dict[str, Any]

IMAGES_FOLDER = "images"


def content(text: str, pictures: Sequence[str] = ()) -> str | list[dict[str, Any]]:
    if not pictures:
        return text
    parts = ({"type": "image_url", "image_url": {"url": f"{IMAGES_FOLDER}/{name}"}} for name in pictures)
    return [{"type": "text", "text": text}, *parts]


def text_of(message: Message) -> str:
    parts = message.get("content") or ""
    return parts if isinstance(parts, str) else "".join(part.get("text", "") for part in parts)


def pictures_of(message: Message) -> list[str]:
    parts = message.get("content") or ""
    urls = () if isinstance(parts, str) else (part["image_url"]["url"] for part in parts if "image_url" in part)
    return [url.rpartition("/")[2] for url in urls]
