"""The lines of a reply. Each starts with a mark of ours, so a page can neither start a line nor end the message."""

from .marks import escaped
from .web import Link

_LONGEST_TITLE = 300


def inline(text: str, longest: int = _LONGEST_TITLE) -> str:
    """Text that is safe inside a line: no line break, and no tag that a chat template or a trainer would act on."""
    text = " ".join(text.split())
    if len(text) > longest:  # Titles differ at either end.
        text = text[: longest // 2] + "…" + text[-(longest // 2 - 1) :]
    return escaped(text)


def linked(link: Link) -> str:
    """The last address in a line is the true one, whatever the text before it holds."""
    note = f" ({inline(link.note).replace('<', '‹')})" if link.note else ""
    return f"{inline(link.text)} <{link.address}>{note}"


def listed(link: Link) -> str:
    return f"- {linked(link)}"


def quoted(passage: str) -> str:
    return f"> {inline(passage, len(passage))}"
