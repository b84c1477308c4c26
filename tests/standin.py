"""A chat-completions server on loopback, whose replies a test scripts.

with StandIn(lambda body: text("Paris")) as server:
    ...  # use server.url as a model's base_url, then look at server.requests

`reply` runs in a thread of its connection's own, so it may sleep or wait on a barrier.
"""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

USAGE = {"prompt_tokens": 100, "completion_tokens": 20}


@dataclass
class Response:
    body: object
    """Bytes go as they are, and anything else as JSON."""
    status: int = 200
    headers: dict = field(default_factory=dict)


DROP = Response(b"", status=0)
"""Closes the connection without a word."""


def text(content, *, usage=USAGE, finish_reason="stop", **fields):
    message = {"role": "assistant", "content": content, **fields}
    return Response({"choices": [{"index": 0, "message": message, "finish_reason": finish_reason}], "usage": usage})


def tool_call(name, arguments, *, id="call_1", **fields):
    call = {"id": id, "type": "function", "function": {"name": name, "arguments": json.dumps(arguments)}}
    return text(None, finish_reason="tool_calls", tool_calls=[call], **fields)


def error(status, message="something went wrong", *, headers=None, **fields):
    return Response({"error": {"message": message, **fields}}, status, headers or {})


def in_turn(*responses):
    """Gives these one after another, and then the last for ever."""
    remaining = iter(responses)
    return lambda body: next(remaining, responses[-1])


class StandIn:
    def __init__(self, reply=lambda body: text("OK"), tls=None):
        self.reply, self._tls = reply, tls
        self.requests = []
        """The bodies, parsed, in the order in which they came. `headers` and `paths` run alongside."""
        self.headers = []
        self.paths = []
        self.most_at_once = 0
        self._at_once = 0
        self._lock = threading.Lock()

    def __enter__(self):
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.answer = self._answer
        if self._tls:
            self._server.socket = self._tls.wrap_socket(self._server.socket, server_side=True)
        self.url = f"{'https' if self._tls else 'http'}://127.0.0.1:{self._server.server_port}/v1"
        threading.Thread(target=self._server.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def _answer(self, path, headers, body):
        with self._lock:
            self.requests.append(body)
            self.headers.append({name.lower(): value for name, value in headers.items()})
            self.paths.append(path)
            self._at_once += 1
            self.most_at_once = max(self.most_at_once, self._at_once)
        try:
            return self.reply(body)
        finally:
            with self._lock:
                self._at_once -= 1


class _Server(ThreadingHTTPServer):
    request_queue_size = 1024


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        response = self.server.answer(self.path, self.headers, body)
        if response is DROP:
            self.close_connection = True
            return
        content = response.body if isinstance(response.body, bytes) else json.dumps(response.body).encode()
        self.send_response(response.status)
        for name, value in {
            "Content-Type": "application/json",
            "Content-Length": len(content),
            **response.headers,
        }.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    def do_CONNECT(self):
        self.server.answer(self.path, self.headers, None)
        self.send_error(403)

    def handle(self):
        with suppress(ConnectionError):  # The client gave up waiting.
            super().handle()

    def log_message(self, *_):
        pass
