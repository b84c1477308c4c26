"""The prompts, which are files, and the messages that open an episode."""

from functools import cache
from importlib.resources import files

from ..messages import Message, content
from .policy import Task


@cache
def prompt(name: str) -> str:
    return files(__package__).joinpath("prompts", f"{name}.txt").read_text("utf-8").strip()


def opening(task: Task) -> list[Message]:
    text = "\n".join([task.text, *(f"Picture: {name}" for name in task.pictures)])
    return [{"role": "system", "content": prompt("system")}, {"role": "user", "content": content(text, task.pictures)}]
