"""The states of one place over one day, from the rules of that day and of the day before.

A night belongs to the day on which it begins. So a rule replaces only what earlier rules said of its own days, and
"Sa 20:00-04:00; Su off" is open on Sunday until four.
"""

import datetime
import functools
import itertools
import re
from collections.abc import Container, Iterator
from typing import NamedTuple

from recoskq.hours.calendars import Calendar
from recoskq.hours.geography import Cell, sun_event
from recoskq.hours_syntax.days import Holiday
from recoskq.hours_syntax.rules import FALLS_BACK, REPLACES, Rule, read
from recoskq.hours_syntax.states import CLOSED, DAY, HOUR, NOT_KNOWN, UNKNOWN, Changes, agreed
from recoskq.hours_syntax.times import MORNING, Sun

_ONE_DAY = datetime.timedelta(days=1)

# After an open end, a place may be open until six the next morning, or for four hours if that is later.
_LATEST_GUESS, _SHORTEST_GUESS = DAY + 6 * HOUR, 4 * HOUR

# A span covers those of lower layers, and within its layer those of earlier rules.
_GUESS, _FALLBACK, _WHOLE_DAY, _TIMED = range(4)

_RUNS = re.compile(b"\0+|\1+|\2+")


class _Span(NamedTuple):
    layer: int
    rank: int
    start: int
    end: int
    state: int


@functools.lru_cache(maxsize=1 << 12)
def changes_on(day: datetime.date, text: str, calendar: Calendar | None, cell: Cell | None) -> Changes:
    """What holds under every meaning of the text, and however each doubt about holidays and the sun is settled."""
    if not (reading := read(text)):
        return NOT_KNOWN
    eve, possible = day - _ONE_DAY, set()
    for rules, suns in itertools.product(reading.meanings, _suns(eve, cell, reading.needs_sun)):
        nights = {_night(_spans(rules, eve, each, *suns[:2])) for each in _holidays(reading.holidays, eve, calendar)}
        days = {_spans(rules, day, each, *suns[1:]) for each in _holidays(reading.holidays, day, calendar)}
        possible |= {_painted(night + spans) for night in nights for spans in days}
    return agreed(possible)


def _suns(eve: datetime.date, cell: Cell | None, is_needed: bool) -> list[list[Sun]]:
    """The sun on three days in a row. With no position, it is anything from always up to never up."""
    if not is_needed:
        return [[_always_up] * 3]
    if cell is None:
        return [[_always_up] * 3, [_never_up] * 3]
    return [[functools.partial(sun_event, cell, eve + days * _ONE_DAY) for days in range(3)]]


def _always_up(event: str) -> int:
    return 0 if event in MORNING else DAY


def _never_up(event: str) -> int:
    return DAY - _always_up(event)


@functools.lru_cache(maxsize=1 << 12)
def _holidays(named: tuple[Holiday, ...], day: datetime.date, calendar: Calendar | None) -> list[set[Holiday]]:
    """Each set of these holidays that may hold for a day. Any day may be a school holiday."""
    answers = [
        calendar.answers(day - holiday.days_before * _ONE_DAY) if calendar and holiday.is_public else (False, True)
        for holiday in named
    ]
    return [set(itertools.compress(named, chosen)) for chosen in itertools.product(*answers)]


def _spans(
    rules: tuple[Rule, ...], day: datetime.date, holidays: Container[Holiday], today: Sun, tomorrow: Sun
) -> tuple[_Span, ...]:
    """What begins on a day, in minutes from its start."""
    spans: list[_Span] = []
    for rank, rule in enumerate(rules):
        if rule.days.include(day, holidays):
            # "12:00-13:00 off" cuts a break out of the day, and leaves the rest.
            if rule.effect != FALLS_BACK and (not rule.ranges or (rule.effect == REPLACES and rule.state != CLOSED)):
                spans.clear()
            spans += _spans_of(rule, rank, today, tomorrow)
    return tuple(spans)


def _spans_of(rule: Rule, rank: int, today: Sun, tomorrow: Sun) -> Iterator[_Span]:
    # The first fallback that has something to say holds.
    layer, rank = (_FALLBACK, -rank) if rule.effect == FALLS_BACK else (_TIMED if rule.ranges else _WHOLE_DAY, rank)
    if not rule.ranges and rule.state != CLOSED:
        yield _Span(layer, rank, 0, DAY, rule.state)
    for times in rule.ranges:
        start, end = times.minutes(today, tomorrow)
        yield _Span(layer, rank, start, end, rule.state)
        if times.has_open_end and rule.state == CLOSED:
            yield _Span(layer, rank, end, DAY, CLOSED)
        elif times.has_open_end:
            yield _Span(_GUESS, rank, end, max(_LATEST_GUESS, end + _SHORTEST_GUESS), UNKNOWN)


def _night(spans: tuple[_Span, ...]) -> tuple[_Span, ...]:
    """What is left of a day's spans on the next day."""
    return tuple(
        _Span(layer, rank, start - DAY, end - DAY, state) for layer, rank, start, end, state in spans if end > DAY
    )


@functools.lru_cache(maxsize=1 << 14)
def _painted(spans: tuple[_Span, ...]) -> Changes:
    minutes = bytearray([CLOSED]) * DAY
    for _, _, start, end, state in sorted(spans):
        start, end = max(start, 0), min(max(end, 0), DAY)
        minutes[start:end] = bytes([state]) * (end - start)
    return tuple((run.start(), minutes[run.start()]) for run in _RUNS.finditer(minutes))
