"""The language of `domains.*.where` and `select.keep`: comparisons joined by and, or and not."""

import operator
import typing
from collections.abc import Callable, Collection, Iterator, Mapping
from datetime import date
from typing import Any

from ..hints import suggestion
from ..secrets import quoted
from .syntax import And, Compare, Expression, ExpressionError, Fault, Has, Literal, Name, Not, Op, Or

__all__ = [
    "OPERATORS",
    "And",
    "Compare",
    "Expression",
    "ExpressionError",
    "Fault",
    "Has",
    "Kind",
    "Literal",
    "Name",
    "Not",
    "Op",
    "Or",
    "check",
    "check_where",
    "evaluate",
    "leaves",
    "parse",
]

Kind = typing.Literal["number", "text", "boolean"]
OPERATORS: dict[Op, Callable[[Any, Any], Any]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_EQUALITY = ("==", "!=")
_KINDS: dict[type, Kind] = {float: "number", str: "text", bool: "boolean"}
_IN_WORDS: dict[Kind, str] = {"number": "a number", "text": "text", "boolean": "true or false"}


def parse(text: str) -> Expression:
    """Raises ExpressionError."""
    from .grammar import parse_text  # most specs hold no expression, and need not load lark

    return parse_text(text)


def leaves(expression: Expression) -> Iterator[Has | Compare]:
    match expression:
        case And(parts) | Or(parts):
            for part in parts:
                yield from leaves(part)
        case Not(part):
            yield from leaves(part)
        case _:
            yield expression


def check(
    expression: Expression, fields: Mapping[str, Kind], choices: Mapping[str, Collection[str]] | None = None
) -> list[Fault]:
    """The faults against known fields. `choices` has every value of those text fields that take only a few."""
    faults = []
    for leaf in leaves(expression):
        name = leaf.name.text
        if name not in fields:
            faults.append(Fault(f"unknown name {quoted(name)}", leaf.name.offset, suggestion(name, fields)))
        elif isinstance(leaf, Compare):
            faults.extend(_type_faults(leaf, fields[name], (choices or {}).get(name)))
    return list(dict.fromkeys(faults))


def check_where(expression: Expression) -> list[Fault]:
    """The faults that a domain's condition has in any world."""
    faults = []
    for leaf in leaves(expression):
        if isinstance(leaf, Compare) and leaf.op not in _EQUALITY:
            value = leaf.value.value
            if not (isinstance(value, float) or _is_date(value)):
                hint = 'write a number or a year without quotes, and a date as "YYYY-MM-DD"'
                faults.append(Fault(f"{leaf.op} needs a number or a date", leaf.value.offset, hint))
    return faults


def evaluate(expression: Expression, row: Mapping[str, object]) -> bool:
    """Whether the row meets a checked expression. A value that is missing or None fails every comparison."""
    match expression:
        case And(parts):
            return all(evaluate(part, row) for part in parts)
        case Or(parts):
            return any(evaluate(part, row) for part in parts)
        case Not(part):
            return not evaluate(part, row)
        case Has(name):
            return row.get(name.text) is not None
        case Compare(name, op, literal):
            value = row.get(name.text)
            return value is not None and bool(OPERATORS[op](value, literal.value))


def _type_faults(compare: Compare, kind: Kind, choices: Collection[str] | None) -> Iterator[Fault]:
    name, value, offset = compare.name.text, compare.value.value, compare.value.offset
    if (given := _KINDS[type(value)]) != kind:
        hint = {"number": "write a number, without quotes", "text": "put the value in quotes"}.get(kind)
        yield Fault(f"{name} is {_IN_WORDS[kind]}, but is compared with {_IN_WORDS[given]}", offset, hint)
    elif kind != "number" and compare.op not in _EQUALITY:
        yield Fault(f"{name} is {_IN_WORDS[kind]}, which has no order", compare.name.offset, "use ==, != or in")
    elif choices is not None and isinstance(value, str) and value not in choices:
        yield Fault(f"unknown {name} {quoted(value)}", offset, suggestion(value, choices))


def _is_date(value: object) -> bool:
    try:
        return date.fromisoformat(str(value)).isoformat() == value
    except ValueError:
        return False
