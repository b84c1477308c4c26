"""A relation's name as words."""

import re

from ..english import ARTICLES, PREPOSITIONS, lemmas, word_set

_ACRONYMS = word_set("ceo cfo cto gdp hq")


def split_words(name: str) -> list[str]:
    """The words of snake_case, camelCase, kebab-case or plain text. Only acronyms keep their capitals."""
    name = re.sub(r"^[a-z]+:(?=\w)|[{}]", "", name)
    name = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|_", " ", name)
    name = name if " " in name else re.sub(r"(?i)(?<!\bco)-", " ", name)
    shouted = name.isupper() and len(name) > 3
    words = [word for part in name.split() if (word := part.strip(",.:;?"))]
    words = [word if word.isupper() and len(word) > 1 and not shouted else word.lower() for word in words]
    return [word.upper() if word in _ACRONYMS else word for word in words]


def is_english(words: list[str]) -> bool:
    content = [word for word in words if word not in PREPOSITIONS | ARTICLES]
    if not content:
        return bool(words)
    is_known = any(lemmas(word.removeprefix("co-")) or (word.isupper() and word.isalpha()) for word in content)
    return is_known or (words[-1] in {"of", "by", "with", "to", "from"} and "".join(words).isascii())


def quoted(name: str) -> str:
    return '"' + " ".join(re.sub(r'[{}_"]', " ", name).split()) + '"'
