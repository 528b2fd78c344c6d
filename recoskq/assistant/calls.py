"""The arguments of the tools that look things up. Those of the searches are the HTTP API's."""

from contextlib import suppress
from typing import Any

from pydantic import Field
from pydantic_core import from_json

from recoskq.web.queries import Strict, Text

MAX_KINDS = 200


class Locate(Strict):
    text: Text = Field(description="A town, a square, a street, an address or a place's name, or the beginning of one.")


class ListKinds(Strict):
    keyword: Text | None = Field(
        None, description="Only the places that a search for this keyword chooses from, such as `lunch`."
    )
    limit: int = Field(30, ge=1, le=MAX_KINDS, description="How many kinds to list, commonest first.")


class DescribePlace(Strict):
    place: Text = Field(description="The place's id, as other tools give it, or its name.")
    day: Text | None = Field(
        None, description="The first of the seven days whose hours are given, such as 2027-01-05. Default: today."
    )


def as_meant(arguments: dict[str, Any]) -> dict[str, Any]:
    """Undo what clients do to arguments: null for a field that is left out, a list as JSON text, and 2.0 for 2."""
    return {name: _whole(_decoded(value)) for name, value in arguments.items() if value is not None}


def _decoded(value: Any) -> Any:
    if isinstance(value, str) and value.startswith(("[", "{")):
        with suppress(ValueError):
            return from_json(value)
    return value


def _whole(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _whole(each) for name, each in value.items()}
    if isinstance(value, list):
        return [_whole(each) for each in value]
    return int(value) if isinstance(value, float) and value.is_integer() and abs(value) < 2**53 else value
