"""A hash of what a user's function would do: its code, and the values and functions that it uses."""

import asyncio
import inspect
import re
import sys
from collections.abc import Collection
from contextlib import suppress
from datetime import date
from enum import Enum
from functools import cache, partial
from numbers import Number
from pathlib import PurePath
from string import Template
from types import BuiltinFunctionType, FunctionType, MethodType, ModuleType
from typing import Any
from weakref import WeakKeyDictionary

from pydantic import BaseModel

from ...storage.store import key_of
from .bytecode import studied

_PLAIN = (str, int, float, bytes, Number, Enum, PurePath, date)
_LARGE_TABLE = 1000
_MOST_TABLES = 64
_Tables = dict[int, tuple[object, str]]
_tables_by_run: WeakKeyDictionary[asyncio.AbstractEventLoop, _Tables] = WeakKeyDictionary()
"""A large table is hashed once in a run."""


def fingerprint(function: object, fresh: Collection[str]) -> str:
    """`fresh` are the caller's own variables. They are no counters, so they count even if the function changes them."""
    home = getattr(function.func if isinstance(function, partial) else function, "__module__", None) or ""
    tables = _tables_by_run.setdefault(asyncio.get_running_loop(), {})
    walk, changed = _Walk(home.partition(".")[0], tables), []
    if isinstance(function, FunctionType):
        changes = studied(function.__code__).changes
        changed = [value for name, value in _closure(function).items() if name in fresh and (name,) in changes]
    return key_of(walk.form([function, changed])).hex()


class _Walk:
    def __init__(self, home: str, tables: _Tables) -> None:
        """`home` is a package that is the user's, even if it is installed."""
        self._home, self._tables = home, tables
        self._within: set[int] = set()
        self._seen: dict[tuple[object, int], int] = {}

    def form(self, value: object) -> object:
        """As JSON. A library's object, such as a client, is like None, which it may be until it is first used."""
        if isinstance(value, _PLAIN):
            return ascii(value)
        if (identity := id(value)) in self._tables:
            return self._tables[identity][1]
        if identity in self._within:
            return None
        self._within.add(identity)
        form = self._compound(value)
        self._within.remove(identity)
        if isinstance(value, dict | list | tuple | set | frozenset) and len(value) > _LARGE_TABLE:
            if len(self._tables) >= _MOST_TABLES:
                self._tables.clear()
            self._tables[identity] = value, (form := key_of(form).hex())
        return form

    def _compound(self, value: Any) -> object:
        match value:
            case FunctionType():
                return self._function(value, None)
            case MethodType(__func__=FunctionType() as function):
                return self._function(function, value.__self__)
            case dict():
                return {"keys": list(map(self.form, value)), "values": list(map(self.form, value.values()))}
            case list() | tuple():
                return list(map(self.form, value))
            case set() | frozenset():
                return sorted(key_of(self.form(item)).hex() for item in value)
            case partial():
                return self.form([value.func, value.args, value.keywords])
            case re.Pattern():
                return self.form([value.pattern, value.flags])
            case Template():
                return self.form(value.template)
            case property():
                return self.form(value.fget)
            case BuiltinFunctionType():  # It may be a text's `format`.
                return self.form([value.__name__, value.__self__])
            case ModuleType():
                return value.__name__
            case type():
                return self._class(value)
        if self._is_users(type(value).__module__):
            names = {*getattr(value, "__dict__", ()), *getattr(value, "__dataclass_fields__", ())}
            public = sorted(name for name in names if not name.startswith("_"))
            return self.form([type(value), {name: getattr(value, name, None) for name in public}])
        return self.form(value.__wrapped__) if inspect.getattr_static(value, "__wrapped__", None) else None

    def _function(self, function: FunctionType, owner: object) -> object:
        if not self._is_users(function.__globals__.get("__name__") or ""):
            return [function.__qualname__, self.form(vars(function).get("__wrapped__")), self.form(owner)]
        if (function, id(owner)) in self._seen:
            return self._seen[function, id(owner)]
        self._seen[function, id(owner)] = len(self._seen)
        code = function.__code__
        names: dict[str, object] = dict.fromkeys((*code.co_varnames, *code.co_cellvars, *code.co_freevars))
        names |= dict.fromkeys(code.co_varnames[:1], owner) | _closure(function)
        digest, reads, _ = studied(code)
        values = [self._reached(names.get(name, function.__globals__.get(name)), rest) for name, *rest in reads]
        return [digest, self.form(function.__defaults__), self.form(function.__kwdefaults__), values]

    def _reached(self, value: Any, attributes: list[str]) -> object:
        """Only what is read counts: `self.prompt` does not change with the operator's other settings."""
        for name in attributes:
            kind = value if isinstance(value, type) else type(value)
            if not self._is_users(value.__name__ if isinstance(value, ModuleType) else kind.__module__):
                break
            found = getattr(kind, name, None)
            if isinstance(found, property) and isinstance(found.fget, FunctionType):
                return self._function(found.fget, value)
            value = getattr(value, name, None)
        return self.form(value)

    def _class(self, kind: type) -> object:
        owners = [owner for owner in reversed(kind.__mro__) if self._is_users(owner.__module__)]
        members = {name: member for owner in owners for name, member in vars(owner).items()}
        kept = (name for name in sorted(members) if not name.startswith("_") or inspect.isroutine(members[name]))
        # A reply's schema is part of the prompt.
        fields = repr(kind.model_fields) if owners and issubclass(kind, BaseModel) else ""
        return [kind.__name__, re.sub(r" at 0x\w+", "", fields), self.form({name: members[name] for name in kept})]

    def _is_users(self, module: str) -> bool:
        package = module.partition(".")[0]
        return package != "unibrowse" and (package == self._home or not _is_library(package))


def _closure(function: FunctionType) -> dict[str, object]:
    values = {}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # It has no value yet.
            values[name] = cell.cell_contents
    return values


@cache
def _is_library(package: str) -> bool:
    place = str(getattr(sys.modules.get(package), "__spec__", ""))
    return package in sys.stdlib_module_names or bool(re.search(r"\b(site|dist)-packages\b", place))
