"""The `open_at` filter, on OpenStreetMap's `opening_hours`."""

import datetime
import functools
import re
from collections.abc import Iterator
from typing import Literal

import numpy as np
from opening_hours import OpeningHours, ParserError, State  # type: ignore[attr-defined]

from recoskq.data.columns import Array, numbered
from recoskq.data.places import Place, Places
from recoskq.text import fold

HOURS = "opening_hours"
OPEN, CLOSED, UNKNOWN = 0, 1, 2

Changes = list[tuple[int, int]]  # the minutes of a day, from 0 and in order, each with the state that then begins

# These depend on the country or on the sun. Looking those up takes 0.2 s at first, which other hours are spared.
_LOCAL = re.compile("PH|(?i:sun(rise|set)|dawn|dusk)")

# Positions are rounded to cells, this many to a degree: about 50 m. Away from borders, the places in a block of cells
# share one evaluation of such hours.
_CELLS, _BLOCK = 2000, 100

# "Mar" is also Tuesday in Spanish, French and Italian, unless another month or day shows that the text is English.
_TUESDAY = re.compile(r"\bmar\b", re.IGNORECASE)
_ENGLISH = re.compile(r"\b(Mo|Tu|We|Th|Fr|Sa|Su|PH|Jan|Feb|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)", re.IGNORECASE)

# How people type hours, and how the syntax has them. The library would take "Mo, Tu 09:00-17:00" as all of Monday.
_WEEKDAY = "(?:Mo|Tu|We|Th|Fr|Sa|Su|PH)"
_DAY_NAME = re.compile(r"(?i)\b(?=(..))(mon|tues?|wed(nes)?|thu(rs?)?|fri|sat(ur)?|sun)(days?)?\b")
_SPELLINGS = {
    "[\u2010-\u2015\u2212]": "-",
    r"\s+": " ",
    rf"(?i)\b({_WEEKDAY}) ?([,-]) ?(?={_WEEKDAY}\b)": r"\1\2",
    rf"(?i)\b({_WEEKDAY}): ?(?=\d|closed|off)": r"\1 ",
}

_DAY, _MINUTE, _MINUTES = datetime.timedelta(days=1), datetime.timedelta(minutes=1), 24 * 60

_STATES = {State.OPEN: OPEN, State.CLOSED: CLOSED}


class Hours:
    """The opening hours of places that never change. The last few days' timetables are remembered."""

    def __init__(self, places: Places) -> None:
        self._count, self._rows, texts = len(places), np.empty(0, np.intp), []
        if attributes := places.attributes:
            self._rows, values = attributes.column(*filter(_is_hours, attributes.keys.words))
            texts = list(values)
        positions = None if places.planar else places.positions[self._rows]
        self._timetable = functools.lru_cache(maxsize=8)(functools.partial(Timetable, *numbered(texts), positions))

    def states(self, time: datetime.datetime) -> Array:
        """`OPEN`, `CLOSED` or `UNKNOWN` for every row. A time with no zone is each place's local time."""
        states = np.full(self._count, UNKNOWN, np.uint8)
        states[self._rows] = self._timetable(day_of(time)).states(time)
        return states


class Timetable:
    """One day of some places, whose hours are the texts with their codes. Planar places have no `positions`."""

    def __init__(self, texts: list[str], codes: Array, positions: Array | None, day: datetime.datetime) -> None:
        is_local = np.array([positions is not None and _is_local(text, day) for text in texts], bool)
        cases = np.zeros((len(codes), 3), np.int64)
        cases[:, 0] = codes
        if positions is not None:
            cases[is_local[codes], 1:] = _cells(positions[is_local[codes]])
        _, first, self._cases = np.unique(cases @ (1 << 39, 1 << 20, 1), return_index=True, return_inverse=True)
        changes = [
            number
            for case, (code, lat, lon) in enumerate(cases[first].tolist())
            for minute, state in _changes(texts[code], (lat, lon) if is_local[code] else None, day)
            for number in (case * _MINUTES + minute, state)
        ]
        self._starts, self._states = np.array(changes, np.int64).reshape(-1, 2).T.copy()
        self._midnights = np.arange(len(first)) * _MINUTES

    def states(self, time: datetime.datetime) -> Array:
        latest = self._starts.searchsorted(self._midnights + _minute(time), side="right") - 1
        return self._states[latest][self._cases]


def day_of(time: datetime.datetime) -> datetime.datetime:
    return time.replace(hour=0, minute=0)


def _minute(time: datetime.datetime) -> int:
    return time.hour * 60 + time.minute


@functools.lru_cache(maxsize=1 << 10)
def _is_hours(key: str) -> bool:
    return fold(key) == fold(HOURS)


def state_of(place: Place, time: datetime.datetime) -> Literal["open", "unknown"]:
    """For a place that the filter let through."""
    text, cell = next((text for key, text in place.attributes.items() if _is_hours(key)), ""), None
    if place.lat is not None and place.lon is not None and _is_local(text, time):
        cell = tuple(_cells(np.array([[place.lat, place.lon]]))[0].tolist())
    return "open" if _state(_changes(text, cell, day_of(time)), _minute(time)) == OPEN else "unknown"


