"""The JSON Schema that editors check a spec file against.

It describes one file as it is written: with shorthand, with nulls, and perhaps only the part that differs from the
spec that it extends.
"""

from typing import Any

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

from ..sections.fields import FLAGS, NUMBER
from ..spec import Spec

_SPELT_NUMBER = {"pattern": f"^({NUMBER})$"}
_ANY_CASE_FLAG = "|".join("".join(f"[{letter}{letter.upper()}]" for letter in word) for word in FLAGS)
_SCALAR = {"type": ["string", "number", "boolean"]}


def json_schema() -> dict[str, Any]:
    schema = Spec.model_json_schema(schema_generator=_AsWritten)
    schema["properties"]["extends"] = {
        "description": "Specs to build on: paths, or the names of shipped specs.",
        "anyOf": [_SCALAR, {"type": "array", "items": _SCALAR}, {"type": "null"}],
    }
    return {"$schema": _AsWritten.schema_dialect, **schema, "title": "unibrowse spec"}


class _AsWritten(GenerateJsonSchema):
    """An editor types each scalar by its looks, where the compiler types it by its key."""

    def str_schema(self, schema: core_schema.StringSchema) -> JsonSchemaValue:
        return dict(_SCALAR)

    def int_schema(self, schema: core_schema.IntSchema) -> JsonSchemaValue:
        return super().int_schema(schema) | {"type": ["integer", "string"], **_SPELT_NUMBER}

    def float_schema(self, schema: core_schema.FloatSchema) -> JsonSchemaValue:
        return super().float_schema(schema) | {"type": ["number", "string"], **_SPELT_NUMBER}

    def bool_schema(self, schema: core_schema.BoolSchema) -> JsonSchemaValue:
        return {"anyOf": [{"type": "boolean"}, {"type": "string", "pattern": f"^({_ANY_CASE_FLAG})$"}]}

    def literal_schema(self, schema: core_schema.LiteralSchema) -> JsonSchemaValue:
        exact = super().literal_schema(schema)
        return {"anyOf": [exact, {"type": "string", **_SPELT_NUMBER}]} if exact["type"] == "integer" else exact

    def tagged_union_schema(self, schema: core_schema.TaggedUnionSchema) -> JsonSchemaValue:
        return {"anyOf": [self.generate_inner(choice) for choice in schema["choices"].values()]}

    def dict_schema(self, schema: core_schema.DictSchema) -> JsonSchemaValue:
        keys, values = self.generate_inner(schema["keys_schema"]), self.generate_inner(schema["values_schema"])
        return {"type": "object", "propertyNames": keys, "additionalProperties": self._or_null(values)}

    def model_field_schema(self, schema: core_schema.ModelField) -> JsonSchemaValue:
        field = super().model_field_schema(schema)
        default = {"default": field.pop("default")} if "default" in field else {}
        return self._or_null(field) | default

    def field_is_required(self, field: Any, total: bool) -> bool:
        return False

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def _or_null(self, schema: JsonSchemaValue) -> JsonSchemaValue:
        return self.get_union_of_schemas([schema, {"type": "null"}])
