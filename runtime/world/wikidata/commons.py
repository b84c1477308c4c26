"""Pictures from Wikimedia Commons, each with its author and licence."""

import html
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple
from urllib.parse import unquote

from ....compiler.sections.wikidata import FILES_PER_REQUEST, WikidataSpec
from ...agent.policy import Outage
from ...live.exchange import Response
from ...live.guard import entry_for, host_and_port
from ...live.mediawiki import MediaWiki, is_wikimedia, pages_of
from ...live.service import Refused, Service, failure
from ...models.outcomes import Failure, Kind, field
from ...pictures.files import PictureError, open_picture
from ...services import Services
from ...tasks import for_each
from ..draft import PictureSource
from .items import Facts, Items
from .needs import PictureNeeds
from .ordering import in_turn, packed, spread
from .vocabulary import HUMAN, IMAGE, PAINTING, PICTURE_KINDS, PICTURED_BY_PEOPLE

WIDTH = 500
"""One of the few that Wikimedia serves."""
_CONCURRENCY = 2
_PER_MINUTE, _PER_MINUTE_WITH_CONTACT = 60, 300
_LONGEST_AUTHOR = 200
_FILE = re.compile(r"https?://[\w.:-]+/wiki/Special:FilePath/(?P<name>[^\s<>\"{}|^`\\]+)")
_NOT_FREE = re.compile(r"\b(nc|nd)\b|fair.use|non.?free|non.?commercial|rights reserved", re.IGNORECASE)
_METADATA = "LicenseShortName|License|UsageTerms|NonFree|Artist|Attribution|Restrictions"


class Wanted(NamedTuple):
    entity: str
    kind: str
    iri: str
    title: str


@dataclass(frozen=True)
class File:
    url: str
    credit: str
    """Empty where it has no free licence."""
    shows_a_person: bool


def wanted_pictures(studied: Mapping[str, Facts], items: Items, needs: PictureNeeds, most: int) -> list[Wanted]:
    """As many of one kind as of another, as far as they go."""
    by_kind: dict[str, list[Wanted]] = defaultdict(list)
    for entity in sorted(studied, key=spread):
        for id_ in PICTURE_KINDS:
            # Of several flags or logos, nothing says which is today's.
            if len(iris := studied[entity].get(id_, [])) == 1 and (file := _FILE.fullmatch(iris[0])):
                kind = _image_kind(items.classes_of(entity), needs) if id_ == IMAGE else PICTURE_KINDS[id_]
                if kind and "|" not in (name := unquote(file["name"])):
                    by_kind[kind].append(Wanted(entity, kind, iris[0], f"File:{name}"))
    return list(islice(in_turn(by_kind[kind] for kind in sorted(by_kind)), most))


def _image_kind(classes: set[str], needs: PictureNeeds) -> str | None:
    if HUMAN in classes:
        return "portrait" if needs.faces else None
    if PAINTING in classes:
        return "painting"
    return "photo" if needs.photos and classes.isdisjoint(PICTURED_BY_PEOPLE) else None


class Commons:
    def __init__(self, services: Services, spec: WikidataSpec, on_request: Callable[[], None] = lambda: None) -> None:
        http, live = services.http, services.source.spec.web.live
        self._services, self._on_request, self.wiki = services, on_request, MediaWiki(http, spec.commons)
        pace = (_PER_MINUTE_WITH_CONTACT if http.contact else _PER_MINUTE) if is_wikimedia(spec.commons) else None
        self._files = Service(http, "the server of Commons' files", http.gate("commons files", pace, _CONCURRENCY))
        self._allowed = sorted({entry_for(*host_and_port(spec.commons)), *(live.allow_hosts if live else ())})
        self.skipped: Counter[str] = Counter()
        """Pictures, by what was wrong with them."""

    async def fetch(self, wanted: Sequence[Wanted], faces: bool) -> dict[Wanted, PictureSource]:
        files: dict[str, File] = {}
        for titles in packed(sorted({picture.title for picture in wanted}), FILES_PER_REQUEST):
            files |= read_files(await self._ask(titles), titles)
        found: dict[Wanted, PictureSource] = {}

        async def one(picture: Wanted) -> None:
            if (file := files.get(picture.title)) is None:
                self.skipped["not on Commons"] += 1
            elif not file.credit:
                self.skipped["with no free licence"] += 1
            elif file.shows_a_person and not faces:
                self.skipped["of a person"] += 1
            elif name := await self._download(file.url):
                path = self._services.store.picture(name)
                found[picture] = PictureSource(picture.entity, path, picture.kind, file.credit)
            else:
                self.skipped["that could not be fetched"] += 1

        await for_each(wanted, one, _CONCURRENCY)
        return found

    async def _ask(self, titles: Sequence[str]) -> Any:
        params: dict[str, str | int] = {"action": "query", "prop": "imageinfo", "titles": "|".join(titles)}
        params |= {"iiprop": "url|extmetadata", "iiurlwidth": WIDTH, "iiextmetadatafilter": _METADATA, "redirects": 1}
        calls = self._services.calls
        try:
            return await calls.once("web", {"wiki": self.wiki.api, **params}, lambda: self.wiki.call(params))
        except (Refused, Outage) as error:
            calls.stop(f"the wiki at {self.wiki.api} does not describe its files: {error}")

    async def _download(self, url: str) -> str | None:
        """Its name in the store."""

        async def pay() -> str | None:
            with suppress(Refused, PictureError):
                content = await self._files.download(url, self._allowed, _read_file)
                if open_picture(content).getbbox():
                    return self._services.store.keep_picture(content, ".picture")
            return None

        self._on_request()
        with suppress(Outage):
            name: str | None = await self._services.calls.once("web", {"file": url, "allowed": self._allowed}, pay)
            return name
        return None


def _read_file(response: Response) -> bytes | Failure:
    if response.status == 200:
        return response.content
    return failure(response, kind=Kind.REFUSED if response.status in (404, 410) else None)


def read_files(reply: Mapping[str, Any], titles: Sequence[str]) -> dict[str, File]:
    """By the title that was asked for, each file that the wiki has."""
    infos = {page.get("title"): info for page in pages_of(reply) for info in page.get("imageinfo", ())[:1]}
    return {title: _file(info) for title, now in _renamed(reply, titles) if (info := infos.get(now))}


def _renamed(reply: Mapping[str, Any], titles: Sequence[str]) -> Iterator[tuple[str, str]]:
    normalised, redirected = (
        {move["from"]: move["to"] for move in field(reply.get("query"), key) or ()}
        for key in ("normalized", "redirects")
    )
    for title in titles:
        now = normalised.get(title, title)
        yield title, redirected.get(now, now)


def _file(info: Mapping[str, Any]) -> File:
    def said(*keys: str) -> str:
        values = (str(field(field(info.get("extmetadata"), key), "value") or "") for key in keys)
        return " ".join(html.unescape(re.sub("<[^<>]*>", " ", next(filter(None, values), ""))).split())

    licence, author = said("LicenseShortName", "License", "UsageTerms"), said("Attribution", "Artist")
    is_free = licence and not _NOT_FREE.search(licence) and said("NonFree").lower() in ("", "false", "0")
    parts = author[:_LONGEST_AUTHOR] or "unknown author", licence, info.get("descriptionurl")
    credit = ", ".join(filter(None, parts)) if is_free else ""
    return File(info.get("thumburl") or info.get("url") or "", credit, "personality" in said("Restrictions"))
