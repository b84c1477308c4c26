"""Gathers a spec's layers (the files it extends, itself, the overrides) and merges them into one tree."""

import re
from dataclasses import replace
from pathlib import Path

from ... import specs
from ..errors import BadInput, Problem
from ..hints import suggestion
from ..secrets import quoted
from ..sections.world import FACT_FILES
from .paths import find
from .reader import MAX_NESTING, read_source, read_tree
from .tree import Keys, Node, Source

MAX_FILES = 32
OVERRIDE = "--set"

_MIXES = (("questions", "modes"), ("questions", "depth"), ("split",))


class Layers:
    """Reads each file once, however many others extend it, so a shared base never undoes a file built on it."""

    def __init__(self, path: Path, problems: list[Problem]) -> None:
        self.folder = path.parent.resolve()
        self.names: list[str | Path] = []
        """The files, in the order that they were opened."""
        self.complete = True
        """False when a file could not be read, so that what seems to be missing may not be."""
        self.tree = Node({}, Source(path, "", self.folder), 0)
        self._problems = problems
        self._merged: set[Path] = set()
        self._add_file(self.folder / path.name, path, ())

    def override(self, text: str, number: int) -> None:
        """Applies `key.path=YAML`. In messages, its number stands for the line."""
        source = Source(OVERRIDE, text, self.folder, number)
        dotted, _, value = text.partition("=")
        keys = [Node(key[0].strip(), source, key.start()) for key in re.finditer(r"[^.]+", dotted)]
        try:
            if not value.strip() or len(keys) != dotted.count(".") + 1 or len(keys) > MAX_NESTING:
                hint = "for example questions.count=50, or wording=null to remove a key"
                raise BadInput(source.problem(0, "an override is written key.path=value", hint))
            if keys[0].value == "extends":
                raise BadInput(source.problem(0, "extends cannot be overridden", "write it in the spec"))
            layer = read_tree(source, self._problems, len(dotted) + 1)
            for key in reversed(keys):
                layer = Node({key.text: replace(layer, key=key)}, source, key.start, dotted=True)
            self.tree = replace(self.tree, value=_merge(self.tree, layer, ()).value)
        except BadInput as error:
            self._problems.extend(error.problems)

    def _add_file(self, path: Path, name: Path, above: tuple[Path, ...]) -> None:
        self.names.append(name)
        root = read_tree(read_source(path, name, path.parent), self._problems)
        if not isinstance(root.value, dict):
            message = "the spec is empty" if root.value is None else "a spec must be a mapping of keys to values"
            raise BadInput(root.problem(message, "the least it can be is world: {builtin: atlas}"))
        extends = root.at("extends")
        for base in extends.items if isinstance(extends.value, list) else [extends] * (extends.value is not None):
            try:
                self._add_base(base, (*above, path.resolve()))
            except BadInput as error:
                self._problems.extend(error.problems)
                self.complete = False
        # The name is that of the output folder, which a spec must not share with its base.
        own = {key: node for key, node in root.value.items() if key != "extends" and not (above and key == "name")}
        self.tree = _merge(self.tree, replace(root, value=own), ())
        self._merged.add(path.resolve())

    def _add_base(self, base: Node, above: tuple[Path, ...]) -> None:
        if not base.text.strip():
            raise BadInput(base.problem("extends takes a path, a shipped spec's name, or a list of them"))
        if re.fullmatch(r"[\w-]{1,100}", base.text) and not (base.source.folder / base.text).is_file():
            path = name = _shipped(base)
        else:
            path = find(base, base.text)
            name = Path(base.source.name).parent / Path(base.text).expanduser()
        if path.resolve() in above:
            raise BadInput(base.problem(f"{quoted(base.text)} makes a cycle: it leads back to this file"))
        if path.resolve() not in self._merged:
            if len(self.names) >= MAX_FILES:
                raise BadInput(base.problem(f"extends cannot join more than {MAX_FILES} files"))
            self._add_file(path, name, above)


def _shipped(base: Node) -> Path:
    shipped = specs.shipped()
    if base.text in shipped:
        return shipped[base.text]
    nearby = sorted(path.name for path in base.source.folder.glob(f"{base.text}.y*ml"))
    raise BadInput(
        base.problem(f"no shipped spec is named {quoted(base.text)}", suggestion(base.text, nearby or shipped))
    )


def _merge(base: Node | None, over: Node, keys: Keys) -> Node:
    if over.value is None:
        return replace(over, removes=base is not None and (base.value is not None or base.removes))
    if keys[:-1] == ("domains",) and isinstance(over.value, str):
        over = replace(over, value={"where": over})
    if not isinstance(over.value, dict):
        return over
    if over.dotted and base and isinstance(base.value, list):
        return _merge_item(base.value, over, keys)
    merged = dict(base.value) if base and isinstance(base.value, dict) and not _replaces(base, over, keys) else {}
    for key, node in over.value.items():
        merged[key] = _merge(merged.get(key), node, (*keys, key))
    return replace(over, value=merged, dotted=False)


def _merge_item(items: list[Node], over: Node, keys: Keys) -> Node:
    assert isinstance(over.value, dict)
    [(key, node)] = over.value.items()
    if key not in map(str, range(len(items))):
        message = f"{keys[-1]} is a list of {len(items)}, with no item {quoted(key)}"
        raise BadInput((node.key or node).problem(message, "items count from 0; to add one, set the whole list"))
    at = int(key)
    item = [] if node.value is None else [_merge(items[at], node, (*keys, at))]
    return replace(over, value=[*items[:at], *item, *items[at + 1 :]], dotted=False)


def _replaces(base: Node, over: Node, keys: Keys) -> bool:
    if keys == ("world",):
        old, new = base.entries, over.entries
        return ("builtin" in new and "builtin" not in old) or ("builtin" in old and any(k in new for k in FACT_FILES))
    return keys in _MIXES and not over.dotted
