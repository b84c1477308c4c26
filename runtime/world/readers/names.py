"""Labels and aliases, and finding an entity by any of its names."""

import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from ....compiler.errors import Problem, did_you_mean
from ..draft import Draft
from .files import Problems, tidy
from .tables import Roles, heading, read_tables

LABEL_WORDS = frozenset({"label", "name", "rdfs label", "pref label", "skos pref label"})
ALIAS_WORDS = frozenset({"alias", "aliases", "aka", "a k a", "also known as", "alt label", "skos alt label"})
ID_WORDS = ("id", "entity", "entity id", "qid", "item", "subject", "identifier", "iri", "uri", "key", "code", "node")
_NAME_WORDS = ("label", "name", *sorted(LABEL_WORDS), "entity name", "entity label", "item label", "title", "text")
_OTHER_NAME_WORDS = (*sorted(ALIAS_WORDS), "other name", "other names", "synonym", "synonyms")


def split_values(cell: str) -> list[str]:
    return [value for value in re.split("[|;]", cell) if value.strip()]


def add_label(draft: Draft, entity: str, name: str) -> None:
    """The first name is the label, and any other is an alias."""
    if name and draft.labels.setdefault(entity, name) != name:
        draft.alias(entity, name)


def read_labels(path: Path, draft: Draft) -> None:
    roles = {"id": ID_WORDS, "name": _NAME_WORDS, "aliases": _OTHER_NAME_WORDS}
    for entity, name, aliases in _named_rows(path, roles, draft.notes):
        add_label(draft, entity, name)
        if aliases:
            _add_aliases(draft, entity, aliases)


def read_aliases(path: Path, draft: Draft) -> None:
    roles = {"id": (*ID_WORDS, "name"), "name": _OTHER_NAME_WORDS + _NAME_WORDS}
    for entity, names, _ in _named_rows(path, roles, draft.notes):
        _add_aliases(draft, entity, names)


def _add_aliases(draft: Draft, entity: str, cell: str) -> None:
    for name in split_values(cell):
        draft.alias(entity, tidy(name))


def _named_rows(path: Path, roles: Roles, notes: list[str]) -> Iterator[tuple[str, str, str]]:
    for table in read_tables(path, notes):
        columns = table.find_header(roles, needed=("id", "name"))
        if columns is None:
            table.skip_title()
            columns = {"id": 0, "name": 1}
            line, first = table.sample[0]
            if heading(first[0]) in roles["id"] or heading("".join(first[1:2])) in roles["name"]:
                table.take_header()
            elif table.width > 2:
                table.note(line, "with no header, only the first two columns were read, as id and name")
        id_, name, aliases = columns["id"], columns["name"], columns.get("aliases")
        with Problems() as problems:
            for line, cells in table.rows(problems):
                if entity := tidy(cells[id_]):
                    yield entity, tidy(cells[name]), "" if aliases is None else cells[aliases]
                else:
                    problems.add(Problem("the id is blank", table.file, line, shown=" | ".join(cells)))


class Directory:
    """Finds the entities that a picture or a document may be about."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft

    def find(self, name: str) -> list[str]:
        """The entity with this id, or else all those with this label, or else all those with this alias."""
        if name in self._draft.entities:
            return [name]
        return self._by_label.get(name.casefold()) or self._by_alias.get(name.casefold(), [])

    def suggest(self, name: str) -> str | None:
        entities, labels = self._draft.entities, self._draft.labels
        return did_you_mean(name, [*entities, *(labels[entity] for entity in entities if entity in labels)])

    @cached_property
    def _by_label(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for entity in self._draft.entities:
            for name in {entity.casefold(), self._draft.labels.get(entity, entity).casefold()}:
                found.setdefault(name, []).append(entity)
        return found

    @cached_property
    def _by_alias(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for entity, aliases in self._draft.aliases.items():
            if entity in self._draft.entities:
                for name in {alias.casefold() for alias in aliases}:
                    found.setdefault(name, []).append(entity)
        return found
