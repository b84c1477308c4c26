"""The tree of a parsed expression. Offsets count characters from the start of its text."""

import typing
from dataclasses import dataclass

Op = typing.Literal["==", "!=", "<", "<=", ">", ">="]


@dataclass(frozen=True)
class Name:
    text: str
    offset: int


@dataclass(frozen=True)
class Literal:
    value: str | float | bool
    offset: int


@dataclass(frozen=True)
class Compare:
    name: Name
    op: Op
    value: Literal


@dataclass(frozen=True)
class Has:
    name: Name


@dataclass(frozen=True)
class Not:
    part: "Expression"


@dataclass(frozen=True)
class And:
    parts: tuple["Expression", ...]


@dataclass(frozen=True)
class Or:
    parts: tuple["Expression", ...]


Expression = And | Or | Not | Has | Compare


@dataclass(frozen=True)
class Fault:
    message: str
    offset: int
    hint: str | None = None


class ExpressionError(ValueError):
    """The text is not an expression."""

    def __init__(self, message: str, offset: int, hint: str | None = None) -> None:
        super().__init__(message)
        self.fault = Fault(message, offset, hint)
