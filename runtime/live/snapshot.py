"""What had been fetched at one moment, and the folder that carries it from one run to another."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import orjson
from pydantic import ValidationError

from ...compiler.errors import BadInput, Problem
from ..models.outcomes import field
from ..output import Output, json_lines
from ..pictures.files import PictureError, open_picture
from ..storage.store import Store, key_of
from .addresses import Blocklist
from .records import RECORD, Record, Search, Visit

FORMAT_VERSION = 1
FOLDER, LISTING, PICTURES = "web", "web.jsonl", "pictures"


class Used(NamedTuple):
    kind: str
    subject: str
    key: bytes
    """Of its reply in the store."""
    has_text: bool


def listing_in(path: Path) -> Path:
    """Takes a frozen web's folder, or the output folder that holds it. Refuses any other."""
    hint = "name the web folder of a run with web.live.freeze"
    file = next((file for file in (path, path / LISTING, path / FOLDER / LISTING) if file.is_file()), None)
    if file is None:
        raise BadInput(Problem(f"this is not a frozen web: it has no {LISTING}", path, hint=hint))
    with file.open("rb") as stream:
        try:
            found = field(orjson.loads(stream.readline(1000).decode("utf-8-sig")), "format")
        except ValueError:
            found = None
    if found != FORMAT_VERSION:
        fault = f"this frozen web has format {found}, from a newer unibrowse" if found else "this is not a frozen web"
        raise BadInput(Problem(fault, file, 1, hint=hint))
    return file


@dataclass(frozen=True)
class Snapshot:
    store: Store
    blocklist: Blocklist
    earlier: Path | None
    """The listing that another run wrote."""
    used: frozenset[Used] = frozenset()

    @cached_property
    def key(self) -> str:
        keys = hashlib.sha256(b"".join(sorted(used.key for used in self.used))).hexdigest()
        earlier = self.earlier and self.store.hash_of(self.earlier)
        return key_of(keys, earlier, self.blocklist.sites, self.blocklist.benchmarks).hex()

    def records(self, with_text: bool = True) -> Iterator[Record]:
        """In an order that owes nothing to timing, with their pictures in the store, and with nothing blocked."""
        replies = (self.store.reply(used.key) for used in sorted(self.used) if with_text or not used.has_text)
        own = (RECORD.validate_json(reply) for reply in replies if reply)
        for record in chain(self._read(self.earlier) if self.earlier else (), own):
            if isinstance(record, Search):
                results = (
                    result for result in record.results if not self.blocklist.blocks(result.address, result.title)
                )
                yield record.model_copy(update={"results": tuple(results)})
            elif not self.blocklist.blocks(record.redirect or record.address, record.title):
                yield record

    def write(self, output: Output) -> None:
        def rows() -> Iterable[object]:
            yield {"format": FORMAT_VERSION}
            for record in self.records():
                if isinstance(record, Visit) and record.picture:
                    output.copy(f"{FOLDER}/{PICTURES}/{record.picture}", self.store.picture(record.picture))
                yield record.as_json()

        output.write(f"{FOLDER}/{LISTING}", json_lines(rows()))

    def _read(self, file: Path) -> Iterator[Record]:
        with file.open("rb") as stream:
            for number, line in enumerate(stream, 1):
                if number == 1 or line.isspace():
                    continue
                try:
                    record = RECORD.validate_json(line)
                    if isinstance(record, Visit) and record.picture and not self.store.picture(record.picture).exists():
                        self._bring(file.parent / PICTURES / record.picture)
                except ValidationError as error:
                    first = error.errors()[0]
                    fault = ": ".join([*map(str, first["loc"][1:]), first["msg"]])
                    raise BadInput(Problem(f"this is not a record of a frozen web: {fault}", file, number)) from None
                except PictureError as error:
                    raise BadInput(Problem(f"cannot use this record's picture: {error}", file, number)) from None
                yield record

    def _bring(self, picture: Path) -> None:
        open_picture(picture)
        if self.store.keep_picture(picture.read_bytes(), picture.suffix) != picture.name:
            raise PictureError("it has been changed")
