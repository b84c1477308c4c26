"""Labels and aliases, and finding an entity by any of its names."""

import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from ....compiler.errors import Problem
from ....compiler.hints import did_you_mean
from ..draft import Draft
from .files import IS_CODE, Problems, loosely, tidy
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


def read_aliases(path: Path, draft: Draft, directory: "Directory") -> None:
    roles = {"id": (*ID_WORDS, "name"), "name": _OTHER_NAME_WORDS + _NAME_WORDS}
    unmatched: dict[str, None] = {}
    for name, others, _ in _named_rows(path, roles, draft.notes):
        is_exact = name in draft.relations or (IS_CODE.search(name) and name not in draft.entities)
        found = [] if is_exact else directory.named(name)
        _add_aliases(draft, found[0] if len(found) == 1 else name, others)
        if len(found) != 1 and name not in draft.relations:
            unmatched[name] = None
    if unmatched:
        example = next(iter(unmatched))
        draft.notes.append(f'{path.name}: ids that name no entity, or several: {len(unmatched)}, such as "{example}"')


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
    """Finds the entities that an alias, a picture or a document may be about."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft

    def named(self, name: str) -> list[str]:
        """The entity with this id, or else all those with this label."""
        return [name] if name in self._draft.entities else self._by_label.get(loosely(name), [])

    def find(self, name: str) -> list[str]:
        """As `named`, or else all those with this alias. Every alias must have been read."""
        return self.named(name) or self._by_alias.get(loosely(name), [])

    def suggest(self, name: str) -> str | None:
        entities, labels = self._draft.entities, self._draft.labels
        return did_you_mean(name, [*entities, *(labels[entity] for entity in entities if entity in labels)])

    @cached_property
    def _by_label(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for entity in self._draft.entities:
            for name in {loosely(entity), loosely(self._draft.labels.get(entity, entity))}:
                found.setdefault(name, []).append(entity)
        return found

    @cached_property
    def _by_alias(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for entity, aliases in self._draft.aliases.items():
            if entity in self._draft.entities:
                for name in set(map(loosely, aliases)):
                    found.setdefault(name, []).append(entity)
        return found
