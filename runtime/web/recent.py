"""A cache that is bounded by the size of what it holds."""

from collections import OrderedDict
from collections.abc import Hashable
from typing import Generic, TypeVar

_Value = TypeVar("_Value")


class Recent(Generic[_Value]):
    def __init__(self, most_bytes: int) -> None:
        self._kept: OrderedDict[Hashable, tuple[_Value, int]] = OrderedDict()
        self._room = most_bytes

    def get(self, key: Hashable) -> _Value | None:
        if key not in self._kept:
            return None
        self._kept.move_to_end(key)
        return self._kept[key][0]

    def keep(self, key: Hashable, value: _Value, size: int) -> None:
        """Drops those used longest ago to make room, though never the newest."""
        if key not in self._kept:
            self._kept[key] = value, size
            self._room -= size
        while self._room < 0 and len(self._kept) > 1:
            self._room += self._kept.popitem(last=False)[1][1]
