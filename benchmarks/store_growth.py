"""Prints how the store and the CPU time grow with an episode's turns. A hundred turns make 128K tokens.

python benchmarks/store_growth.py
"""

import asyncio
import sys
import tempfile
import time
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path
from typing import Any

from unibrowse.compiler.sections.agent import EpisodesSpec, ModelSpec
from unibrowse.runtime.agent.endpoint_policy import EndpointPolicy
from unibrowse.runtime.agent.loop import play
from unibrowse.runtime.agent.policy import Task
from unibrowse.runtime.calling.calls import Calls
from unibrowse.runtime.models.registry import Models
from unibrowse.runtime.storage.store import Store
from unibrowse.runtime.tools.reply import Reply
from unibrowse.runtime.tools.schemas import SCHEMAS

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from standin import Response, StandIn, tool_call

EPISODES = 10
PAGE = "The page goes on about rivers and peaks. " * 110
THOUGHT = "I should read the next page. " * 20


class Pages:
    schemas = SCHEMAS

    async def call(self, name: str, arguments: str | Mapping[str, Any]) -> Reply:
        return Reply(PAGE)


async def cpu_seconds(folder: Path, url: str, turns: int) -> float:
    """Of this thread alone, so without the server's."""
    with closing(Store(folder)) as store:
        async with Models({"main": ModelSpec(base_url=url, model="m")}, Calls(store, False), store, 0) as models:
            policy, limits = EndpointPolicy("main", models["main"]), EpisodesSpec(max_turns=turns)
            start = time.thread_time()
            for sample in range(EPISODES):
                episode = await play(Task("q", "Which river?"), sample, policy, Pages(), limits)
                assert episode.turns == turns
            return time.thread_time() - start


def main() -> None:
    def reply(body: dict[str, Any]) -> Response:
        server.requests.clear()
        return tool_call("browse", {"url": "page"}, reasoning_content=THOUGHT)

    with StandIn(reply) as server, tempfile.TemporaryDirectory() as scratch:
        asyncio.run(cpu_seconds(Path(scratch, "warm-up"), server.url, 1))
        print("turns  store KB/episode  bytes/turn  CPU ms/turn: paid  replayed")
        for turns in (10, 25, 50, 100):
            folder, calls = Path(scratch, str(turns)), EPISODES * turns
            paid, replayed = (asyncio.run(cpu_seconds(folder, server.url, turns)) * 1000 / calls for _ in range(2))
            size = (folder / "calls.sqlite").stat().st_size
            print(f"{turns:5} {size / EPISODES / 1000:17.1f} {size / calls:11.0f} {paid:18.2f} {replayed:9.2f}")


if __name__ == "__main__":
    main()
