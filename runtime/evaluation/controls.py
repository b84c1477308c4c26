"""What a score is worth comparing with: a constant guess, and an agent that has only its memory."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from ...compiler.sections.agent import Limits
from ..agent.answers import matches
from ..agent.episode import Episode
from ..agent.loop import play
from ..agent.policy import Policy, Task
from ..operators.pipeline import ranked
from ..questions.question import Question
from ..tools.reply import Reply

_TOOLS_ARE_OFF = "Your tools are off. Answer from memory."
_TURNS = 2
"""One to try a tool out of habit, and one to answer."""


class _NoTools:
    schemas: Sequence[dict[str, Any]] = ()

    async def call(self, name: str, arguments: str | Mapping[str, Any]) -> Reply:
        return Reply(f"Error: {_TOOLS_ARE_OFF}", is_error=True)


async def play_without_tools(task: Task, sample: int, policy: Policy, limits: Limits) -> Episode:
    task = replace(task, text=f"{task.text}\n\n{_TOOLS_ARE_OFF}")
    return await play(task, sample, policy, _NoTools(), limits.model_copy(update={"max_turns": _TURNS}))


class CommonestAnswer:
    """Of the questions asked. Splits share no target, so the commonest training answer would always score 0."""

    def __init__(self, asked: Iterable[Question]) -> None:
        counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for question in asked:
            counts[question.mode][question.answer] += 1
        self.by_mode = {mode: next(iter(ranked(counts[mode]))) for mode in sorted(counts)}

    def is_right(self, question: Question) -> bool:
        return bool(matches(self.by_mode.get(question.mode, ""), (question.answer, *question.aliases)))
