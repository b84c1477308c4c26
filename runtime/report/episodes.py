"""Finds a question's trajectories in files that are far too large to hold, or even to parse."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import orjson

from ..output import Row
from ..results import Results

_FILES = ("trajectories.jsonl", "eval_trajectories.jsonl")
_QUESTION_ID = re.compile(rb'\{"question_id":("(?:[^"\\]|\\.)*")')
_MESSAGES = b',"messages":'
"""The last key of a row, and nearly all of its bytes. Inside a string its quotes would be escaped."""


@dataclass(frozen=True, slots=True)
class Place:
    """Where a trajectory lies."""

    file: Path
    start: int
    head: int
    """The bytes before its messages."""
    length: int

    def without_messages(self) -> Row:
        row: Row = orjson.loads(self._read(self.start, self.head) + b"}")
        return row

    def messages(self) -> bytes:
        """As JSON."""
        skipped = self.head + len(_MESSAGES)
        return self._read(self.start + skipped, self.length - skipped).rstrip()[:-1]

    def _read(self, start: int, length: int) -> bytes:
        with self.file.open("rb", buffering=0) as file:
            file.seek(start)
            return file.read(length)


def scan(file: Path) -> Iterator[tuple[str, Place]]:
    """Each row's question and place. A benchmark's rows have no messages, and are left out."""
    start = 0
    with file.open("rb", buffering=2**20) as lines:
        for line in lines:
            if (head := line.find(_MESSAGES)) >= 0 and (found := _QUESTION_ID.match(line)):
                yield orjson.loads(found[1]), Place(file, start, head, len(line))
            start += len(line)


def places_by_question(results: Results) -> dict[str, list[Place]]:
    places = defaultdict(list)
    for name in filter(results.has, _FILES):
        for question_id, place in scan(results.folder / name):
            places[question_id].append(place)
    return places
