"""What the tools ask of a web, local or live. All text here is raw: the toolbox makes it safe to show."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Protocol


class Link(NamedTuple):
    text: str
    address: str
    """Canonical, and free of white space."""
    note: str = ""
    """What tells it from others with the same text."""


class Hit(NamedTuple):
    link: Link
    snippet: str


class PictureHit(NamedTuple):
    link: Link
    file: Path


@dataclass(frozen=True, eq=False)
class Page:
    link: Link
    summary: str = ""
    """Heads every part of the page."""
    lines: Sequence[str | Link] = ()
    """Passages and links, in reading order."""
    picture: Path | None = None
    namesakes: Link | None = None
    """Lists the others that have the name of this page's subject."""


class Web(Protocol):
    """Hits come best first, and `limit` is the most that may come."""

    async def search(self, query: str, limit: int) -> Sequence[Hit]: ...

    async def page(self, address: str) -> Page | None: ...

    async def search_pictures(self, query: str, limit: int) -> Sequence[PictureHit]: ...

    async def search_by_picture(self, file: Path, limit: int) -> Sequence[Hit]: ...


class BadCall(Exception):
    """The agent's call is at fault. The message says how to mend it."""
