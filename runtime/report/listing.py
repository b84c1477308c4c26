"""The report's list of questions, and the side files that hold what it shows of each on demand."""

from collections.abc import Iterator
from itertools import islice

import orjson

from ..output import Output, Row
from ..results import Results
from .episodes import Place
from .histories import Histories

MOST_LISTED = 100_000
"""Questions and rejected candidates. A browser cannot scroll through many more."""
MOST_COPIED = 128 * 2**20
"""Bytes of messages. The page reads the rest from the trajectories' own file, once the reader has picked it."""
_SIDE_FILE = 2 * 2**20
_LISTED = ("id", "question", "answer", "mode", "domain", "depth", "split")
_OF_EPISODES = ("sample", "agent", "step", "correct", "answer", "ended", "outage", "tokens")


class Listing:
    def __init__(self, results: Results, output: Output) -> None:
        self._results, self._output = results, output
        self._room = MOST_COPIED
        self._part, self._size = 0, 0
        self._details: list[bytes] = []

    def write(self) -> list[Row]:
        """Gives the list: the questions, then the candidates that never became one."""
        entries = list(self._questions())
        self._flush()
        made = {entry["id"] for entry in entries}
        rejected = (row | {"fate": "rejected"} for row in self._results.rows("rejected") if row["id"] not in made)
        return entries + list(islice(rejected, MOST_LISTED - len(entries)))

    def _questions(self) -> Iterator[Row]:
        histories = Histories(self._results)
        for question in islice(self._results.rows("questions"), MOST_LISTED):
            history = histories.of(question["id"])
            entry = {key: question.pop(key) for key in _LISTED} | history.measures()
            entry |= {"fate": history.fate, "proven": bool(question["sparql"]), "hidden": question["layers"][1:]}
            if history.rejections:
                entry |= history.rejections[-1]
            yield entry | {"at": [self._part, len(self._details)]}
            episodes = [self._episode(*episode) for episode in history.episodes]
            self._add(question | {"id": entry["id"], "episodes": episodes})

    def _episode(self, row: Row, place: Place) -> Row:
        shown = {key: row[key] for key in _OF_EPISODES} | {"calls": len(row["steps"])}
        self._room -= place.length
        if self._room >= 0:
            return shown | {"messages": orjson.Fragment(place.messages())}
        outline = [(step["tool"], *step["evidence"][:1]) for step in row["steps"]]
        return shown | {"outline": outline, "file": place.file.name, "bytes": [place.start, place.start + place.length]}

    def _add(self, detail: Row) -> None:
        self._details.append(orjson.dumps(detail))
        self._size += len(self._details[-1])
        if self._size >= _SIDE_FILE:
            self._flush()

    def _flush(self) -> None:
        """A script, as a page that is opened from disk may load nothing else."""
        if self._details:
            script = b"document.currentScript.details = [%b];\n" % b",\n".join(self._details)
            self._output.path(f"report/{self._part}.js").write_bytes(script)
            self._part, self._size, self._details = self._part + 1, 0, []
