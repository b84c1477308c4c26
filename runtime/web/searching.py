"""One search over the site's pages and the articles."""

from collections.abc import Iterator
from functools import cached_property
from heapq import merge
from itertools import islice
from math import log

from ..world.world import World
from .articles import Articles
from .index import Index
from .keys import WAYS_TO_MATCH, title_keys
from .lexicon import UNIT, Lexicon
from .query import UNTITLED, Query, RelationWords, fit_of
from .ranking import Ranked, Ranking
from .recent import Recent
from .site import Site
from .terms import telling, terms
from .web import Hit

_ARTICLE = -3
"""In the place of a step."""
_BYTES_OF_HITS, _BYTES_PER_HIT = 20_000_000, 600


class Searcher:
    def __init__(self, world: World, site: Site, lexicon: Lexicon, articles: Articles, index: Index) -> None:
        self._world, self._site, self._lexicon, self._articles, self._index = world, site, lexicon, articles, index
        self._hits: Recent[list[Hit]] = Recent(_BYTES_OF_HITS)

    @cached_property
    def _words(self) -> RelationWords:
        return RelationWords(self._site.ways_to_ask())

    def hits(self, text: str, limit: int) -> list[Hit]:
        if (hits := self._hits.get((text, limit))) is None:
            hits = self._search(text, limit)
            self._hits.keep((text, limit), hits, len(text) + _BYTES_PER_HIT * (1 + len(hits)))
        return hits

    def _search(self, text: str, limit: int) -> list[Hit]:
        query, (lead, _, rest) = Query(text, self._lexicon, self._words), text.partition(";")
        pages = self._pages(query, limit)
        if rest:
            titled = (p for p in self._pages(Query(lead, self._lexicon, self._words), limit) if p.closeness < UNTITLED)
            pages = sorted([*pages, *(page._replace(closeness=page.closeness + WAYS_TO_MATCH) for page in titled)])
        best = dict.fromkeys((page.number, page.step) for page in merge(pages, self._ranked_articles(query, limit)))
        wanted = list(query.weights)
        return [
            self._articles.hit(number, wanted) if step == _ARTICLE else self._site.hit(number, step, wanted)
            for number, step in islice(best, limit)
        ]

    def _pages(self, query: Query, limit: int) -> list[Ranked]:
        return Ranking(self._world, self._site, self._lexicon, query, limit).best()

    def _ranked_articles(self, query: Query, limit: int) -> Iterator[Ranked]:
        """They keep the order of BM25. To place them among the site's pages, they are scored as those are."""
        for number in self._index.search(query.text, query.found, limit) if len(self._articles) else ():
            of_title, score = telling(terms(title := self._articles.titles[number])), 0.0
            fit = fit_of(len(query.weights.keys() & of_title) / (len(of_title) or 1))
            for term, weight in query.weights.items():
                if term in of_title:
                    score += weight * fit
                elif self._articles.has(number, term) and (holding := self._index.holding(term)):
                    rarity = UNIT * (1 + log(len(self._articles) / holding))
                    score += min(weight, rarity)
            closeness = query.closeness(title_keys(title))
            yield Ranked(closeness, -score if closeness == UNTITLED else 0, (1,), number, _ARTICLE)
