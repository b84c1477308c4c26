"""A model reads a page for the agent's query."""

import asyncio

from pydantic import BaseModel

from ...compiler.sections.live import SummarySpec
from ..calling.asking import Asker, in_json
from ..web.passages import passage_scores, term_line
from ..web.terms import telling, terms
from ..web.web import Page

PROMPT = "web_summary"
MOST_QUOTES = 5


class Summary(BaseModel):
    found: bool
    summary: str
    quotes: list[str]


async def summarise(page: Page, query: str, spec: SummarySpec, asker: Asker) -> Summary:
    """Only the quotes that are really on the page are kept. Raises NoAnswer."""
    passages = [line for line in page.lines if isinstance(line, str)]
    shown = await asyncio.to_thread(_nearest, passages, query, spec.page_chars)
    case = {
        "query": query,
        "title": page.link.text,
        "whole_page": len(shown) == len(passages),
        "text": "\n".join(shown),
    }
    said = await asker.ask(spec.model, PROMPT, case, in_json(Summary, lambda said: bool(said.summary.strip())))
    text, quotes = " ".join(passages), dict.fromkeys(" ".join(quote.split()) for quote in said.quotes)
    return said.model_copy(update={"quotes": [quote for quote in quotes if quote and quote in text][:MOST_QUOTES]})


def _nearest(passages: list[str], query: str, room: int) -> list[str]:
    """In the page's order. The opening is always among them, since it says what the page is about."""
    if sum(map(len, passages)) <= room:
        return passages
    scores, _ = passage_scores([*map(term_line, passages)], telling(terms(query)))
    ranked = sorted(range(len(passages)), key=lambda number: (number > 0, -scores.get(number, 0)))
    kept = [number for number in ranked if (room := room - len(passages[number])) >= 0]
    return [passages[number] for number in sorted(kept)]
