"""What a function's code does, and which names it reads. Comments, docstrings and layout leave no trace.

Bytecode is what runs, whereas the source file may have changed since it was loaded, or may not exist.
"""

import dis
from collections.abc import Iterator
from functools import lru_cache
from itertools import takewhile
from types import CodeType
from typing import NamedTuple

from ...storage.store import key_of

Read = tuple[str, ...]
"""A name, and the attributes that are taken of it in turn."""

_IDLE = ("NOP", "EXTENDED_ARG", "NOT_TAKEN")
_LOADS = ("LOAD_GLOBAL", "LOAD_NAME", "LOAD_DEREF", "LOAD_FAST")
_ATTRIBUTES = ("LOAD_ATTR", "LOAD_METHOD")
_CHANGING = {"append", "appendleft", "extend", "insert", "add", "update", "setdefault", "pop", "remove", "discard"}


class Code(NamedTuple):
    digest: str
    reads: tuple[Read, ...]
    changes: frozenset[Read]
    """Counters, logs and caches. They differ from one call to the next, so they are not among the reads."""


class _Step(NamedTuple):
    name: str
    value: object
    start: tuple[int | None, int | None]
    """Where its expression begins in the source."""


@lru_cache(4096)
def studied(code: CodeType) -> Code:
    steps = list(_steps(code))
    reads, changes = _uses(steps)
    for inner in (step.value for step in steps if isinstance(step.value, CodeType)):
        own = {*inner.co_varnames, *inner.co_cellvars}
        reads |= {read for read in studied(inner).reads if read[0] not in own}
        changes |= {change for change in studied(inner).changes if change[0] not in own}
    kept = sorted(read for read in reads if not any(read[: len(change)] == change for change in changes))
    arguments = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    digest = key_of(arguments, [(step.name, _spelt(step.value)) for step in steps]).hex()
    return Code(digest, tuple(kept), frozenset(changes))


def _steps(code: CodeType) -> Iterator[_Step]:
    instructions = list(dis.get_instructions(code))
    steps: list[tuple[_Step, bool]] = []
    number_at = {}
    for one in instructions:
        number_at[one.offset] = len(steps)
        start = (one.positions.lineno, one.positions.col_offset) if one.positions else (None, None)
        if one.opname.count("_FAST") == 2:  # Python 3.13 joins two, where they are on one line.
            names = (f"{one.opname.partition('_')[0]}_FAST", "STORE_FAST" if "_STORE" in one.opname else "LOAD_FAST")
            steps += ((_Step(name, value, start), False) for name, value in zip(names, one.argval, strict=True))
        elif one.opname not in _IDLE:
            steps.append((_Step(one.opname.removesuffix("_BORROW"), one.argval, start), one.opcode in dis.hasjrel))
    return (step._replace(value=number_at[step.value]) if jumps else step for step, jumps in steps)  # type: ignore[index]


def _uses(steps: list[_Step]) -> tuple[set[Read], set[Read]]:
    assigned = {step.start: step for step in steps if step.name in ("STORE_ATTR", "STORE_SUBSCR", "DELETE_SUBSCR")}
    reads: set[Read] = set()
    changes: set[Read] = {(str(step.value),) for step in steps if step.name in ("STORE_GLOBAL", "STORE_DEREF")}
    for at, step in enumerate(steps):
        if step.name.startswith(_LOADS):
            taken = takewhile(lambda after: after.name in _ATTRIBUTES, (steps[n] for n in range(at + 1, len(steps))))
            read = tuple(str(part.value) for part in (step, *taken))
            if store := assigned.get(step.start):
                changes.add((*read, str(store.value)) if store.name == "STORE_ATTR" else read)
            elif len(read) > 1 and read[-1] in _CHANGING:
                changes.add(read[:-1])
            else:
                reads.add(read)
    return reads, changes


def _spelt(value: object) -> object:
    if isinstance(value, CodeType):
        return studied(value).digest
    return sorted(map(ascii, value)) if isinstance(value, frozenset) else ascii(value)
