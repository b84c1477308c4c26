"""Keeps text from being read as a chat template's or a trainer's marks."""

import re

PICTURE = "<image>"

_MARKS = (
    "(?:image|video|audio|img|bbox|ref-object|cot-process|start-image|fake_token_around_image)>"
    r"|tool_|(?:tools|function|parameter)\b|(?:start|end)_of_|[|｜]\S"
)
_IN_SPEECH = re.compile(rf"<(?=/?(?:{_MARKS}))", re.IGNORECASE)
_IN_TEXT = re.compile(rf"<(?=/?(?:{_MARKS}|think|answer))", re.IGNORECASE)


def escaped(text: str) -> str:
    """A page or a question, with an angle quote for the first character of each mark."""
    return _IN_TEXT.sub("‹", text) if "<" in text else text


def escaped_speech(text: str) -> str:
    """The same for what the agent or its system prompt says, where <think> and <answer> are meant."""
    return _IN_SPEECH.sub("‹", text)
