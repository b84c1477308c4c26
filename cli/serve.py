"""`unibrowse serve`."""

import sys
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from ..compiler.load import DEFAULT_SPEC, load
from ..runtime.web.address import DEFAULT_PORT
from .options import Overrides, SpecPath, StoreFolder


def serve(
    spec: SpecPath = Path(DEFAULT_SPEC),
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port on 127.0.0.1. 0 takes any.")] = DEFAULT_PORT,
    store: StoreFolder = None,
    overrides: Overrides = None,
) -> None:
    """Offer a spec's tools over HTTP, so that other trainers can browse its web."""
    import asyncio

    from ..runtime.runner import DEFAULT_STORE
    from ..runtime.store import Store
    from ..runtime.web import serving
    from ..runtime.web.opening import open_toolbox
    from ..runtime.world.opening import input_hashes, open_world

    source = load(spec, overrides or ())
    with closing(Store(store or Path(DEFAULT_STORE))) as opened:
        inputs = input_hashes(source, opened)
        world = open_world(source, inputs, opened, lambda: print("Indexing the world", file=sys.stderr))
        toolbox = open_toolbox(world, opened, source.spec.web)
        asyncio.run(serving.serve(toolbox, opened, port, lambda address: print(f"Serving {address}", flush=True)))
