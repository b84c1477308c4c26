import base64
import hashlib
import io
import json
import signal
from http.client import HTTPConnection

import pytest
from exports.samples import flag_bytes
from PIL import Image

from unibrowse.runtime.tools.schemas import SCHEMAS
from unibrowse.runtime.tools.serving import MOST_CALL_BYTES, MOST_PICTURE_BYTES


def ask(server, path, body=None, **headers):
    connection = HTTPConnection(server.removeprefix("http://"))
    connection.request("POST" if body is not None else "GET", path, body, headers)
    with connection.getresponse() as response:
        answer = response.status, json.load(response)
    connection.close()
    return answer


def call(server, name, arguments):
    status, reply = ask(server, "/call", json.dumps({"name": name, "arguments": arguments}))
    assert status == 200
    return reply


def test_lists_the_tools(server):
    assert ask(server, "/tools") == (200, {"tools": SCHEMAS})


def test_takes_arguments_as_an_object_or_as_text(server):
    reply = call(server, "search", {"queries": ["Peru capital"]})
    assert "Lima" in reply["text"] and reply["evidence"] and not reply["is_error"] and reply["pictures"] == []
    assert call(server, "search", '{"queries": ["Peru capital"]}') == reply


def test_gives_pictures_in_base64(server):
    [picture] = call(server, "image_search", {"query": "flag of Peru"})["pictures"]
    assert Image.open(io.BytesIO(base64.b64decode(picture["base64"]))).convert("RGB").getpixel((5, 5)) == (255, 0, 0)
    assert "Peru" in call(server, "reverse_image_search", {"image": picture["name"]})["text"]


@pytest.mark.parametrize(("name", "arguments"), [("fly", {}), ("search", "{"), ("search", {"queries": 1})])
def test_an_agents_bad_call_is_a_reply(server, name, arguments):
    reply = call(server, name, arguments)
    assert reply["is_error"] and reply["text"].startswith("Error: ")


@pytest.mark.parametrize(("kind", "suffix"), [("JPEG", ".jpg"), ("PNG", ".png")])
def test_an_upload_is_named_by_its_bytes(server, kind, suffix):
    content = flag_bytes(kind)
    assert ask(server, "/pictures", content) == (200, {"name": hashlib.sha256(content).hexdigest()[:16] + suffix})


def test_an_upload_in_another_format_can_be_searched(server):
    name = ask(server, "/pictures", flag_bytes("BMP"))[1]["name"]
    assert "Peru" in call(server, "reverse_image_search", {"image": name})["text"]


@pytest.mark.parametrize(
    ("path", "body", "status", "words"),
    [
        ("/call", b"\xff", 400, "not JSON"),
        ("/call", b"[]", 400, '{"name": TOOL'),
        ("/call", b'{"name": "search"}', 400, '{"name": TOOL'),
        ("/call", b" " * (MOST_CALL_BYTES + 1), 413, "1,000,000 bytes"),
        ("/call", None, 405, "POST /call"),
        ("/", None, 404, "GET /tools"),
        ("/pictures", b"words", 400, "not a PNG, JPEG"),
        ("/pictures", flag_bytes("PNG")[:100], 400, "cut short"),
        ("/pictures", bytes(MOST_PICTURE_BYTES + 1), 413, "20,000,000 bytes"),
    ],
    ids=lambda value: str(len(value)) if isinstance(value, bytes) else None,
)
def test_a_bad_request_is_explained(server, path, body, status, words):
    found, reply = ask(server, path, body)
    assert found == status and words in reply["error"]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:9000"}, 200),
        ({"Host": "example.test"}, 403),
        ({"Host": "127.0.0.1.example.test"}, 403),
        ({"Origin": "http://example.test"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_only_this_machines_programs_are_served(server, headers, status):
    assert ask(server, "/tools", **headers)[0] == status


def test_a_busy_port_is_explained(server, start_server):
    port = server.rpartition(":")[2]
    process, _ = start_server(port)
    assert process.wait() == 1
    assert process.stderr.read().startswith(f"port {port} cannot be used: Address already in use\n")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_it_cleanly(server, start_server, number):
    process, _ = start_server()
    process.send_signal(number)
    assert process.wait() == 0 and process.stderr.read() == ""
