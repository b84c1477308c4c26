"""The scripted solver. It has a question's clues and the tools' replies, and never the world."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

import orjson

from ....compiler.sections.marks import SCRIPTED
from ...messages import Message, pictures_of, text_of
from ...seeds import random_for
from ...storage.store import Store
from ...web.layout import inline
from ...web.web import Link
from ..policy import Task, Turn
from . import looking
from .browsing import Browser, Call, Script, Stuck
from .narrowing import Narrower
from .replies import Seen, parsed
from .skimming import skim

_TURNS_PLANNED = 36
_TURNS_PER_LAYER = 4
"""Of a quick way through. Once the layers that are left would overrun the plan, the solver takes no detours."""


class ScriptedPolicy:
    name = SCRIPTED

    def __init__(self, store: Store, seed: int) -> None:
        self._store, self._seed = store, seed

    def start(self, task: Task, sample: int, tools: Sequence[dict[str, Any]]) -> "_Player":
        can_browse = any(tool["function"]["name"] == "browse" for tool in tools)
        return _Player(task, self._store, Browser(random_for(self._seed, SCRIPTED, task.id, sample)), can_browse)


class _Player:
    def __init__(self, task: Task, store: Store, browser: Browser, can_browse: bool) -> None:
        self._task, self._store, self._browser, self._can_browse = task, store, browser, can_browse
        self._narrower = Narrower(browser)
        self._script = self._solve()
        self._calls_made = 0
        self._awaited: Sequence[Call] = ()

    async def act(self, messages: Sequence[Message]) -> Turn:
        voice = self._browser.voice
        replies = list(map(_seen, self._awaited, messages[len(messages) - len(self._awaited) :]))
        try:
            move = self._script.send(replies) if replies else next(self._script)
        except StopIteration as done:
            said = voice.worded("answer", answer=done.value) + "\n" if self._can_browse else ""
            return _turn(voice.take(), f"{said}<answer>{done.value}</answer>")
        except Stuck as reason:
            thought = f"{voice.take()} I can go no further: {reason}.".lstrip()
            return _turn(thought, "I could not establish the answer.\n<answer></answer>")
        calls = [
            {"id": f"call_{number}", "type": "function", "function": {"name": tool, "arguments": arguments}}
            for number, (tool, arguments) in enumerate(move.calls, self._calls_made + 1)
        ]
        self._calls_made, self._awaited = self._calls_made + len(calls), move.calls
        return _turn(move.thought, "", tool_calls=calls)

    def _solve(self) -> Script[str]:
        task, browser = self._task, self._browser
        layers = [list(clues) for _, clues in groupby(task.clues, lambda clue: clue.layer)]
        if not layers:
            raise Stuck("I need clues in a structured form, and this question has none")
        if not self._can_browse:
            if task.attribute:
                raise Stuck("I need `browse` to look at a picture")
            return (yield from skim(browser, layers))
        browser.voice.say("begin")
        found: list[Link] = []
        for done, clues in enumerate(layers):
            browser.is_hurried = browser.turns + _TURNS_PER_LAYER * (len(layers) - done) > _TURNS_PLANNED
            if any(clue.kind == "picture" for clue in clues):
                found = yield from looking.pictured(browser, task.pictures)
            found = [(yield from self._narrower.solve(clues, found))]
        if task.attribute and task.picture_kind:
            return (
                yield from looking.colour(browser, self._store.picture, found[0], task.picture_kind, task.attribute)
            )
        return found[0].text


def _seen(call: Call, reply: Message) -> Seen:
    text = text_of(reply)
    if call.tool == "search" and not text.startswith(("Query: ", "Error: ")):  # A brief reply leaves it out.
        text = f"Query: {inline(orjson.loads(call.arguments)['queries'][0])}\n{text}"
    return parsed(text, tuple(pictures_of(reply)))


def _turn(thought: str, content: str, **more: object) -> Turn:
    return Turn({"role": "assistant", "reasoning_content": thought, "content": content, **more})
