"""A spec's models, by name."""

import gc
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Self

from ...compiler.errors import BadInput, Problem, UnibrowseError
from ...compiler.hints import did_you_mean
from ...compiler.sections.agent import ModelSpec
from ..calling.calls import Calls
from ..storage.store import Store
from .endpoint import Endpoint
from .server import Server

_OBJECTS_PER_COLLECTION = 30_000
"""At Python's usual threshold, a quarter of a call's processor time goes on collections that free nothing."""


class Models:
    """Leaving the context raises UnibrowseError where a model refused all of the few requests that it got."""

    def __init__(self, specs: Mapping[str, ModelSpec], calls: Calls, store: Store, seed: int) -> None:
        self._calls = calls
        self._endpoints: dict[str, Endpoint] = {}
        sharing: defaultdict[tuple[str, str | None], dict[str, ModelSpec]] = defaultdict(dict)
        for name, spec in specs.items():
            sharing[spec.base_url.rstrip("/"), spec.api_key_env][name] = spec
        for group in sharing.values():
            server = Server(list(group.values()), calls)
            self._endpoints |= {name: Endpoint(name, spec, server, calls, store, seed) for name, spec in group.items()}

    def __getitem__(self, name: str) -> Endpoint:
        if name not in self._endpoints:
            raise BadInput(Problem(f'`models` has no "{name}"', hint=did_you_mean(name, self._endpoints)))
        return self._endpoints[name]

    def require(self, names: Iterable[str]) -> None:
        """Refuses a missing key now, rather than after hours of other steps."""
        for server in [self[name].server for name in sorted(names)]:
            if not self._calls.offline:
                server.key()

    async def __aenter__(self) -> Self:
        self._thresholds = usual = gc.get_threshold()
        gc.set_threshold(usual[0] and max(usual[0], _OBJECTS_PER_COLLECTION))
        return self

    async def __aexit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        gc.set_threshold(*self._thresholds)
        if error_type and issubclass(error_type, UnibrowseError):
            await self._calls.finish()
        for endpoint in self._endpoints.values():
            await endpoint.server.close()
        for endpoint in self._endpoints.values():
            endpoint.refusals.finish(is_whole_run=error_type is None)
