"""Finds the files that a spec names, and rewrites their paths from the top spec's folder."""

import os
import stat
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..errors import BadInput, Problem
from ..hints import did_you_mean
from ..secrets import quoted
from ..sections.marks import NamesFile, marked
from ..spec import Spec
from .tree import Keys, Node


def find(node: Node, written: str, folder_allowed: bool = False) -> Path:
    """Where a path in `node` leads. Raises BadInput if nothing of the right kind is there."""
    kind = "file or folder" if folder_allowed else "file"
    try:
        path = node.source.folder / Path(written).expanduser()
        mode = path.stat().st_mode
    except (FileNotFoundError, NotADirectoryError):
        raise BadInput(node.problem(f"no such {kind}: {quoted(written)}", _hint(node.source.folder, written))) from None
    except (OSError, ValueError, RuntimeError) as error:
        reason = error.strerror if isinstance(error, OSError) else "it is not a valid path"
        raise BadInput(node.problem(f"{quoted(written)} cannot be read: {reason}")) from None
    if stat.S_ISDIR(mode) and not folder_allowed:
        raise BadInput(node.problem(f"{quoted(written)} is a folder, not a file", "name the files in it"))
    if not (stat.S_ISREG(mode) or stat.S_ISDIR(mode)):
        raise BadInput(node.problem(f"{quoted(written)} is not an ordinary {kind}"))
    return path


def missing_files(tree: Node) -> Iterator[Problem]:
    named = [(node, node.text, mark.folder_allowed) for _, node, mark in _paths(tree)]
    uses = [operator.at("use") for operator in tree.at("operators").items]
    named += [(use, _operator_file(use.text), False) for use in uses]
    for node, written, folder_allowed in named:
        try:
            if written.strip():
                find(node, written, folder_allowed)
        except BadInput as error:
            yield from error.problems


def paths_from(folder: Path, tree: Node) -> dict[Keys, str]:
    """Every path in the spec, relative to `folder`, which must be free of symbolic links."""
    return {keys: _relative(find(node, node.text, True), folder) for keys, node, _ in _paths(tree)}


def with_paths_from(folder: Path, spec: Spec, tree: Node) -> Spec:
    changes = paths_from(folder, tree)
    for at, use in enumerate(operator.at("use") for operator in tree.at("operators").items):
        if file := _operator_file(use.text):
            changes["operators", at, "use"] = _relative(find(use, file), folder) + use.text.removeprefix(file)
    for keys, path in changes.items():
        spec = with_value(spec, keys, path)
    return spec


def _paths(tree: Node) -> Iterator[tuple[Keys, Node, NamesFile]]:
    return ((keys, node, mark) for keys, node, mark in marked(NamesFile, Spec, tree) if mark.is_path(node))


def with_value(whole: Any, keys: Keys, value: object) -> Any:
    if not keys:
        return value
    key, rest = keys[0], keys[1:]
    if isinstance(whole, tuple):
        return tuple(with_value(item, rest, value) if at == key else item for at, item in enumerate(whole))
    if isinstance(whole, dict):
        return whole | {key: with_value(whole.get(key), rest, value)}
    return whole.model_copy(update={key: with_value(getattr(whole, str(key)), rest, value)})


def _operator_file(use: str) -> str:
    place = use.rpartition(":")[0]
    return place if place.endswith(".py") else ""


def _relative(path: Path, folder: Path) -> str:
    # Links are kept, so that a plan does not depend on where they lead, unless a .. steps back out of one.
    relative = os.path.relpath(path, folder)
    if os.path.realpath(folder / relative) != os.path.realpath(path):
        relative = os.path.relpath(path.parent.resolve() / path.name, folder)
    return Path(relative).as_posix()


def _hint(folder: Path, written: str) -> str:
    if "://" in written:
        return "download it, and give its path"
    if "*" in written:
        return "patterns are not expanded: list each file"
    parts = Path(written).parts
    for at in reversed(range(len(parts))):
        try:
            names = [entry.name for entry in (folder / Path(*parts[:at]).expanduser()).iterdir()]
        except OSError:
            continue
        if parts[at] in names and at + 1 < len(parts):
            return f"{quoted(Path(*parts[: at + 1]).as_posix())} is not a folder"
        if near := did_you_mean(parts[at], set(names) - {parts[at]}, limit=1):
            return near + (f" (in place of {quoted(parts[at])})" if len(parts) > 1 else "")
        break
    return "a path is relative to the folder of the spec that names it"
