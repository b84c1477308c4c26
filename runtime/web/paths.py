"""The local web's addresses: readable, and the same whenever the world is."""

import re
from collections import Counter
from collections.abc import Iterable
from urllib.parse import unquote

from ..world.accents import fold, unaccented

ROOT = "https://local.test/"
ARTICLES, NAMESAKES, PICTURE, ALIKE = "articles", "names", "picture", "alike"
UNNAMED = "unnamed"

_LONGEST_SLUG = 48
_HOST = re.compile(r"\A(?:(?:https?://)?local\.test)?/", re.IGNORECASE)


def slugs(names: Iterable[str], reserved: Iterable[str] = ()) -> list[str]:
    """One for each name, distinct even without case. Later ones of the same spelling end in ~2, ~3 and so on."""
    taken = Counter(reserved)
    made = []
    for name in names:
        slug = re.sub(r"\W+", "_", unaccented(name))[:_LONGEST_SLUG].strip("_") or UNNAMED
        taken[key := slug.casefold()] += 1
        made.append(slug if taken[key] == 1 else f"{slug}~{taken[key]}")
    return made


def path_of(address: str) -> list[str]:
    """The parts of a local address in lower case, however its host and its escapes are written. Else none."""
    path, is_local = _HOST.subn("", address)
    return fold(unquote(path)).rstrip("/").split("/") if is_local else []
