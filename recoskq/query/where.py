"""The conditions of `where`: values that an attribute must have, and comparisons that it must pass."""

import operator
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from recoskq.errors import QueryError, quoted
from recoskq.query.values import Texts, Value

ANY_VALUE, OTHER_THAN = "*", "!="
ORDERINGS = {"<=": operator.le, ">=": operator.ge, "<": operator.lt, ">": operator.gt}

_COMPARISON = re.compile(r"(<=|>=|!=|<|>)\s*(.*)", re.DOTALL)
_CONDITION = re.compile(r"(.*?)(?:==?|(?=!=|<|>))(.*)", re.DOTALL)

# The sign after an attribute's name. `<` and `>` need a number, since a value may be a path such as "Food > Cafe".
SIGN = r"(?:[!<>]?=|[<>]\s*[^\w\s]?\d)"

# How a condition begins: a name that has a letter and is no web address, and a sign.
_START = rf"(?![^,=]{{0,99}}://)(?=[^,=<>!]{{0,99}}[^\W\d])[^,=<>!]{{1,99}}{SIGN}"

_NEXT_CONDITION = re.compile(rf",(?={_START})")
_RUN_ON = re.compile(rf"[\s;&][^\W\d][\w:-]{{0,99}} ?{SIGN}")

# A comma before three digits may stand for thousands or for decimals, so it is no number here.
_NUMBER = re.compile(r"[-+]?(\d+(\.\d*|,(?!\d{3}$)\d+)?|\.\d+)([eE][-+]?\d{1,2})?")


class Condition(NamedTuple):
    """A place passes if its attribute has one of the plain `values`, or passes all those that compare."""

    key: str
    values: tuple[str, ...]

    def __str__(self) -> str:
        """The condition as a person reads it, such as `dogs=leashed/yes` or `rating>=4`."""
        plain = "/".join(value for value in self.values if not _is_comparison(value))
        compared = " and ".join(self.key + value for value in self.values if _is_comparison(value))
        return " or ".join(filter(None, [plain and f"{self.key}={plain}", compared]))

    def parted(self) -> tuple[list[str], list[str], list[tuple[str, float]]]:
        """The plain values, the values after `!=`, and each other comparison's sign and number."""
        plain, refused, limits = [], [], []
        for value in self.values:
            if not (compared := _COMPARISON.fullmatch(value)):
                plain.append(value)
            elif compared[1] == OTHER_THAN and compared[2]:
                refused.append(compared[2])
            elif _NUMBER.fullmatch(compared[2]):
                limits.append((compared[1], float(compared[2].replace(",", "."))))
            else:
                raise QueryError(
                    f"In where, {quoted(self.key + value)} must compare with a plain number, with no unit and no "
                    "mark for thousands, such as rating>=4.5. Give each attribute a condition of its own."
                )
        return plain, refused, limits


class Where(Value):
    is_repeatable = True

    def check(self, name: str, given: Any) -> tuple[Condition, ...] | None:
        if isinstance(given, tuple) and all(isinstance(each, Condition) for each in given):
            return given or None
        if isinstance(given, Mapping):
            pairs = list(given.items())
        else:
            pairs = [_read(part) for text in Texts().check(name, given) or () for part in conditions_in(text)]
        conditions = []
        for key, wanted in pairs:
            values = list(wanted) if isinstance(wanted, list | tuple | set | frozenset) else [wanted]
            if not (key and isinstance(key, str) and values and all(map(_is_value, values))):
                raise QueryError(
                    f"where={quoted(given)} must give each attribute one or more values, such as "
                    "--where wheelchair=yes,limited or where={'wheelchair': ['yes', 'limited'], 'rating': '>=4.5'}."
                )
            conditions.append(Condition(key, tuple(sorted(str(value).strip() for value in values))))
            conditions[-1].parted()
        return tuple(sorted(conditions)) or None

    def to_json(self, value: Any) -> Any:
        if len(dict(value)) < len(value):
            # As text, plain values must stand before comparisons.
            return [f"{key}={','.join(sorted(values, key=_is_comparison))}" for key, values in value]
        return {key: list(values) if len(values) > 1 else values[0] for key, values in value}


def conditions_in(text: str) -> list[str]:
    """A comma before another attribute's name and sign begins a new condition."""
    return _NEXT_CONDITION.split(text)


def _read(text: str) -> tuple[str, list[str]]:
    """The key and the values of `key=a,b`, `key!=a,b` or `key>=1,<2`."""
    if not (found := _CONDITION.fullmatch(text)):
        return text, []
    key, listing = found[1].strip(), found[2].strip()
    if "://" not in listing and _RUN_ON.search(listing):
        raise QueryError(
            f"In where, {quoted(text)} runs two conditions together. "
            "Put a comma between them, as in dogs=yes,rating>=4."
        )
    if listing.startswith(OTHER_THAN):
        return key, [value if _is_comparison(value) else OTHER_THAN + value for value in listing.split(",")]
    # After a comparison, a comma is decimal unless another comparison follows.
    plain, *compared = re.split(r"(?:^|,)\s*(?=!=|<|>)", listing)
    return key, (plain.split(",") if plain or not compared else []) + compared


def _is_comparison(value: str) -> bool:
    return bool(_COMPARISON.match(value))


def _is_value(value: object) -> bool:
    return isinstance(value, str | int | float) and bool(str(value).strip())
