"""What a picture's kind, such as "flag" or "album cover", says about it."""

import re
from functools import lru_cache

_FLAGS = "flag|ensign"
_DEVICES = "logo|emblem|coat of arms|crest|seal|badge"
_MARKS = f"{_DEVICES}|icon|symbol"
_FRONTS = "cover|poster"
_WORKS = "painting|artwork|stamp"


def is_flag(kind: str) -> bool:
    return _is_a(kind, _FLAGS)


def is_mark(kind: str) -> bool:
    """A design that may stand on any paper."""
    return _is_a(kind, _MARKS)


def is_work(kind: str) -> bool:
    """The picture is the entity itself."""
    return _is_a(kind, _WORKS)


def has_one_look(kind: str) -> bool:
    return _is_a(kind, _FLAGS, _MARKS, _FRONTS, _WORKS)


def belongs_to_entity(kind: str) -> bool:
    """It is called "the flag of X", where a painting or a photo shows X itself."""
    return _is_a(kind, _FLAGS, _MARKS, _FRONTS, "map|signature")


def is_one_of_many(kind: str) -> bool:
    return re.search("photo|picture|image|view", kind) is not None


def never_shows_face(kind: str) -> bool:
    return _is_a(kind, _FLAGS, _DEVICES, "signature")


def always_shows_face(kind: str) -> bool:
    return re.search("portrait|face|headshot|selfie", kind) is not None


@lru_cache(1024)
def _is_a(kind: str, *nouns: str) -> bool:
    """One word may come before the noun: "album cover" is a cover, but "photo of a flag" is no flag."""
    return re.fullmatch(rf"((?!photo)\w+ )?({'|'.join(nouns)})", re.sub(r"[-_\s]+", " ", kind.casefold())) is not None
