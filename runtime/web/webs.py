"""A run's webs, each opened when a step first asks for it."""

from functools import cached_property
from typing import TYPE_CHECKING

from ...compiler.sections.web import WebKind
from ..output import Output
from ..services import Services
from ..world.world import World
from .web import Web

if TYPE_CHECKING:
    from ..agent.loop import Tools
    from ..live.webs import RealWebs


class Webs:
    def __init__(self, world: World, services: Services) -> None:
        self._world, self._services, self._spec = world, services, services.source.spec.web

    @staticmethod
    def require(services: Services, *kinds: WebKind) -> None:
        """Refuses a missing key, contact or frozen web now, rather than after hours of other steps.

        Left out, `kinds` are those that the spec's steps use.
        """
        spec = services.source.spec
        if wanted := set(kinds or (section.web_in(spec.web) for section in spec.browsing().values())) - {"local"}:
            from ..live.webs import require

            require(services, wanted)

    def web(self, kind: WebKind) -> Web:
        return self._local if kind == "local" else self._real.web(kind)

    def toolbox(self, kind: WebKind) -> "Tools":
        return self._local_toolbox if kind == "local" else self._real.toolbox(kind)

    def settle(self) -> None:
        """Called between steps. From now on, the frozen web holds what has been fetched so far."""
        if self._spec.live:
            self._real.settle()

    def write(self, output: Output) -> None:
        """Ends a run that went well. Writes what it fetched, where the spec asks for that."""
        if live := self._spec.live:
            before = self._real.snapshot
            self.settle()
            # What `eval` fetched is left out: its queries quote the questions that a model is to be tested on.
            if live.freeze:
                (before if self._services.source.spec.eval else self._real.snapshot).write(output)

    @cached_property
    def _local(self) -> Web:
        from .opening import open_web

        return open_web(self._world, self._services.store)

    @cached_property
    def _local_toolbox(self) -> "Tools":
        from ..tools.tools import Toolbox

        return Toolbox(self._local, self._services.store, self._spec)

    @cached_property
    def _real(self) -> "RealWebs":
        from ..live.webs import RealWebs

        return RealWebs(self._services, (lambda: self._local) if self._world.gallery.pictures else None)
