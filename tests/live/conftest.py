import asyncio
from contextlib import AsyncExitStack

import pytest
from internet import KEYS, Internet
from worlds import company_facts, write_flags, write_spec, write_table

import unibrowse
from unibrowse.runtime.services import open_services
from unibrowse.runtime.web.webs import Webs
from unibrowse.runtime.world.opening import input_hashes, open_world


@pytest.fixture
def internet(monkeypatch):
    for variable, key in KEYS.items():
        monkeypatch.setenv(variable, key)
    monkeypatch.delenv("UNIBROWSE_CONTACT", raising=False)
    with Internet() as internet:
        yield internet


@pytest.fixture(scope="session")
def firms(tmp_path_factory):
    """A world whose firms have flags, and those flags' files."""
    folder, facts = tmp_path_factory.mktemp("firms"), company_facts(people=40)
    names = sorted({subject for subject, relation, _ in facts if relation == "based in"})
    triples = write_table(folder / "facts.csv", facts, ("subject", "relation", "object"))
    world = {"triples": str(folder / triples), "images": str(folder / write_flags(folder, names)[0])}
    return world, {name: folder / f"{name}.png" for name in names}


class Session:
    """One run's webs, for tests that are not asynchronous."""

    def __init__(self, source, store, offline):
        self._runner, self._stack = asyncio.Runner(), AsyncExitStack()
        self.services = self.run(self._stack.enter_async_context(open_services(source, store, offline)))
        world = open_world(source, input_hashes(source, self.services.store), self.services.store, lambda: None)
        self.webs = Webs(world, self.services)

    def run(self, work):
        return self._runner.run(work)

    def together(self, *works):
        async def gathered():
            return await asyncio.gather(*works, return_exceptions=True)

        return self.run(gathered())

    def use(self, tool, web="live", **arguments):
        return self.run(self.webs.toolbox(web).call(tool, arguments))

    @property
    def paid(self):
        return self.services.calls.ledger.summary()["calls"]["web"]["paid"]

    def close(self):
        self.run(self._stack.aclose())
        self._runner.close()


@pytest.fixture
def session(tmp_path, firms):
    """Opens a run on the test's store, given the spec's `web.live`."""
    opened = []

    def open_session(live, offline=False, store="store", web=None, **spec):
        source = unibrowse.load(write_spec(tmp_path, world=firms[0], web={"live": live} | (web or {}), **spec))
        opened.append(Session(source, tmp_path / store, offline))
        return opened[-1]

    yield open_session
    for each in opened:
        each.close()
