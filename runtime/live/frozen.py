"""A snapshot, indexed so that it answers new queries too. It makes no call."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing
from importlib.metadata import version
from pathlib import Path
from typing import Any
from weakref import finalize

from ...compiler.planning.plan import digest
from ..web.index import Entry, Index, build_index
from ..web.passages import best_snippet, term_line
from ..web.terms import telling, terms
from .addresses import loosely
from .album import pictures_in
from .records import Result, Search, Visit, failed
from .snapshot import Snapshot

_DATABASE = "records.sqlite"
_SCHEMA = """
    PRAGMA journal_mode = OFF;
    CREATE TABLE searches (kind TEXT, query TEXT, record TEXT, PRIMARY KEY (kind, query));
    CREATE TABLE visits (address TEXT PRIMARY KEY, record TEXT);
    CREATE TABLE texts (place, is_snippet, address, title, text, UNIQUE (place, is_snippet, text));
    CREATE TABLE pages (number INTEGER PRIMARY KEY, place TEXT UNIQUE, address TEXT, title TEXT, text TEXT, terms TEXT);
    CREATE TABLE pictures (number INTEGER PRIMARY KEY, result TEXT);
"""
_NOT_KEPT = "it is not in this copy of the web"


class Frozen:
    def __init__(self, snapshot: Snapshot) -> None:
        store, runtime = snapshot.store, Path(__file__).parents[1]
        key = digest([snapshot.key, store.hash_of_code(runtime / "live", runtime / "web"), version("tantivy")])
        folder = store.folder_for("frozen", key, lambda into: _build(snapshot, into))
        self._database = sqlite3.connect(folder / _DATABASE, check_same_thread=False)
        finalize(self, self._database.close)
        self._pages, self._pictures = Index(folder / "pages"), Index(folder / "captions")

    async def search(self, query: str, limit: int, pictures: bool) -> Sequence[Result]:
        """A query that was sent to the live web gets the same results."""
        found = terms(query)
        if pictures:
            numbers = self._pictures.search(query, found, limit)
            rows = (self._row("SELECT result FROM pictures WHERE number = ?", number) for number in numbers)
            return [*self._recorded("image_search", query), *(Result.model_validate_json(row[0]) for row in rows)]
        return self._recorded("search", query) or [
            self._result(number, telling(found)) for number in self._pages.search(query, found, limit)
        ]

    async def search_by_picture(self, file: Path) -> Sequence[Result] | None:
        return self._recorded("reverse_image_search", file.name) or None

    async def visit(self, address: str, is_picture: bool) -> Visit:
        """Of a page that was only ever a search result, it gives the snippets."""
        row = self._row("SELECT record FROM visits WHERE address = ?", address)
        visit = Visit.model_validate_json(row[0]) if row else failed(address, _NOT_KEPT)
        if visit.fault and (
            page := self._row("SELECT address, title, text FROM pages WHERE place = ?", loosely(address))
        ):
            known, title, text = page
            if known != address and self._row("SELECT 1 FROM visits WHERE address = ?", known):
                return Visit(kind="visit", address=address, redirect=known)
            if not row:
                return Visit(kind="visit", address=known, title=title, passages=tuple(filter(None, text.split("\n"))))
        return visit

    def _result(self, number: int, wanted: list[str]) -> Result:
        address, title, text, found = self._row(
            "SELECT address, title, text, terms FROM pages WHERE number = ?", number
        )
        return Result(title=title, address=address, snippet=best_snippet(text.split("\n"), found.split("\n"), wanted))

    def _recorded(self, kind: str, query: str) -> Sequence[Result]:
        row = self._row("SELECT record FROM searches WHERE kind = ? AND query = ?", kind, query)
        return Search.model_validate_json(row[0]).results if row else ()

    def _row(self, query: str, *values: object) -> Any:
        return self._database.execute(query, values).fetchone()


def _build(snapshot: Snapshot, folder: Path) -> None:
    with closing(sqlite3.connect(folder / _DATABASE)) as database:
        database.executescript(_SCHEMA)
        for record in snapshot.records():
            if isinstance(record, Search):
                _add_search(database, record)
            else:
                _add_visit(database, record)
        build_index(_pages(database), folder / "pages")
        build_index(_captions(database, snapshot), folder / "captions")
        database.execute("DROP TABLE texts")
        database.commit()


def _add_search(database: sqlite3.Connection, search: Search) -> None:
    row = (search.kind, search.query, search.model_dump_json())
    database.execute("INSERT OR REPLACE INTO searches VALUES (?, ?, ?)", row)
    if search.kind == "search":
        rows = [(loosely(result.address), result.address, result.title, result.snippet) for result in search.results]
        database.executemany("INSERT OR IGNORE INTO texts VALUES (?, 1, ?, ?, ?)", rows)


def _add_visit(database: sqlite3.Connection, visit: Visit) -> None:
    how = "IGNORE" if visit.fault else "REPLACE"
    database.execute(f"INSERT OR {how} INTO visits VALUES (?, ?)", (visit.address, visit.model_dump_json()))
    if visit.passages and (link := visit.link):
        row = (loosely(link.address), link.address, link.text, "\n".join(visit.passages))
        database.execute("INSERT OR IGNORE INTO texts VALUES (?, 0, ?, ?, ?)", row)


def _pages(database: sqlite3.Connection) -> Iterator[Entry]:
    """One for each place, with its page's passages and then its snippets."""
    places = database.execute("SELECT DISTINCT place FROM texts ORDER BY place").fetchall()
    for number, (place,) in enumerate(places):
        query = "SELECT address, title, text FROM texts WHERE place = ? ORDER BY is_snippet, rowid"
        rows = database.execute(query, (place,)).fetchall()
        (address, title, _), lines = rows[0], [line for *_, text in rows for line in text.split("\n") if line]
        found = "\n".join(map(term_line, lines))
        row = (number, place, address, title, "\n".join(lines), found)
        database.execute("INSERT INTO pages VALUES (?, ?, ?, ?, ?, ?)", row)
        yield Entry(title, sorted({other for _, other, _ in rows} - {title}), found)


def _captions(database: sqlite3.Connection, snapshot: Snapshot) -> Iterator[Entry]:
    """A picture is found by its title, and less well by the queries that found it."""
    queries: dict[Result, dict[str, None]] = {}
    for _, result, query in pictures_in(snapshot.records(with_text=False)):
        queries.setdefault(result, {})[query] = None
    for number, (result, own) in enumerate(queries.items()):
        database.execute("INSERT INTO pictures VALUES (?, ?)", (number, result.model_dump_json()))
        yield Entry(result.title, (), term_line(" ".join(own)))
