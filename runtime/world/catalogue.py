"""What a relation means to a reader: from the catalogue where it is known, from its name where it is not."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import permutations
from typing import Literal

import yaml

from ...compiler.sections.world import RelationSpec
from .english import ARTICLES, PREPOSITIONS
from .phrasing.link_phrases import link_phrases, role
from .phrasing.relation_names import split_words
from .phrasing.units import split_unit
from .phrasing.value_phrases import date_phrase, number_phrase

Kind = Literal["link", "number", "date"]

_WIKIDATA_ID = re.compile(r"(?P<prefix>wdt?:|https?://www\.wikidata\.org/(?:entity|prop/direct)/)?(?P<id>P\d+)")
_ONE_OR_SEVERAL = re.compile(r"\[([^|]*)\|([^]]*)\]")
_SPELLINGS = {"neighbor": "neighbour", "neighboring": "neighbouring", "organisation": "organization"}


@dataclass(frozen=True)
class _Entry:
    name: str
    kind: Kind
    spec: RelationSpec
    inverse: str | None
    keys: frozenset[str]
    """All that it is called, normalised."""


@dataclass(frozen=True)
class _Match:
    entry: _Entry
    keeps_own_words: bool = False


def describe(id: str, name: str, kind: Kind, many: bool) -> RelationSpec:
    """The phrases and traits of a relation. `many` says that its subjects often have several objects."""
    name, unit = split_unit(name) if kind == "number" else (name, None)
    match = _find(id, name, kind)
    if match is None:
        # Nobody can read a clue about a bare property number.
        spec = RelationSpec(clue=False if _WIKIDATA_ID.fullmatch(name) else None)
    else:
        spec = match.entry.spec
        name = match.entry.name if _WIKIDATA_ID.fullmatch(name) else name
    fields = spec.model_dump(exclude_none=True)
    if match is None or match.keeps_own_words or spec.phrase is None:
        fields.pop("reverse_phrase", None)
        fields |= _from_name(name, kind, many or bool(spec.transitive)).model_dump(exclude_none=True)
    else:
        fields |= {key: _choose(fields[key], many) for key in ("phrase", "reverse_phrase") if key in fields}
    if fields.get("symmetric"):
        fields["reverse_phrase"] = fields["phrase"]
    return RelationSpec(**fields, unit=unit)


def known_name(id: str) -> str | None:
    """Wikidata's label for a property in the catalogue."""
    found = _WIKIDATA_ID.fullmatch(id)
    entry = _catalogue()[0].get(found["id"]) if found else None
    return entry.name if entry else None


def inverse_pairs(names: Mapping[str, str]) -> list[tuple[str, str]]:
    """The pairs among these link relations (id to name) that are each other's inverse, the better worded first."""
    ids = sorted(names)
    entries = {id: match.entry for id in ids if (match := _find(id, names[id], "link"))}
    candidates = [(a, b) for a, b in permutations(entries, 2) if entries[a].inverse == entries[b].name]
    sides: dict[tuple[str, bool], str] = {}
    for id in ids:
        is_type = id in entries and entries[id].spec.is_type
        if not is_type and not _WIKIDATA_ID.fullmatch(names[id]) and (side := role(names[id])):
            sides.setdefault(side, id)
    candidates += [(id, sides[part, False]) for (part, plain), id in sides.items() if plain and (part, False) in sides]
    pairs = []
    paired: set[str] = set()
    for pair in candidates:
        if paired.isdisjoint(pair):
            paired.update(pair)
            pairs.append(pair)
    return pairs


def _from_name(name: str, kind: Kind, many: bool) -> RelationSpec:
    if kind == "link":
        return link_phrases(name, many)
    return RelationSpec(phrase=number_phrase(name) if kind == "number" else date_phrase(name))


def _choose(template: str, many: bool) -> str:
    return " ".join(_ONE_OR_SEVERAL.sub(r"\2" if many else r"\1", template).split())


def _find(id: str, name: str, kind: Kind) -> _Match | None:
    by_id, by_name = _catalogue()
    key = _key(name, kind)
    if (found := _WIKIDATA_ID.fullmatch(id)) and (entry := by_id.get(found["id"])) and entry.kind == kind:
        # A bare P17 may be the user's own numbering, so its label has to agree.
        is_wikidatas = found["prefix"] or name == id or key in entry.keys
        if is_wikidatas:
            return _Match(entry)
    return by_name.get((kind, key))


def _key(name: str, kind: Kind) -> str:
    """A name without its case, plurals, articles and leading "is" or "has"."""
    words = [word.lower() for word in split_words(name)]
    if len(words) > 1 and words[0] in {"is", "was", "has"} and words[1:] != ["a"]:
        lead, *words = words
        if kind == "link" and lead != "has" and words[-1] not in PREPOSITIONS:
            words.append("of")  # "is capital" runs the other way from "has capital".
    words = [word for word in words if word not in ARTICLES] or words
    singulars = (re.sub(r"ies$", "y", word).removesuffix("s") for word in words)
    return " ".join(_SPELLINGS.get(word, word) for word in singulars)


@cache
def _catalogue() -> tuple[dict[str, _Entry], dict[tuple[Kind, str], _Match]]:
    by_id: dict[str, _Entry] = {}
    by_name: dict[tuple[Kind, str], _Match] = {}
    text = files(__package__).joinpath("catalogue.yaml").read_text(encoding="utf-8")
    for kind, entries in yaml.load(text, yaml.CSafeLoader).items():
        for name, fields in entries.items():
            id, inverse = fields.pop("id", None), fields.pop("inverse", None)
            others = {
                _key(other, kind): field == "like" for field in ("names", "like") for other in fields.pop(field, ())
            }
            entry = _Entry(name, kind, RelationSpec(**fields), inverse, frozenset({_key(name, kind), *others}))
            if id:
                by_id[id] = entry
            by_name.setdefault((kind, _key(name, kind)), _Match(entry))
            by_name |= {(kind, key): _Match(entry, own_words) for key, own_words in others.items()}
    return by_id, by_name
