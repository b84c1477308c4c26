"""The settings in which two specs differ, each with the steps that it shapes."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from ..planning.lower import lower
from ..planning.plan import Plan, briefly, digest
from ..secrets import masked
from ..source.paths import with_value
from ..source.tree import Keys
from .fingerprints import Contents, fingerprints, hash_of, with_contents

COUNTS = {"questions.count": "questions", "cold_start.count": "cold_start", "select.count": "rollouts"}
"""The settings that say only how much a step does, each with its step."""
_MIXES = (("questions", "modes"), ("questions", "depth"))
_LONGEST = 70


@dataclass(frozen=True)
class Edit:
    key: str
    """As it is written in a spec: `questions.depth`."""
    old: Any
    new: Any
    """This and `old` are JSON. They are equal where a file's contents have changed."""
    steps: tuple[str, ...]
    """Those whose own settings it is among."""

    def __str__(self) -> str:
        if self.old == self.new:
            return f"{self.key}: the contents of {_shown(self.new)} have changed"
        old, new = (_one_depth(value) if self.key == "questions.depth" else value for value in (self.old, self.new))
        return f"{self.key}: {_shown(old)} -> {_shown(new)}"


def contents_for(old: Plan, new: Plan) -> Contents:
    """Reads only the files that the two do not share."""
    paths = ({(plan.source.path.parent / name).resolve() for name in plan.source.files} for plan in (old, new))
    shared = set.intersection(*paths)

    def contents(path: Path) -> object:
        if path.resolve() in shared:
            return str(path.resolve())
        if path.is_file():
            return hash_of(path)
        files = (Path(folder, name) for folder, _, names in os.walk(path) for name in names)
        return digest({str(file.relative_to(path)): hash_of(file) for file in files if file.is_file()})

    return contents


def edits(old: Plan, new: Plan, contents: Contents) -> list[Edit]:
    read_old, read_new, found = with_contents(old, contents), with_contents(new, contents), []
    for keys, before, after in _leaves((), old.source.spec, new.source.spec):
        plain = to_jsonable_python(before), to_jsonable_python(after)
        if read_old(plain[0]) != read_new(plain[1]):
            # Where only a file's contents differ, another name shows as well which steps read it.
            steps = _shaped_by(keys, f"~{after}" if before == after else after, old, new)
            found.append(Edit(".".join(map(str, keys)), *plain, steps))
    return found


def at_prices_of(new: Plan, old: Plan) -> Plan:
    """The old plan, so that a new price is not taken for more calls."""
    spec = old.source.spec
    for keys, _, price in _leaves((), spec, new.source.spec):
        if "price" in keys[2:4] and keys[0] in ("models", "web"):
            spec = with_value(spec, keys, price)
    return replace(old, source=replace(old.source, spec=spec))


def _leaves(keys: Keys, old: Any, new: Any) -> Iterator[tuple[Keys, Any, Any]]:
    if isinstance(old, BaseModel) and isinstance(new, BaseModel):
        old, new = dict(old), dict(new)
    if keys not in _MIXES and isinstance(old, dict) and isinstance(new, dict):
        for key in old | new:
            yield from _leaves((*keys, key), old.get(key), new.get(key))
    elif keys not in _MIXES and isinstance(old, tuple) and isinstance(new, tuple) and len(old) == len(new):
        for at, pair in enumerate(zip(old, new, strict=True)):
            yield from _leaves((*keys, at), *pair)
    else:
        yield keys, old, new


def _shaped_by(keys: Keys, value: Any, old: Plan, new: Plan) -> tuple[str, ...]:
    """Makes this edit alone, and sees which steps notice. A removal is undone instead."""
    if keys == ("seed",):
        return ()
    base, other = (new, old) if value is None else (old, new)
    if value is None:
        value = other.source.spec
        for key in keys:
            value = getattr(value, str(key)) if isinstance(value, BaseModel) else value[key]
    spec = base.source.spec.model_copy(update={"models": other.source.spec.models | base.source.spec.models})
    prompts = other.source.prompts | base.source.prompts
    before, after = (
        _settings(lower(replace(base.source, spec=one, prompts=prompts)))
        for one in (spec, with_value(spec, keys, value))
    )
    return tuple(step for step in after | before if before.get(step) != after.get(step))


def _settings(plan: Plan) -> dict[str, object]:
    prints = fingerprints(plan, str)
    return {step.id: (step.settings, prints[step.id].own) for step in plan.steps}


def _one_depth(depth: Any) -> Any:
    """`depth: 3` is read as the range from 3 to 3."""
    return depth[0] if isinstance(depth, list) and depth[0] == depth[-1] else depth


def _shown(value: Any) -> str:
    text = "(none)" if value is None else masked(briefly(value)) or "(empty)"
    text = f"{{{text}}}" if isinstance(value, dict) else text
    return text if len(text) <= _LONGEST else f"{text[: _LONGEST - 3]}..."
