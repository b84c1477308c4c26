"""A chain as SPARQL, so that an engine which knows nothing of the prover can check it."""

import re
from collections.abc import Iterable

from ...world.ntriples import name_pattern, number_literal, predicate
from ...world.world import World
from ..chain import Clue, Noun


def query(fragments: Iterable[str]) -> str:
    return "SELECT DISTINCT ?target WHERE {\n" + "".join(f"  {fragment}\n" for fragment in fragments) + "}"


def variable(position: int, depth: int) -> str:
    return "?target" if position == depth else f"?x{position}"


def clue_pattern(world: World, clue: Clue, hidden: str, before: str, number: int) -> str:
    """`hidden` and `before` are the variables at its two ends. `number` is unique in the question."""
    if clue.stated:
        return clue.stated.sparql
    relation = world.relations[clue.step // 2]
    if clue.kind == "range":
        value = f"YEAR(?v{number})" if relation.kind == "date" else f"?v{number}"
        low, high = map(number_literal, clue.bounds)
        return f"{hidden} <{relation.iri}> ?v{number} . FILTER({value} >= {low} && {value} <= {high})"
    if clue.picture:
        anchor = f"?p{number}"
        start = f"VALUES {anchor} {{ {' '.join(f'<{world.iris[entity]}>' for entity in clue.picture.look_alikes)} }} "
    elif clue.kind == "named":
        anchor = f"?n{number}"
        start = f"{name_pattern(world, anchor, world.name(clue.anchor))} "
    else:
        anchor, start = before, ""
    subject, object_ = (hidden, anchor) if clue.step % 2 else (anchor, hidden)
    return f"{start}{subject} {predicate(world, relation)} {object_} ."


def attribute_pattern(pattern: str, iri: str, hidden: str) -> str:
    """A missing attribute is unknown, never false, so this rules out only the entities that have another value."""
    # Literals and IRIs are matched as well, so that words inside them stay as they are.
    own = re.sub(
        r""""(?:[^"\\]|\\.)*"|<[^<>\s]*>|\?entity\b""", lambda m: hidden if m[0] == "?entity" else m[0], pattern
    )
    return f"FILTER(EXISTS {{ {own} }} || NOT EXISTS {{ {hidden} <{iri}> ?any }})"


def type_pattern(world: World, noun: Noun, hidden: str, number: int) -> str:
    """A group of its own, or an engine such as rdflib starts by pairing all entities of each type."""
    types = world.namesakes(noun.type)
    typed = f"{hidden} <{world.relations[noun.step // 2].iri}>"
    if len(types) == 1:
        return f"{{ {typed} <{world.iris[noun.type]}> . }}"
    return f"{{ {name_pattern(world, f'?t{number}', world.name(noun.type))} {typed} ?t{number} . }}"
