"""The section of a spec that says which services stand behind the tools on the live web."""

import re
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from ..secrets import quoted
from .fields import LISTED, WHOLE, Address, Amount, Count, Flag, Refusal, Variable, Weight
from .marks import ModelName
from .section import Section

Engine = Literal["serper", "searxng", "wikipedia"]

_HOST = r"(?:[a-z0-9_-]+(?:\.[a-z0-9_-]+)*|\[[0-9a-f:.]+\])(?::[0-9]{1,5})?"


def _host(text: str) -> str:
    if not re.fullmatch(_HOST, text.lower()):
        raise Refusal(f"must be a host, not {quoted(text)}", 'for example "wiki.internal" or "127.0.0.1:8000"')
    return text.lower()


def _site(text: str) -> str:
    site = re.sub(r"^(https?://)?(\*\.|www\.)?", "", text.lower()).rstrip("/")
    if not re.fullmatch(rf"{_HOST}(/\S+)?", site):
        raise Refusal(f"must be a site, not {quoted(text)}", 'for example "example.com" or "example.com/answers"')
    return site


class ServiceSpec(Section):
    """A service's address, limits and price."""

    base_url: Address
    requests_per_minute: Weight | None = Field(default=None, exclude=True)
    concurrency: Count = Field(default=16, exclude=True)
    """Requests in flight at once."""
    price: Amount | None = Field(default=None, exclude=True)
    """For 1,000 requests, in the currency of `budget.cost`."""


class SerperSpec(ServiceSpec):
    base_url: Address = "https://google.serper.dev"
    api_key_env: Variable = Field(default="SERPER_API_KEY", exclude=True)
    """The environment variable that holds the key."""


class SearxngSpec(ServiceSpec):
    """Your own instance. It must have `json` in its `search.formats`."""

    concurrency: Count = Field(default=4, exclude=True)
    """Requests in flight at once."""


class SerpApiSpec(ServiceSpec):
    base_url: Address = "https://serpapi.com"
    api_key_env: Variable = Field(default="SERPAPI_API_KEY", exclude=True)
    """The environment variable that holds the key."""


class JinaSpec(ServiceSpec):
    base_url: Address = "https://r.jina.ai"
    api_key_env: Variable | None = Field(default=None, exclude=True)
    """The environment variable that holds the key. Jina's own service takes 20 requests a minute without one."""


class WikipediaSpec(Section):
    base_url: Address = "https://en.wikipedia.org"
    """A wiki with its API at /w/api.php and its pages under /wiki/."""
    pictures_url: Address | None = None
    """The wiki whose files are searched. Left out, it is Commons for a Wikipedia, and else the same wiki."""


class SummarySpec(Section):
    """Has a model read each page for the agent's query, in place of showing the page."""

    model: ModelName
    """A name under `models`."""
    page_chars: Annotated[int, Field(ge=1000, le=2_000_000), WHOLE] = 40_000
    """The most of a page that the model is shown. Of a longer one, it gets the passages nearest to the query."""


class LiveSpec(Section):
    """The live web. Each tool picks its own backend."""

    search: Engine = "wikipedia"
    """The engine behind `search`. Wikipedia needs no key."""
    image_search: Engine | None = None
    """Left out, the same as `search`."""
    reverse_image_search: Literal["local", "serpapi"] = "local"
    """`local` is an index of the world's pictures, and of those that earlier steps fetched."""
    browse: Literal["direct", "jina"] = "direct"
    """Whether pages are fetched from their sites, or through Jina's reader."""
    summary: SummarySpec | None = None
    serper: SerperSpec = SerperSpec()
    searxng: SearxngSpec | None = None
    wikipedia: WikipediaSpec = WikipediaSpec()
    serpapi: SerpApiSpec = SerpApiSpec()
    jina: JinaSpec = JinaSpec()
    allow_hosts: Annotated[tuple[Annotated[str, AfterValidator(_host)], ...], LISTED] = ()
    """Hosts that may be fetched although they are private or loopback. With a port, only that port."""
    block: Annotated[tuple[Annotated[str, AfterValidator(_site)], ...], LISTED] = ()
    """Sites, or folders of sites, to leave out of results and never fetch. Subdomains are included."""
    block_benchmarks: Flag = True
    """Also blocks the sites that are known to hold benchmarks' answers."""
    site_requests_per_minute: Weight | None = Field(default=None, exclude=True)
    """To any one site. Left out, 60, or 200 for Wikimedia's with a contact. A robots.txt may ask for fewer."""
    max_bytes: Annotated[int, Field(ge=1000, le=100_000_000), WHOLE] = 10_000_000
    """Of one page or picture, after decompression."""
    timeout: Weight = Field(default=30.0, exclude=True)
    """Seconds for one whole reply."""
    patience: Amount = Field(default=120.0, exclude=True)
    """Seconds to keep retrying a service that fails."""
    freeze: Flag = False
    """Writes what the run fetched to the output's `web` folder, for a later spec's `web.frozen`."""

    @property
    def engines(self) -> tuple[Engine, Engine]:
        """For pages, and for pictures."""
        return self.search, self.image_search or self.search

    @model_validator(mode="after")
    def _searxng_has_an_address(self) -> Self:
        if "searxng" in self.engines and self.searxng is None:
            raise Refusal("names searxng, but not where it is", 'add searxng: {base_url: "http://127.0.0.1:8888"}')
        return self
