"""Parses opening hours into their rules.

The `opening_hours` library cannot be given whole texts: it lets a day's rule erase the night before, takes "PH Su" as
"PH,Su", and has a fixed list of holidays.
"""

import functools
import re
from typing import NamedTuple

from recoskq.hours_syntax.days import Days, Holiday, read_days
from recoskq.hours_syntax.states import CLOSED, OPEN, UNKNOWN
from recoskq.hours_syntax.times import RANGE, TIME, Range, read_ranges
from recoskq.hours_syntax.wording import meanings

# Each holiday in doubt, such as "PH" or "PH +1 day", doubles the work, so a text past these limits is not read.
MAX_LENGTH, MAX_HOLIDAYS = 10_000, 4

_STATES = {"open": OPEN, "closed": CLOSED, "off": CLOSED, "unknown": UNKNOWN}
_STATE = "open|closed|off|unknown"
_RULE = re.compile(
    rf'(?i)(?P<days>(?:(?!{TIME}|{_STATE}|24/7)[^";|])*+)(?:(?P<times>{RANGE}(?: ?, ?{RANGE})*+)|(?P<always>24/7))?'
    rf' ?(?P<state>{_STATE})? ?(?P<comment>"[^"]*")? ?(?P<next>;|,|\|\||$) ?'
)

REPLACES, FALLS_BACK = ";", "||"


class Rule(NamedTuple):
    """`effect` is the sign before it. A rule with no `ranges` is for the whole day."""

    effect: str
    days: Days
    ranges: tuple[Range, ...]
    state: int


class Reading(NamedTuple):
    """The rules of each of a text's meanings, and what they depend on beside the date."""

    meanings: tuple[tuple[Rule, ...], ...]
    holidays: tuple[Holiday, ...]
    needs_sun: bool

    @property
    def needs_calendar(self) -> bool:
        return any(holiday.is_public for holiday in self.holidays)


@functools.lru_cache(maxsize=1 << 16)
def read(text: str) -> Reading | None:
    """None if any part of the text cannot be read."""
    if len(text) > MAX_LENGTH:
        return None
    try:
        parsed = tuple(map(_rules, meanings(text)))
    except ValueError:
        return None
    holidays = {holiday for rules in parsed for rule in rules for holiday in rule.days.holidays}
    needs_sun = any(times.start.event or times.end.event for rule in parsed[0] for times in rule.ranges)
    return Reading(parsed, tuple(holidays), needs_sun) if len(holidays) <= MAX_HOLIDAYS else None


def _rules(text: str) -> tuple[Rule, ...]:
    rules: list[Rule] = []
    at, effect = 0, REPLACES
    while at < len(text) or not rules:
        if not (parts := _RULE.match(text, at)):
            raise ValueError(f"{text[at:]!r} begins with no rule.")
        rules.append(_rule(effect, *parts.groups("")[:-1]))
        at, effect = parts.end(), parts["next"]
    return tuple(rules)


@functools.lru_cache(maxsize=1 << 14)
def _rule(effect: str, days: str, times: str, always: str, state: str, comment: str) -> Rule:
    if not (days or times or always or state or comment):
        raise ValueError("A rule is empty.")
    # A comment such as "by appointment" is a condition, and days with no times do not tell when the door is open.
    implied = OPEN if (times or always) and not comment else UNKNOWN
    return Rule(effect, read_days(days), read_ranges(times), _STATES.get(state.lower(), implied))
