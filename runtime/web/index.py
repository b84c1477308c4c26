"""BM25 over numbered entries, on tantivy. A query is only ever text, and equal scores go by number."""

from collections.abc import Iterable, Sequence
from functools import lru_cache, partial
from pathlib import Path
from typing import NamedTuple

import tantivy
from tantivy import Occur, Query

from .keys import query_keys, title_keys
from .terms import MOST_TERMS, telling, terms

_TITLE_BOOST = 3.0
_TERMS_KEPT = 10_000
# A ceiling, not an allocation: below it the index is one segment, which is the quickest to search.
_HEAP_BYTES = 2_000_000_000


class Entry(NamedTuple):
    title: str
    other_titles: Sequence[str]
    body: str
    """Terms, with white space between them."""


def _schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    builder.add_unsigned_field("number", fast=True)
    builder.add_text_field("key", tokenizer_name="raw", index_option="basic")
    for field in ("title", "body"):
        builder.add_text_field(field, tokenizer_name="whitespace", index_option="freq")
    return builder.build()


def build_index(entries: Iterable[Entry], folder: Path, heap_bytes: int = _HEAP_BYTES) -> None:
    folder.mkdir()
    writer = tantivy.Index(_schema(), str(folder)).writer(heap_bytes, num_threads=1)
    for number, (title, other_titles, body) in enumerate(entries):
        document = tantivy.Document()
        document.add_unsigned("number", number)
        for key in title_keys(title, other_titles):
            document.add_text("key", key)
        document.add_text("title", " ".join(telling(terms(" ".join([title, *other_titles])))))
        document.add_text("body", body)
        writer.add_document(document)
    writer.commit()
    writer.wait_merging_threads()


class Index:
    def __init__(self, folder: Path) -> None:
        index = tantivy.Index.open(str(folder))
        index.config_reader("manual")
        self._schema, self._searcher = index.schema, index.searcher()
        self.holding = lru_cache(_TERMS_KEPT)(partial(self._searcher.doc_freq, "body"))
        """How many entries have a term in their body."""
        self._clauses = lru_cache(_TERMS_KEPT)(self._clauses_for)

    def __len__(self) -> int:
        return self._searcher.num_docs

    def search(self, query: str, found: list[str], limit: int) -> list[int]:
        """The best entries for a query and its terms. Those titled by it, or by all before its first ";", lead."""
        numbers: dict[int, None] = {}
        for key in query_keys(query, found):
            if self._searcher.doc_freq("key", key):
                titled = Query.const_score_query(Query.term_query(self._schema, "key", key, "basic"), 1)
                numbers |= dict.fromkeys(self._best(titled, limit))
        clauses = [clause for term in telling(found)[:MOST_TERMS] for clause in self._clauses(term)]
        if clauses and len(numbers) < limit:
            numbers |= dict.fromkeys(self._best(Query.boolean_query(clauses), limit))
        return list(numbers)[:limit]

    def _clauses_for(self, term: str) -> list[tuple[Occur, Query]]:
        return [
            (Occur.Should, Query.boost_query(Query.term_query(self._schema, field, term, "freq"), boost))
            for field, boost in (("title", _TITLE_BOOST), ("body", 1.0))
            if self._searcher.doc_freq(field, term)
        ]

    def _best(self, query: Query, limit: int) -> list[int]:
        searcher, fetched = self._searcher, limit
        hits = searcher.search(query, fetched, count=False).hits
        if searcher.num_segments == 1:  # Its documents are in order of number, and tantivy breaks ties by that.
            return [address.doc for _, address in hits]
        # Segments come in any order, so every entry that ties for the last place has to be seen.
        while len(hits) == fetched and hits[-1][0] == hits[limit - 1][0]:
            fetched *= 8
            hits = searcher.search(query, fetched, count=False).hits
        numbers = searcher.fast_field_values("number", [address for _, address in hits])
        ranked = sorted((-score, int(number or 0)) for (score, _), number in zip(hits, numbers, strict=True))
        return [number for _, number in ranked[:limit]]
