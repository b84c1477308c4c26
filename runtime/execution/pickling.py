"""Pickles an operator with its code, so that a worker needs neither its file nor the notebook that it came from."""

import functools
import io
import sys
from collections.abc import Callable
from typing import Any

import cloudpickle
from pydantic import BaseModel

_CACHED_FUNCTION = type(functools.cache(print))


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def __init__(self, file: io.BytesIO, module: str) -> None:
        super().__init__(file)
        self._module = module

    def reducer_override(self, value: Any) -> Any:
        # A cached function would go by its name alone. Each worker fills a cache of its own.
        if isinstance(value, _CACHED_FUNCTION) and value.__module__ == self._module:
            return _cached, (value.__wrapped__, value.cache_parameters())
        reduced = super().reducer_override(value)
        if isinstance(value, type) and issubclass(value, BaseModel) and reduced is not NotImplemented and reduced[2:]:
            # For a class that is defined in a function, pydantic keeps all of that function's variables.
            members, _ = reduced[2]
            members["__pydantic_parent_namespace__"] = None
        return reduced


def _cached(function: Callable[..., Any], parameters: dict[str, Any]) -> Any:
    return functools.lru_cache(**parameters)(function)


def pickled(operator: object) -> bytes:
    """A pickle of the operator and of all that it uses in its own module. Other modules go by name."""
    name, file = type(operator).__module__, io.BytesIO()
    is_ours_to_register = name in sys.modules and name not in cloudpickle.list_registry_pickle_by_value()
    if is_ours_to_register:
        cloudpickle.register_pickle_by_value(sys.modules[name])
    try:
        _Pickler(file, name).dump(operator)
    finally:
        if is_ours_to_register:
            cloudpickle.unregister_pickle_by_value(sys.modules[name])
    return file.getvalue()
