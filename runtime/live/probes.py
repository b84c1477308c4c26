"""One cheap call to each of the live web's services, for `unibrowse check`. Nothing is stored."""

from collections.abc import Awaitable, Callable
from functools import partial

from PIL import Image

from ...compiler.errors import UnibrowseError
from ..agent.policy import Outage
from ..calling.calls import Calls
from ..pictures.files import encode_jpeg
from ..services import Services
from .backends import Backends, tools_used
from .http import Http
from .service import SHORT_PATIENCE, Refused

_QUERY = "Paris"
_PAGE = "https://example.com/"


def probes(services: Services) -> dict[str, Callable[[], Awaitable[str]]]:
    """By tool and backend. Each gives a few words, or raises UnibrowseError."""
    if (live := services.source.spec.web.live) is None:
        return {}
    spec = live.model_copy(update={"patience": min(live.patience, SHORT_PATIENCE)})

    async def search(pictures: bool, backends: Backends) -> str:
        return f"{len(await backends.engine(spec.engines[pictures]).search(_QUERY, 10, pictures))} results"

    async def reverse(backends: Backends) -> str:
        picture = encode_jpeg(Image.radial_gradient("L"), quality=80)
        return f"{len(await backends.serpapi.search(picture))} results"

    async def read(backends: Backends) -> str:
        page = await backends.jina.read(_PAGE)
        return f"answers, but of {_PAGE} says that {page.fault}" if page.fault else f"read {len(page.text)} characters"

    async def tried(tool: str, probe: Callable[[Backends], Awaitable[str]]) -> str:
        # Its own client, since a fatal failure stops all the calls that share one.
        http = Http(services.http.contact, Calls(services.store, offline=False))
        try:
            backends = Backends(http, spec, services.store)
            backends.require([tool])
            return await probe(backends)
        except (Outage, Refused) as error:
            raise UnibrowseError(str(error)) from None
        finally:
            await http.close()

    choices: list[tuple[str, str, Callable[[Backends], Awaitable[str]]]] = [
        ("search", spec.search, partial(search, False)),
        ("image_search", spec.engines[1], partial(search, True)),
        ("reverse_image_search", spec.reverse_image_search, reverse),
        ("browse", spec.browse, read),
    ]
    return {
        f"{tool} ({backend})": partial(tried, tool, probe)
        for tool, backend, probe in choices
        if tool in tools_used(services.source.spec) and backend not in ("local", "direct")
    }
