"""Offers the tools over HTTP, to programs on this machine alone."""

import asyncio
import base64
import os
import re
import signal
from collections.abc import Callable

import orjson
from aiohttp import web
from aiohttp.typedefs import Handler

from ...compiler.errors import UnibrowseError
from ..agent.loop import Tools
from ..agent.policy import Outage
from ..pictures.files import PictureError, encode, open_picture
from ..storage.store import Store
from .address import HOST, address

MOST_CALL_BYTES = 1_000_000
MOST_PICTURE_BYTES = 20_000_000

# Any port, so that a tunnel can reach it.
_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:\d+)?", re.IGNORECASE)
_SUFFIXES = {b"\xff\xd8\xff": ".jpg", b"\x89PNG": ".png"}
_CALL = '{"name": TOOL, "arguments": {...}}'
_ROUTES = "use GET /tools, POST /call or POST /pictures"


class _Refusal(Exception):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


async def serve(tools: Tools, store: Store, port: int, on_ready: Callable[[str], None]) -> None:
    """Tells `on_ready` its address, and returns on Ctrl-C or SIGTERM."""
    stop = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    runner = web.AppRunner(application(tools, store), access_log=None, shutdown_timeout=2)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, HOST, port, backlog=4096).start()
        except OSError as error:
            reason, hint = os.strerror(error.errno or 0), "name another with --port, or 0 for any that is free"
            raise UnibrowseError(f"port {port} cannot be used: {reason}\n    {hint}") from None
        on_ready(address(runner.addresses[0][1]))
        await stop.wait()
    finally:
        await runner.cleanup()


def application(tools: Tools, store: Store) -> web.Application:
    async def list_tools(request: web.Request) -> web.Response:
        return _json({"tools": tools.schemas})

    async def call(request: web.Request) -> web.Response:
        try:
            body = orjson.loads(await _body(request, MOST_CALL_BYTES))
        except orjson.JSONDecodeError as error:
            raise _Refusal(400, f"the body is not JSON: {error}") from None
        match body:
            case {"name": str(name), "arguments": str() | dict() as arguments}:
                reply = await tools.call(name, arguments)
            case _:
                raise _Refusal(400, f"the body must be {_CALL}")
        pictures = [
            {"name": name, "base64": base64.b64encode(store.picture(name).read_bytes()).decode()}
            for name in reply.pictures
        ]
        return _json({"text": reply.text, "is_error": reply.is_error, "evidence": reply.evidence, "pictures": pictures})

    async def upload(request: web.Request) -> web.Response:
        content = await _body(request, MOST_PICTURE_BYTES)
        try:
            return _json({"name": await asyncio.to_thread(_keep, content, store)})
        except PictureError as error:
            raise _Refusal(400, f"the body cannot be used as a picture: {error}") from None

    app = web.Application(middlewares=[_guarded])
    app.add_routes([web.get("/tools", list_tools), web.post("/call", call), web.post("/pictures", upload)])
    return app


@web.middleware
async def _guarded(request: web.Request, handler: Handler) -> web.StreamResponse:
    # A web page can reach loopback, under its own origin or under a name that it points here.
    host = request.headers.get("Host", "")
    if not _OWN_HOST.fullmatch(host) or request.headers.get("Origin") not in (None, f"http://{host}"):
        return _json({"error": f"only programs on this machine are served, at {HOST} or localhost"}, 403)
    try:
        return await handler(request)
    except _Refusal as refusal:
        return _json({"error": str(refusal)}, refusal.status)
    except Outage as outage:
        return _json({"error": str(outage)}, 503)
    except UnibrowseError as error:
        return _json({"error": str(error)}, 502)
    except web.HTTPClientError as error:
        return _json({"error": f"{error.reason.lower()}: {_ROUTES}"}, error.status)


async def _body(request: web.Request, limit: int) -> bytes:
    try:
        return await request.clone(client_max_size=limit).read()
    except web.HTTPRequestEntityTooLarge:
        raise _Refusal(413, f"the body is over the limit of {limit:,} bytes") from None


def _keep(content: bytes, store: Store) -> str:
    """A JPEG or a PNG is kept as it came, so that it gets the name that its prompt gave it."""
    picture = open_picture(content)
    suffix = next((suffix for start, suffix in _SUFFIXES.items() if content.startswith(start)), None)
    return store.keep_picture(content, suffix) if suffix else store.keep_picture(*encode(picture))


def _json(body: object, status: int = 200) -> web.Response:
    return web.Response(body=orjson.dumps(body), status=status, content_type="application/json")
