"""`unibrowse serve`."""

import json
import sys
from pathlib import Path
from typing import Annotated, get_args

import typer

from ..compiler.errors import BadInput, Problem
from ..compiler.load import DEFAULT_SPEC, LoadedSpec, load
from ..compiler.secrets import quoted
from ..compiler.sections.web import WebKind
from ..runtime.tools.address import DEFAULT_PORT
from .options import Overrides, SpecPath, StoreFolder


def serve(
    spec: SpecPath = Path(DEFAULT_SPEC),
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port on 127.0.0.1. 0 takes any.")] = DEFAULT_PORT,
    web: Annotated[
        str,
        typer.Option(metavar="KIND|DIR", help="local, live, frozen (the spec's web.frozen), or a frozen web's folder."),
    ] = "local",
    store: StoreFolder = None,
    overrides: Overrides = None,
) -> None:
    """Offer a spec's tools over HTTP, for other trainers."""
    import asyncio

    kind = next((kind for kind in get_args(WebKind) if kind == web), None)
    if kind is None and not Path(web).exists():
        raise BadInput(Problem(f"--web must be local, live, frozen or a folder, and there is no folder {quoted(web)}"))
    folder = [] if kind else [f"web.frozen={json.dumps(str(Path(web).resolve()), ensure_ascii=False)}"]
    source = load(spec, [*(overrides or ()), *folder])
    if kind == "frozen" and not source.spec.web.frozen:
        raise BadInput(source.problem(("web",), "there is no frozen web", "give --web the folder that a run wrote"))
    asyncio.run(_serve(source, kind or "frozen", store, port))


async def _serve(source: LoadedSpec, kind: WebKind, store: Path | None, port: int) -> None:
    from ..runtime.services import open_services
    from ..runtime.tools import serving
    from ..runtime.web.webs import Webs
    from ..runtime.world.opening import input_hashes, world_of

    def on_progress(step: str, done: int, total: int | None) -> None:
        if not done:
            print("Indexing the world", file=sys.stderr)

    async with open_services(source, store) as services:
        Webs.require(services, kind)
        if kind == "live" and source.spec.web.live and (summary := source.spec.web.live.summary):
            services.models.require([summary.model])
        world = await world_of(services, input_hashes(source, services.store), on_progress)
        toolbox = Webs(world, services).toolbox(kind)
        await serving.serve(toolbox, services.store, port, lambda address: print(f"Serving {address}", flush=True))
