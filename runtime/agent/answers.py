"""Reads an agent's answer and matches it against the right one. This needs no model, so rewards can use it too."""

import re
import unicodedata
from collections.abc import Iterable

from ..world.accents import unaccented

_TAGGED = re.compile(r"<answer>((?:(?!<answer>).)*?)</answer>", re.DOTALL | re.IGNORECASE)
_THINKING = re.compile(r"\A.*</think>", re.DOTALL)
_ANNOUNCED = re.compile(r"\banswer\W{0,3}(?::|\bis\b:?)\s*(.+)\Z", re.IGNORECASE)
_ALTERNATIVES = re.compile(r"\bor\b|[/;|\n]|或", re.IGNORECASE)
_PARTS = re.compile(r"\bor\b|\band\b|[/;|\n,()]|或", re.IGNORECASE)
_ARTICLE = re.compile(r"\A[\W_]*(the|an?)[\s_]+(?=\W*\w)")
# A sign or a decimal point is part of a number, and C++ is not C.
_WORD = re.compile(r"(?:(?<!\w)-|(?<=utc)-|(?<=gmt)-)?\d+(?:\.\d+)?|[^\W\d_]+[+#]*")
_LONGEST = 20_000


def is_tagged(reply: str) -> bool:
    """Whether the reply gives just one answer, in the form asked for."""
    return len(_TAGGED.findall(_visible(reply))) == 1


def extracted(reply: str) -> str:
    """What is in the answer tags, or else what is announced as the answer, or else the whole reply."""
    reply = _visible(reply)
    if tagged := _TAGGED.findall(reply):
        return "\n".join(dict.fromkeys(answer.strip() for answer in tagged))
    announced = _ANNOUNCED.search(reply.rpartition("\n")[2])
    return announced[1] if announced else reply


def _visible(reply: str) -> str:
    return _THINKING.sub("", reply)[-_LONGEST:].strip()


def normalised(text: str) -> str:
    """Words alone: no case, accents, punctuation, thousands separators or leading article."""
    if not text.isascii():
        text = unaccented(text.replace("−", "-"))
        text = "".join(f"m{ord(c)}m" if unicodedata.category(c)[0] == "M" else c for c in text)
    text = re.sub(r"(?<=\d),(?=\d{3})|['’]|(?<=\b[a-z])\.", "", text.casefold().replace("&", " and "))
    return " ".join(_WORD.findall(_ARTICLE.sub("", text)))


def matches(given: str, right: Iterable[str]) -> bool | None:
    """Whether the answer is one of the right names, or None where only a reader could tell."""
    names = {normalised(name) or name.strip() for name in right}
    if not given.strip():
        return False
    if (normalised(given) or given.strip()) in names:
        return True
    parts = {normalised(part) for part in _PARTS.split(given)} - {""}
    if parts and parts <= names:
        return True
    alternatives = {normalised(part) for part in _ALTERNATIVES.split(given)} - {""}
    is_list_of_guesses = alternatives & names or (parts & names and len(parts - names) > 2)
    return False if is_list_of_guesses else None


def says(text: str, names: Iterable[str]) -> bool:
    """Whether the text holds one of the names, in whole words."""
    words = f" {normalised(text)} "
    # Chinese and Japanese put no space between words.
    return any((name if max(name) >= "\u2e80" else f" {name} ") in words for name in map(normalised, names) if name)
