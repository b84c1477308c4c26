"""What to suggest in place of a word that is not one of the choices."""

from collections.abc import Collection

from .errors import did_you_mean
from .secrets import quoted


def suggestion(word: str, choices: Collection[str]) -> str:
    """The nearest choice, or failing that the choices themselves."""
    listed = ", ".join(map(quoted, list(choices)[:20])) + (", ..." if len(choices) > 20 else "")
    return did_you_mean(word, choices, limit=1) or f"choose from {listed}"
