"""A fault that lies between sections, each of which is valid alone."""

from typing import NamedTuple

from ..source.tree import Keys


class Conflict(NamedTuple):
    keys: Keys
    """Where the message points."""
    message: str
    hint: str | None = None
