"""A request, and what came of it."""

import json
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urljoin

import orjson

from .guard import Forbidden

MOST_REDIRECTS = 8
BAD_REDIRECT = "it redirects to something that is not a web address"
ENDLESS_REDIRECT = "it redirects too many times"


@dataclass(frozen=True)
class Request:
    """A POST where it has a body, and else a GET."""

    url: str
    params: Mapping[str, str | int] = field(default_factory=dict, repr=False)
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    json: object = None
    form: Mapping[str, str | int] | None = field(default=None, repr=False)
    files: Mapping[str, tuple[str, bytes]] | None = None


@dataclass(frozen=True)
class Response:
    url: str
    """Without the request's `params`, which may hold a key."""
    status: int
    headers: Mapping[str, str]
    """Names are in lower case."""
    content: bytes

    @property
    def text(self) -> str:
        return self.content.decode(errors="replace")

    @property
    def location(self) -> str | None:
        return self.headers.get("location") if self.status in (301, 302, 303, 307, 308) else None

    def json(self) -> Any:
        """None for a body that is not whole JSON."""
        with suppress(orjson.JSONDecodeError):
            return orjson.loads(self.content)
        with suppress(ValueError, RecursionError):  # A snippet may be cut between the halves of a surrogate pair.
            return orjson.loads(json.dumps(json.loads(self.text), ensure_ascii=False).encode(errors="replace"))
        return None


class NoReply(Exception):
    """The connection failed or the time ran out."""


class NoConnection(NoReply):
    """Nothing is at the address."""


class TooLarge(Exception):
    """The reply passed the cap on size."""


async def follow(url: str, hop: Callable[[str], Awaitable[Response]]) -> Response:
    """Each redirect goes through `hop` again, and so through all its checks."""
    for _ in range(MOST_REDIRECTS + 1):
        response = await hop(url)
        if response.location is None:
            return response
        try:
            url = urljoin(url, response.location)
        except ValueError:
            raise Forbidden(BAD_REDIRECT) from None
    raise Forbidden(ENDLESS_REDIRECT)
