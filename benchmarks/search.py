"""How often a search finds the page that is meant, and how quickly: python benchmarks/search.py GEO_FOLDER

Each query is made from a random fact or article, as a model might word it. All are distinct and go through
`Toolbox.call`, so none is answered from the memory of replies. A page on a namesake counts: no query tells them apart.
"""

import asyncio
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from random import Random
from statistics import fmean
from typing import NamedTuple

from unibrowse.compiler.errors import Problem
from unibrowse.compiler.sections.web import WebSpec
from unibrowse.compiler.sections.world import WorldSpec
from unibrowse.runtime.agent.solver.replies import parsed
from unibrowse.runtime.storage.store import Store
from unibrowse.runtime.web import titles
from unibrowse.runtime.web.opening import open_toolbox, open_web
from unibrowse.runtime.world.indexing import build_index
from unibrowse.runtime.world.readers import read_world
from unibrowse.runtime.world.world import World

QUERIES = 1000
FILES = {"triples": ("triples.tsv", "types.tsv"), "labels": ("labels.tsv",), "documents": ("articles",)}
PADDINGS = ("what is the {}", "{} wikipedia", "find information about {}", "{} full list of facts", "tell me the {}")


class Fact(NamedTuple):
    name: str
    alias: str
    relation: str
    phrase: str
    """With `other` as its subject where `is_reversed`."""
    is_reversed: bool
    other: str
    title: str
    """Of the entity's page that states it."""
    other_title: str


Asked = tuple[str, tuple[str, ...]]
"""A query, and the titles of the pages that it means."""


def title_of(world: World, entity: int, step: int) -> str:
    relation = world.relations[step // 2]
    direction: titles.Direction = "backward" if step % 2 else "mutual" if relation.symmetric else "forward"
    return titles.of_facts(world.name(entity), relation.name, direction)


def query_makers(world: World, rng: Random) -> dict[str, Callable[[], Asked]]:
    articles = [(document.title, document.text.split()) for document in world.documents()]

    def fact(suits: Callable[[Fact], object] = bool) -> Fact:
        """Either end of any link is as likely."""
        while True:
            link = rng.randrange(len(world.link_others))
            entity = int(world.link_starts.searchsorted(link, "right")) - 1
            step, other = int(world.link_steps[link]), int(world.link_others[link])
            relation, alias = world.relations[step // 2], rng.choice(world.aliases(entity) or [""])
            pages = title_of(world, entity, step), title_of(world, other, world.reverse[step])
            name, other_name = world.name(entity), world.name(other)
            found = Fact(name, alias, relation.name, relation.phrase, bool(step % 2), other_name, *pages)
            if name and other_name and suits(found):
                return found

    def shuffled(text: str) -> str:
        return " ".join(rng.sample(text.split(), len(text.split())))

    def part(name: str) -> str:
        """Without its shortest word."""
        shortest = min(name.split(), key=len)
        return " ".join(word for word in name.split() if word != shortest) or shortest

    def stated(one: Fact) -> str:
        subject, object_ = (one.other, one.name) if one.is_reversed else (one.name, one.other)
        return f"{subject} {one.phrase.replace('{}', object_)}"

    def own(query: Callable[[Fact], str], suits: Callable[[Fact], object] = bool) -> Callable[[], Asked]:
        return lambda: (query(one := fact(suits)), (one.title,))

    def either(query: Callable[[Fact], str]) -> Callable[[], Asked]:
        return lambda: (query(one := fact()), (one.title, one.other_title))

    def prose() -> Asked:
        title, words = rng.choice(articles)
        start = rng.randrange(len(words))
        return " ".join(words[start : start + 6]), (title,)

    return {
        "a name": lambda: (name := fact().name, (name,)),
        "a name and a relation": own(lambda one: f"{one.name} {one.relation}"),
        "the same, with extra words": own(lambda one: rng.choice(PADDINGS).format(f"{one.relation} of {one.name}")),
        "the same, in another order": own(lambda one: shuffled(f"{one.name} {one.relation}")),
        "part of a name, and a relation": own(lambda one: f"{part(one.name)} {one.relation}", lambda f: " " in f.name),
        "an alias and a relation": own(lambda one: f"{one.alias} {one.relation}", lambda one: one.alias),
        "a fact as a sentence": either(stated),
        "two names and no relation": either(lambda one: f"{one.name} {one.other}"),
        "parts of two names": either(lambda one: f"{part(one.name)} {part(one.other)}"),
        "six words from an article": prose,
    }


async def measured(world: World, store: Store, asked: dict[str, tuple[str, ...]]) -> tuple[float, float, float]:
    """The shares of queries whose page comes first and is among the hits, and searches a second."""
    toolbox = open_toolbox(world, store, WebSpec())
    await toolbox.call("search", {"queries": ["load the libraries"]})
    start = time.process_time()
    replies = [await toolbox.call("search", {"queries": [query]}) for query in asked]
    spent = time.process_time() - start
    pairs = zip(replies, asked.values(), strict=True)
    found = [[hit.text in meant for hit in parsed(reply.text, ()).links] for reply, meant in pairs]
    return fmean(any(hits[:1]) for hits in found), fmean(map(any, found)), len(asked) / spent


async def main(geo: Path, scratch: Path) -> None:
    (scratch / "world").mkdir()
    draft = read_world(WorldSpec.model_validate(FILES), geo)
    for id_ in sorted(draft.entities.keys() & draft.labels.keys())[::5]:  # It has no aliases of its own.
        draft.alias(id_, draft.labels[id_][::-1].title())
    build_index(draft, {}, lambda keys, message, hint: Problem(message), scratch / "world")
    world = World(scratch / "world")
    with closing(Store(scratch / "store")) as store:
        start = time.process_time()
        open_web(world, store)
        print(f"Indexed {world.size:,} entities in {time.process_time() - start:.1f} s of processor time\n")
        print("| Queries | First | In the first five | Searches a second |\n" + "|---" * 4 + "|")
        for kind, make in query_makers(world, Random(7)).items():
            asked: dict[str, tuple[str, ...]] = {}
            while len(asked) < QUERIES:
                asked.update([make()])
            first, anywhere, rate = await measured(world, store, asked)
            print(f"| {kind} | {first:.1%} | {anywhere:.1%} | {rate:,.0f} |")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(main(Path(sys.argv[1]), Path(folder)))
