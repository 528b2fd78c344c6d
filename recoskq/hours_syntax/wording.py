"""From hours as people type them to the texts in OpenStreetMap's syntax that they may mean."""

import functools
import re

from recoskq.hours_syntax.days import HOLIDAYS, WEEKDAY
from recoskq.hours_syntax.languages import in_english
from recoskq.hours_syntax.states import DAY, HOUR, NOON

_DAY_NAME = re.compile(r"(?i)\b(?=(..))(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:days?)?\b")
_DASH = re.compile("[\u2010-\u2015\u2212]")

# "PH Su" is a holiday that falls on a Sunday. "Su PH" is not in the syntax, and may mean that or "Su,PH".
_DAYS_THEN_HOLIDAYS = re.compile(rf"(?i)\b({WEEKDAY}(?: ?[,-] ?{WEEKDAY}){{0,13}}) ({HOLIDAYS})")

_RANGE = re.compile(r"\b(\d\d?):(\d\d) ?- ?(\d\d?):(\d\d)")
_EARLY_TIME = re.compile(r"\b(?:\d|0[4-9]):|- ?1[012]:")
_LATE_TIME = re.compile(r"\b(?:1[3-9]|[2-4]\d):\d\d")


def meanings(typed: str) -> list[str]:
    """Most texts have one meaning. Of several, only what all of them say is known."""
    texts = [_DAY_NAME.sub(r"\1", each).strip("; ") for each in in_english(" ".join(_DASH.sub("-", typed).split()))]
    text, lower = texts[0], texts[0].lower()
    if ("ph" in lower or "sh" in lower) and _DAYS_THEN_HOLIDAYS.search(text):
        texts = [_DAYS_THEN_HOLIDAYS.sub(meaning, each) for each in texts for meaning in (r"\1,\2", r"\2 \1")]
    if _EARLY_TIME.search(text):
        has_late_time = _LATE_TIME.search(text) is not None
        if any(_as_afternoon(has_late_time, True, times) != times[0] for times in _RANGE.finditer(text)):
            clocks = [functools.partial(_as_afternoon, has_late_time, may_start) for may_start in (False, True)]
            texts += [_RANGE.sub(clock, each) for each in texts for clock in clocks]
    return list(dict.fromkeys(texts))


def _as_afternoon(has_late_time: bool, may_start_then: bool, times: re.Match[str]) -> str:
    """A range as a 12-hour clock would mean it, if it looks so. A time past 12:59 is a sign of the 24-hour clock."""
    start, end = int(times[1]) * HOUR + int(times[2]), int(times[3]) * HOUR + int(times[4])
    if not (HOUR <= start < NOON + HOUR and HOUR <= end < NOON + HOUR):
        return times[0]
    if may_start_then and not has_late_time and len(times[1]) == 1 and start < 7 * HOUR:
        # "1:00-5:00" and "5:00-2:00" may begin after noon.
        start, end = start + NOON, end + NOON * (start < end)
    elif end <= start < end + NOON and (len(times[3]) == 1 or (not has_late_time and _is_office_day(start, end))):
        end += NOON
    else:
        return times[0]
    return f"{start // HOUR:02}:{start % HOUR:02}-{end // HOUR:02}:{end % HOUR:02}"


def _is_office_day(start: int, end: int) -> bool:
    """Bars keep "10:00-05:00" and stations "06:00-02:00", but hardly a place shuts only from five to nine."""
    return end >= 4 * HOUR and end + DAY - start >= 20 * HOUR
