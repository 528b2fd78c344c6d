"""The ranges of time in a rule, by the clock or by the sun."""

import functools
import re
from collections.abc import Callable
from typing import NamedTuple

from recoskq.hours_syntax.states import DAY, HOUR, NOON

MORNING, EVENING = ("dawn", "sunrise"), ("sunset", "dusk")

_CLOCK = r"\d\d?:[0-5]\d(?![:\d])"
_EVENT = "|".join(MORNING + EVENING)
TIME = rf"(?:{_CLOCK}|{_EVENT}|\((?:{_EVENT})[+-]{_CLOCK}\))"

# The end is open in "18:00+", "18:00-23:00+" and "18:00-". The step in "10:00-16:00/01:00" is ignored.
RANGE = rf"{TIME}(?: ?- ?{TIME}(?:\+| ?/ ?(?:{_CLOCK}|\d\d))?|\+| ?-)"

# The minute of a day at which a sun event, such as "sunset", occurs.
Sun = Callable[[str], int]


class Time(NamedTuple):
    """The minutes after a sun event, or with no event after midnight."""

    event: str
    minutes: int


class Range(NamedTuple):
    start: Time
    end: Time
    ends_next_day: bool
    has_open_end: bool

    def minutes(self, today: Sun, tomorrow: Sun) -> tuple[int, int]:
        """From the day's start. The range is empty if the sun sets before "17:00-sunset" begins."""
        start = self.start.minutes + (today(self.start.event) if self.start.event else 0)
        end = self.end.minutes + ((tomorrow if self.ends_next_day else today)(self.end.event) if self.end.event else 0)
        return start, max(start, end + DAY * self.ends_next_day)


@functools.lru_cache(maxsize=1 << 14)
def read_ranges(text: str) -> tuple[Range, ...]:
    """Raises ValueError for a time that no day has."""
    return tuple(map(_range, re.findall(RANGE, text.lower())))


def _range(text: str) -> Range:
    start, *ends = map(_time, re.findall(TIME, text.partition("/")[0]))
    end = ends[0] if ends else start
    if start.minutes > DAY or end.minutes > 2 * DAY:
        raise ValueError(f"{text!r} is no range of times.")
    return Range(start, end, bool(ends) and _passes_midnight(start, end), text[-1] in "+-")


def _time(text: str) -> Time:
    event, clock = re.search(_EVENT, text), re.search(r"(\d+):(\d+)", text)
    minutes = int(clock[1]) * HOUR + int(clock[2]) if clock else 0
    return Time(event[0] if event else "", -minutes if "-" in text else minutes)


def _passes_midnight(start: Time, end: Time) -> bool:
    """The wording decides, and not the season: "sunset-22:00" is never a night, even when the sun sets later."""
    if end.event:
        return end.event in MORNING and (start.event in EVENING if start.event else start.minutes >= NOON)
    if start.event:
        return end.minutes <= (NOON if start.event in EVENING else 4 * HOUR)
    return end.minutes <= start.minutes
