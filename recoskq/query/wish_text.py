"""Wishes as they are typed on a command line or in a table: `museum:count=2,prefer=rating`, or a JSON object."""

import difflib
import json
import re
from collections.abc import Iterable
from typing import Any

from recoskq.errors import QueryError, quoted
from recoskq.query.declaration import options_in
from recoskq.query.where import conditions_in
from recoskq.query.wish import Wish, as_wish

_FIELD = re.compile(r":\s*([\w-]+)\s*=")

# These fields hold a word or a number, so a comma in one can only begin another wish.
_ONE_WORD = ("count", "prefer", "meal")


def read_wishes(texts: Iterable[str]) -> list[str | Wish]:
    """Each text's wish. A text with no fields stays the keyword that it is."""
    return [wish for text in texts for wish in (not text.isalnum() and _wishes_in(text)) or (text,)]


def read_sentence(text: str) -> str | list[str | Wish]:
    """The wishes, separated by `;`, of a text that gives fields. Any other text is a sentence."""
    wishes = _read_list(text)
    return wishes if any(isinstance(wish, Wish) for wish in wishes) else text


def read_cell(text: str) -> str | list[str | Wish]:
    """In a table, a text with `;` is always a list of wishes."""
    return _read_list(text) if ";" in text else read_sentence(text)


def _read_list(text: str) -> list[str | Wish]:
    is_json = text.lstrip().startswith(("[{", '["'))
    return read_wishes([text.strip()] if is_json else filter(None, map(str.strip, text.split(";"))))


def before_fields(text: str) -> str:
    """The text up to the colon that begins a wish's fields, or all of it."""
    # A term such as `diet:vegan=yes` has the same shape, so the name must be a field's.
    return next((text[: found.start()] for found in _FIELD.finditer(text) if _is_field(found[1])), text)


def _is_field(name: str) -> bool:
    """A misspelling counts, so that it is refused by name."""
    return bool(re.fullmatch(r"[\w-]+", name) and difflib.get_close_matches(name.lower(), options_in(Wish), 1, 0.8))


def _wishes_in(text: str) -> list[str | Wish]:
    if text.startswith(('{"', "{'", "{ ", "[{", '["')):
        try:
            given = json.loads(text)
        except (ValueError, RecursionError) as error:
            raise QueryError(
                f'The wish {quoted(text)} is not JSON: {error}. Write it like {{"keyword": "museum", "count": 2}}.'
            ) from None
        return [wish for wish in map(as_wish, given if isinstance(given, list) else [given]) if wish]
    if (keyword := before_fields(text)) == text:
        return []
    if ";" in text:
        return read_wishes(map(str.strip, text.split(";")))
    if "," in keyword:
        raise _run_together(text)
    wish = as_wish({"keyword": keyword, **_fields(text, keyword)})
    return [wish] if wish else []


def _fields(text: str, keyword: str) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    name = ""
    # A field is written like a condition, so a comma before anything else stays in the value.
    for given in map(str.strip, conditions_in(text[len(keyword) + 1 :])):
        if before_fields(given) != given or re.search(r",\s+[^\W\d]", given):
            raise _run_together(text)
        first, _, value = map(str.strip, given.partition("="))
        if _is_field(first):
            name = first.lower().replace("-", "_")
        elif name == "where":
            value = given
        else:
            raise QueryError(
                f"In the wish {quoted(text)}, {quoted(given)} is no field. For a condition, write "
                f"{quoted(f'where={given}')}. The fields are: {', '.join(options_in(Wish))}."
            )
        if name in _ONE_WORD and "," in value:
            raise _run_together(text)
        declared = options_in(Wish).get(name)
        if declared and declared.value.is_repeatable:
            fields.setdefault(name, []).append(value)
        elif name in fields:
            raise QueryError(f"The wish {quoted(text)} gives {name} twice. Keep one.")
        else:
            fields[name] = declared.value.from_text(value) if declared else value
    return fields


def _run_together(text: str) -> QueryError:
    return QueryError(
        f"{quoted(text)} seems to have a comma between wishes. If one has fields, put ; between them, as in "
        "'museum:count=2; cafe'. Several values take no space, as in where=dogs=yes,leashed. For a keyword or a value "
        "that has a comma of its own, give the wish as JSON."
    )
