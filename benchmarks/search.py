"""Searches a second on one core: python benchmarks/search.py GEO_FOLDER

Every query is distinct and goes through `Toolbox.call`, so none is answered from the memory of replies. A fresh web is
opened for each kind of query, so its hits are rendered afresh too.
"""

import asyncio
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from random import Random
from unittest.mock import patch

import orjson

from unibrowse.compiler.errors import Problem
from unibrowse.compiler.sections.web import WebSpec
from unibrowse.compiler.spec import WorldSpec
from unibrowse.runtime.store import Store
from unibrowse.runtime.web.index import Index
from unibrowse.runtime.web.local import LocalWeb
from unibrowse.runtime.web.opening import open_toolbox, open_web
from unibrowse.runtime.world.indexing import build_index
from unibrowse.runtime.world.readers import read_world
from unibrowse.runtime.world.world import World

QUERIES = 4000
FILES = {"triples": ("triples.tsv", "types.tsv"), "labels": ("labels.tsv",), "documents": ("articles",)}
SPEC = WebSpec()


def query_makers(world: World, rng: Random) -> dict[str, Callable[[], str]]:
    entities = [entity for entity in range(world.size) if any(world.links(entity))]
    articles = [document.text.split() for document in world.documents()]

    def fact() -> tuple[str, int, str]:
        entity = rng.choice(entities)
        step, others = rng.choice(list(world.links(entity)))
        return world.name(entity), step // 2, world.name(rng.choice(others.tolist()))

    def name_and_relation() -> str:
        name, relation, _ = fact()
        return f"{name} {world.relations[relation].name}"

    def statement() -> str:
        name, relation, other = fact()
        return f"{name} {world.relations[relation].phrase.replace('{}', other)}"

    def prose() -> str:
        words = rng.choice(articles)
        start = rng.randrange(len(words))
        return " ".join(words[start : start + 6])

    makers = {"name": lambda: fact()[0], "name and relation": name_and_relation, "statement": statement, "prose": prose}
    kinds = list(makers.values())
    return makers | {"even mix": lambda: rng.choice(kinds)()}


async def microseconds(world: World, store: Store, queries: list[str]) -> tuple[float, float, float]:
    """For a search: in all, in the engine, and for its hits' titles and snippets."""
    toolbox, spent = open_toolbox(world, store, SPEC), {"engine": 0.0, "snippets": 0.0}
    calls = [orjson.dumps({"queries": [query]}).decode() for query in queries]
    await toolbox.call("search", {"queries": ["load the libraries"]})

    def timed(part: str, function: Callable[..., object]) -> Callable[..., object]:
        def run(*arguments: object) -> object:
            start = time.process_time()
            result = function(*arguments)
            spent[part] += time.process_time() - start
            return result

        return run

    with (
        patch.object(Index, "search", timed("engine", Index.search)),
        patch.object(LocalWeb, "_hit", timed("snippets", LocalWeb._hit)),
    ):
        start = time.process_time()
        for arguments in calls:
            assert not (await toolbox.call("search", arguments)).is_error
        total = time.process_time() - start
    scale = 1e6 / len(queries)
    return total * scale, spent["engine"] * scale, spent["snippets"] * scale


async def main(geo: Path, scratch: Path) -> None:
    (scratch / "world").mkdir()
    draft = read_world(WorldSpec.model_validate(FILES), geo)
    build_index(draft, {}, lambda keys, message, hint: Problem(message), scratch / "world")
    world = World(scratch / "world")
    with closing(Store(scratch / "store")) as store:
        start = time.process_time()
        open_web(world, store)
        pages = len(Index(next(store.folder.glob("webs/*/pages"))))
        print(f"Indexed {pages:,} pages in {time.process_time() - start:.1f} s of processor time\n")
        print("| Queries | Searches a second | Engine, µs | Snippets, µs | The rest, µs |\n" + "|---" * 5 + "|")
        for kind, make in query_makers(world, Random(7)).items():
            queries: dict[str, None] = {}
            while len(queries) < QUERIES:
                queries[make()] = None
            total, engine, snippets = await microseconds(world, store, list(queries))
            print(f"| {kind} | {1e6 / total:,.0f} | {engine:.0f} | {snippets:.0f} | {total - engine - snippets:.0f} |")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(main(Path(sys.argv[1]), Path(folder)))
