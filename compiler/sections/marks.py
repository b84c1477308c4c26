"""Marks on the spec's types for values that name something: a file or a model. Checks find them wherever they are."""

from collections.abc import Iterator
from dataclasses import dataclass
from types import UnionType
from typing import Annotated, Any, TypeVar, Union, get_args, get_origin

from pydantic import BaseModel

from ..source.tree import Keys, Node
from .fields import LISTED, Text

Mark = TypeVar("Mark")

SCRIPTED = "scripted"
CHECKPOINTS = ("base", "sft", "grpo")


@dataclass(frozen=True)
class NamesFile:
    folder_allowed: bool = False
    or_name: bool = False
    """Whether it may be a name instead, as on a model hub."""

    def is_path(self, node: Node) -> bool:
        return not self.or_name or node.text.startswith((".", "/", "~")) or (node.source.folder / node.text).is_dir()


@dataclass(frozen=True)
class NamesModel:
    built_in: tuple[str, ...] = ()
    """What may stand there besides a name under `models`."""


File = Annotated[Text, NamesFile()]
FileOrFolder = Annotated[Text, NamesFile(folder_allowed=True)]
FolderOrName = Annotated[Text, NamesFile(folder_allowed=True, or_name=True)]
Files = Annotated[tuple[File, ...], LISTED]
FilesOrFolders = Annotated[tuple[FileOrFolder, ...], LISTED]
ModelName = Annotated[str, NamesModel()]
AgentName = Annotated[str, NamesModel((SCRIPTED, *CHECKPOINTS))]


def marked(kind: type[Mark], hint: Any, node: Node, keys: Keys = ()) -> Iterator[tuple[Keys, Node, Mark]]:
    """Each text under `node`, whose type is `hint`, that has a mark of this kind."""
    origin, inner = get_origin(hint), get_args(hint)
    if origin is Annotated:
        yield from ((keys, node, mark) for mark in inner[1:] if isinstance(mark, kind) and isinstance(node.value, str))
        yield from marked(kind, inner[0], node, keys)
    elif origin in (Union, UnionType):
        for choice in inner:
            yield from marked(kind, choice, node, keys)
    elif origin is tuple:
        for at, item in enumerate(node.items):
            yield from marked(kind, inner[0], item, (*keys, at))
    elif origin is dict:
        for key, entry in node.entries.items():
            yield from marked(kind, inner[1], entry, (*keys, key))
    elif isinstance(hint, type) and issubclass(hint, BaseModel):
        for key, entry in node.entries.items():
            if field := hint.model_fields.get(key):
                yield from marked(kind, field.rebuild_annotation(), entry, (*keys, key))
