"""A run's live web and its frozen one."""

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial
from pathlib import Path

from ...compiler.errors import BadInput
from ...compiler.sections.live import LiveSpec
from ..services import Services
from ..web.web import Web
from .addresses import Blocklist
from .album import Album
from .backends import Backends, tools_used
from .fetcher import Fetcher
from .frozen import Frozen
from .snapshot import Snapshot, listing_in
from .summary import summarise
from .toolbox import RealToolbox
from .web import RealWeb, Source


def require(services: Services, kinds: Collection[str]) -> None:
    source, spec = services.source, services.source.spec
    _earlier(services)
    if "live" in kinds and spec.web.live is None:
        raise BadInput(source.problem(("web",), "there is no live web", "add web: {live: {search: wikipedia}}"))
    if "live" in kinds and spec.web.live and not services.calls.offline:
        Backends(services.http, spec.web.live, services.store).require(tools_used(spec))


def _earlier(services: Services) -> Path | None:
    folder = services.source.spec.web.frozen
    return listing_in(services.source.path.parent / folder) if folder else None


class RealWebs:
    def __init__(self, services: Services, local: Callable[[], Web] | None) -> None:
        """`local` opens the world's web, where the world has pictures."""
        self._services, self._local = services, local
        self._spec = live = services.source.spec.web.live or LiveSpec()
        self._fetcher = Fetcher(services, live)
        self.snapshot = Snapshot(services.store, Blocklist(live.block, live.block_benchmarks), _earlier(services))
        self._opened: dict[str, tuple[RealWeb, RealToolbox]] = {}

    def settle(self) -> None:
        self._fetcher.confirm_silences()
        if self._fetcher.used != self.snapshot.used:
            self.snapshot, self._opened = replace(self.snapshot, used=frozenset(self._fetcher.used)), {}

    def web(self, kind: str) -> RealWeb:
        return self._open(kind)[0]

    def toolbox(self, kind: str) -> RealToolbox:
        return self._open(kind)[1]

    def _open(self, kind: str) -> tuple[RealWeb, RealToolbox]:
        if kind not in self._opened:
            services, snapshot, summary = self._services, self.snapshot, self._spec.summary
            source: Source = self._fetcher if kind == "live" else Frozen(snapshot)
            web = RealWeb(source, Album(self._local, snapshot), snapshot.blocklist, services.store)
            reader = partial(summarise, spec=summary, asker=services.asker) if summary and kind == "live" else None
            self._opened[kind] = web, RealToolbox(web, services.store, services.source.spec.web, reader)
        return self._opened[kind]
