"""From schema.org's opening hours to OpenStreetMap's.

In those, a rule after ";" replaces the ones before it on its days, and a rule after "," adds to them. A night belongs
to the day on which it begins, so "Su off" leaves Saturday's.
"""

import itertools
import re
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple, TypeVar

from recoskq_rdf.things import Thing, short

_REGULAR, _SPECIAL = "openingHoursSpecification", "specialOpeningHoursSpecification"
_WEEK = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()
_DAYS = {day[:length].lower(): day[:2] for day in _WEEK for length in (2, 3, None)} | {"publicholidays": "PH"}
_MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split()
_TIME = re.compile(r"(\d\d?)(?::([0-5]\d)(?::\d\d(?:\.\d+)?)?)? ?(?:([ap])\.?m\.?)?(?:z|[+-]\d\d:?\d\d)?")

# The dates that the syntax can hold.
_FIRST, _LAST = date(1900, 1, 1), date.max

_Value = TypeVar("_Value")


class _Scope(NamedTuple):
    """When some rules hold. They sort from the general to the particular."""

    special: bool
    brevity: int
    dates: str
    holiday: bool


class _Rule(NamedTuple):
    scope: _Scope
    days: str
    times: str

    def __str__(self) -> str:
        return " ".join(filter(None, (self.scope.dates, self.days, self.times)))


_USUAL = _Scope(False, (_FIRST - _LAST).days, "", False)


def opening_hours(place: Thing, written: list[str]) -> list[str]:
    """One text, or none if the place has no hours. `written`, its `openingHours`, stand for the usual week.

    If a part cannot be read, the text says which. It is then outside the syntax, so the load reports it as it does any
    such hours.
    """
    try:
        rules = sorted({rule for each in (place, *place.linked("isLocatedAt")) for rule in _rules(each, bool(written))})
    except ValueError as error:
        return [f"not understood: {error}"]
    usual = written or [str(rule) for rule in rules if rule.scope == _USUAL and rule.times != "off"]
    parts = [", ".join(usual).rstrip("; ")]
    if not usual:
        if not any(rule.scope != _USUAL for rule in rules):
            return []
        # Hours between two dates say nothing of the rest of the year.
        seasons = [s for s, _, times in rules if s.dates and times != "off" and not (s.special or s.holiday)]
        parts = ["24/7 unknown", *dict.fromkeys(f"{season.dates} off" for season in seasons)]
    for scope, group in itertools.groupby(rules, lambda rule: rule.scope):
        own = list(group)
        parts += dict.fromkeys(str(r._replace(times="off")) for r in own if scope != _USUAL or r.times == "off")
        parts[-1] += "".join(f", {rule}" for rule in own if scope != _USUAL and rule.times != "off")
    return ["; ".join(parts)]


def _rules(thing: Thing, has_week: bool) -> Iterator[_Rule]:
    if prose := thing.said(_SPECIAL) or (not has_week and thing.said(_REGULAR)):
        raise ValueError(prose[0].words)
    for name in (_REGULAR, _SPECIAL):
        for period in thing.linked(name):
            first, last = _date(period, "validFrom", _FIRST), _date(period, "validThrough", _LAST)
            if first > last:
                raise ValueError(f"from {first} back to {last}")
            if period.said("weekOfMonth"):
                raise ValueError("weekOfMonth")
            ends = dict.fromkeys(f"{day.year} {_MONTHS[day.month - 1]} {day.day:02}" for day in (first, last))
            dates = "" if (first, last) == (_FIRST, _LAST) else "-".join(ends)
            for days in _days(period):
                scope = _Scope(name == _SPECIAL, (first - last).days, dates, days == "PH")
                if not (has_week and scope == _USUAL):
                    yield _Rule(scope, days, _times(period, scope.special))


def _date(period: Thing, name: str, default: date) -> date:
    texts = [text.words for text in period.said(name)]
    try:
        days = {date.fromisoformat(text[:10]) for text in texts}
    except ValueError as error:
        raise ValueError(", ".join(texts)) from error
    return max(_only(days or {default}, name), _FIRST)


def _only(values: set[_Value], name: str) -> _Value:
    if len(values) != 1:
        raise ValueError(f"{len(values)} values of {name}")
    return values.pop()


def _days(period: Thing) -> list[str]:
    """The days of the week as one text, and public holidays as another."""
    names = ("dayOfWeek", "appliesOnDay")
    written = [text.words for text in period.said(*names)] + [day.iri for day in period.linked(*names)]
    days = {_DAYS.get(short(day).lower()) for day in written}
    if None in days:
        raise ValueError(", ".join(map(short, written)))
    week = ",".join(day[:2] for day in _WEEK if day[:2] in days) if days else "Mo-Su"
    return [week] * bool(week) + ["PH"] * ("PH" in days)


def _times(period: Thing, special: bool) -> str:
    if special and not period.said("opens", "closes"):
        return "off"
    opens, closes = (_only({_clock(text.words) for text in period.said(name)}, name) for name in ("opens", "closes"))
    if closes < opens < "13" and any(re.fullmatch(r"[1-9]:\d\d", text.words) for text in period.said("closes")):
        # With no zero before it, the 5:00 of "9:00 to 5:00" is read as morning or afternoon.
        closes = closes.removeprefix("0")
    # These are how a day is said to be closed, and to be open to its end.
    return "off" if opens == closes == "00:00" else f"{opens}-{closes.replace('23:59', '24:00')}"


def _clock(text: str) -> str:
    time = _TIME.fullmatch(text.lower())
    if not time or not (time[2] or time[3]) or int(time[1]) > (12 if time[3] else 24):
        raise ValueError(text)
    hour = int(time[1]) % 12 + 12 * (time[3] == "p") if time[3] else int(time[1])
    return f"{hour:02}:{time[2] or '00'}"
