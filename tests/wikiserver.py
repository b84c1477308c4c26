"""A stand-in on loopback for Wikidata's SPARQL endpoint, which is Oxigraph, and for Commons.

with WikiServer() as server:
    ...  # put server.section() in a spec as world.wikidata; then server.oracle.check(question), and see server.queries

`server.spoil(query, response)` may give another Response in place of a query's own.
"""

import asyncio
from urllib.parse import quote, urlsplit

import pyoxigraph
from internet import Internet
from oracle import Oracle
from standin import Response
from wikigraphs import invented
from worlds import write_spec

import unibrowse
from unibrowse.runtime.questions.options import Options
from unibrowse.runtime.questions.proving.sparql import clue_pattern
from unibrowse.runtime.services import open_services
from unibrowse.runtime.world.opening import world_of

SITE = "wikidata"


class WholeGraph(Oracle):
    """Over all that the endpoint holds, of which a run imports a part."""

    def __init__(self, store):
        self._store = store


class WikiServer(Internet):
    def __init__(self, graph=None, plain=False):
        super().__init__()
        self.graph, self.spoil = graph or invented(), lambda query, response: None
        self._store = pyoxigraph.Store()
        self._store.load(self.graph.turtle(plain), pyoxigraph.RdfFormat.TURTLE)
        self.oracle = WholeGraph(self._store)

    def __enter__(self):
        self.endpoint = self.serve("/sparql", self._sparql, SITE)
        self.commons = self.serve("/w/api.php", self._commons, SITE)
        self._thumbnails = {
            name: self.serve(f"/thumb/{quote(name)}/500px.png", Response(content), SITE)
            for name, (content, _) in self.graph.files.items()
        }
        return self

    def section(self, **settings):
        return {"endpoint": self.endpoint, "commons": self.commons} | settings

    @property
    def queries(self):
        return [asked.params["query"] for asked in self.requests if asked.path == urlsplit(self.endpoint).path]

    def _sparql(self, asked):
        query = asked.params["query"]
        try:
            body = self._store.query(query).serialize(format=pyoxigraph.QueryResultsFormat.JSON)
        except SyntaxError as error:
            return Response(f"MalformedQueryException: {error}".encode(), 400)
        response = Response(body, headers={"Content-Type": "application/sparql-results+json"})
        return self.spoil(query, response) or response

    def _commons(self, asked):
        titles = asked.params["titles"].split("|")
        if len(titles) > 50:
            return Response({"error": {"code": "toomanyvalues", "info": "The limit is 50."}})
        spelt = {title: title.replace("_", " ") for title in titles}
        moves = [{"from": title, "to": now} for title, now in spelt.items() if title != now]
        return Response(
            {"batchcomplete": True, "query": {"normalized": moves, "pages": list(map(self._page, spelt.values()))}}
        )

    def _page(self, title):
        name = next((name for name in self.graph.files if f"File:{name}".replace("_", " ") == title), None)
        if name is None:
            return {"ns": 6, "title": title, "missing": True}
        info = {
            "thumburl": f"{self._thumbnails[name]}?utm_source=commons.wikimedia.org",
            "descriptionurl": f"https://commons.wikimedia.org/wiki/{quote(title.replace(' ', '_'), ':')}",
            "extmetadata": {key: {"value": value} for key, value in self.graph.files[name][1].items()},
        }
        return {"ns": 6, "title": title, "imageinfo": [info]}


def imported(folder, server, offline=False, settings=None, **spec):
    """The world alone, with no questions made."""
    world = {"wikidata": server.section(**settings or {})} | spec.pop("world", {})
    source = unibrowse.load(write_spec(folder, world=world, **spec))

    async def open_it():
        async with open_services(source, folder / "store", offline) as services:
            return await world_of(services, {}, lambda *_: None)

    return asyncio.run(open_it())


def clues_of(world):
    """Each clue that the world offers from a name, as its pattern and the IRIs that it is held to fit."""
    options = Options(world)
    for entity in range(world.size):
        for step, _ in world.links(entity):
            if options.usable[step] and (clue := options.name_clue(entity, step)):
                yield clue_pattern(world, clue, "?target", "", 1), {world.iris[match] for match in clue.matches}


def check_every_clue(world, server):
    """Gives how many there are."""
    clues = list(clues_of(world))
    for pattern, matches in clues:
        assert set(server.oracle.ask(f"SELECT ?target WHERE {{ {pattern} }}")) == matches, pattern
    return len(clues)
