"""A plan: the steps that a spec asks for, each with a hash of all that shapes its output."""

import hashlib
import json
import textwrap
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from ..load import LoadedSpec
from ..tables import table

FORMAT_VERSION = 1


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True, separators=(",", ":")).encode()).hexdigest()


@dataclass(frozen=True)
class Step:
    id: str
    operator: str
    settings: dict[str, Any]
    """JSON values only."""
    inputs: tuple[str, ...]
    """The ids of the steps that it reads."""
    hash: str


@dataclass(frozen=True)
class Plan:
    name: str
    seed: int
    steps: tuple[Step, ...]
    """Each comes after its inputs."""
    source: LoadedSpec = field(compare=False, repr=False)

    @property
    def hash(self) -> str:
        return digest([FORMAT_VERSION, [step.hash for step in self.steps]])

    @property
    def file(self) -> Path:
        return self.source.path.with_suffix(".plan.json")

    def step(self, id: str) -> Step:
        """Raises KeyError for a step that is not planned."""
        return {step.id: step for step in self.steps}[id]

    def to_json(self) -> str:
        head = {"version": FORMAT_VERSION, "name": self.name, "seed": self.seed, "hash": self.hash}
        return json.dumps(head | {"steps": [asdict(step) for step in self.steps]}, indent=2, ensure_ascii=False) + "\n"

    def describe(self) -> str:
        """A plain-text table of the steps."""
        rows = [("step", "reads", "hash", "settings")]
        for step in self.steps:
            lines = [part for line in _lines(step.settings) for part in textwrap.wrap(line, 76, subsequent_indent="  ")]
            first, *others = lines or [""]
            rows += [(step.id, ", ".join(step.inputs), step.hash[:8], first), *(("", "", "", line) for line in others)]
        title = f"Plan {self.name}: {len(self.steps)} steps, seed {self.seed}, hash {self.hash[:8]}"
        return "\n".join([title, "", *table(rows)])


def _lines(settings: dict[str, Any], prefix: str = "") -> Iterator[str]:
    for key, value in settings.items():
        if isinstance(value, dict) and any(isinstance(inner, dict | list) for inner in value.values()):
            yield from _lines(value, f"{prefix}{key}.")
        elif text := briefly(value):
            yield f"{prefix}{key}: {text}"


def briefly(value: object) -> str:
    match value:
        case dict():
            return ", ".join(f"{key}={text}" for key, inner in value.items() if (text := briefly(inner)))
        case list():
            return f"[{', '.join(map(briefly, value))}]" if value else ""
        case str() if value.isprintable():
            return value
    return "" if value is None else json.dumps(value).removesuffix(".0")
