"""From a YAML file to a checked Spec, with every fault reported at once."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from .checks.conflicts import conflicts
from .checks.references import cross_problems, expression_problems
from .checks.training import base_conflicts
from .checks.validation import validated
from .errors import BadInput, Problem
from .prompts import read_prompts, unknown_prompts
from .sections.marks import NamesModel, marked
from .source.layers import OVERRIDE, Layers
from .source.paths import missing_files, paths_from, with_paths_from
from .source.tree import Node
from .spec import Spec

DEFAULT_SPEC = "specs/default.yaml"


@dataclass(frozen=True)
class LoadedSpec:
    spec: Spec
    path: Path
    """The top file. Every path in `spec` is relative to its folder."""
    files: tuple[str, ...]
    """The files and folders that it names."""
    prompts: dict[str, str] = field(repr=False)
    """The text of every prompt, by name."""
    _tree: Node = field(repr=False)

    @property
    def models_used(self) -> set[str]:
        return {node.text for _, node, _ in marked(NamesModel, Spec, self._tree)} & self.spec.models.keys()

    def problem(self, keys: Sequence[str | int], message: str, hint: str | None = None, offset: int = 0) -> Problem:
        """A message at the value under `keys`, `offset` characters in, wherever it was written.

        A value that was left out is placed at the nearest section that was not.
        """
        return self._tree.nearest(keys).problem(message, hint, offset)


def load(path: str | Path = DEFAULT_SPEC, overrides: Sequence[str] = ()) -> LoadedSpec:
    """Reads a spec with all that it extends, then applies each `key.path=YAML`. Raises BadInput."""
    path = Path(path)
    if not os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises on some bad paths)
        raise BadInput(_no_spec(path))
    problems: list[Problem] = []
    try:
        layers = Layers(path, problems)
    except BadInput as error:
        raise BadInput(*problems, *error.problems) from None
    for number, override in enumerate(overrides, 1):
        layers.override(override, number)
    tree = layers.tree
    spec = validated(tree, path.stem, layers.complete, problems)
    problems += [*missing_files(tree), *unknown_prompts(tree), *expression_problems(tree, layers.complete)]
    if layers.complete:
        problems += cross_problems(tree)
        problems += [
            tree.nearest(keys).problem(message, hint) for keys, message, hint in (conflicts(spec) if spec else ())
        ]
    if problems or spec is None:
        raise BadInput(*_in_order(problems, [*layers.names, OVERRIDE]))
    spec, files = with_paths_from(layers.folder, spec, tree), tuple(paths_from(layers.folder, tree).values())
    if found := list(base_conflicts(spec, layers.folder)):
        raise BadInput(*(tree.nearest(keys).problem(message, hint) for keys, message, hint in found))
    return LoadedSpec(spec, path, files, read_prompts(spec.prompts, layers.folder), tree)


def _no_spec(path: Path) -> Problem:
    message = "this is not a spec file" if os.path.exists(path) else "no such spec file"  # noqa: PTH110
    hint = f"give a spec's path, or run `unibrowse init` to write {DEFAULT_SPEC}"
    nearby = sorted(str(file) for folder in (Path(), Path(DEFAULT_SPEC).parent) for file in folder.glob("*.y*ml"))
    return Problem(message, path, hint=hint + f"; here there is {', '.join(nearby[:5])}" * bool(nearby))


def _in_order(problems: list[Problem], files: list[str | Path | None]) -> list[Problem]:
    return sorted(dict.fromkeys(problems), key=lambda one: (files.index(one.file), one.line or 0, one.column or 0))
