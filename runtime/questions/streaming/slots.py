"""The places in the stream of candidates, and their keeping from one run to the next."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from io import BytesIO
from itertools import chain, islice
from pathlib import Path
from typing import Final, Literal, Self

from pydantic import TypeAdapter

from ....compiler.atomic import write_atomically
from ....compiler.sections.fields import Mode
from ...spool import Spool
from ..question import Question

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
    """Replays the slots that a file holds. Past them, it makes the stream again from its start.

    Leaving the `with` block keeps the stream as far as it was drawn, even where the run failed.
    """

    def __init__(self, file: Path, stream: Callable[[], Iterable[Slot]]) -> None:
        """The file's name must cover all that shapes the stream, its code included."""
        self._file, self._stream = file, stream
        self._live: Iterator[Slot] | None = None

    def __enter__(self) -> Self:
        # Held open, since another run may replace the file or prune it.
        self._kept = self._file.open("rb") if self._file.exists() else BytesIO()
        self._new = Spool(self._file.parents[1])
        return self

    def __iter__(self) -> Iterator[Slot]:
        replayed = 0
        for slot in map(TypeAdapter(Slot).validate_json, self._kept):
            replayed += 1
            yield slot
            if slot.is_last:
                return
        while True:
            self._live = self._live or islice(self._stream(), replayed + len(self._new), None)
            if not (fresh := next(self._live, None)):
                return
            self._new.add((len(self._new),), fresh)
            yield fresh

    def let_go(self) -> None:
        """Frees what the walk holds, which would have to be made again for any further slot."""
        self._live = None

    def __exit__(self, *_: object) -> None:
        with self._kept, closing(self._new):
            if self._new:
                self._kept.seek(0)
                self._file.parent.mkdir(exist_ok=True)
                write_atomically(self._file, chain(self._kept, self._new.lines()))
