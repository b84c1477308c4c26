"""A world's pictures, as `build_gallery` left them. Opening one needs no image library."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import orjson

LISTING = "gallery.json"


@dataclass(frozen=True)
class Picture:
    number: int
    """Its place in `Gallery.pictures`."""
    entity: int
    kind: str
    file: Path
    credit: str
    look_alikes: tuple[int, ...]
    """The entities that have a picture like this one, its own included, sorted."""
    seen: Mapping[str, str] = field(hash=False)
    """The colour of each attribute that is beyond doubt."""


class Gallery:
    def __init__(self, folder: Path) -> None:
        listing = orjson.loads((folder / LISTING).read_bytes())
        groups = [tuple(group) for group in listing["groups"]]
        self.pictures: Sequence[Picture] = tuple(
            Picture(
                n, row["entity"], row["kind"], folder / row["file"], row["credit"], groups[row["group"]], row["seen"]
            )
            for n, row in enumerate(listing["pictures"])
        )
        self._by_entity: dict[int, list[Picture]] = {}
        for picture in self.pictures:
            self._by_entity.setdefault(picture.entity, []).append(picture)

    def of(self, entity: int) -> Sequence[Picture]:
        return self._by_entity.get(entity, ())
