"""Which entities meet a domain's `where`."""

from collections.abc import Callable
from datetime import date
from functools import reduce

import numpy as np

from ...compiler.conditions.expressions import OPERATORS, And, Compare, Expression, Fault, Has, Literal, Name, Not, Or
from ...compiler.hints import did_you_mean
from .arrays import Array
from .draft import pack_date
from .relations import identifier
from .wikidata.vocabulary import SUBCLASS
from .world import World

_EXAMPLES = 8


class Conditions:
    """What cannot be meant as written, such as a typo, matches nothing and is added to `faults`."""

    def __init__(self, world: World) -> None:
        self._world = world
        self.faults: list[Fault] = []
        self._steps: dict[str, list[int]] = {}
        self._spellings = ["name"]
        for number, relation in enumerate(world.relations):
            for known, step in ((relation, 2 * number), (relation.inverse, world.reverse[2 * number])):
                if known:
                    self._spellings.append(identifier(known.name))
                    for word in {identifier(known.id), identifier(known.name)} - {"type"}:
                        self._steps.setdefault(word, []).append(step)
            if relation.is_type or identifier(relation.name) == "type":
                self._spellings.append("type")
                self._steps.setdefault("type", []).append(2 * number)

    def mask(self, expression: Expression) -> Array:
        match expression:
            case And(parts):
                return reduce(np.logical_and, map(self.mask, parts))
            case Or(parts):
                return reduce(np.logical_or, map(self.mask, parts))
            case Not(part):
                return ~self.mask(part)
            case Compare(name, "!=", value):
                return ~self.mask(Compare(name, "==", value))
        mask = np.zeros(self._world.size, bool)
        for entities in self._matches(expression):
            mask[entities] = True
        return mask

    def _matches(self, leaf: Has | Compare) -> list[Array]:
        world = self._world
        steps = self._steps.get(identifier(leaf.name.text))
        if steps is None and leaf.name.text.casefold() == "name":
            everything = np.arange(world.size)
            return [everything] if isinstance(leaf, Has) else [np.array(self._called(leaf, everything), int)]
        if steps is None:
            hint = _hint(leaf.name.text, self._spellings)
            self.faults.append(Fault(f'the world has no relation "{leaf.name.text}"', leaf.name.offset, hint))
            return []
        columns = [step // 2 for step in steps if world.relations[step // 2].kind != "link"]
        if isinstance(leaf, Has):
            return [world.holders[step] for step in steps] + [world.column(relation)[1] for relation in columns]
        if columns:
            return [self._compared(leaf, relation) for relation in columns]
        values = np.concatenate([world.holders[world.reverse[step]] for step in steps])
        if world.excerpt and any(world.relations[step // 2].is_type for step in steps):
            called = self._classes(leaf, values)
        else:
            called = self._called(leaf, values)
        return [world.reached(value, world.reverse[step]) for value in called for step in steps]

    def _classes(self, compare: Compare, types: Array) -> list[int]:
        """Those so called and all below them, since Wikidata gives an item only its narrowest class."""
        world, advice = self._world, "a class is imported only if it is met, or is in world.wikidata.classes"
        ups = [2 * number for number, relation in enumerate(world.relations) if relation.id == SUBCLASS]
        classes = np.concatenate([types, *(world.holders[step + 1] for step in ups)])
        found = self._called(compare, classes, advice)
        seen = set(found)
        for class_ in found:
            below = {one for step in ups for one in world.reached(class_, step + 1).tolist()} - seen
            found += below
            seen |= below
        return found

    def _called(self, compare: Compare, entities: Array, advice: str | None = None) -> list[int]:
        """Those with the literal as their name or id, or failing that as an alias."""
        world, name, literal = self._world, compare.name, compare.value
        if compare.op != "==":
            self.faults.append(Fault(f'"{name.text}" holds names, which have no order', name.offset, "use == or in"))
            return []
        wanted = str(literal.value).removesuffix(".0") if isinstance(literal.value, float) else str(literal.value)
        candidates: list[int] = entities.tolist()
        spellings: tuple[Callable[[int], list[str]], ...] = (lambda e: [world.name(e), world.ids[e]], world.aliases)
        for spell in spellings:
            if found := [e for e in candidates if wanted.casefold() in map(str.casefold, spell(e))]:
                return found
        hint = _hint(wanted, [world.name(entity) for entity in candidates])
        hint = f"{hint}; {advice}" if advice else hint
        self.faults.append(Fault(f'nothing has "{wanted}" as its {name.text}', literal.offset, hint))
        return []

    def _compared(self, compare: Compare, relation: int) -> Array:
        values, entities = self._world.column(relation)
        is_date, bound = self._world.relations[relation].kind == "date", compare.value.value
        if isinstance(bound, float):
            return entities[OPERATORS[compare.op](values // 10_000 if is_date else values, bound)]  # type: ignore[no-any-return]
        if is_date and (day := _date(bound)):
            return entities[OPERATORS[compare.op](values, pack_date(day.year, day.month, day.day))]  # type: ignore[no-any-return]
        self.faults.append(_wrong_kind(compare.name, compare.value, is_date))
        return entities[:0]


def _date(value: object) -> date | None:
    try:
        return date.fromisoformat(str(value))
    except ValueError:
        return None


def _wrong_kind(name: Name, literal: Literal, is_date: bool) -> Fault:
    hint = 'write a year without quotes, or a date as "YYYY-MM-DD"' if is_date else "write a number without quotes"
    return Fault(f'"{name.text}" holds {"dates" if is_date else "numbers"}', literal.offset, hint)


def _hint(word: str, choices: list[str]) -> str:
    some = sorted(set(choices) - {""})
    return did_you_mean(word, some) or "it has " + ", ".join(some[:_EXAMPLES]) + (", ..." * (len(some) > _EXAMPLES))
