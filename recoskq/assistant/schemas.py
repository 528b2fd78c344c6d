"""A model's JSON schema in the plain form that every assistant reads: no references, no nulls and no titles."""

from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema
from pydantic_core.core_schema import NullableSchema

# An assistant reads the schemas in every conversation, and these tell it nothing that it would act on.
_UNHELPFUL = ("title", "discriminator", "pattern", "propertyNames", "maxLength")
_UNREACHED_BOUND = 1e15


class _WithoutNulls(GenerateJsonSchema):
    def nullable_schema(self, schema: NullableSchema) -> dict[str, Any]:
        return self.generate_inner(schema["schema"])


def plain_schema(model: type[BaseModel]) -> dict[str, Any]:
    schema = model.model_json_schema(schema_generator=_WithoutNulls)
    definitions = schema.pop("$defs", {})
    plain: dict[str, Any] = _plain(schema, definitions)
    plain.pop("examples", None)
    return plain


def _plain(schema: Any, definitions: dict[str, Any]) -> Any:
    if isinstance(schema, list):
        return [_plain(each, definitions) for each in schema]
    if not isinstance(schema, dict):
        return schema
    if "$ref" in schema:
        schema = definitions[schema["$ref"].rpartition("/")[2]] | schema
    plain = {}
    for key, value in schema.items():
        if key == "properties":
            needed_first = sorted(value, key=lambda name: name not in schema.get("required", ()))
            plain[key] = {name: _plain(value[name], definitions) for name in needed_first}
        elif key == "patternProperties":
            (plain["additionalProperties"],) = _plain(list(value.values()), definitions)
        elif not (key == "$ref" or _is_unhelpful(key, value)):
            plain["anyOf" if key == "oneOf" else key] = _plain(value, definitions)
    return plain


def _is_unhelpful(key: str, value: Any) -> bool:
    if key in ("minimum", "maximum"):
        return bool(abs(value) >= _UNREACHED_BOUND)
    return key in _UNHELPFUL or (key == "default" and value in (None, [], {}))
