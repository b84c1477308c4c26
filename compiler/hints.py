"""What to suggest in place of a word that is not one of the choices."""

from collections.abc import Collection, Iterable

from .secrets import quoted


def did_you_mean(word: str, choices: Iterable[str], limit: int = 3) -> str | None:
    """A hint that names the choices nearest to `word`, or None when none is near."""
    from rapidfuzz import fuzz, process

    near = process.extract(
        word, sorted(set(choices)), scorer=fuzz.ratio, processor=str.casefold, limit=limit, score_cutoff=60
    )
    return "did you mean " + " or ".join(f'"{choice}"' for choice, _, _ in near) + "?" if near else None


def suggestion(word: str, choices: Collection[str]) -> str:
    """The nearest choice, or failing that the choices themselves."""
    listed = ", ".join(map(quoted, list(choices)[:20])) + (", ..." if len(choices) > 20 else "")
    return did_you_mean(word, choices, limit=1) or f"choose from {listed}"
