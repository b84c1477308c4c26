import asyncio
from contextlib import closing

import pytest
from standin import StandIn

from unibrowse.compiler.sections.agent import BudgetSpec, ModelSpec
from unibrowse.runtime.agent.policy import ContextFull, Outage
from unibrowse.runtime.calling.calls import Calls
from unibrowse.runtime.models.registry import Models
from unibrowse.runtime.storage.store import Store
from unibrowse.runtime.tasks import for_each


class Runs:
    """Runs of a model named "main" against one stand-in and one store."""

    def __init__(self, server, store):
        self.server, self.store = server, store

    def run(self, work, *, offline=False, budget=None, seed=0, others=None, **settings):
        """`others` are further models on the same server, by their settings."""
        usual = {"base_url": self.server.url, "model": "m", "patience": 5}
        specs = {name: ModelSpec(**usual | own) for name, own in {"main": settings, **(others or {})}.items()}
        self.calls = Calls(self.store, offline, BudgetSpec(**budget or {}))

        async def main():
            async with Models(specs, self.calls, self.store, seed) as models:
                return await work(models)

        return asyncio.run(main())

    def chat(self, prompt="hello", *, tools=(), sample=0, **options):
        messages = [{"role": "user", "content": prompt}] if isinstance(prompt, str) else prompt
        return self.run(lambda models: models["main"].chat(messages, tools=tools, sample=sample), **options)

    def each(self, prompts, workers=1, model=lambda prompt: "main", **options):
        """By prompt, the text of the reply or the exception that ended that item alone."""
        results = {}

        async def work(models):
            async def ask(prompt):
                try:
                    reply = await models[model(prompt)].chat([{"role": "user", "content": prompt}])
                    results[prompt] = reply.message["content"]
                except (Outage, ContextFull) as error:
                    results[prompt] = error

            await for_each(map(str, prompts), ask, workers)

        self.run(work, **options)
        return results

    @property
    def prompts(self):
        return [body["messages"][-1]["content"] for body in self.server.requests]

    @property
    def paid(self):
        return self.calls.ledger.summary()["calls"]["model"]["paid"]

    def stored_bytes(self):
        return b"".join(file.read_bytes() for file in self.store.folder.glob("calls.sqlite*"))


@pytest.fixture
def runs(tmp_path):
    with StandIn() as server, closing(Store(tmp_path / "store")) as store:
        yield Runs(server, store)
