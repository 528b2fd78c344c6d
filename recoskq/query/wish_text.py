"""Wishes as they are typed on a command line or in a table: `museum:count=2,prefer=rating`, or a JSON object."""

import difflib
import json
import re
from collections.abc import Iterable
from typing import Any

from recoskq.errors import QueryError, quoted
from recoskq.query.declaration import options_in
from recoskq.query.wish import Wish, as_wish

_FIELD = re.compile(r":\s*([\w-]+)\s*=")

# A comma separates fields only before `name=`, so that a value may hold commas.
_NEXT_FIELD = re.compile(r",(?=\s*[\w-]+\s*=)")


def read_wishes(texts: Iterable[str]) -> list[str | Wish]:
    """Each text's wish. A text with no fields stays the keyword that it is."""
    return [wish for text in texts for wish in _wishes_in(text) or [text]]


def read_cell(keywords: list[str]) -> list[str | Wish]:
    """The wishes of a table's cell, which was split at `;`. One JSON list is put together again."""
    return read_wishes([";".join(keywords)] if keywords and keywords[0].startswith(("[{", '["')) else keywords)


def read_sentence(text: str) -> str | list[str | Wish]:
    """The wishes, separated by `;`, of a text that gives fields. Any other text is a sentence."""
    wishes = read_cell([part.strip() for part in text.split(";")])
    return wishes if any(isinstance(wish, Wish) for wish in wishes) else text


def _wishes_in(text: str) -> list[str | Wish]:
    if text.startswith(('{"', "{'", "{ ", "[{", '["')):
        try:
            given = json.loads(text)
        except (ValueError, RecursionError) as error:
            raise QueryError(
                f'The wish {quoted(text)} is not JSON: {error}. Write it like {{"keyword": "museum", "count": 2}}.'
            ) from None
        return [wish for wish in map(as_wish, given if isinstance(given, list) else [given]) if wish]
    # A term such as `diet:vegan=yes` has the same shape, so the name must be a field's, or a misspelling of one.
    for found in _FIELD.finditer(text):
        if difflib.get_close_matches(found[1].lower(), options_in(Wish), 1, 0.8):
            wish = as_wish({"keyword": text[: found.start()], **_fields(text, text[found.start() + 1 :])})
            return [wish] if wish else []
    return []


def _fields(text: str, listing: str) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for given in _NEXT_FIELD.split(listing):
        name, _, value = map(str.strip, given.partition("="))
        declared = options_in(Wish).get(name := name.lower().replace("-", "_"))
        if declared and declared.value.is_repeatable:
            fields.setdefault(name, []).append(value)
        elif name in fields:
            raise QueryError(f"The wish {quoted(text)} gives {name} twice. Keep one.")
        else:
            fields[name] = declared.value.from_text(value) if declared else value
    return fields
