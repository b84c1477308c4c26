"""Text as search terms: stems with case and accents folded, and n-grams for scripts that are written without spaces."""

import re

from tantivy import Filter, TextAnalyzerBuilder, Tokenizer

from ..world.accents import unaccented
from ..world.english import word_set

STOP_WORDS = word_set("a an and are as at by for from has in is it of on or that the to was what which who with")
MOST_TERMS = 32
"""Of a query, the distinct terms that count."""
_PIECE = re.compile(r"[^\s;；:,|]+")
_UNSPACED = re.compile("[\u0e00-\u0eff\u3005\u3041-\u30ff\u3400-\u9fff\uac00-\ud7a3\U00020000-\U0003134f]+")
_ANALYSER = (
    TextAnalyzerBuilder(Tokenizer.simple())
    .filter(Filter.remove_long(200))
    .filter(Filter.ascii_fold())
    .filter(Filter.stemmer("english"))
    .build()
)


def terms(text: str) -> list[str]:
    if not text.isascii():
        text = _UNSPACED.sub(_grams, unaccented(text))
    return _ANALYSER.analyze(text.casefold())


def signs(text: str) -> list[str]:
    """Its pieces with no letter or digit, such as "???"."""
    return [piece for piece in _PIECE.findall(text) if not any(map(str.isalnum, piece))]


def name_terms(name: str) -> list[str]:
    """At least one, so that every name can be looked up."""
    return terms(name) or signs(name) or [""]


def telling(found: list[str]) -> list[str]:
    """Each term once, less the stop words unless there is nothing else."""
    distinct = dict.fromkeys(found)
    return [term for term in distinct if term not in STOP_WORDS] or list(distinct)


def _grams(run: re.Match[str]) -> str:
    characters = run[0]
    return " ".join(["", *characters, *map(str.__add__, characters, characters[1:]), ""])