def _is_local(text: str, time: datetime.datetime) -> bool:
    """A time with a zone must be converted to each place's own."""
    return time.tzinfo is not None or _LOCAL.search(text) is not None


def _cells(positions: Array) -> Array:
    """The cell at which each place's hours are evaluated: its block's middle, or near a border its own."""
    cells = np.round(positions * _CELLS).astype(np.int64)
    middles = (cells + _BLOCK // 2) // _BLOCK * _BLOCK
    _, first, which = np.unique(middles @ (1 << 20, 1), return_index=True, return_inverse=True)
    is_split = np.array([_has_border(*middle) for middle in middles[first].tolist()], bool)
    return np.where(is_split[which, None], cells, middles)


@functools.lru_cache(maxsize=1 << 16)
def _has_border(lat: int, lon: int) -> bool:
    """Countries have time zones of their own names, even where their clocks agree."""
    corners = [
        (lat + north, lon + east) for north in (-_BLOCK // 2, _BLOCK // 2) for east in (-_BLOCK // 2, _BLOCK // 2)
    ]
    if any(abs(north) >= 90 * _CELLS or abs(east) >= 180 * _CELLS for north, east in corners):
        return True
    return len(set(map(_zone, [(lat, lon), *corners]))) > 1


@functools.lru_cache(maxsize=1 << 12)
def _zone(cell: tuple[int, int]) -> datetime.tzinfo | None:
    """The library tells its zone only as part of a time."""
    hours = OpeningHours("10:00-12:00", coords=(cell[0] / _CELLS, cell[1] / _CELLS), auto_country=False)
    change = hours.next_change(datetime.datetime(2000, 1, 1))
    return change.tzinfo if change else None


def _state(changes: Changes, minute: int) -> int:
    return next(state for start, state in reversed(changes) if start <= minute)


@functools.lru_cache(maxsize=1 << 12)
def _changes(text: str, cell: tuple[int, int] | None, day: datetime.datetime) -> Changes:
    """Where the text can be read in two ways, the state is unknown unless they agree."""
    text = _respelled(text)
    changes = _as_written(text, cell, day)
    # The library knows of no school holidays, so any day may be one.
    other = text.replace("SH", "Mo-Su")
    if _TUESDAY.search(text) and not _ENGLISH.search(text):
        other = _TUESDAY.sub("Tu", other)
    if other == text:
        return changes
    others = _as_written(other, cell, day)
    states = {minute: {_state(changes, minute), _state(others, minute)} for minute, _ in sorted(changes + others)}
    return [(minute, both.pop() if len(both) == 1 else UNKNOWN) for minute, both in states.items()]


@functools.lru_cache(maxsize=1 << 16)
def _respelled(text: str) -> str:
    # Beside a day's name, no time does not mean all day, and 9:00-5:00 may end in the afternoon.
    if re.search(r"\d:\d\d", text) and not re.search(r":\d\d\W+\d:", text):
        text = _DAY_NAME.sub(r"\1", text)
    for typed, proper in _SPELLINGS.items():
        text = re.sub(typed, proper, text)
    return text.strip("; ")


def _as_written(text: str, cell: tuple[int, int] | None, day: datetime.datetime) -> Changes:
    if not (hours := _parsed(text, cell)):
        return [(0, UNKNOWN)]
    day = day if cell else day.replace(tzinfo=None)
    states = {0: UNKNOWN}
    for rank, (start, state) in enumerate(_intervals(hours, text, day)):
        states[_minute(start.astimezone(day.tzinfo) if day.tzinfo else start) if rank else 0] = state
    zone = _zone(cell) if cell and day.tzinfo else None
    if zone and day.astimezone(zone).utcoffset() != (day + _DAY).astimezone(zone).utcoffset():
        # The library lists an hour that comes twice only once, so ask wherever the state could change.
        minutes = {
            *range(0, _MINUTES, 30),
            *((minute + shift) % _MINUTES for minute in states for shift in (-60, 0, 60)),
        }
        states = {minute: next(_intervals(hours, text, day + minute * _MINUTE))[1] for minute in minutes}
    return sorted(states.items())


def _intervals(hours: OpeningHours, text: str, begin: datetime.datetime) -> Iterator[tuple[datetime.datetime, int]]:
    for start, _, state, comment in hours.intervals(begin, begin + _DAY):
        # In OpenStreetMap's syntax, a rule with a comment such as "by appointment" is open only if it says so.
        if state == State.OPEN and comment and not re.search(rf'open\s*"{re.escape(comment)}"', text, re.IGNORECASE):
            state = State.UNKNOWN
        yield start, _STATES.get(state, UNKNOWN)


@functools.lru_cache(maxsize=1 << 16)
def _parsed(text: str, cell: tuple[int, int] | None) -> OpeningHours | None:
    try:
        return OpeningHours(text, coords=cell and (cell[0] / _CELLS, cell[1] / _CELLS)) if text else None
    except (ParserError, SyntaxError):
        return None
