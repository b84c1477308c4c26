"""A SPARQL endpoint, whose replies are taken whole or not at all.

Every query ends with a marker row that sorts last. So a reply that was capped without a word is known for what it is,
as is one that broke off or timed out. Such a batch is halved until its parts are answered.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from ....compiler.errors import UnibrowseError
from ...agent.policy import Outage
from ...calling.calls import Billed
from ...live.exchange import Request, Response
from ...live.http import Http
from ...live.mediawiki import is_wikimedia
from ...live.service import Refused, Service, failure
from ...models.budget import Bill
from ...models.outcomes import Failure, Kind, field
from ...tasks import for_each
from .vocabulary import DIRECT, ENTITY, PREFIXES

T = TypeVar("T")
Row = tuple[Any, ...]
"""Each term is an id, an IRI, UNKNOWN, None where unbound, or a literal as its text and language."""
UNKNOWN = "?"

MOST_ROWS = 100_000
_END = "end"
_PER_MINUTE, _PER_MINUTE_WITH_CONTACT = 20, 60
_CONCURRENCY = 2
_MOST_LOST_IN_A_ROW = 16
_TOO_MUCH = (413, 414, 500, 504)


@dataclass(frozen=True)
class Answer(Generic[T]):
    rows: list[Row]
    lost: list[T]
    """Those that the endpoint cannot answer for, even alone. No row is about them."""


class Endpoint:
    def __init__(
        self, http: Http, url: str, on_request: Callable[[], None] = lambda: None, patience: float = 300.0
    ) -> None:
        self._url, self._calls, self._on_request = url, http.calls, on_request
        if is_wikimedia(url):
            # One query at a time cannot pass the limit of 60 s of query time a minute.
            gate = http.gate(url, _PER_MINUTE_WITH_CONTACT if http.contact else _PER_MINUTE, 1)
        else:
            gate = http.gate(url, None, _CONCURRENCY)
        self._label = f"the SPARQL endpoint at {url}"
        self._service = Service(http, self._label, gate, patience, 90, 200_000_000, unfinished=Kind.REFUSED)
        self.lost = 0
        """How many look-ups it could not answer."""
        self._doubted: list[object] = []
        self._last_refusal = ""

    async def ask(self, columns: str, batches: Iterable[Sequence[T]], where: Callable[[Sequence[T]], str]) -> Answer[T]:
        """The rows of a pattern that `where` writes for any part of a batch, in no fixed order."""
        answer: Answer[T] = Answer([], [])
        terms: dict[object, object] = {}

        def shared(term: object) -> object:
            """Millions of rows repeat the same few terms."""
            term = tuple(term) if isinstance(term, list) else term
            return terms.setdefault(term, term)

        async def one(batch: Sequence[T]) -> None:
            reply = await self._halving(columns, batch, where, [0])
            answer.rows.extend(tuple(map(shared, row)) for row in reply["rows"])
            answer.lost.extend(batch[at] for at in reply["lost"])

        await for_each(batches, one, _CONCURRENCY)
        self.lost += len(answer.lost)
        return answer

    def take_the_blame(self) -> None:
        """For an import that came to nothing. Stops the run if failed queries may be why."""
        if self._doubted:
            self._calls.stop(
                f"{self._label} answers too few queries to import anything: {self._last_refusal}"
                "\n    run again to resume once it is less busy, or name another in world.wikidata.endpoint"
            )

    def confirm_losses(self) -> None:
        """A query is stored as too hard only once the import has done without it. The endpoint may just be busy."""
        while self._doubted:
            self._calls.confirm("web", self._doubted.pop())

    async def select(self, columns: str, where: str) -> list[Row] | None:
        """None where the endpoint cannot answer it."""
        answer = await self.ask(columns, [[where]], lambda batch: batch[0])
        return None if answer.lost else answer.rows

    async def check(self, where: str = "BIND(1 AS ?a)") -> list[Row]:
        """A trifling query, which is not stored. Where even that fails, the fault is the endpoint's."""
        try:
            return await self._send("?a", _query("?a", where))
        except Refused as error:
            raise UnibrowseError(f"{self._label} gives no whole reply, even to a trifling query: {error}") from None

    async def _halving(
        self, columns: str, batch: Sequence[T], where: Callable[[Sequence[T]], str], lost_in_a_row: list[int]
    ) -> Any:
        query = _query(columns, where(batch))
        request = {"sparql": self._url, "query": query}

        async def pay() -> Billed:
            reply = await answered()
            if reply["lost"]:
                self._doubted.append(request)
            return Billed(reply, Bill(""), is_provisional=bool(reply["lost"]))

        async def answered() -> dict[str, Any]:
            for tries_left in reversed(range(2 if len(batch) == 1 else 1)):
                try:
                    return {"rows": await self._send(columns, query), "lost": []}
                except Refused as refusal:
                    self._last_refusal = str(refusal)
                    await self._calls.sleep(0.1 * tries_left)
            if len(batch) == 1 or lost_in_a_row[0] >= _MOST_LOST_IN_A_ROW:
                await self.check()
                lost_in_a_row[0] += 1
                return {"rows": [], "lost": list(range(len(batch)))}
            half = len(batch) // 2
            first, second = [
                await self._halving(columns, part, where, lost_in_a_row) for part in (batch[:half], batch[half:])
            ]
            return {
                "rows": first["rows"] + second["rows"],
                "lost": first["lost"] + [half + at for at in second["lost"]],
            }

        reply = await self._calls.once("web", request, pay)
        if not reply["lost"]:
            lost_in_a_row[0] = 0
        self._on_request()
        return reply

    async def _send(self, columns: str, query: str) -> list[Row]:
        request = Request(self._url, headers={"Accept": "application/sparql-results+json"}, form={"query": query})
        try:
            rows = await self._service.ask(request, read_results)
        except Outage as error:
            self._calls.stop(f"{error}\n    run again to resume once it is up")
        if not rows or _END not in rows.pop():
            raise Refused("the reply lacks its last row")
        if len(rows) > MOST_ROWS:
            raise Refused(f"the reply has more than {MOST_ROWS:,} rows")
        names = columns.replace("?", "").split()
        return [tuple(map(row.get, names)) for row in rows]


