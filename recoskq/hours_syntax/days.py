"""The days that a rule is for. The `opening_hours` library knows dates and weekdays, but is not asked of holidays."""

import datetime
import functools
import re
from collections.abc import Container
from typing import NamedTuple

from opening_hours import OpeningHours, ParserError  # type: ignore[attr-defined]

WEEKDAY = "(?:Mo|Tu|We|Th|Fr|Sa|Su)"
_OFFSET = r"(?: [+-]\d\d? days?)?"
_HOLIDAY = rf"\b[PS]H\b{_OFFSET}"
HOLIDAYS = rf"{_HOLIDAY}(?:, ?{_HOLIDAY}){{0,3}}"

_WEEKDAYS = rf"\b{WEEKDAY}(?:-{WEEKDAY}|\[[\d,-]+\]{_OFFSET})?"
_WEEK = rf"(?:{_HOLIDAY}|{_WEEKDAYS})(?:,(?:{_HOLIDAY}|{_WEEKDAYS}))*"
_WITH_HOLIDAYS = re.compile(rf"(?i)(.*?)(?:({HOLIDAYS}) ({_WEEKDAYS}(?:,{_WEEKDAYS})*)|({_WEEK}))")
_SPACES = re.compile(rf"(?i) ?(,) ?| ?(-) ?(?={WEEKDAY})")


class Holiday(NamedTuple):
    """A public holiday or a school holiday, this many days before the day in question."""

    is_public: bool
    days_before: int


class Days(NamedTuple):
    """The days that match `plain`, and those that are one of the `holidays` and match `on_holidays`."""

    plain: OpeningHours | None
    holidays: tuple[Holiday, ...] = ()
    on_holidays: OpeningHours | None = None

    def include(self, day: datetime.date, holidays: Container[Holiday]) -> bool:
        """`holidays` are those that hold for this day."""
        if self.holidays and any(holiday in holidays for holiday in self.holidays):
            return _matches(self.on_holidays, day)
        return _matches(self.plain, day)


@functools.lru_cache(maxsize=1 << 14)
def read_days(typed: str) -> Days:
    """Raises ValueError for a text that names no days."""
    text = _SPACES.sub(r"\1\2", typed).strip(": ")
    if not re.search(_HOLIDAY, text, re.IGNORECASE):
        return Days(_selector(text))
    if not (parts := _WITH_HOLIDAYS.fullmatch(text)):
        raise ValueError(f"The holidays in {text!r} are out of place.")
    dates, _, only_on, week = parts.groups("")
    holidays = tuple(
        Holiday(name[0] in "Pp", int(name.split()[1]) if " " in name else 0)
        for name in re.findall(_HOLIDAY, text, re.IGNORECASE)
    )
    weekdays = ",".join(re.findall(_WEEKDAYS, week, re.IGNORECASE))
    return Days(_selector(dates + weekdays) if weekdays else None, holidays, _selector(dates + only_on))


def _selector(text: str) -> OpeningHours:
    try:
        return OpeningHours(f"{text.strip(': ') or 'Mo-Su'} open")
    except (ParserError, SyntaxError) as error:
        raise ValueError(f"{text!r} names no days.") from error


@functools.lru_cache(maxsize=1 << 16)
def _matches(selector: OpeningHours | None, day: datetime.date) -> bool:
    return selector is not None and selector.is_open(datetime.datetime(day.year, day.month, day.day, 12))
