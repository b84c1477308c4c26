"""Recognises keys and passwords, so that neither a plan nor an error message repeats one."""

import re

_SECRET_WORD = r"(?:api[-_ ]?key|secret|password|authorization|token|\bkey|\bsig)"
_SECRET_NAME = re.compile(rf"{_SECRET_WORD}\Z", re.IGNORECASE)
_SECRET_TEXT = re.compile(
    rf"""
    (?: {_SECRET_WORD} | (?P<variable>key_env) ) ["']? [ \t]{{0,40}} [:=] \s* (?:[|>][-+]?\s+)?
        (?P<value> "[^"\n]*" | '[^'\n]*' | [^,}}\n]+ )
    | (?: :// | base_url["']?[:=][ \t]{{0,40}}+["']?+(?!\w+://) ) (?P<login> (?:(?!://|base_url).)+ ) @
    | \b (?P<key> (?:sk|hf|gsk|xai)[-_][\w-]{{16,}} )
    """,
    re.IGNORECASE | re.VERBOSE,
)


def names_secret(name: str) -> bool:
    return _SECRET_NAME.search(name) is not None


def is_variable_name(text: str) -> bool:
    """Some keys are valid names too, but their long runs of mixed characters give them away."""
    words = text.split("_")
    plain = all(len(word) < 20 or (word.isalpha() and word.isupper()) for word in words)
    return text.isascii() and text.isidentifier() and plain


def masked(text: str) -> str:
    """The text with stars in place of what may be secret. Every position stays as it was."""

    def mask(match: re.Match[str]) -> str:
        group = match.lastgroup or 0
        if match["variable"] and is_variable_name(match[group].strip("\"' ")):
            return match[0]
        start, end = match.span(group)
        return text[match.start() : start] + "*" * (end - start) + text[end : match.end()]

    return _SECRET_TEXT.sub(mask, text)


def quoted(text: str) -> str:
    """A user's text, fit to stand in a one-line message."""
    shown = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in masked(text[:1000]))
    return f'"{shown}"' if len(shown) <= 200 else f'"{shown[:200]}..."'
