"""The five tools, over any web. They keep no state between calls, and a bad call comes back as words."""

import asyncio
from collections.abc import Mapping, Sequence
from typing import Any
from weakref import WeakKeyDictionary

import orjson

from ...compiler.sections.web import WebSpec
from ..pictures.files import PictureError
from ..storage.store import Store
from ..web.layout import inline, linked, quoted
from ..web.recent import Recent
from ..web.web import BadCall, Hit, Page, Web
from .reading import Reading
from .reply import Reply, picture_address
from .schemas import checked, schemas_for
from .showing import Showing

_BYTES_OF_REPLIES = 20_000_000
_BYTES_BESIDE_TEXT = 800
_LONGEST_ARGUMENTS = 100_000


class Toolbox:
    def __init__(self, web: Web, store: Store, spec: WebSpec) -> None:
        self.schemas = schemas_for(spec)
        self._web, self._spec, self._showing = web, spec, Showing(store)
        self._replies: Recent[Reply] = Recent(_BYTES_OF_REPLIES)
        self._readings: WeakKeyDictionary[Page, Reading] = WeakKeyDictionary()
        """Each lasts for as long as the web keeps its page."""

    async def call(self, name: str, arguments: str | Mapping[str, Any]) -> Reply:
        try:
            key = str(name), _as_json(arguments)
            reply = self._replies.get(key) or await self._answer(key[0], checked(*key, self._spec.tools))
        except BadCall as fault:
            return Reply(f"Error: {fault}".encode(errors="replace").decode(), is_error=True)
        except PictureError as error:
            return Reply(f"Error: that picture cannot be used, as {error}. Try another.", is_error=True)
        self._replies.keep(key, reply, len(key[1]) + len(reply.text) + _BYTES_BESIDE_TEXT)
        return reply

    async def _answer(self, name: str, arguments: dict[str, Any]) -> Reply:
        reply: Reply = await getattr(self, f"_{name}")(**arguments)
        return reply

    async def _search(self, queries: list[str]) -> Reply:
        blocks, evidence = [], []
        for query in dict.fromkeys(queries):
            hits = await self._web.search(query, self._spec.results)
            if chars := self._spec.excerpt_chars:
                hits = await asyncio.gather(*(self._with_excerpt(hit, query, chars) for hit in hits))
            heading = "" if self._spec.brief and len(queries) == 1 else f"Query: {inline(query)}\n"
            blocks.append(heading + (self._listed(hits) or "No results. Try other words."))
            evidence += [hit.link.address for hit in hits]
        return Reply("\n\n".join(blocks), evidence=tuple(dict.fromkeys(evidence)))

    async def _with_excerpt(self, hit: Hit, query: str, chars: int) -> Hit:
        try:
            page = await self._web.page(hit.link.address)
        except BadCall:  # The agent did not ask for this page, and so is not at fault if it cannot be had.
            return hit
        excerpt = page and self._reading(page).excerpt(query, chars)
        return Hit(hit.link, excerpt) if excerpt else hit

    async def _browse(self, url: str, query: str = "") -> Reply:
        address, _, place = url.strip().strip("<>").partition("#")
        if (page := await self._web.page(address)) is None:
            raise BadCall(f'there is no page at "{inline(address)}". Copy an address from a reply, or search for one.')
        text = self._reading(page).text(place, query.strip())
        if page.picture is None:
            return Reply(text, evidence=(page.link.address,))
        name = self._showing.scaled(page.picture, self._spec.pixels)
        return Reply(f"{text}\nPicture: {name}", (name,), (page.link.address, picture_address(name)))

    async def _image_search(self, query: str) -> Reply:
        hits = await self._web.search_pictures(query, self._spec.pictures)
        names = tuple(self._showing.scaled(hit.file, self._spec.pixels // len(hits)) for hit in hits)
        lines = (f"{n + 1}. {linked(hit.link)}\nPicture: {names[n]}" for n, hit in enumerate(hits))
        evidence = tuple(dict.fromkeys(map(picture_address, names)))
        return Reply("\n".join(lines) or "No pictures. Try other words.", names, evidence)

    async def _reverse_image_search(self, image: str) -> Reply:
        hits = await self._web.search_by_picture(self._showing.file(image), self._spec.results)
        return Reply(self._listed(hits) or "No picture is like it.", evidence=tuple(hit.link.address for hit in hits))

    async def _crop(self, image: str, box: list[float]) -> Reply:
        name = self._showing.cropped(image, box, self._spec.pixels)
        return Reply(f"Picture: {name}", (name,), (picture_address(name),))

    def _reading(self, page: Page) -> Reading:
        if page not in self._readings:
            self._readings[page] = Reading(page, self._spec.page_chars)
        return self._readings[page]

    def _listed(self, hits: Sequence[Hit]) -> str:
        """An address is of no use without `browse`."""
        lines = []
        for number, (link, snippet) in enumerate(hits, 1):
            lines.append(f"{number}. {linked(link) if 'browse' in self._spec.tools else inline(link.text)}")
            if snippet:
                lines.append(quoted(snippet))
        return "\n".join(lines)


def _as_json(arguments: str | Mapping[str, Any]) -> str | bytes:
    try:
        text = arguments if isinstance(arguments, str) else orjson.dumps(arguments, default=dict)
    except orjson.JSONEncodeError:
        raise BadCall("the arguments are not valid JSON. Send one JSON object.") from None
    if len(text) > _LONGEST_ARGUMENTS:
        raise BadCall(f"the arguments are longer than {_LONGEST_ARGUMENTS:,} characters. Send less.")
    return text
