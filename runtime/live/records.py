"""What the live web gave, as the store keeps it. A frozen web is a list of these."""

from typing import Annotated, Literal
from urllib.parse import urldefrag, urljoin

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter

from ..web.web import Link
from .addresses import canonical
from .exchange import BAD_REDIRECT

SearchTool = Literal["search", "image_search", "reverse_image_search"]
_Canonical = Annotated[str, Field(pattern=r"^https?://[^\s<>]+$")]


class _Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    def as_json(self) -> dict[str, object]:
        return self.model_dump(mode="json", exclude_defaults=True)


class Result(_Record):
    title: str
    address: _Canonical
    snippet: str = ""
    pictures: tuple[str, ...] = ()
    """The addresses of a picture's files, best first."""


class Search(_Record):
    kind: SearchTool
    query: str
    """For a reverse search, the picture's name."""
    results: tuple[Result, ...]


class Anchor(_Record):
    text: str
    address: _Canonical
    is_picture: bool = False


class Visit(_Record):
    """One request's outcome: a redirect, a fault, a picture or a page."""

    kind: Literal["visit"]
    address: str
    redirect: str = ""
    """With a page too, it is where a reader found that page."""
    fault: str = ""
    """Why there is no page, in words that are the same in every run."""
    picture: Annotated[str, Field(pattern=r"^([0-9a-f]{16}\.(png|jpg))?$")] = ""
    """A name in the store."""
    title: str = ""
    passages: tuple[str, ...] = ()
    links: tuple[Anchor, ...] = ()

    @property
    def leads_on(self) -> bool:
        return bool(self.redirect and not self.title)

    @property
    def link(self) -> Link | None:
        return Link(self.title, address) if (address := canonical(self.redirect or self.address)) else None


Record = Search | Visit
RECORD = TypeAdapter[Record](Annotated[Record, Field(discriminator="kind")])


def failed(address: str, fault: object) -> Visit:
    return Visit(kind="visit", address=address, fault=str(fault))


def moved(address: str, location: str) -> Visit:
    try:
        return Visit(kind="visit", address=address, redirect=urldefrag(urljoin(address, location)).url)
    except ValueError:
        return failed(address, BAD_REDIRECT)
