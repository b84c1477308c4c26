"""The prompts, which are files. One is named after its step: `wording`, or `wording_check`."""

from collections.abc import Iterator, Mapping
from functools import cache
from importlib.resources import files
from pathlib import Path

from .errors import BadInput, Problem
from .hints import suggestion
from .secrets import quoted
from .source.tree import Node

_LONGEST = 1_000_000


@cache
def built_in_prompts() -> dict[str, str]:
    found = (file for file in files("unibrowse.specs").joinpath("prompts").iterdir() if file.name.endswith(".txt"))
    return dict(sorted((file.name.removesuffix(".txt"), file.read_text("utf-8").strip()) for file in found))


def read_prompts(overrides: Mapping[str, str], folder: Path) -> dict[str, str]:
    return built_in_prompts() | {name: _read(folder / file) for name, file in overrides.items()}


def unknown_prompts(tree: Node) -> Iterator[Problem]:
    for name, node in tree.at("prompts").entries.items():
        if name not in built_in_prompts():
            yield (node.key or node).problem(
                f"no prompt is named {quoted(name)}", suggestion(name, [*built_in_prompts()])
            )


def _read(path: Path) -> str:
    if path.stat().st_size > _LONGEST:
        raise BadInput(Problem(f"a prompt may have {_LONGEST:,} bytes at most", path))
    try:
        text = path.read_text("utf-8-sig").strip()
    except UnicodeDecodeError:
        raise BadInput(Problem("this prompt is not UTF-8 text", path, hint="save it as UTF-8")) from None
    if not text:
        raise BadInput(Problem("this prompt is empty", path))
    return text
