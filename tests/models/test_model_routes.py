"""The environment's proxies and certificate authorities."""

import base64
import gzip
import json
import os
import ssl

import pytest
import trustme
from standin import Response, StandIn, in_turn, text

from unibrowse.compiler.errors import BadInput, UnibrowseError


@pytest.fixture
def proxy(monkeypatch):
    """It answers by itself, and refuses to open a tunnel."""
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    with StandIn(lambda body: text("from the proxy")) as server:
        server.host = server.url.split("/")[2]
        yield server


@pytest.mark.parametrize(("variable", "prefix"), [("HTTP_PROXY", "http://"), ("all_proxy", "")])
def test_a_proxy_gets_the_request_and_its_own_password(runs, proxy, monkeypatch, variable, prefix):
    monkeypatch.setenv(variable, f"{prefix}me:p%40ss@{proxy.host}")
    monkeypatch.setenv("NO_PROXY", "example.org, 10.0.0.0/8, 127.0.0.1:1, 7.0.0.1.example")
    assert runs.each("a") == {"a": "from the proxy"}
    assert proxy.paths == [f"{runs.server.url}/chat/completions"]
    assert proxy.headers[0]["proxy-authorization"] == f"Basic {base64.b64encode(b'me:p@ss').decode()}"
    assert "authorization" not in proxy.headers[0]


@pytest.mark.parametrize("listed", ["*", "127.0.0.1", "a.org, 127.0.0.0/8", "127.0.0.1:{port}", "*.0.0.1", "a.org,*"])
def test_no_proxy_is_obeyed(runs, proxy, monkeypatch, listed):
    monkeypatch.setenv("HTTP_PROXY", f"http://{proxy.host}")
    monkeypatch.setenv("NO_PROXY", listed.format(port=runs.server.url.split(":")[2].partition("/")[0]))
    assert runs.each("a") == {"a": "OK"}


def test_a_tunnel_is_asked_for_without_the_key_and_its_refusal_shows_no_password(runs, proxy, monkeypatch):
    monkeypatch.setenv("HTTPS_PROXY", f"http://me:hunter2@{proxy.host}")
    monkeypatch.setenv("MY_KEY", "made-up-key")
    with pytest.raises(UnibrowseError, match="cannot be reached: the proxy answers HTTP 403") as caught:
        runs.chat(base_url=runs.server.url.replace("http", "https"), patience=0.1, api_key_env="MY_KEY")
    assert proxy.paths[0] == runs.server.url.split("/")[2]
    assert "made-up" not in str(proxy.headers) and "hunter2" not in str(caught.value)


@pytest.mark.parametrize("address", ["socks5://me:hunter2@{host}", "http://me:hunter2@{host}x", "http://me:hunter2@"])
def test_a_proxy_that_cannot_be_used_is_not_passed_by(runs, proxy, monkeypatch, address):
    monkeypatch.setenv("ALL_PROXY", address.format(host=proxy.host))
    with pytest.raises(BadInput, match="ALL_PROXY is not the address of an HTTP proxy") as caught:
        runs.chat()
    assert "hunter2" not in str(caught.value) and not runs.server.requests


def test_a_server_is_trusted_only_through_its_authority(runs, proxy, monkeypatch, tmp_path):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    with StandIn(tls=context) as server:
        with pytest.raises(UnibrowseError, match=r"cannot be reached.*certificate verify failed"):
            runs.chat(base_url=server.url, patience=0.1)
        assert not server.requests
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
        assert runs.each("a", base_url=server.url) == {"a": "OK"}


def test_a_compressed_answer_is_read(runs):
    packed = gzip.compress(json.dumps(text("unpacked").body).encode())
    runs.server.reply = in_turn(
        Response(b"not gzip", 200, {"Content-Encoding": "gzip"}), Response(packed, 200, {"Content-Encoding": "gzip"})
    )
    assert runs.each("a") == {"a": "unpacked"}
