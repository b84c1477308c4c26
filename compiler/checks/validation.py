"""Turns a merged tree into a Spec, and pydantic's errors into plain words at the right place."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any, get_args, get_origin

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from ..errors import Problem
from ..hints import did_you_mean, suggestion
from ..secrets import names_secret, quoted
from ..sections.fields import KEY_ADVICE, NUMBER, Refusal, described, read_number, read_whole
from ..sections.section import Section
from ..source.tree import Keys, Node
from ..spec import Spec

_CORE_FLAGS = {spelt(str(flag)): flag for flag in (True, False) for spelt in (str, str.lower, str.upper)}
_WANTED = {
    "string_type": "text",
    "tuple_type": "a list",
    "dict_type": "a mapping",
    "model_type": "a mapping",
    "greater_than": "above {gt:g}",
    "greater_than_equal": "at least {ge:,.0f}",
    "less_than_equal": "at most {le:,.0f}",
}


def validated(tree: Node, default_name: str, complete: bool, problems: list[Problem]) -> Spec | None:
    data = _data(tree, (), problems)
    if data.get("name") is None:
        data["name"] = default_name
    try:
        return Spec.model_validate(data)
    except ValidationError as error:
        found = [_problem(details, tree) for details in error.errors() if complete or details["type"] != "missing"]
        problems.extend(filter(None, found))
        return None


def _data(node: Node, keys: Keys, problems: list[Problem]) -> Any:
    """Keys are sorted, so that their order in the file can change nothing."""
    if isinstance(node.value, list):
        return [_data(item, (*keys, at), problems) for at, item in enumerate(node.value)]
    if isinstance(node.value, dict):
        kept = sorted(key for key, child in node.value.items() if not child.removes)
        return {key: _data(node.value[key], (*keys, key), problems) for key in kept}
    if node.value is None or keys[:3:2] != ("operators", "settings"):
        return node.value
    try:
        return _setting(node, keys)
    except Refusal as refusal:
        problems.append(node.problem(f"{_label(keys)} {refusal}", refusal.hint))
        return None


def _setting(node: Node, keys: Keys) -> str | float | bool:
    """An operator's settings have no declared types here, so they follow YAML 1.2's core schema."""
    text = node.text
    if re.fullmatch("api[-_]?key", str(keys[-1]), re.IGNORECASE):
        raise Refusal("would be written to the plan", "have the operator read the key from the environment")
    if node.style:
        return text
    if re.fullmatch(r"[-+]?\.(inf|nan)", text, re.IGNORECASE):
        raise Refusal("must be a finite number")
    if "_" not in text and re.fullmatch(NUMBER, text):
        return read_whole(text) if re.fullmatch(r"[-+]?\d+|0[xo].*", text) else read_number(text)
    return _CORE_FLAGS.get(text, text)


def _problem(details: ErrorDetails, tree: Node) -> Problem | None:
    kind, given, context = details["type"], details["input"], details.get("ctx", {})
    keys = details["loc"]
    if keys[:2] == ("questions", "depth"):
        keys = keys[:2] + keys[3:]  # the third part names the form that was tried
    about_key = kind != "extra_forbidden" and keys[2:][-1:] == ("[key]",)
    keys = keys[:-1] if about_key else keys
    node = tree.nearest(keys)
    if kind == "extra_forbidden":
        return _unknown_key(node.key or node, keys)
    if kind == "missing":
        return _missing_key(tree.nearest(keys[:-1]), keys)
    label = _label(keys)
    if about_key:
        label = f"a key of {_label(keys[:-1])}"
        if isinstance(tree.nearest(keys[:-1]).value, dict):
            node = node.key or node
    elif isinstance(tree.nearest(keys[:-1]).value, list):
        label = f"an item of {label}"
    if isinstance(refusal := context.get("error"), Refusal):
        return node.problem(f"{label} {refusal}", refusal.hint)
    if kind == "literal_error":
        choices = [text or digits for text, digits in re.findall(r"'([^']*)'|(\d+)", context["expected"])]
        noun = "mode" if "modes" in keys else label
        message = (
            f"unknown {noun} {quoted(str(given))}"
            if isinstance(given, str | int)
            else f"{label} cannot be {described(given)}"
        )
        return node.problem(message, suggestion(str(given), choices))
    if kind == "too_long":
        return node.problem(f"{label} cannot have more than {context['max_length']:,} entries")
    if given is None:
        return node.problem(f"{label} has no value", "give it one, or leave it out: it removes nothing")
    wanted = _WANTED.get(kind, "a valid value").format_map(context)
    found = "" if keys[:1] == ("models",) else f", not {node.text if '_than' in kind else described(given)}"
    return node.problem(f"{label} must be {wanted}{found}", _shape_hint(kind, keys, given))


def _shape_hint(kind: str, keys: Keys, given: object) -> str | None:
    if kind == "model_type":
        return "its keys are " + ", ".join(_sections()[_pattern(keys)])
    if kind == "string_type" and isinstance(given, dict):
        return "put text in quotes if it holds a colon or a brace"
    return "start each item with -" if kind == "tuple_type" else None


def _unknown_key(node: Node, keys: Keys) -> Problem:
    key, section = str(keys[-1]), _pattern(keys[:-1])
    message = f"unknown key {quoted(key)}" + (f" in {_label(keys[:-1])}" if section else "")
    if names_secret(key):
        return node.problem(f"{message}: a spec must not hold a secret", KEY_ADVICE)
    if homes := [".".join(home) or "the top level" for home, known in _sections().items() if key in known]:
        near = did_you_mean(key, _sections()[section], limit=1)
        return node.problem(message, f"it belongs under {' or '.join(homes)}" + (f"; or {near}" if near else ""))
    return node.problem(message, suggestion(key, _sections()[section]))


def _missing_key(section: Node, keys: Keys) -> Problem | None:
    known = _sections()[_pattern(keys[:-1])]
    if did_you_mean(str(keys[-1]), section.entries.keys() - set(known)):
        return None  # the misspelt key has its own message
    return section.problem(f'{_label(keys[:-1]) or "the spec"} is missing the key "{keys[-1]}"')


def _label(keys: Keys) -> str:
    return quoted(".".join(key for key in keys if isinstance(key, str)))[1:-1]


def _pattern(keys: Keys) -> tuple[str, ...]:
    pattern: tuple[str, ...] = ()
    for key in keys:
        pattern = (*pattern, "*" if (*pattern, "*") in _sections() else str(key))
    return pattern


@cache
def _sections() -> dict[tuple[str, ...], list[str]]:
    """The keys of each section, by its place. A * stands for a name or a position."""
    sections = dict(_sections_in(Spec, ()))
    sections[()].append("extends")
    return sections


def _sections_in(annotation: Any, place: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], list[str]]]:
    if isinstance(annotation, type) and issubclass(annotation, Section):
        yield place, list(annotation.model_fields)
        for key, field in annotation.model_fields.items():
            yield from _sections_in(field.annotation, (*place, key))
    for argument in get_args(annotation):
        yield from _sections_in(argument, (*place, "*") if get_origin(annotation) in (dict, tuple) else place)
