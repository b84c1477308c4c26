"""The places in the stream of candidates, and their keeping from one run to the next."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Final, Literal

import orjson
from pydantic import TypeAdapter

from ...compiler.planning.saving import write_atomically
from ...compiler.spec import Mode
from .question import Question

EXPLORED: Final = "explored"
Quota = tuple[Mode | Literal["explored"], str, int | None]
"""A mode, a domain and, where the spec gives a mix of depths, a depth. A range of depths is no quota.

Explored text questions have quotas of their own, by domain.
"""


@dataclass(frozen=True, slots=True)
class Slot:
    quota: Quota
    question: Question | None
    """None where the quota has starved."""
    walks: int
    """How many it took."""
    starved: tuple[tuple[Quota, str], ...]
    """Each mode, domain and depth of which the world was found here to have no more, and why."""
    is_last: bool
    """Everything has starved."""


class KeptSlots:
    """Replays the slots that a file holds. Past them, it makes the stream again from its start."""

    def __init__(self, file: Path, stream: Callable[[], Iterable[Slot]]) -> None:
        """The file's name must cover all that shapes the stream, its code included."""
        self._file, self._stream = file, stream
        self._lines = file.read_bytes().splitlines() if file.exists() else []
        self._kept = len(self._lines)

    def __iter__(self) -> Iterator[Slot]:
        for slot in map(TypeAdapter(Slot).validate_json, self._lines[: self._kept]):
            yield slot
            if slot.is_last:
                return
        for slot in islice(self._stream(), self._kept, None):
            self._lines.append(orjson.dumps(slot))
            yield slot

    def save(self) -> None:
        if len(self._lines) > self._kept:
            self._file.parent.mkdir(exist_ok=True)
            write_atomically(self._file, b"\n".join(self._lines))
