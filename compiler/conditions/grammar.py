"""Parses an expression, and reduces its shorthand to the few nodes of `syntax`."""

import math
import re
from collections.abc import Sequence
from functools import cache
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedCharacters, UnexpectedToken, v_args

from ..secrets import quoted
from .syntax import And, Compare, Expression, ExpressionError, Has, Literal, Name, Not, Op, Or

MAX_LENGTH = 20_000
MAX_NESTING = 32

# Many scripts spell with combining marks, which \w leaves out. The gaps are punctuation, symbols and spaces.
_LETTER = r"[\w\u0300-\u1fff]"
_GRAMMAR = rf"""
?start: all (_OR all)* -> any
all: negation (_AND negation)*
negation: NOT* atom
?atom: "(" start ")"
     | NAME "(" name ")" -> call
     | operand (OP operand)* -> chain
     | name [NOT] _IN ("[" members "]" | "(" members ")") -> membership
members: operand ("," operand)* ","?
?operand: name | literal
name: NAME | QUOTED_NAME
literal: STRING | DATE | NUMBER | BOOLEAN

_OR.2: /or(?!{_LETTER})|\|\|/i
_AND.2: /and(?!{_LETTER})|&&/i
_IN.2: /in(?!{_LETTER})/i
NOT.2: /not(?!{_LETTER})|!(?!=)/i
BOOLEAN.2: /(true|false)(?!{_LETTER})/i
DATE.2: /[0-9]{{4}}-[0-9]{{2}}-[0-9]{{2}}/
OP: /[=!<>]=|[=<>]/
NUMBER: /[-+]?([0-9]+(_[0-9]+)*(\.[0-9]*)?|\.[0-9]+)(e[-+]?[0-9]+)?/i
NAME: /[^\W\d]{_LETTER}*/
QUOTED_NAME: /`[^`]+`/
STRING: /"([^"\\]|\\.)*"|'([^'\\]|\\.)*'/s
%ignore /\s+/
"""
_MIRRORED: dict[str, Op] = {"=": "==", "==": "==", "!=": "!=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}
_QUOTING = 'put text in quotes, as in country == "South Africa", and a name that has spaces in `back quotes`'


def parse_text(text: str) -> Expression:
    if len(text) > MAX_LENGTH:
        raise ExpressionError(f"the condition is longer than {MAX_LENGTH:,} characters", 0)
    if not text.strip():
        raise ExpressionError("the condition is empty", 0)
    parser = _parser().parse_interactive(text)
    nesting = 0
    try:
        for token in parser.iter_parse():
            nesting += (token == "(") - (token == ")")
            if nesting > MAX_NESTING:
                raise ExpressionError(f"brackets nest more than {MAX_NESTING} deep", _offset(token))
        expression: Expression = parser.feed_eof()  # type: ignore[no-untyped-call]
    except UnexpectedCharacters as error:
        offset = error.pos_in_stream or 0
        if error.char in "\"'`":
            raise ExpressionError("this quote is never closed", offset, f"end it with {error.char}") from None
        raise ExpressionError(f"unexpected {quoted(error.char)}", offset, _QUOTING) from None
    except UnexpectedToken as error:
        raise _unexpected(error, text, nesting) from None
    return expression


def _unexpected(error: UnexpectedToken, text: str, nesting: int) -> ExpressionError:
    token = error.token
    if "NUMBER" in error.expected:
        hint = "a value is missing" if "NOT" not in error.expected else "a comparison is missing"
    elif token.type == "$END":
        hint = "a bracket is still open" if nesting or "RSQB" in error.expected else "finish the comparison"
    elif token.type == "NAME":
        hint = f"join comparisons with and or or; {_QUOTING}"
    else:
        hint = 'write comparisons such as x >= 1_000 or x in ["a", "b"], joined with and or or'
    if token.type == "$END":
        return ExpressionError("the condition ends too soon", len(text), hint)
    return ExpressionError(f"unexpected {quoted(token)}", _offset(token), hint)


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", lexer="basic", transformer=_Nodes())


@v_args(inline=True)
class _Nodes(Transformer[Token, Expression]):
    def any(self, *parts: Expression) -> Expression:
        return _joined(Or, parts)

    def all(self, *parts: Expression) -> Expression:
        return _joined(And, parts)

    def negation(self, *children: Any) -> Expression:
        part: Expression = children[-1]
        return Not(part) if len(children[:-1]) % 2 else part

    def call(self, function: Token, name: Name) -> Has:
        if function.lower() != "has":
            raise ExpressionError(f"unknown function {quoted(function)}", _offset(function), "the only one is has(x)")
        return Has(name)

    def chain(self, *children: Any) -> Expression:
        first = children[0]
        if len(children) == 1:
            name = first.text if isinstance(first, Name) else "x"
            raise ExpressionError("a comparison is needed here", first.offset, f"write has({name}) or {name} == ...")
        return _joined(And, [_compare(*children[at : at + 3]) for at in range(0, len(children) - 1, 2)])

    def membership(self, name: Name, negated: Token | None, members: Sequence[Name | Literal]) -> Expression:
        return _joined(And if negated else Or, [_compare(name, "!=" if negated else "==", one) for one in members])

    def members(self, *members: Name | Literal) -> Sequence[Name | Literal]:
        return members

    def name(self, token: Token) -> Name:
        return Name(token.strip("`"), _offset(token))

    def literal(self, token: Token) -> Literal:
        offset = _offset(token)
        match token.type:
            case "STRING":
                return Literal(re.sub(r"""\\(["'\\])""", r"\1", token[1:-1]), offset)
            case "DATE":
                return Literal(str(token), offset)
            case "BOOLEAN":
                return Literal(token.lower() == "true", offset)
        if math.isinf(float(token)):
            raise ExpressionError("this number is too large", offset)
        return Literal(float(token), offset)


def _compare(left: Name | Literal, op: str, right: Name | Literal) -> Compare:
    match left, right:
        case Name() as name, Literal() as value:
            return Compare(name, _MIRRORED[_MIRRORED[op]], value)
        case Literal() as value, Name() as name:
            return Compare(name, _MIRRORED[op], value)
        case _, Name(text, offset):
            raise ExpressionError("a name must be compared with a value", offset, f"for text, write {quoted(text)}")
    raise ExpressionError("two values are compared", left.offset, "write the name bare, or in `back quotes`")


def _joined(node: type[And] | type[Or], parts: Sequence[Expression]) -> Expression:
    return parts[0] if len(parts) == 1 else node(tuple(parts))


def _offset(token: Token) -> int:
    return token.start_pos or 0
