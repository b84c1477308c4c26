"""The code and the libraries that shape the output."""

import platform
from functools import cache
from importlib.metadata import version
from pathlib import Path

from .. import compiler
from ..compiler.planning.plan import digest
from .storage.store import Store


@cache
def versions() -> dict[str, str]:
    libraries = ("unibrowse", "numpy", "pillow", "tantivy")
    return {"python": platform.python_version()} | {name: version(name) for name in libraries}


def code_hash(store: Store) -> str:
    return digest([store.hash_of_code(Path(compiler.__file__).parent, Path(__file__).parent), versions()])
