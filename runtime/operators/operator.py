"""What an operator is, and what it may use."""

import sys
from abc import abstractmethod
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, ClassVar, Protocol, TypeVar

from pydantic import BaseModel, ConfigDict

from ..agent.policy import ContextFull, Outage
from ..calling.asking import NoAnswer
from ..calling.calls import CallKind
from ..messages import Message
from ..questions.question import Question
from ..seeds import random_for
from ..services import Services
from ..storage.store import Store
from ..world.world import World
from .users.fingerprint import fingerprint

Read = TypeVar("Read")


@dataclass(frozen=True)
class Reject:
    """Drops a question. Another is drawn in its place, so the count holds."""

    reason: str
    is_private: bool = False
    """Whether its text is left out of rejected.jsonl."""


LEAK = Reject("the new wording gives away a hidden name")


@dataclass
class Context:
    """One operator's view of the run, for one question."""

    world: World
    _services: Services
    _seed: tuple[int, str, str]
    _scope: tuple[str, int]
    has_called: bool = False

    @property
    def store(self) -> Store:
        return self._services.store

    @property
    def step(self) -> str:
        return self._seed[1]

    def random(self) -> Random:
        """The same sequence for this step and question, in every run."""
        return random_for(*self._seed)

    async def call(self, request: object, pay: Callable[[], Awaitable[object]], kind: CallKind = "model") -> Any:
        """Awaits `pay` unless the store has its reply. `request` is JSON that holds all that shapes the reply.

        An edit to `pay`, or to a prompt, setting or function that it reads, has it asked afresh too.
        """
        self.has_called = True
        code = fingerprint(pay, sys._getframe(1).f_code.co_cellvars)
        return await self._services.calls.once(kind, [self._scope, code, request], pay)

    async def chat(self, model: str, messages: Sequence[Message], sample: int = 0) -> Message:
        """The reply of one of the spec's `models`, through the store and within the budget.

        Where the model refuses this request, the question is dropped.
        """
        self.has_called = True
        try:
            return (await self._services.models[model].chat(messages, sample=sample)).message
        except (Outage, ContextFull) as error:
            raise NoAnswer("the model gave no reply") from error

    async def ask(
        self,
        model: str,
        prompt: str,
        case: Mapping[str, object],
        read: Callable[[str], Read | None],
        pictures: Sequence[str] = (),
        has_fallback: bool = False,
    ) -> Read:
        """Puts a case to a model under one of the built-in prompts. With no readable reply, the question is dropped."""
        self.has_called = True
        return await self._services.asker.ask(model, prompt, case, read, pictures, has_fallback)


class Stage(Protocol):
    """A built-in operator, or a user's."""

    async def process(self, question: Question, context: Context) -> Question | Reject: ...


class Operator(BaseModel):
    """A step that every question goes through. Its fields are its settings."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    version: ClassVar[int] = 1
    """Raise it to be asked again for the calls that the store holds for this operator."""
    in_workers: ClassVar[bool] = True
    """Whether copies of it may run in other processes. Set it to False where its questions share state."""

    @abstractmethod
    async def process(self, question: Question, context: Context) -> Question | Reject:
        """The question, changed or not, or why it is dropped."""
