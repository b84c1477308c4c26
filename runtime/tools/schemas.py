"""The tools as a model is told of them, and the check of a call against that."""

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

import orjson

from ...compiler.sections.web import WebSpec
from ..web.layout import inline
from ..web.web import BadCall

if TYPE_CHECKING:
    from jsonschema import Draft202012Validator, ValidationError

MOST_QUERIES = 8
LONGEST_QUERY = 1000


def _tool(name: str, description: str, optional: tuple[str, ...] = (), **properties: object) -> dict[str, Any]:
    required = [key for key in properties if key not in optional]
    parameters = {"type": "object", "properties": properties, "required": required, "additionalProperties": False}
    return {"type": "function", "function": {"name": name, "description": description, "parameters": parameters}}


def _text(description: str, shortest: int = 1, longest: int = LONGEST_QUERY) -> dict[str, Any]:
    return {"type": "string", "description": description, "minLength": shortest, "maxLength": longest}


_IMAGE = _text("The picture's file name.")
SCHEMAS = [
    _tool(
        "search",
        "Searches the web. Gives titles, addresses and snippets for each query.",
        queries={
            "type": "array",
            "description": "One or more queries.",
            "items": _text("Plain words."),
            "minItems": 1,
            "maxItems": MOST_QUERIES,
        },
    ),
    _tool(
        "browse",
        "Reads a page. A long one comes in parts, each with the address of the next.",
        optional=("query",),
        url=_text("The page's address.", longest=2000),
        query=_text("Words or names to find in the page. Leave it out to read from the top.", shortest=0),
    ),
    _tool("image_search", "Finds pictures from words, and shows them.", query=_text("What the picture shows.")),
    _tool("reverse_image_search", "Finds the pages whose pictures look like this one.", image=_IMAGE),
    _tool(
        "crop",
        "Cuts a box out of a picture, and shows it as a new picture.",
        image=_IMAGE,
        box={
            "type": "array",
            "description": "[x1, y1, x2, y2], each from 0 to 1000, from the top left.",
            "items": {"type": "number", "minimum": 0, "maximum": 1000},
            "minItems": 4,
            "maxItems": 4,
        },
    ),
]
_EXAMPLES = {
    "search": '{"queries": ["first query", "second query"]}',
    "browse": '{"url": "ADDRESS", "query": "words to find"}',
    "image_search": '{"query": "what to find"}',
    "reverse_image_search": '{"image": "FILE_NAME"}',
    "crop": '{"image": "FILE_NAME", "box": [0, 0, 500, 500]}',
}
_RULES = {
    "type": "must be of type {}",
    "minItems": "must have {} or more items",
    "maxItems": "must have at most {} items",
    "minLength": "must not be empty",
    "maxLength": "must have at most {} characters",
    "minimum": "must be at least {}",
    "maximum": "must be at most {}",
}


def checked(name: str, arguments: str | bytes, offered: Sequence[str]) -> dict[str, Any]:
    if name not in offered:
        raise BadCall(f'there is no tool "{inline(name, 60)}". The tools are {", ".join(offered)}.')
    try:
        parsed: dict[str, Any] = orjson.loads(arguments)
    except orjson.JSONDecodeError:
        fault = "the arguments are not valid JSON"
    else:
        if (error := next(_validator(name).iter_errors(parsed), None)) is None:
            return parsed
        fault = _fault(error)
    raise BadCall(f"{fault}. Call {name} like this: {_EXAMPLES[name]}")


@cache
def _validator(name: str) -> "Draft202012Validator":
    from jsonschema import Draft202012Validator

    return Draft202012Validator(next(t["function"]["parameters"] for t in SCHEMAS if t["function"]["name"] == name))


def _fault(error: "ValidationError") -> str:
    """Without the offending value, which may be long."""
    if (rule := _RULES.get(str(error.validator))) is None:
        return inline(error.message, 120)
    place = f'"{error.path[0]}"' if error.path else "the arguments"
    return f"{'each item of ' * (len(error.path) > 1)}{place} {rule.format(error.validator_value)}"


def schemas_for(spec: WebSpec) -> Sequence[dict[str, Any]]:
    """The tools that a spec's agents are offered."""
    offered = [schema for schema in SCHEMAS if schema["function"]["name"] in spec.tools]
    return [_brief(**schema["function"]) for schema in offered] if spec.brief else offered


def _brief(name: str, description: str, parameters: dict[str, Any]) -> dict[str, Any]:
    """The first sentence, and the arguments' types. Calls are still checked against the whole schema."""
    types = {key: _type_of(argument) for key, argument in parameters["properties"].items()}
    bare = {"type": "object", "properties": types, "required": parameters["required"]}
    return {
        "type": "function",
        "function": {"name": name, "description": description.split(". ")[0], "parameters": bare},
    }


def _type_of(argument: dict[str, Any]) -> dict[str, Any]:
    return {"type": argument["type"]} | ({"items": _type_of(argument["items"])} if "items" in argument else {})
