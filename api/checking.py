"""Tries each endpoint, key and file of a plan, before a run pays for anything."""

import asyncio
import io
from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from .compiler.errors import UnibrowseError
from .compiler.planning.needs import model_needs
from .compiler.planning.plan import Plan
from .runner import to_completion
from .runtime.operators.users.loading import users_operators
from .runtime.questions.streaming.domains import find_domains
from .runtime.services import Services, open_services
from .runtime.tools.schemas import schemas_for
from .runtime.world.opening import input_hashes, world_of
from .runtime.world.readers.inputs import input_files

Probe = Callable[[], Awaitable[str]]

_MOST_BYTES_INDEXED = 100_000_000


@dataclass(frozen=True)
class Finding:
    name: str
    error: UnibrowseError | None
    """None where it works."""
    words: str


def check(plan: Plan, *, store: str | Path | None = None) -> list[Finding]:
    """Makes one small call to each service that the plan uses, and reads its files. No reply is stored."""
    return to_completion(_check(plan, store))


async def _check(plan: Plan, store: str | Path | None) -> list[Finding]:
    async with open_services(plan.source, store) as services:
        names = [name for name, _ in _probes(services)]

    async def alone(name: str) -> Finding:
        # A service that fails stops every call beside it, so each has its own.
        try:
            async with open_services(plan.source, store) as services:
                return Finding(name, None, await dict(_probes(services))[name]())
        except UnibrowseError as error:
            return Finding(name, error, str(error))

    # Reading files holds up the event loop, and would make the calls time out.
    on_disk = [await alone(name) for name in names if name in _FILE_PROBES]
    return on_disk + await asyncio.gather(*(alone(name) for name in names if name not in _FILE_PROBES))


def _probes(services: Services) -> Iterator[tuple[str, Probe]]:
    spec = services.source.spec
    needed = {
        "world": not spec.world.wikidata,
        "operators": spec.operators,
        "questions": spec.questions.file,
        "explore": spec.explore and (spec.explore.seeds or spec.explore.examples),
        "frozen web": spec.web.frozen,
        "benchmarks": spec.benchmarks,
        "training": spec.train,
    }
    yield from ((name, partial(probe, services)) for name, probe in _FILE_PROBES.items() if needed[name])
    if spec.world.wikidata:
        from .runtime.world.wikidata.probes import probes as wikidata_probes

        yield from wikidata_probes(services).items()
    if spec.web.live:
        from .runtime.live.probes import probes as live_probes

        yield from live_probes(services).items()
    for name in sorted(services.source.models_used):
        yield f"model {name}", partial(_model, services, name)


async def _world(services: Services) -> str:
    source = services.source
    files = [] if source.spec.world.builtin else list(input_files(source.spec.world, source.path.parent))
    if (size := sum(file.stat().st_size for file in files)) > _MOST_BYTES_INDEXED:
        return f"its files are there, but {size / 1e6:,.0f} MB is too much to read for a check"
    world = await world_of(services, input_hashes(source, services.store), lambda *_: None)
    domains = ", ".join(f"{name}: {domain.members.sum():,}" for name, domain in find_domains(world, source).items())
    return f"{world.facts:,} facts, {len(world.gallery.pictures):,} pictures; entities by domain: {domains}"


async def _operators(services: Services) -> str:
    return ", ".join(type(operator).__name__ for operator in users_operators(services.source))


async def _questions(services: Services) -> str:
    from .runtime.questions.own import OwnQuestions

    source = services.source
    assert source.spec.questions.file
    rows = OwnQuestions(source.path.parent / source.spec.questions.file, source.spec, services.store).read()
    return f"rows: {len(rows):,}"


async def _explore(services: Services) -> str:
    from .runtime.exploring.lists import require_lists

    return ", ".join(f"{key}: {size:,}" for key, size in require_lists(services.source).items())


async def _frozen(services: Services) -> str:
    from .runtime.live.webs import RealWebs

    return f"searches and visits: {sum(1 for _ in RealWebs(services, None).snapshot.records()):,}"


async def _benchmarks(services: Services) -> str:
    from .runtime.evaluation.benchmarks import require_benchmarks

    require_benchmarks(services)
    return f"read {', '.join(services.source.spec.benchmarks)}"


async def _training(services: Services) -> str:
    from .trainers.requirements import require_training

    require_training(services)
    return "the libraries and the base model are there"


async def _model(services: Services, name: str) -> str:
    from PIL import Image

    spec = services.source.spec
    needs = model_needs(spec).get(name, set())
    pictures = []
    if "pictures" in needs:
        Image.new("RGB", (64, 64), "red").save(encoded := io.BytesIO(), "PNG")
        pictures.append(services.store.keep_picture(encoded.getvalue(), ".png"))
    await services.models[name].try_once(schemas_for(spec.web) if "tools" in needs else (), pictures)
    return f"{spec.models[name].model} answers" + f", and takes {' and '.join(sorted(needs))}" * bool(needs)


_FILE_PROBES = {
    "world": _world,
    "operators": _operators,
    "questions": _questions,
    "explore": _explore,
    "frozen web": _frozen,
    "benchmarks": _benchmarks,
    "training": _training,
}
