"""The section of a spec about the tools, and the web behind them."""

from typing import Annotated, Literal, get_args

from pydantic import AfterValidator, BeforeValidator, Field

from .fields import WHOLE, Flag, listed
from .live import LiveSpec
from .marks import FileOrFolder
from .section import Section

WebKind = Literal["local", "live", "frozen"]
Tool = Literal["search", "browse", "image_search", "reverse_image_search", "crop"]
TOOLS: tuple[Tool, ...] = get_args(Tool)
_Tools = Annotated[
    tuple[Tool, ...],
    Field(min_length=1),
    AfterValidator(lambda chosen: tuple(tool for tool in TOOLS if tool in chosen)),
    BeforeValidator(listed, json_schema_input_type=Tool | list[Tool]),
]


class WebSpec(Section):
    """The tools, how much one reply holds, and where it comes from."""

    tools: _Tools = TOOLS
    """Those that agents are offered. Left out, all five."""
    brief: Flag = False
    """Saves tokens: the tools are described in a few words, and a search for one query does not repeat it."""
    results: Annotated[int, Field(ge=1, le=50), WHOLE] = 5
    """Hits for each query."""
    excerpt_chars: Annotated[int, Field(ge=50, le=100_000), WHOLE] | None = None
    """Has `search` read each hit's page, and show this much of it in place of the snippet."""
    page_chars: Annotated[int, Field(ge=200, le=100_000), WHOLE] = 4000
    """Characters of a page. A longer one goes on in further parts."""
    pictures: Annotated[int, Field(ge=1, le=20), WHOLE] = 3
    """Pictures in one reply."""
    pixels: Annotated[int, Field(ge=10_000, le=20_000_000), WHOLE] = 300_000
    """Pixels in one reply, over all its pictures."""
    live: LiveSpec | None = None
    frozen: FileOrFolder | None = None
    """The `web` folder that an earlier run wrote. The frozen web holds it, and what earlier steps fetched."""


class Browses(Section):
    web: WebKind | None = None
    """Left out, the first of `live`, `frozen` and `local` that the spec has. The scripted solver's is `local`."""

    def web_in(self, webs: WebSpec) -> WebKind:
        return self.web or ("live" if webs.live else "frozen" if webs.frozen else "local")
