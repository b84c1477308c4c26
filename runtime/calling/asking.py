"""Puts one case to a model under a named prompt, and reads its reply. One that cannot be read is never a verdict."""

import json
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import TypeVar

import orjson
from pydantic import BaseModel

from ..agent.policy import ContextFull, Outage
from ..messages import Message, content, said_in, text_of
from ..models.registry import Models
from ..storage.store import key_of
from .streaks import Failure, Streaks, Weight

Read = TypeVar("Read")
Form = TypeVar("Form", bound=BaseModel)

_MOST_OBJECTS_TRIED = 2000
_OUT_OF_FORM = "are not in the form that it asks for"
_CUT_OFF = "were cut off: raise its max_tokens"
_REFUSED = "are errors or refusals"


class NoAnswer(Exception):
    """The model refused this case or gave nothing that can be read. The message is fit for a rejection's reason."""


class Asker:
    def __init__(self, prompts: Mapping[str, str], models: Models, streaks: Streaks) -> None:
        self._prompts, self._models, self._streaks = prompts, models, streaks

    async def ask(
        self,
        model: str,
        prompt: str,
        case: Mapping[str, object],
        read: Callable[[str], Read | None],
        pictures: Sequence[str] = (),
        has_fallback: bool = False,
    ) -> Read:
        """`read` gives None for a reply that is not in the prompt's form. `pictures` are names in the store.

        Where the caller `has_fallback`, only a long row of such replies stops the run.
        """
        # The case goes as JSON, so that no text in it can pass for an instruction.
        messages: list[Message] = [
            {"role": "system", "content": self._prompts[prompt]},
            {"role": "user", "content": content(orjson.dumps(case).decode(), pictures)},
        ]
        endpoint, attempt = self._models[model], self._streaks.start(model, prompt)

        def fail(weight: Weight, fault: str, words: str) -> None:
            cause, forget = f"replies in a row to the prompt {prompt} that {fault}", partial(endpoint.forget, messages)
            self._streaks.failed(attempt, Failure(key_of(messages), weight, cause, words, forget))

        try:
            reply = await endpoint.chat(messages)
        except (Outage, ContextFull) as error:
            fail(Weight.FAULT, _REFUSED, str(error))
            raise NoAnswer(f"the model gave no reply to {prompt}") from None
        if not reply.cut_off and (found := read(said_in(reply.message))) is not None:
            self._streaks.passed(attempt)
            return found
        weight = Weight.FAULT if has_fallback else Weight.NONSENSE
        fail(weight, _CUT_OFF if reply.cut_off else _OUT_OF_FORM, text_of(reply.message))
        raise NoAnswer(f"the reply to {prompt} cannot be read")


def in_json(form: type[Form], fits: Callable[[Form], bool] = lambda _: True) -> Callable[[str], Form | None]:
    """Reads the last JSON object in a reply that has this form, whatever prose or fences surround it."""

    def read(reply: str) -> Form | None:
        decoder, start = json.JSONDecoder(strict=False), len(reply)
        for _ in range(_MOST_OBJECTS_TRIED):
            if (start := reply.rfind("{", 0, start)) < 0:
                break
            try:
                found = form.model_validate_json(orjson.dumps(decoder.raw_decode(reply, start)[0]), strict=True)
            except (ValueError, TypeError, RecursionError):
                continue
            return found if fits(found) else None
        return None

    return read
