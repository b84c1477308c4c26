"""Turns a draft into the folder of arrays that `World` opens.

Entities are numbered in order of id, so that neither the order of rows nor a file's format shapes the questions.
"""

from collections.abc import Mapping
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import orjson

from ...compiler.errors import BadInput, Problem
from ...compiler.sections.world import RelationSpec
from ..pictures.build import build_gallery
from .arrays import Array, distinct, save, save_groups, save_strings, starts_of
from .catalogue import known_name
from .draft import Draft
from .excerpt import save_excerpt
from .inference import implied
from .naming import iri_of, local_name, name_of
from .relations import Kind, Relation
from .traits import Locate, resolve_relations
from .world import reverse_steps

MAX_RELATIONS = 30_000
Facts = dict[str, tuple[Array, Array]]
"""By relation id: subjects, and their objects or values."""


def build_index(draft: Draft, given: Mapping[str, RelationSpec], locate: Locate, folder: Path) -> None:
    ids, facts = _numbered(draft)
    relations = _relations(draft, facts, given, locate)
    number = {id_: position for position, id_ in enumerate(ids)}
    names = _save_names(draft, ids, folder)
    _save_links(relations, facts, len(ids), folder)
    _save_values(relations, facts, len(ids), folder)
    _save_documents(draft, number, names, folder)
    (folder / "pictures").mkdir()
    build_gallery([(number[picture.entity], picture) for picture in draft.pictures], folder / "pictures")
    reverse = reverse_steps(relations)
    steps = {relation.id: 2 * position for position, relation in enumerate(relations)}
    steps |= {relation.inverse.id: reverse[steps[relation.id]] for relation in relations if relation.inverse}
    about = {
        "relations": [asdict(relation) for relation in relations],
        "doubts": _doubts(draft, number, steps, reverse),
        "excerpt": draft.excerpt and save_excerpt(draft.excerpt, number, steps, reverse, folder),
        "credits": draft.credits,
        "notes": draft.notes,
    }
    (folder / "about.json").write_bytes(orjson.dumps(about))


def _numbered(draft: Draft) -> tuple[list[str], Facts]:
    """The sorted ids of the entities that are in some fact or picture, and the facts by their positions."""
    pictured = [draft.entities[picture.entity] for picture in draft.pictures]
    links = np.frombuffer(draft.links, np.int32).reshape(-1, 3)
    value_keys = np.frombuffer(draft.value_keys, np.int32).reshape(-1, 2)
    used = np.zeros(len(draft.entities), bool)
    for entities in (links[:, 0], links[:, 2], value_keys[:, 0], pictured):
        used[entities] = True
    ids = sorted(id_ for id_, entity in draft.entities.items() if used[entity])
    position = np.zeros(len(draft.entities), np.int32)
    position[[draft.entities[id_] for id_ in ids]] = np.arange(len(ids))

    facts: Facts = {}
    for keys, objects in ((links, position[links[:, 2]]), (value_keys, np.frombuffer(draft.values))):
        order = np.argsort(keys[:, 1], kind="stable")
        starts = starts_of(keys[order, 1], len(draft.relations))
        for id_, relation in draft.relations.items():
            if len(rows := order[starts[relation] : starts[relation + 1]]):
                facts[id_] = position[keys[rows, 0]], objects[rows]
    return ids, facts


def _relations(draft: Draft, facts: Facts, given: Mapping[str, RelationSpec], locate: Locate) -> list[Relation]:
    if len(facts) > MAX_RELATIONS:
        message = f"the world has {len(facts):,} relations, and the limit is {MAX_RELATIONS:,}"
        raise BadInput(Problem(message, hint="are its columns in the order subject, relation, object?"))
    names = {id_: draft.labels.get(id_) or known_name(id_) or local_name(id_) for id_ in facts}
    kinds: dict[str, Kind] = {id_: draft.value_kinds.get(id_, "link") for id_ in facts}
    many = {
        id_: len(distinct(subjects.astype(np.int64) << 32 | objects.astype(np.int32))) > 1.1 * len(distinct(subjects))
        if kinds[id_] == "link"
        else False
        for id_, (subjects, objects) in facts.items()
    }
    # A symmetric or an inverse relation gains subjects that the table never listed.
    return [
        relation
        if relation.subject_noun or relation.symmetric or relation.inverse
        else replace(relation, subject_noun=draft.subject_nouns.get(relation.id))
        for relation in resolve_relations(names, kinds, many, draft.described, given, locate, draft.namespaces)
    ]


