"""When a query is a page's title. A query and a title that share a key match, and the earlier the key the closer."""

import re
from collections.abc import Iterable

from .terms import telling, terms

WAYS_TO_MATCH = 5
_SIGN = re.compile(r"[+#]|-(?=\d)")
_LONGEST_KEY = 1000


def query_keys(query: str, found: list[str]) -> tuple[str, ...]:
    """Those of the whole query, and then of all before its first ";"."""
    lead, _, rest = (query := " ".join(query.split())).partition(";")
    return _keys(query, found) + (_keys(lead.strip(), terms(lead)) if rest else ())


def title_keys(title: str, other_titles: Iterable[str] = (), wordings: Iterable[str] = ()) -> list[str]:
    """`wordings` are queries that ask for just this page, so long as their words keep their order."""
    exact, caseless, _, in_any_order, _ = _keys(title, terms(title))
    worded = (_wording_key(wording, terms(wording)) for wording in wordings)
    return [exact, caseless, in_any_order, *worded, *(_keys(other, terms(other))[-1] for other in other_titles)]


def _keys(text: str, found: list[str]) -> tuple[str, ...]:
    """Ever looser ways to be a title: letter for letter, in any case, as a wording, in any order, and as an alias."""
    text = text[:_LONGEST_KEY]
    words = " ".join(sorted(telling(found)))[:_LONGEST_KEY] or text
    return f"={text}", f"^{text.casefold()}", _wording_key(text, found), f"~{words}", f"@{words}"


def _wording_key(text: str, found: list[str]) -> str:
    """Terms have no signs, and UTC-04:00 is not UTC+04:00."""
    words = (term for term in found if term not in ("a", "an", "the"))
    return ">" + " ".join([*words, *_SIGN.findall(text)])[:_LONGEST_KEY]
