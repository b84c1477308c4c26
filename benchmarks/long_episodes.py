"""Prints the CPU time of a turn in long episodes with pictures, beside that of a bare `openai` loop.

Both play the same episodes against a loopback server, each in a process of its own. unibrowse stores every reply.
The `dev` extra installs `openai`.
"""

import argparse
import asyncio
import base64
import io
import random
import resource
import sys
import tempfile
import time
from collections.abc import Awaitable, Callable, Mapping
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from pathlib import Path
from typing import Any, cast

import httpx2
import openai
from peers.server import serving, stats
from PIL import Image

from unibrowse.compiler.sections.agent import EpisodesSpec, ModelSpec
from unibrowse.runtime.agent.endpoint_policy import EndpointPolicy
from unibrowse.runtime.agent.loop import play
from unibrowse.runtime.agent.policy import Task
from unibrowse.runtime.calling.calls import Calls
from unibrowse.runtime.models.registry import Models
from unibrowse.runtime.storage.store import Store
from unibrowse.runtime.tasks import for_each
from unibrowse.runtime.tools.reply import Reply
from unibrowse.runtime.tools.schemas import SCHEMAS

TURNS, TURNS_PER_PICTURE, CONCURRENCY = 50, 10, 64
PAGE = "The page goes on about rivers and peaks. " * 60


def picture(episode: int, turn: int) -> bytes | None:
    """A different one each time, of about 15 KB."""
    if turn % TURNS_PER_PICTURE:
        return None
    noise, file = random.Random(episode * TURNS + turn).randbytes(160 * 160), io.BytesIO()
    Image.frombytes("L", (160, 160), noise).save(file, "JPEG")
    return file.getvalue()


class Pages:
    schemas = SCHEMAS

    def __init__(self, store: Store, episode: int) -> None:
        self._store, self._episode, self._turns = store, episode, iter(range(TURNS))

    async def call(self, name: str, arguments: str | Mapping[str, Any]) -> Reply:
        shown = picture(self._episode, next(self._turns))
        return Reply(PAGE, pictures=(self._store.keep_picture(shown, ".jpg"),) if shown else ())


async def ours(url: str, episodes: int) -> None:
    with tempfile.TemporaryDirectory() as folder, closing(Store(Path(folder))) as store:
        async with Models({"main": ModelSpec(base_url=url, model="m")}, Calls(store, False), store, 0) as models:
            policy, limits = EndpointPolicy("main", models["main"]), EpisodesSpec(max_turns=TURNS)

            async def one(episode: int) -> None:
                await play(Task(str(episode), f"Which river? {episode}"), 0, policy, Pages(store, episode), limits)

            await for_each(range(episodes), one, CONCURRENCY)


async def bare(url: str, episodes: int, is_raw: bool = False) -> None:
    async def reply_to(messages: list[Any]) -> Any:
        if is_raw:
            body = {"model": "m", "messages": messages, "tools": SCHEMAS}
            return (await client.post("/chat/completions", body=body, cast_to=httpx2.Response)).json()
        return (await client.chat.completions.create(model="m", messages=messages, tools=cast(Any, SCHEMAS))).to_dict()

    async def one(episode: int) -> None:
        messages: list[Any] = [{"role": "user", "content": f"Which river? {episode}"}]
        for turn in range(TURNS):
            said = (await reply_to(messages))["choices"][0]["message"]
            messages += [said, {"role": "tool", "tool_call_id": said["tool_calls"][0]["id"], "content": PAGE}]
            if shown := picture(episode, turn):
                address = f"data:image/jpeg;base64,{base64.b64encode(shown).decode()}"
                messages.append({"role": "user", "content": [{"type": "image_url", "image_url": {"url": address}}]})

    async with openai.AsyncOpenAI(base_url=url, api_key="none", http_client=openai.DefaultAioHttpClient()) as client:
        await for_each(range(episodes), one, CONCURRENCY)


async def raw(url: str, episodes: int) -> None:
    await bare(url, episodes, is_raw=True)


LOOPS: dict[str, Callable[[str, int], Awaitable[None]]] = {
    "unibrowse": ours,
    "openai, `chat.completions.create`": bare,
    "openai, `post` with no types": raw,
}


def measured(name: str, url: str, episodes: int) -> tuple[float, float]:
    """CPU seconds, and peak megabytes."""
    start = time.process_time()
    asyncio.run(cast(Any, LOOPS[name](url, episodes)))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return time.process_time() - start, peak / (2**20 if sys.platform == "darwin" else 2**10)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--episodes", type=int, default=200)
    episodes = parser.parse_args().episodes
    print("| Loop | Turns | Mean request, KB | CPU ms a turn | Peak MB |\n|---|---|---|---|---|")
    for name in LOOPS:
        with serving() as url, ProcessPoolExecutor(1) as process:
            seconds, megabytes = process.submit(measured, name, url, episodes).result()
            served = stats(url)
        turns, size = served["paid"], served["bytes"] / served["paid"] / 1000
        print(f"| {name} | {turns:,} | {size:.0f} | {seconds * 1000 / turns:.2f} | {megabytes:.0f} |", flush=True)


if __name__ == "__main__":
    main()
