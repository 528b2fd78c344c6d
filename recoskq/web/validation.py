"""Checks a request against its model, and words the first fault as the engine would: the value, and what it must be."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar, get_args

from fastapi import HTTPException
from pydantic import BaseModel, ValidationError

from recoskq.errors import listed, quoted
from recoskq.text import printable

Model = TypeVar("Model", bound=BaseModel)

# What a value must be, by pydantic's name for the fault.
_DEMANDS = {
    "string_type": "be text",
    "int_type": "be a whole number",
    "bool_type": "be true or false",
    "list_type": "be a list",
    **dict.fromkeys(("float_type", "float_parsing", "finite_number"), "be a finite number"),
    **dict.fromkeys(("dict_type", "model_type", "model_attributes_type"), "be an object"),
    "literal_error": "be {expected}",
    "greater_than": "be above {gt:g}",
    "greater_than_equal": "be at least {ge:g}",
    "less_than": "be below {lt:g}",
    "less_than_equal": "be at most {le:g}",
    "too_short": "have a length of at least {min_length:,}, not {actual_length}",
    "too_long": "have a length of at most {max_length:,}, not {actual_length}",
    "string_too_long": "have at most {max_length:,} characters",
    "string_pattern_mismatch": "have no NUL character",
    "union_tag_not_found": "have the field {discriminator}",
    "union_tag_invalid": "have one of these as its {discriminator}: {expected_tags}",
}


def checked(model: type[Model], given: object) -> Model:
    try:
        return model.model_validate(given)
    except ValidationError as error:
        raise HTTPException(422, fault_in(given, error.errors(include_url=False), model)) from None


def fault_in(given: object, faults: Sequence[Mapping[str, Any]], model: type[BaseModel] | None = None) -> str:
    # A misspelt field is also a missing one. A value that may have several types has a fault for each.
    faults = sorted(faults, key=lambda fault: fault["type"] != "extra_forbidden")[:8]
    paths = [_path(given, fault["loc"]) for fault in faults]
    kind, last = faults[0]["type"], faults[0]["loc"][-1:]
    if kind == "extra_forbidden":
        fields = _fields_beside(model, paths[0])
        return f"There is no field {quoted(_shown(paths[0]))}. Choose from: {listed(fields, len(fields))}."
    if kind == "missing":
        return f"The field {quoted(_shown([*paths[0], *last]))} is missing. Add it."
    path = max((each for each in paths if each[: len(paths[0])] == paths[0]), key=len)
    own = [fault for fault, each in zip(faults, paths, strict=True) if each == path]
    demands = (_DEMANDS.get(fault["type"], "be as the schema says").format(**fault.get("ctx", {})) for fault in own)
    subject = f"{_shown(path)}=" if path else "The request "
    return printable(f"{subject}{quoted(own[0]['input'])} must {', or '.join(dict.fromkeys(demands))}.")


def _fields_beside(model: type[BaseModel] | None, path: Sequence[str | int]) -> list[str]:
    """The fields that the object at the path's last step may have."""
    models = _models_in(model)
    for step in path[:-1]:
        if isinstance(step, str):
            fields = (each.model_fields[step] for each in models if step in each.model_fields)
            models = [inner for field in fields for inner in _models_in(field.annotation)]
    return list(dict.fromkeys(name for each in models for name in each.model_fields))


def _models_in(annotation: Any) -> list[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return [annotation]
    return [model for argument in get_args(annotation) for model in _models_in(argument)]


def _path(value: Any, steps: Sequence[str | int]) -> list[str | int]:
    """The part of pydantic's error location that names fields of the request. Its other steps are names of types."""
    path = []
    for step in steps:
        if (isinstance(value, dict) and step in value) or (isinstance(value, list) and isinstance(step, int)):
            value = value[step]  # type: ignore[index]
            path.append(step)
    return path


def _shown(path: Sequence[str | int]) -> str:
    return "".join(f"[{step}]" if isinstance(step, int) else f".{step[:40]}" for step in path).removeprefix(".")
