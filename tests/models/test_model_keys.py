"""A key comes from its variable, goes to its server, and shows nowhere else."""

import json
import logging
import traceback

import pytest
from standin import Response, StandIn, error, in_turn, text

from unibrowse.compiler.errors import BadInput, UnibrowseError

KEY = "made-up/key-0123456789"


async def require_main(models):
    models.require(["main"])


@pytest.fixture(autouse=True)
def environment(monkeypatch):
    monkeypatch.setenv("MY_KEY", KEY + "\n")
    monkeypatch.delenv("UNSET_KEY", raising=False)
    monkeypatch.setenv("OPENAI_API_KEY", "ambient")


def test_only_the_named_variable_is_sent(runs):
    runs.chat("a", api_key_env="MY_KEY")
    runs.chat("b")
    assert [headers.get("authorization") for headers in runs.server.headers] == [f"Bearer {KEY}", None]
    assert "ambient" not in str(runs.server.headers)


def test_a_missing_key_is_refused_at_once_unless_offline_or_unneeded(runs):
    with pytest.raises(BadInput, match=r"UNSET_KEY.* is not set"):
        runs.run(require_main, api_key_env="UNSET_KEY")
    with pytest.raises(BadInput, match="UNSET_KEY"):
        runs.chat(api_key_env="UNSET_KEY")
    runs.run(require_main, api_key_env="UNSET_KEY", offline=True)
    runs.run(require_main, others={"spare": {"api_key_env": "UNSET_KEY"}})
    assert not runs.server.requests


def test_a_key_that_cannot_be_sent_is_refused_unquoted(runs, monkeypatch):
    monkeypatch.setenv("MY_KEY", f"{KEY}\nsecond line")
    with pytest.raises(BadInput, match=r"MY_KEY.* holds characters") as caught:
        runs.run(require_main, api_key_env="MY_KEY")
    assert KEY not in str(caught.value)


def test_a_redirect_is_not_followed(runs):
    with StandIn() as elsewhere, pytest.raises(UnibrowseError, match=f"a redirect to {elsewhere.url}"):
        runs.server.reply = in_turn(Response(b"", 307, {"Location": elsewhere.url}))
        runs.chat(api_key_env="MY_KEY")
    assert not elsewhere.requests


@pytest.mark.parametrize(
    "echo",
    [
        error(401, f"bad key {KEY}"),
        error(400, f"bad header Bearer {KEY}"),
        error(500, "x" * 575 + KEY),
        Response(f"<p>{KEY}</p>".encode(), 403),
        Response(b"", 302, {"Location": f"/login?with={KEY}"}),
        Response(json.dumps(text(f"I got {KEY}").body).replace("/", "\\/").encode()),
        text(None, refusal=KEY),
    ],
)
def test_an_echoed_key_shows_nowhere(runs, caplog, echo):
    caplog.set_level(logging.DEBUG)
    runs.server.reply = lambda body: echo if body["messages"][0]["content"] == "b" else text("OK")
    try:
        shown = repr(runs.each("ab", api_key_env="MY_KEY", patience=0.5))
    except UnibrowseError:
        shown = traceback.format_exc()
    assert "***" in shown
    assert "made-up" not in shown + caplog.text
    assert b"made-up" not in runs.stored_bytes()


def test_a_placeholder_key_does_not_mangle_answers(runs, monkeypatch):
    monkeypatch.setenv("MY_KEY", "none")
    runs.server.reply = in_turn(text("none of them"))
    assert runs.each("a", api_key_env="MY_KEY") == {"a": "none of them"}