def _query(columns: str, where: str) -> str:
    declared = "".join(f"PREFIX {name}: <{iri}>\n" for name, iri in PREFIXES.items() if re.search(rf"\b{name}:", where))
    return (
        f"{declared}SELECT {columns} ?{_END} WHERE {{\n"
        f"{{ SELECT {columns} WHERE {{\n{where}\n}} LIMIT {MOST_ROWS + 1} }}\n"
        f"UNION {{ BIND(1 AS ?{_END}) }}\n}} ORDER BY ?{_END}"
    )


def read_results(response: Response) -> list[dict[str, Any]] | Failure:
    """REFUSED is for a query that may do better in parts."""
    body = response.json()
    if response.status == 200:
        try:
            return [{name: _term(term) for name, term in row.items()} for row in body["results"]["bindings"]]
        except (AttributeError, KeyError, TypeError):
            return failure(response, f"no whole SPARQL results in JSON: {response.text[-200:]}", Kind.REFUSED)
    if response.status == 400:
        return failure(response, field(body, "exception"), Kind.FATAL)
    # QLever's 429 with an exception is a time-out. The one for too many requests is plain text.
    if response.status in _TOO_MUCH or (response.status == 429 and field(body, "exception")):
        return failure(response, field(body, "exception"), Kind.REFUSED)
    return failure(response)


def _term(term: dict[str, str]) -> str | list[str]:
    kind, value = term["type"], term["value"]
    if kind == "bnode" or (kind == "uri" and "/.well-known/genid/" in value):
        return UNKNOWN
    return (
        value.removeprefix(ENTITY).removeprefix(DIRECT) if kind == "uri" else [value, term.get("xml:lang", "").lower()]
    )
