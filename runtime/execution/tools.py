"""The local web's tools, with the heavy calls made in workers. The episode stays here, beside its model."""

from collections.abc import Mapping
from typing import Any

from ..agent.loop import Tools
from ..tools.reply import Reply
from .bench import Bench
from .work import Work
from .workers import Workers


class SpreadTools:
    def __init__(self, tools: Tools, workers: Workers, episodes: int) -> None:
        self.schemas, self._tools, self._workers = tools.schemas, tools, workers
        names = (schema["function"]["name"] for schema in tools.schemas)
        self._works = {name: Work(f"the tool {name}", episodes) for name in names}

    async def call(self, name: str, arguments: str | Mapping[str, Any]) -> Reply:
        if work := self._works.get(name):
            return await self._workers.apply(work, _call, name, arguments)
        return await self._tools.call(name, arguments)


async def _call(bench: Bench, name: str, arguments: str | Mapping[str, Any]) -> Reply:
    return await bench.tools().call(name, arguments)
