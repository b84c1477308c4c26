"""Keeps text from being read as a trainer's marks. The verl export ships this file, so it imports nothing of ours."""

import re

PICTURE = "<image>"

_MARKS = (
    "image|video|audio|img|bbox|ref-object|cot-process|start-image|tool_call|tool_response"
    r"|(?:start|end)_of_\w{1,20}|fake_token_around_image|[|｜][^\s<>]{1,40}[|｜]"
)
_IN_SPEECH = re.compile(rf"<(?=/?(?:{_MARKS})>)")
_IN_TEXT = re.compile(rf"<(?=/?(?:{_MARKS}|(?i:think|answer))>)")


def escaped(text: str) -> str:
    """A page or a question, with an angle quote for the first character of each mark."""
    return _IN_TEXT.sub("‹", text)


def escaped_speech(text: str) -> str:
    """The same for what the agent or its system prompt says, where <think> and <answer> are meant."""
    return _IN_SPEECH.sub("‹", text)
