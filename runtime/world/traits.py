"""Settles each relation's traits and phrases: the spec's word first, then the source's, then the catalogue's."""

from collections.abc import Callable, Mapping

from ...compiler.errors import BadInput, Problem
from ...compiler.hints import did_you_mean
from ...compiler.sections.world import RelationSpec
from .catalogue import describe, inverse_pairs
from .naming import iri_of
from .relations import Inverse, Kind, Relation, identifier

Locate = Callable[[tuple[str, ...], str, str | None], Problem]
"""Places a message and a hint at a value in the spec."""


def resolve_relations(
    names: Mapping[str, str],
    kinds: Mapping[str, Kind],
    many: Mapping[str, bool],
    described: Mapping[str, RelationSpec],
    given: Mapping[str, RelationSpec],
    locate: Locate,
    namespaces: Mapping[str, str] | None,
) -> list[Relation]:
    """One relation for each id in `names`, in order of id, less those that become another's inverse."""
    given_by_id = _by_id(given, names, kinds, locate)
    stated = {id_: _fields(described.get(id_)) | _fields(given_by_id.get(id_)) for id_ in sorted(names)}
    traits = {id_: _fields(describe(id_, names[id_], kinds[id_], many[id_])) for id_ in stated}
    for id_, fields in stated.items():
        if "phrase" in fields:  # Someone's own wording may mean something else than the catalogue's.
            traits[id_].pop("reverse_phrase", None)
        traits[id_] |= fields

    links = {id_: names[id_] for id_ in stated if kinds[id_] == "link"}
    pairs = [(str(other), id_) for id_ in links if (other := traits[id_].pop("inverse_of", None)) in links]
    inverse_of: dict[str, str] = {}
    folded: set[str] = set()
    for kept, other in [*pairs, *inverse_pairs(links)]:
        if kept == other:
            traits[kept]["symmetric"] = True
        elif not {kept, other} & {*inverse_of, *folded}:
            inverse_of[kept] = other
            folded.add(other)
            traits[kept] = _merged(traits[kept], traits[other], "phrase" in stated[other])

    def relation(id_: str) -> Relation:
        other = inverse_of.get(id_)
        inverse = Inverse(other, iri_of(other, "relation", namespaces), names[other]) if other else None
        traits[id_].pop("inverse_of", None)
        iri = iri_of(id_, "relation", namespaces)
        return Relation(id_, iri, names[id_], kinds[id_], inverse=inverse, **traits[id_])  # type: ignore[arg-type]

    return [relation(id_) for id_ in stated if id_ not in folded]


def _fields(spec: RelationSpec | None) -> dict[str, object]:
    return spec.model_dump(exclude_none=True) if spec else {}


def _merged(kept: dict[str, object], inverse: dict[str, object], inverse_was_worded: bool) -> dict[str, object]:
    merged = {"reverse_phrase": inverse["phrase"]} | kept
    if inverse_was_worded:
        merged["reverse_phrase"] = inverse["phrase"]
    merged |= {trait: True for trait in ("symmetric", "transitive") if inverse.get(trait)}
    return merged | ({"clue": False} if inverse.get("clue") is False else {})


def _by_id(
    given: Mapping[str, RelationSpec], names: Mapping[str, str], kinds: Mapping[str, Kind], locate: Locate
) -> dict[str, RelationSpec]:
    """The spec's `relations`, with names replaced by ids."""
    ids = {identifier(name): id_ for id_, name in sorted(names.items())}
    problems = []

    def find(word: str, keys: tuple[str, ...]) -> str | None:
        found = word if word in names else ids.get(identifier(word))
        if found is None:
            hint = did_you_mean(word, [*names, *names.values()])
            problems.append(locate(keys, f'the world has no relation "{word}"', hint))
        return found

    by_id = {}
    for word, spec in sorted(given.items()):
        if (id_ := find(word, ("relations", word))) is None:
            continue
        if kinds[id_] != "link" and (spec.symmetric or spec.transitive or spec.inverse_of or spec.is_type):
            message = f'"{word}" holds {kinds[id_]}s, and that trait is for links between entities'
            problems.append(locate(("relations", word), message, None))
        inverse = spec.inverse_of and find(spec.inverse_of, ("relations", word, "inverse_of"))
        by_id[id_] = spec.model_copy(update={"inverse_of": inverse})
    if problems:
        raise BadInput(*problems)
    return by_id
