"""What shapes each step's calls, whatever the counts, with each file standing for its contents."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from ..planning.plan import Plan, digest
from ..prompts import built_in_prompts
from ..spec import Spec

_COUNTS = ("count", "quotas")
_UNSEEDED = ("world", "graph", "web", "file")
_QUICK_BYTES = 4_000_000

Contents = Callable[[Path], object]


@dataclass(frozen=True)
class Fingerprint:
    own: str
    """Of the step's settings alone."""
    whole: str
    """With the seed, and all the steps that it follows."""


def hash_of(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def stamp_of(path: Path) -> object:
    """Quick for a folder or a large file, which is not read."""
    status = path.stat()
    is_small = path.is_file() and status.st_size < _QUICK_BYTES
    return hash_of(path) if is_small else [status.st_size, status.st_mtime_ns]


def counts_of(spec: Spec) -> tuple[int | None, ...]:
    asked = None if spec.questions.takes_every_row else spec.questions.count
    return asked, *(section.count if section else None for section in (spec.cold_start, spec.select))


def with_contents(plan: Plan, contents: Contents) -> Callable[[Any], Any]:
    """Gives a function that puts, in JSON settings, each file's contents in place of its path."""
    source = plan.source
    prompts = {file: digest(source.prompts[name]) for name, file in source.spec.prompts.items()}
    operators = {operator.use for operator in source.spec.operators if ".py:" in operator.use}
    read = cache(lambda name: contents(source.path.parent / name))

    def replaced(value: Any) -> Any:
        match value:
            case dict():
                return {key: replaced(inner) for key, inner in value.items()}
            case list():
                return list(map(replaced, value))
            case str() if value in operators:
                file, _, name = value.rpartition(":")
                return {"contents": read(file), "class": name}
            case str() if value in source.files:
                return {"contents": prompts.get(value) or read(value)}
        return value

    return replaced


def fingerprints(plan: Plan, contents: Contents = stamp_of) -> dict[str, Fingerprint]:
    """By step id."""
    spec, replaced, found = plan.source.spec, with_contents(plan, contents), dict[str, Fingerprint]()
    prompts = digest(built_in_prompts())
    for step in plan.steps:
        settings = replaced({key: value for key, value in step.settings.items() if key not in _COUNTS})
        if step.id == "world" and spec.world.wikidata:  # The modes decide which pictures are imported.
            modes = sorted(spec.questions.picture_modes)
            settings["pictures"] = [modes, spec.questions.faces, spec.vision is not None] if modes else []
        own = digest([step.operator, settings])
        shared = None if step.id in _UNSEEDED else [plan.seed, prompts]
        found[step.id] = Fingerprint(own, digest([own, shared, [found[name].whole for name in step.inputs]]))
    return found
