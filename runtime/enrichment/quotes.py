"""Whether a quote is really on a page. The words and numbers must be the same, in order; their dress may differ."""

import re
from functools import lru_cache

from ..web.web import Page
from ..world.accents import fold

_FEWEST_WORDS = 2
_FOOTNOTE_OR_LINK_TARGET = re.compile(r"\[\d{1,3}\]|(?<=\])\(https?://[^\s)]{0,2000}\)")
_UNSPACED = "\u0e00-\u0eff\u3005\u3041-\u30ff\u3400-\u9fff\U00020000-\U0003134f"
_WORD = re.compile(rf"(?:(?<![^\s(])-)?\d+(?:[.,]\d+)*|[{_UNSPACED}]|[^\W\d_{_UNSPACED}]+")


def text_of_page(page: Page) -> str:
    """Its title, summary and lines, each on a line of its own."""
    lines = (line if isinstance(line, str) else line.text for line in page.lines)
    return "\n".join(filter(None, [page.link.text, page.summary, *lines]))


def words(text: str) -> list[str]:
    """Without case, accents or punctuation. A number stays whole, with its sign."""
    return _WORD.findall(fold(_FOOTNOTE_OR_LINK_TARGET.sub(" ", text)).replace("−", "-"))


def is_on_page(quote: str, page_text: str) -> bool:
    """One word alone is no quote."""
    return len(words(quote)) >= _FEWEST_WORDS and holds(page_text, quote)


def holds(text: str, part: str) -> bool:
    return (wanted := _spaced(part)).strip() != "" and wanted in _spaced(text)


@lru_cache(64)
def _spaced(text: str) -> str:
    return f" {' '.join(words(text))} "
