"""The prompts, which are files."""

from functools import cache
from importlib.resources import files

import orjson

from .messages import Message


@cache
def prompt(name: str) -> str:
    return files(__package__).joinpath("prompts", f"{name}.txt").read_text("utf-8").strip()


def asking(name: str, **case: object) -> list[Message]:
    """A prompt and its case. The case goes as JSON, so that no text in it can pass for an instruction."""
    return [{"role": "system", "content": prompt(name)}, {"role": "user", "content": orjson.dumps(case).decode()}]
