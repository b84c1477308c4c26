"""Reads what a server sent: an answer, or a failure and what kind it is."""

import json
import re
import time
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from enum import Enum, auto
from typing import Any

import orjson

_DECODER = json.JSONDecoder(parse_constant=lambda _: None)
_ENCODER = json.JSONEncoder(ensure_ascii=False)
_LONGEST_WORDS = 600
_SHORTEST_REAL_KEY = 8
_QUOTA = re.compile(r"insufficient_quota|credit.balance|(spend|usage)_limit_exceeded|insufficient.balance", re.I)
_BAD_KEY = re.compile(r"invalid_api_key|API_KEY_INVALID|API key not valid|model_not_found")
_MODERATION = re.compile(r"moderation|flagged|content.?(filter|policy)", re.I)
_OVERFLOW = re.compile(
    r"context_length_exceeded|exceed_context_size_error|maximum context length|longer than the model's context length"
    r"|exceeds the maximum (allowed length|number of tokens)|maximum model length|prompt is too long"
    r"|but the model takes at most",
    re.I,
)


class Kind(Enum):
    FATAL = auto()
    """No request can succeed: the key, the quota, the address or the model's name."""
    REFUSED = auto()
    OVERFLOW = auto()
    BUSY = auto()
    FAULT = auto()
    ABSENT = auto()
    """Nothing that speaks the protocol is at the address."""


@dataclass(frozen=True, slots=True)
class Failure:
    kind: Kind
    words: str
    """The server's own, without the key."""
    retry_after: float = 0.0


@dataclass(frozen=True, slots=True)
class Answer:
    message: dict[str, Any]
    finish_reason: object
    usage: object


def outcome(status: int, content: bytes, key: str, retry_after: str = "") -> Answer | Failure:
    text = content.decode(errors="replace")
    body = _parsed(text, key)
    if isinstance(body, list) and body:
        body = body[0]
    choices = field(body, "choices")
    choice = choices[0] if isinstance(choices, list) and choices else None
    error = field(body, "error") or field(choice, "error")
    message, finish_reason = field(choice, "message"), field(choice, "finish_reason")
    if status == 200 and not error and finish_reason != "error":
        if isinstance(message, dict) or finish_reason == "content_filter":
            return Answer(message if isinstance(message, dict) else {}, finish_reason, field(body, "usage"))
        if body is None:
            return Failure(Kind.ABSENT, tidy(f"a reply that is not JSON: {text}", key))
    error = error or body or text
    code = field(error, "code")
    if status == 200 and str(code).isdecimal() and len(str(code)) == 3:
        status = int(code)
    whole = error if isinstance(error, str) else orjson.dumps(error).decode()
    words = field(error, "message") or field(error, "detail") or whole
    # A router's own message says only that its provider failed.
    words = f"HTTP {status}: {words} {field(field(error, 'metadata'), 'raw') or ''}"
    return Failure(_kind(status, whole), tidy(words, key), retry_seconds(retry_after))


def field(value: object, name: str) -> Any:
    return value.get(name) if isinstance(value, dict) else None


def tidy(words: str, key: str) -> str:
    """One short line, safe to show and to store."""
    if key:
        words = re.sub(re.escape(key) if len(key) >= _SHORTEST_REAL_KEY else rf"\b{re.escape(key)}\b", "***", words)
    return " ".join("".join(c if c.isprintable() else " " for c in words[:_LONGEST_WORDS]).split())


def _parsed(text: str, key: str) -> Any:
    """Encoding it afresh replaces lone surrogates, and undoes any escapes that would hide the key."""
    try:
        plain = _ENCODER.encode(_DECODER.decode(text))
        # A short key is a placeholder such as EMPTY, and a model may well say that word.
        if len(key) >= _SHORTEST_REAL_KEY:
            plain = plain.replace(_ENCODER.encode(key)[1:-1], "***")
        return orjson.loads(plain.encode(errors="replace"))
    except (ValueError, RecursionError):
        return None


def _kind(status: int, error: str) -> Kind:
    if status == 402 or _QUOTA.search(error) or _BAD_KEY.search(error):
        return Kind.FATAL
    if status == 429:
        # Such a request passes the account's limit for a minute by itself, so waiting does not help it.
        return Kind.FAULT if "Request too large" in error else Kind.BUSY
    if _OVERFLOW.search(error):
        return Kind.OVERFLOW
    if status in (400, 413, 422) or (status in (200, 403) and _MODERATION.search(error)):
        return Kind.REFUSED
    return Kind.FAULT if status < 300 or status >= 500 or status in (408, 409) else Kind.FATAL


def retry_seconds(retry_after: str) -> float:
    if re.fullmatch(r"[0-9]+(\.[0-9]+)?", retry_after):
        return float(retry_after)
    try:
        return max(0.0, parsedate_to_datetime(retry_after).timestamp() - time.time())
    except (ValueError, OverflowError):
        return 0.0