def _save_names(draft: Draft, ids: list[str], folder: Path) -> list[str]:
    has_labels = any(id_ in draft.labels for id_ in ids)
    names = [name_of(id_, draft.labels.get(id_), has_labels) for id_ in ids]
    table = {name: position for position, name in enumerate(sorted({"", *names}))}
    name_numbers = np.array([table[name] for name in names], np.int32)
    save(folder, name_numbers=name_numbers)
    save_groups(folder, "namesakes", name_numbers, np.arange(len(ids)), len(table))
    save_strings(folder, "names", table)
    save_strings(folder, "ids", ids)
    save_strings(folder, "iris", (iri_of(id_, "entity", draft.namespaces) for id_ in ids))
    aliases = [
        sorted({" ".join(alias.split()) for alias in draft.aliases.get(id_, ())} - {name, ""})
        for id_, name in zip(ids, names, strict=True)
    ]
    save_strings(folder, "aliases", map("\n".join, aliases))
    _save_confusables(table, names, aliases, folder)
    return names


def _save_confusables(table: dict[str, int], names: list[str], aliases: list[list[str]], folder: Path) -> None:
    """By name, the entities that have it as an alias, or as their name in another case."""
    spellings: dict[str, list[int]] = {}
    for name, number in table.items():
        spellings.setdefault(name.casefold(), []).append(number)
    pairs = [
        (number, entity)
        for entity, name in enumerate(names)
        for called in (name, *aliases[entity])
        for number in spellings.get(called.casefold(), ())
        if number != table[name]
    ]
    numbers, entities = np.array(pairs, np.int32).reshape(-1, 2).T
    save_groups(folder, "confusables", numbers, entities, len(table))


def _save_links(relations: list[Relation], facts: Facts, count: int, folder: Path) -> None:
    """Each link from both ends, sorted by entity, step and the entity at the other end."""
    nothing = np.empty(0, np.int32)
    ends: list[tuple[Array, Array]] = []
    for relation in relations:
        subjects, objects = facts[relation.id] if relation.kind == "link" else (nothing, nothing)
        if relation.inverse:
            inverse_subjects, inverse_objects = facts[relation.inverse.id]
            subjects, objects = np.append(subjects, inverse_objects), np.append(objects, inverse_subjects)
        subjects, objects = implied(relation, subjects, objects)
        back = np.argsort(objects, kind="stable")
        ends += [(subjects, objects), (nothing, nothing) if relation.symmetric else (objects[back], subjects[back])]
    sources = np.concatenate([nothing, *(source for source, _ in ends)])
    order = np.argsort(sources, kind="stable")
    steps = np.repeat(np.arange(len(ends), dtype=np.uint16), [len(source) for source, _ in ends])
    others = np.concatenate([nothing, *(other for _, other in ends)])
    save(folder, link_starts=starts_of(sources[order], count), link_steps=steps[order], link_others=others[order])
    holders = [distinct(source) for source, _ in ends]
    holder_steps = np.repeat(np.arange(len(ends)), [len(entities) for entities in holders])
    save_groups(folder, "holders", holder_steps, np.concatenate([nothing, *holders]), len(ends))


def _save_values(relations: list[Relation], facts: Facts, count: int, folder: Path) -> None:
    """Numbers and dates sorted by relation and value, and the rows that each entity has."""
    tables = [np.empty((0, 3))]
    for position, relation in enumerate(relations):
        if relation.kind != "link":
            subjects, values = facts[relation.id]
            tables.append(np.unique(np.column_stack([np.full(len(values), position), values, subjects]), axis=0))
    rows = np.concatenate(tables)
    entities = rows[:, 2].astype(np.int32)
    save(folder, value_relations=rows[:, 0].astype(np.int32), values=rows[:, 1].copy(), value_entities=entities)
    save_groups(folder, "value_rows", entities, np.arange(len(rows)), count)


def _doubts(draft: Draft, number: dict[str, int], steps: dict[str, int], reverse: list[int]) -> list[tuple[int, int]]:
    """The (entity, step) pairs whose neighbours are not known for sure."""
    doubts = {
        (number[entity], step)
        for subject, relation, object_ in draft.doubts
        if relation in steps
        for entity, step in ((subject, steps[relation]), (object_, reverse[steps[relation]]))
        if entity in number
    }
    return sorted(doubts)


def _save_documents(draft: Draft, number: dict[str, int], names: list[str], folder: Path) -> None:
    """A document that names no entity is about those that its title names."""
    named: dict[str, list[int]] = {document.title.casefold(): [] for document in draft.documents}
    for entity, name in enumerate(names):
        if name and name.casefold() in named:
            named[name.casefold()].append(entity)
    with (folder / "documents.jsonl").open("wb") as file:
        for document in sorted(draft.documents, key=lambda document: (document.title, document.text)):
            about = [number[document.entity]] if document.entity in number else named[document.title.casefold()]
            row = {"title": document.title, "text": document.text, "url": document.url, "about": about}
            file.write(orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE))
