"""The filters that hold for a place wherever the user is, checked and in a form that can key a cache."""

import datetime
import functools
import itertools
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple
from zoneinfo import ZoneInfo

from recoskq.errors import QueryError, quoted
from recoskq.limits import MAX_EXCLUDED
from recoskq.text import fold

if TYPE_CHECKING:
    from recoskq.filters.areas import Area

ANY_VALUE = "*"
HOURS = "opening_hours"
UNKNOWN_HOURS = ("keep", "drop")

_TRUTHS = {"true": "yes", "false": "no"}


class Conditions(NamedTuple):
    area: "Area | None"
    where: tuple[tuple[str, frozenset[str]], ...]
    exclude: tuple[str, ...]
    exclude_terms: tuple[str, ...]
    open_at: datetime.datetime | None
    keep_unknown: bool


def check_conditions(
    area: Any, where: Any, exclude: Any, exclude_terms: Any, open_at: Any, unknown_hours: Any
) -> Conditions | None:
    """None if they hide nothing."""
    if area is where is exclude is exclude_terms is open_at is None and unknown_hours == "keep":
        return None
    if not isinstance(unknown_hours, str) or unknown_hours not in UNKNOWN_HOURS:
        raise QueryError(f"unknown_hours={quoted(unknown_hours)} must be keep or drop.")
    if unknown_hours == "drop" and open_at is None:
        raise QueryError("unknown_hours='drop' needs a time. Add --open-at (open_at=), such as 2027-01-02T19:30.")
    if area is not None:
        from recoskq.filters.areas import read_area

        area = read_area(area)
    hiding = area, _where(where), _texts("exclude", exclude), _texts("exclude_terms", exclude_terms), _time(open_at)
    return Conditions(*hiding, unknown_hours == "keep") if any(hiding) else None


@functools.lru_cache(maxsize=1 << 10, typed=True)
def plain_value(value: object) -> str:
    """An attribute's value as it is compared."""
    text = str(value).strip()
    if re.fullmatch(r"-?\d{1,15}(\.\d+)?", text):
        return repr(float(text))
    return _TRUTHS.get(folded := fold(text), folded)


def _where(where: Any) -> tuple[tuple[str, frozenset[str]], ...]:
    if where is None:
        return ()
    if isinstance(where, Mapping):
        pairs = list(where.items())
    else:
        split = [text.partition("=") for text in _texts("where", where)]
        pairs = [(key.strip(), values.split(",")) for key, _, values in split]
    checked = []
    for key, wanted in pairs:
        values = list(wanted) if isinstance(wanted, list | tuple | set | frozenset) else [wanted]
        if not (key and isinstance(key, str) and values and all(_is_value(value) for value in values)):
            raise QueryError(
                f"where={quoted(where)} must give each attribute one or more values, such as "
                "--where wheelchair=yes,limited or where={'wheelchair': ['yes', 'limited']}."
            )
        checked.append((key, frozenset(map(plain_value, values))))
    return tuple(checked)


def _is_value(value: object) -> bool:
    return isinstance(value, str | int | float) and bool(str(value).strip())


def _texts(name: str, given: Any) -> tuple[str, ...]:
    if given is None:
        return ()
    is_list = isinstance(given, Iterable) and not isinstance(given, str | bytes | Mapping)
    values = list(itertools.islice(given, MAX_EXCLUDED + 1)) if is_list else [given]
    if len(values) > MAX_EXCLUDED:
        raise QueryError(f"{name} is past the limit of {MAX_EXCLUDED:,} entries. Remove such places from the data.")
    for value in values:
        if isinstance(value, bool) or not (isinstance(value, str) or hasattr(value, "__index__")):
            raise QueryError(f"{name} holds {quoted(value)}. It must be a string or a list of strings.")
    return tuple(map(str, values))


def _time(given: Any) -> datetime.datetime | None:
    if given is None:
        return None
    if isinstance(given, str) and given.strip().lower() == "now":
        given = datetime.datetime.now(datetime.UTC)
    elif isinstance(given, str) and re.search(r"[ T]\d{1,2}:\d\d", given):
        with suppress(ValueError):
            given = datetime.datetime.fromisoformat(re.sub(r"[ T](\d):", r"T0\1:", given.strip()))
    if not isinstance(given, datetime.datetime) or not 1900 < given.year < 9999:
        raise QueryError(f"open_at={quoted(given)} must be a date with a time, such as 2027-01-02T19:30, or 'now'.")
    # The library takes only named zones.
    given = given.astimezone(ZoneInfo("UTC")) if given.tzinfo else given
    return datetime.datetime.combine(given.date(), datetime.time(given.hour, given.minute), given.tzinfo)
