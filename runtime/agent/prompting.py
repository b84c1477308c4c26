"""The messages that open an episode."""

from ..messages import Message, content
from ..prompting import prompt
from .policy import Task


def opening(task: Task) -> list[Message]:
    text = "\n".join([task.text, *(f"Picture: {name}" for name in task.pictures)])
    return [{"role": "system", "content": prompt("system")}, {"role": "user", "content": content(text, task.pictures)}]
