"""One of a spec's models. Only its replies are stored, so the store grows linearly with an episode."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from math import inf
from typing import Any

import orjson

from ...compiler.errors import UnibrowseError
from ...compiler.sections.agent import ModelSpec
from ..agent.policy import ContextFull, Outage
from ..calling.calls import Billed, Calls
from ..messages import Message, content
from ..storage.store import Store, key_of
from .answers import assistant_message, token_count
from .billing import Tariff
from .budget import Bill
from .conversation import Conversation
from .outcomes import Answer, Failure, Kind
from .refusals import Refusals
from .retrying import Retrying
from .server import Server

_USUAL_REPLY_TOKENS = 1000
_PROBE: list[Message] = [{"role": "user", "content": "Say OK."}]
_PROBE_TOKENS = 16
_PROBE_SECONDS = 60
_MOST_GIVEN_UP = 20
_ANSWERS_PER_GIVEN_UP = 5
"""A server may answer a trifling request and fail on real ones. Past both of these, it is taken to be down."""
_WANTS_NEWER_CAP = re.compile(r"(unsupported|not supported).*max_completion_tokens", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Completion:
    message: Message
    prompt_tokens: int | None
    """None where the server does not count."""
    completion_tokens: int | None
    cut_off: bool


class Endpoint:
    def __init__(self, name: str, spec: ModelSpec, server: Server, calls: Calls, store: Store, seed: int) -> None:
        self.name, self.spec, self.server = name, spec, server
        self._calls, self._store = calls, store
        self._shaping = key_of(spec.shaping(), seed).hex()
        label = f'model "{name}" at {spec.base_url}'
        self._retrying = Retrying(label, spec.patience, server, calls)
        self.refusals = Refusals(label, calls)
        self._tariff = Tariff(name, spec.price)
        self._cap_field = "max_tokens"
        self._answered = self._given_up = 0

    async def chat(
        self, messages: Sequence[Message], *, tools: Sequence[dict[str, Any]] = (), sample: int = 0
    ) -> Completion:
        """Raises ContextFull or Outage for this item alone, and UnibrowseError where the run cannot go on."""
        return await self.reply_to(Conversation(tools, messages), sample)

    async def try_once(self, tools: Sequence[dict[str, Any]], pictures: Sequence[str]) -> None:
        """One trifling request, neither retried nor stored. Raises UnibrowseError with the server's words."""
        asked = Conversation(tools, [_PROBE[0] | {"content": content(_PROBE[0]["content"], pictures)}])
        outcome = await self._post(asked.on_the_wire(self._store), tools, _PROBE_TOKENS, _PROBE_TOKENS, _PROBE_SECONDS)
        if isinstance(outcome, Failure):
            sent = " and ".join(what for what, is_sent in (("tools", tools), ("a picture", pictures)) if is_sent)
            raise UnibrowseError(f"{self.spec.base_url}{sent and f', sent {sent}'}: {outcome.words}")

    def forget(self, messages: Sequence[Message], sample: int = 0, tools: Sequence[dict[str, Any]] = ()) -> None:
        """Takes a reply out of the store, so that it is asked for again."""
        self._store.forget(key_of("model", self._request(Conversation(tools, messages), sample)))

    def _request(self, conversation: Conversation, sample: int) -> object:
        return ["chat", self._shaping, conversation.digest, sample]

    async def reply_to(self, conversation: Conversation, sample: int) -> Completion:
        request = self._request(conversation, sample)
        estimate = self._tariff.estimate(conversation.estimated_tokens, self.spec.max_tokens or _USUAL_REPLY_TOKENS)
        try:
            reply = await self._calls.once("model", request, lambda: self._pay(conversation, request), estimate)
        except Outage as outage:
            self._given_up += 1
            if self._given_up >= max(_MOST_GIVEN_UP, self._answered / _ANSWERS_PER_GIVEN_UP):
                self._calls.stop(f"{self._given_up} requests were given up. {outage}\n    run again to resume")
            raise
        if "message" in reply:
            self._answered += 1
            self.refusals.replayed()
            return Completion(**reply)
        await self.refusals.check(conversation.shape)
        raise (ContextFull if reply["is_overflow"] else Outage)(reply["refusal"])

    async def _pay(self, conversation: Conversation, request: object) -> Billed:
        shape, tokens = conversation.shape, conversation.estimated_tokens
        async with self.server.slots, self.refusals.asking(shape):
            messages = conversation.on_the_wire(self._store)
            outcome = await self._retrying.until_answered(
                lambda: self._post(messages, conversation.tools, self.spec.max_tokens, tokens),
                lambda: self._post(_PROBE, (), _PROBE_TOKENS, _PROBE_TOKENS),
                lambda answer: self._tariff.bill(answer, _PROBE_TOKENS) if answer else Bill(self.name),
            )
            if isinstance(outcome, Answer):
                self.refusals.answered(shape)
                return Billed(_stored(outcome, conversation), self._tariff.bill(outcome, tokens))
            is_overflow = outcome.kind is Kind.OVERFLOW
            # Long episodes may well overflow all together. An opening that does may be the set-up's fault.
            is_provisional = not (is_overflow and shape.has_history)
            if is_provisional:
                self.refusals.refused(shape, request, conversation.digest, outcome.words)
            return Billed({"refusal": outcome.words, "is_overflow": is_overflow}, Bill(self.name), is_provisional)

    async def _post(
        self,
        messages: Sequence[Message | orjson.Fragment],
        tools: Sequence[dict[str, Any]],
        cap: int | None,
        tokens: int,
        seconds: float = inf,
    ) -> Answer | Failure:
        spec, cap_field = self.spec, self._cap_field
        optional = {"temperature": spec.temperature, cap_field: cap, "tools": list(tools) or None}
        body = {name: value for name, value in optional.items() if value is not None} | spec.extra_body
        body.pop("stream", None)
        outcome = await self.server.post(
            orjson.dumps(body | {"model": spec.model, "messages": messages}), tokens, min(seconds, spec.timeout)
        )
        # Some servers ignore the newer name without a word, while those that need it say so.
        if isinstance(outcome, Failure) and cap_field == "max_tokens" and _WANTS_NEWER_CAP.search(outcome.words):
            self._cap_field = "max_completion_tokens"
            return await self._post(messages, tools, cap, tokens, seconds)
        return outcome


def _stored(answer: Answer, conversation: Conversation) -> dict[str, Any]:
    if (refusal := answer.message.get("refusal")) or answer.finish_reason == "content_filter":
        return {"refusal": f"refused: {refusal or 'the content filter stopped the reply'}", "is_overflow": False}
    prompt = token_count(answer.usage, "prompt_tokens")
    return {
        "message": assistant_message(answer.message, conversation.call_ids),
        "prompt_tokens": prompt or None,
        "completion_tokens": token_count(answer.usage, "completion_tokens") if prompt else None,
        "cut_off": answer.finish_reason == "length",
    }
