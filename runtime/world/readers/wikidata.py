"""Reads Wikidata's entity JSON: a dump with an entity on each line, or a saved reply of its API."""

import math
import re
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

from ....compiler.errors import Problem
from ..draft import pack_date
from .files import MAX_RECORD, MAX_ROW, Problems, open_text, read_lines, tidy
from .gathered import Gathered
from .names import add_label
from .records import json_lines, whole_json

_CREDIT = "Wikidata contributors, CC0"
_YEAR, _MONTH, _DAY = 9, 10, 11
_ENTITY_KEY = re.compile(r'"(?:claims|entities|labels)"\s*:\s*(?:\{|\[\])')
_TIME = re.compile(r"([-+]?\d+)-(\d\d)-(\d\d)")


def holds_entities(path: Path) -> bool:
    """Whether a JSON file starts as Wikidata's do. Any other is a table."""
    with open_text(path, []) as stream:
        return bool(_ENTITY_KEY.search(stream.read(MAX_ROW)))


def read_wikidata(path: Path, gathered: Gathered) -> None:
    with Problems() as problems:
        for line, record in _records(path, gathered.draft.notes, problems):
            try:
                for entity in _entities(record):
                    _read_entity(entity, gathered)
            except (AttributeError, KeyError, TypeError, ValueError) as error:
                cause = f"it has no {error}" if isinstance(error, KeyError) else "a field has the wrong type"
                problems.add(Problem(f"this is not a Wikidata entity: {cause}", path, line))
    if _CREDIT not in gathered.draft.credits:
        gathered.draft.credits.append(_CREDIT)


def _records(path: Path, notes: list[str], problems: Problems) -> Iterator[tuple[int, Any]]:
    lines = read_lines(path, MAX_RECORD, notes)
    head = list(islice(lines, 5))
    first = next((line.strip() for line in head if line.strip() not in ("", "[")), "]")
    if not first.endswith(("}", "},", "]")):  # Spread over many lines, so not a dump.
        yield 1, whole_json(chain(head, lines), path)
        return
    unclosed = False
    for number, line in enumerate(chain(head, lines), 1):
        text = line.strip().removesuffix(",")
        if text in ("[", "]"):
            unclosed = text == "["
        else:
            yield from json_lines([(number, text)], path, problems)
    if unclosed:
        notes.append(f"{path.name} has no closing ], so it may be only the start of a dump")


def _entities(record: Any) -> Any:
    if isinstance(record, list):
        return record
    return [each for each in record["entities"].values() if "missing" not in each] if "entities" in record else [record]


def _read_entity(entity: dict[str, Any], gathered: Gathered) -> None:
    id_ = entity["id"]
    if not entity.keys() & {"labels", "claims", "type"}:
        raise KeyError("claims")
    if not id_.startswith(("Q", "P")):
        return
    labels, aliases, claims = (entity.get(key) or {} for key in ("labels", "aliases", "claims"))
    for language in (gathered.world.language.lower(), "mul"):
        if language in labels:
            add_label(gathered.draft, id_, tidy(labels[language]["value"]))
        for alias in aliases.get(language, ()):
            gathered.draft.alias(id_, tidy(alias["value"]))
    if id_.startswith("Q"):
        for relation, statements in claims.items():
            best = "preferred" if any(each.get("rank") == "preferred" for each in statements) else "normal"
            for statement in statements:
                if statement.get("rank", "normal") == best:
                    _read_snak(id_, relation, statement["mainsnak"], gathered)


def _read_snak(subject: str, relation: str, snak: dict[str, Any], gathered: Gathered) -> None:
    if snak["snaktype"] == "somevalue" and snak.get("datatype", "wikibase-item") == "wikibase-item":
        gathered.draft.doubt(subject, relation)
    if "datavalue" not in snak:
        return
    kind, value = snak["datavalue"]["type"], snak["datavalue"]["value"]
    if kind == "wikibase-entityid" and value.get("entity-type", "item") == "item":
        gathered.draft.link(subject, relation, str(value.get("id") or f"Q{value['numeric-id']}"))
    elif kind == "quantity" and math.isfinite(amount := float(value["amount"])):
        unit = value["unit"].rpartition("/")[2]
        gathered.value(subject, relation, "number", amount, "" if unit in ("1", "Q199") else unit)
    elif kind == "time" and value["precision"] >= _YEAR and (time := _TIME.match(value["time"])):
        year, month, day = map(int, time.groups())
        precision = value["precision"]
        # Wikidata's JSON has no year 0.
        date = pack_date(year + (year < 0), month * (precision >= _MONTH), day * (precision >= _DAY))
        gathered.value(subject, relation, "date", date)
