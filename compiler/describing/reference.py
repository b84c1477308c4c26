"""Every key of the spec, as a page of Markdown that is made from the schema."""

import json
from collections.abc import Iterator
from typing import Any

from ..spec import Spec

Schema = dict[str, Any]

_HEAD = """# Every key

`unibrowse schema --markdown` writes this page. [The spec](spec.md) tells how a file is read. `NAME` is a name of your
choice, and `[]` is an item of a list."""
_WORDS = {"string": "text", "integer": "whole number", "number": "number", "boolean": "true or false"}
_BOUNDS = {"minimum": "from", "exclusiveMinimum": "above", "maximum": "to", "exclusiveMaximum": "below"}


def reference() -> str:
    schema = Spec.model_json_schema()
    return "\n\n".join([_HEAD, *_sections("", schema, schema["$defs"])]) + "\n"


def _sections(path: str, section: Schema, defined: Schema) -> Iterator[str]:
    rows, inner = ["| Key | Takes | Default | Meaning |", "|---|---|---|---|"], []
    for key, field in section["properties"].items():
        meaning, takes = field.get("description", ""), _takes(field)
        if found := next(_nested(field, f"{path}.{key}".lstrip("."), defined), None):
            inner.append(found)
            takes = f"[a section](#{''.join(filter(str.isidentifier, found[0].lower()))})"
            meaning = meaning or found[1].get("description", "")
        default = "required" if key in section.get("required", ()) and path else "" if found else _default(field)
        rows.append(f"| `{key}` | {takes} | {default} | {' '.join(meaning.split())} |")
    yield f"## `{path}`\n\n{section.get('description', '')}".strip() if path else "## The top level"
    yield "\n".join(rows)
    for inner_path, inner_section in inner:
        yield from _sections(inner_path, inner_section, defined)


def _nested(field: Schema, path: str, defined: Schema) -> Iterator[tuple[str, Schema]]:
    if "properties" in (section := defined.get(field.get("$ref", "").rpartition("/")[2], {})):
        yield path, section
    for choice in field.get("anyOf", ()):
        yield from _nested(choice, path, defined)
    for key, suffix in (("additionalProperties", ".NAME"), ("items", "[]")):
        if isinstance(field.get(key), dict):
            yield from _nested(field[key], path + suffix, defined)


def _takes(field: Schema) -> str:
    if choices := field.get("anyOf") or field.get("oneOf"):
        return "; or ".join(dict.fromkeys(filter(None, map(_takes, choices))))
    if values := field.get("enum") or ([field["const"]] if "const" in field else ()):
        return ", ".join(f"`{value}`" for value in values)
    bounds = (f"{word} {field[key]:,.10g}" for key, word in _BOUNDS.items() if key in field)
    kinds = _WORDS | {"array": "a list", "object": "a mapping", "null": ""}
    return " ".join([kinds.get(field.get("type", ""), "anything"), *bounds])


def _default(field: Schema) -> str:
    value = field.get("default")
    if value in (None, [], {}):
        return ""
    return "`" + json.dumps(value).replace('"', "").removesuffix(".0") + "`"
