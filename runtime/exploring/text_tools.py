"""The tools that an explorer gets. Its questions are text, so its model need not take pictures."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ..agent.loop import Tools
from ..tools.reply import Reply

_NAMES = ("search", "browse")
_NO_SUCH_TOOL = Reply(f"Error: the tools are {' and '.join(_NAMES)}.", is_error=True)


class TextTools:
    def __init__(self, tools: Tools) -> None:
        self._tools = tools
        self.schemas = [schema for schema in tools.schemas if schema["function"]["name"] in _NAMES]

    async def call(self, name: str, arguments: str | Mapping[str, Any]) -> Reply:
        return replace(await self._tools.call(name, arguments), pictures=()) if name in _NAMES else _NO_SUCH_TOOL
