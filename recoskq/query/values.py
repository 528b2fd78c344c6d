"""The kinds of value that options take. Each checks a value, reads it from text, and writes it as JSON."""

import datetime
import itertools
import math
import numbers
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from zoneinfo import ZoneInfo

from recoskq.errors import QueryError, listed, quoted
from recoskq.limits import MAX_EXCLUDED


class Value:
    """A value that is taken as it is given, and checked by the code that uses it."""

    is_repeatable = False  # whether a flag may be given several times, to make a list

    def check(self, name: str, given: Any) -> Any:
        """The value in a hashable form, which passes this check again, or `QueryError`."""
        return given

    def from_text(self, text: str) -> Any:
        """The value that a flag's text stands for. Text that stands for none is left for `check` to refuse."""
        return text

    def to_json(self, value: Any) -> Any:
        return value


class Flag(Value):
    def check(self, name: str, given: Any) -> bool:
        if isinstance(given, str):
            raise QueryError(f"{name}={quoted(given)} is text. It must be True or False.")
        return bool(given)


@dataclass
class Text(Value):
    expected: str

    def check(self, name: str, given: Any) -> str:
        if not is_text_or_id(given) or not str(given).strip(" -"):
            raise QueryError(f"{name}={quoted(given)} must be {self.expected}.")
        return str(given)


class Texts(Value):
    is_repeatable = True

    def check(self, name: str, given: Any) -> tuple[str, ...] | None:
        is_list = isinstance(given, Iterable) and not isinstance(given, str | bytes | Mapping)
        values = list(itertools.islice(given, MAX_EXCLUDED + 1)) if is_list else [given]
        if len(values) > MAX_EXCLUDED:
            raise QueryError(f"{name} is past the limit of {MAX_EXCLUDED:,} entries. Remove such places from the data.")
        for value in values:
            if not is_text_or_id(value):
                raise QueryError(f"{name} holds {quoted(value)}. It must be a string or a list of strings.")
        return tuple(map(str, values)) or None

    def to_json(self, value: Any) -> Any:
        return list(value)


@dataclass
class Choice(Value):
    choices: tuple[str, ...]

    def check(self, name: str, given: Any) -> str:
        if not isinstance(given, str) or given not in self.choices:
            raise QueryError(f"Cannot use {name}={quoted(given)}. Choose from: {listed(self.choices)}.")
        return given


@dataclass
class Number(Value):
    least: float
    most: float
    expected: str

    def check(self, name: str, given: Any) -> float:
        if not isinstance(given, numbers.Real) or not self.least <= _real(given) <= self.most:
            raise QueryError(f"{name}={quoted(given)} must be {self.expected}.")
        return _real(given)

    def from_text(self, text: str) -> Any:
        with suppress(ValueError):
            return float(text)
        return text

    def to_json(self, value: Any) -> Any:
        """JSON has no infinity. This number is as good a limit as none."""
        return min(value, 1e300)


@dataclass
class Whole(Value):
    least: int
    most: int

    def check(self, name: str, given: Any) -> int:
        if (
            isinstance(given, bool)
            or not isinstance(given, numbers.Integral)
            or not self.least <= int(given) <= self.most
        ):
            raise QueryError(f"{name}={quoted(given)} must be a whole number from {self.least} to {self.most}.")
        return int(given)

    def from_text(self, text: str) -> Any:
        with suppress(ValueError):
            return int(text)
        return text


class Weights(Value):
    def check(self, name: str, given: Any) -> tuple[float, ...]:
        first = list(itertools.islice(given, 4)) if isinstance(given, Iterable) else []
        weights = [float(each) for each in first if isinstance(each, numbers.Real) and 0 <= _real(each) < math.inf]
        if not (len(first) == len(weights) == 3 and any(weights)):
            raise QueryError(
                f"The weights {quoted(given)} must be three numbers, for reach, spread and meaning, "
                "none negative and not all zero, such as 1,1,0."
            )
        return tuple(weights)

    def from_text(self, text: str) -> Any:
        with suppress(ValueError):
            return tuple(map(float, text.split(",")))
        return text

    def to_json(self, value: Any) -> Any:
        return list(value)


class Time(Value):
    expected = "a date with a time, such as 2027-01-02T19:30, or 'now'"

    def check(self, name: str, given: Any) -> datetime.datetime | datetime.time:
        if isinstance(given, str) and given.strip().lower() == "now":
            given = datetime.datetime.now(datetime.UTC)
        elif isinstance(given, str) and re.search(r"[ T]\d{1,2}:\d\d", given):
            with suppress(ValueError):
                given = datetime.datetime.fromisoformat(re.sub(r"[ T](\d):", r"T0\1:", given.strip()))
        if not isinstance(given, datetime.datetime) or not 1900 < given.year < 9999:
            raise QueryError(f"{name}={quoted(given)} must be {self.expected}.")
        # The library of opening hours takes only named zones.
        given = given.astimezone(ZoneInfo("UTC")) if given.tzinfo else given
        return datetime.datetime.combine(given.date(), datetime.time(given.hour, given.minute), given.tzinfo)

    def to_json(self, value: Any) -> Any:
        return value.isoformat(timespec="minutes")


class TimeOrClock(Time):
    """A time may also come with no date. The search finds its day, since that depends on where the trip is."""

    expected = f"a time, such as 19:30, {Time.expected}"

    def check(self, name: str, given: Any) -> datetime.datetime | datetime.time:
        if isinstance(given, str) and re.fullmatch(r"([01]?\d|2[0-3])(:[0-5]\d){1,2}", given.strip()):
            hour, minute, *_ = map(int, given.split(":"))
            return datetime.time(hour, minute)
        if isinstance(given, datetime.time) and not given.tzinfo:
            return datetime.time(given.hour, given.minute)
        return super().check(name, given)


class Spot(Value):
    """Text that names a position, or the position as a pair of numbers."""

    def check(self, name: str, given: Any) -> str | tuple[float, ...]:
        if is_text_or_id(given) and not hasattr(given, "shape") and str(given).strip(" -"):
            return str(given)
        pair = list(itertools.islice(given, 3)) if isinstance(given, Iterable) else []
        if len(pair) != 2 or not all(isinstance(each, numbers.Real) and math.isfinite(_real(each)) for each in pair):
            raise QueryError(f"{name}={quoted(given)} must be 'start', a place's name or id, or a pair of coordinates.")
        return tuple(map(float, pair))

    def to_json(self, value: Any) -> Any:
        return value if isinstance(value, str) else list(value)


class Region(Value):
    def check(self, name: str, given: Any) -> Any:
        # That module needs NumPy, which a command's help does not wait for.
        from recoskq.query.areas import read_area

        return read_area(given)

    def to_json(self, value: Any) -> Any:
        return value.to_json()


def is_text_or_id(value: object) -> bool:
    """An id may be given as a whole number."""
    return isinstance(value, str) or (hasattr(value, "__index__") and not isinstance(value, bool))


def _real(value: Any) -> float:
    """NaN for a whole number that no float holds."""
    try:
        return float(value)
    except OverflowError:
        return math.nan
