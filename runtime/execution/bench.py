"""What a piece of work may use, wherever it runs."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from ..agent.loop import Tools
from ..messages import picture_name
from ..storage.store import Store
from ..world.world import World


@dataclass(frozen=True)
class Bench:
    world: World
    store: Store
    """For pictures only."""
    tools: Callable[[], Tools]
    """Those of the local web."""

    def evidence_file(self, path: str) -> Path:
        """A picture that a question rests on: the world's own, or one that was found on the web."""
        own = self.world.picture_file(picture_name(path))
        return own if own.exists() else self.store.picture(picture_name(path))
