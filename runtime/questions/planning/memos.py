"""Remembers what a method gave, for as long as its object lives."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

_Method = TypeVar("_Method", bound=Callable[..., Any])


def memoised(method: _Method) -> _Method:
    """A cache of a bound method makes a cycle, and a region's arrays must go as soon as the stream leaves it."""

    @wraps(method)
    def remembering(self: object, *arguments: object) -> Any:
        memo = vars(self).setdefault(method.__qualname__, {})
        if arguments not in memo:
            memo[arguments] = method(self, *arguments)
        return memo[arguments]

    return cast(_Method, remembering)
