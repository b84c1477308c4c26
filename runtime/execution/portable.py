"""A user's operator in workers. Its calls still go through the main process's store, budget and rate limits."""

import asyncio
import pickle
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from functools import partial
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, cast

import orjson

from ..agent.policy import ContextFull, Outage
from ..calling.asking import NoAnswer
from ..calling.calls import CallKind
from ..operators.operator import Context, Operator, Reject
from ..operators.users.fingerprint import fingerprint
from ..questions.question import Question
from ..services import Services
from .crew import Hand
from .link import Failed, Lost
from .work import Work

if TYPE_CHECKING:
    from ..job import Job
    from .worker import WorkerBench

_ITEMS_WATCHED = 3
"""An operator is copied only after so many items have left it, and all that it refers to, as they were."""


class Portable:
    def __init__(self, step: str, operator: Operator, job: "Job") -> None:
        self._operator, self._workers, self._services = operator, job.workers, job.services
        self._work = Work(step, job.spec.questions.count, stays=not operator.in_workers)
        self._package: bytes | None = None
        self._watched = 0

    async def process(self, question: Question, context: Context) -> Question | Reject:
        if not self._workers.takes(self._work):
            return await self._workers.here(self._work, self._operator.process(question, context))
        if self._watched < _ITEMS_WATCHED:
            return await self._watch(question, context)
        item = _Item(self._operator, question, context, self._services)
        return await self._workers.there(self._work, lambda hand: self._send(hand, item), item.here)

    async def _watch(self, question: Question, context: Context) -> Question | Reject:
        self._package = self._package or self._packed()
        try:
            return await self._workers.here(self._work, self._operator.process(question, context))
        finally:
            self._watched += 1
            if self._watched == _ITEMS_WATCHED and self._packed() != self._package:
                self._workers.keep_here(self._work, "it keeps state from one question to the next")

    def _packed(self) -> bytes | None:
        from .pickling import pickled

        try:
            return pickled(self._operator)
        except Exception as error:
            self._workers.keep_here(self._work, f"it cannot be copied: {error}")
            return None

    async def _send(self, hand: Hand, item: "_Item") -> Question | Reject:
        step, context = self._work.name, item.context
        if step not in hand.given:
            hand.given[step] = asyncio.ensure_future(
                hand.link.ask("do", _hold, step, self._package, fingerprint(self._operator.process, ()))
            )
        await hand.given[step]
        with hand.link.lending(partial(item.serve, hand)) as name:
            travelling = replace(context, world=cast(Any, None), _services=cast(Any, None))
            verdict, context.has_called = await hand.link.ask("do", _process, name, item.question, travelling)
        return cast(Question | Reject, verdict)


@dataclass
class _Item:
    operator: Operator
    question: Question
    context: Context
    services: Services
    _error: Exception | None = None

    async def serve(self, hand: Hand, pay: int | None, *asked: Any) -> Any:
        """A call whose `pay` has that name in the worker, or else a chat."""
        try:
            if pay is not None:
                kind, request = asked
                return await self.services.calls.once(kind, request, lambda: hand.link.ask(pay))
            model, messages, options = asked
            return await self.services.models[model].chat(messages, **options)
        except (Outage, ContextFull) as refusal:
            return refusal
        except Exception as error:
            if not isinstance(error, Failed | Lost):
                self._error = error
            raise

    async def here(self) -> Question | Reject:
        if self._error:  # Such as a full disk, which would cost the call again.
            raise self._error
        return await self.operator.process(self.question, self.context)


class _DistantServices:
    """A worker's stand-in for the services. An operator that wants more of them fails, and so runs at home."""

    def __init__(self, bench: "WorkerBench", name: int) -> None:
        self._bench, self._name = bench, name
        self.store, self.calls, self.models = bench.store, self, self

    def __getitem__(self, model: str) -> SimpleNamespace:
        return SimpleNamespace(chat=partial(self._chat, model))

    async def _chat(self, model: str, messages: object, **options: object) -> Any:
        if isinstance(answer := await self._bench.ask(self._name, None, model, messages, options), Exception):
            raise answer
        return answer

    async def once(self, kind: CallKind, request: object, pay: Callable[[], Awaitable[object]]) -> Any:
        errors: list[Exception] = []

        async def paid() -> object:
            try:
                reply = await pay()
            except Exception as error:
                errors.append(error)
                raise
            await self._bench.share_pictures()
            return orjson.loads(orjson.dumps(reply))

        try:
            with self._bench.link.lending(paid) as name:
                return await self._bench.ask(self._name, name, kind, request)
        except Failed as failure:
            raise (errors[0] if errors else failure) from None


async def _hold(bench: "WorkerBench", step: str, package: bytes, original: str) -> None:
    bench.held[step] = pickle.loads(package)
    if fingerprint(bench.held[step].process, ()) != original:  # Its calls would be stored under other keys.
        raise ValueError("its copy differs from it")


async def _process(bench: "WorkerBench", name: int, question: Question, context: Context) -> tuple[object, bool]:
    context = replace(context, world=bench.world, _services=cast(Services, _DistantServices(bench, name)))
    try:
        verdict = await bench.held[context.step].process(question, context)
    except NoAnswer as error:
        verdict = Reject(str(error))
    return verdict, context.has_called
