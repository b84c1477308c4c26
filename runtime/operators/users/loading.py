"""Finds the operator classes that a spec names."""

import importlib
import inspect
import sys
from pathlib import Path
from types import ModuleType

from pydantic import ValidationError

from ....compiler.errors import BadInput
from ....compiler.hints import did_you_mean
from ....compiler.load import LoadedSpec
from ..operator import Operator


def users_operators(source: LoadedSpec) -> list[Operator]:
    modules: dict[str, ModuleType] = {}
    return [_load(source, number, modules) for number in range(len(source.spec.operators))]


def _load(source: LoadedSpec, number: int, modules: dict[str, ModuleType]) -> Operator:
    spec = source.spec.operators[number]
    place, _, name = spec.use.rpartition(":")

    def refuse(message: str, hint: str | None = None) -> BadInput:
        return BadInput(source.problem(("operators", number, "use"), message, hint))

    try:
        module = modules.get(place) or modules.setdefault(place, _import(place, source.path.parent))
    except (ImportError, SyntaxError) as error:
        raise refuse(f"{place} cannot be imported: {error}") from error
    classes = {
        key: value
        for key, value in vars(module).items()
        if isinstance(value, type) and issubclass(value, Operator) and not inspect.isabstract(value)
    }
    if name not in classes:
        hint = did_you_mean(name, classes) or "subclass unibrowse.Operator and give it an async `process` method"
        raise refuse(f'{place} has no operator "{name}"', hint)
    if not inspect.iscoroutinefunction(classes[name].process):
        raise refuse(f"{name}.process must be an `async def`")
    try:
        return classes[name].model_validate(spec.settings)
    except ValidationError as error:
        keys = ("operators", number, "settings")
        faults = ((fault["loc"], f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}") for fault in error.errors())
        raise BadInput(*(source.problem((*keys, *at), message) for at, message in faults)) from None


def _import(place: str, folder: Path) -> ModuleType:
    if not place.endswith(".py"):
        return importlib.import_module(place)
    file = folder / place
    module = sys.modules[f"unibrowse_user_{file.stem}"] = ModuleType(f"unibrowse_user_{file.stem}")
    module.__file__ = str(file)
    # Not through importlib, whose cached bytecode misses an edit of the same length within the same second.
    exec(compile(file.read_bytes(), file, "exec"), vars(module))
    return module
