"""The states of places at a time: of all at once for the filter, and of one for an answer."""

import datetime
import functools
import math
import struct
from typing import Literal, NamedTuple

import numpy as np

from recoskq.data.columns import Array
from recoskq.data.hours_column import distinct_values, is_hours
from recoskq.data.places import Place, Places
from recoskq.hours.calendars import Calendar, calendar_of, is_region
from recoskq.hours.geography import Cell, cell_of, cells_of, zone_of
from recoskq.hours.schedule import changes_on
from recoskq.hours_syntax.rules import read
from recoskq.hours_syntax.states import CLOSED, DAY, HOUR, OPEN, UNKNOWN, Changes, state_at
from recoskq.limits import MAX_TRIP_DAYS

_SPAN = struct.Struct("=dd")


class _Case(NamedTuple):
    """All that a place's hours depend on. Places with the same case share one evaluation."""

    text: str
    calendar: Calendar | None = None
    cell: Cell | None = None


class _Timetable:
    """The changes of some cases over one local day."""

    def __init__(self, cases: list[_Case], day: datetime.date) -> None:
        changes = [
            value
            for number, case in enumerate(cases)
            for minute, state in changes_on(day, *case)
            for value in (number * DAY + minute, state)
        ]
        self._starts, states = np.array(changes, np.int64).reshape(-1, 2).T.copy()
        self._states = states.astype(np.uint8)

    def states(self, cases: Array, minutes: Array | int) -> Array:
        latest: Array = self._starts.searchsorted(cases * DAY + minutes, side="right") - 1
        return self._states[latest]


class Hours:
    """The opening hours of places that never change. The last few days' timetables are remembered."""

    def __init__(self, places: Places) -> None:
        self._places = places
        self._rows, texts, codes = distinct_values(places, is_hours)
        cases, self._case_numbers = _cases(places, self._rows, texts, codes)
        self._every_case = np.arange(len(cases))
        self._timetable = functools.lru_cache(maxsize=8)(functools.partial(_Timetable, cases))
        self._cases = [*cases, _Case("")]

    def states(self, time: datetime.datetime) -> Array:
        """`OPEN`, `CLOSED` or `UNKNOWN` for every row. A time with no zone is each place's local time."""
        states = np.full(len(self._places), UNKNOWN, np.uint8)
        if time.tzinfo and not self._places.planar:
            states[self._rows] = self._states_by_zone(time)
        else:
            timetable = self._timetable(time.date())
            states[self._rows] = timetable.states(self._every_case, _minute(time))[self._case_numbers]
        return states

    def spans(self, rows: Array, day: datetime.date, latest: int, keeps_unknown: bool) -> tuple[Array, Array, Array]:
        """When these places are open, as `TripProblem.open_spans` gives it. Only their own hours are evaluated.

        Minutes count from the start of the day. Spans that begin after the minute `latest` are left out.
        """
        of_rows, sizes = self._case_of_row[rows], np.zeros(len(self._cases), np.int32)
        sizes[of_rows] = 1
        used = sizes.nonzero()[0]
        packed = [_spans(self._cases[case], day, latest, keeps_unknown) for case in used.tolist()]
        sizes[used] = [len(each) // _SPAN.size for each in packed]
        stops = sizes.cumsum(dtype=np.int32)[of_rows]
        return stops - sizes[of_rows], stops, np.frombuffer(b"".join(packed)).reshape(-1, 2)

    @functools.cached_property
    def _case_of_row(self) -> Array:
        """The last case is that of the places with no hours."""
        numbers = np.full(len(self._places), len(self._cases) - 1, np.int32)
        numbers[self._rows] = self._case_numbers
        return numbers

    def _states_by_zone(self, time: datetime.datetime) -> Array:
        zones, zone_numbers, cases, pair_numbers = self._zoned
        local = [time.astimezone(zone) for zone in zones]
        minutes = np.array([_minute(each) for each in local], np.int64)[zone_numbers]
        states = np.empty(len(cases), np.uint8)
        for day in {each.date() for each in local}:
            on_day = np.array([each.date() == day for each in local])[zone_numbers]
            states[on_day] = self._timetable(day).states(cases[on_day], minutes[on_day])
        return states[pair_numbers]

    @functools.cached_property
    def _zoned(self) -> tuple[list[datetime.tzinfo | None], Array, Array, Array]:
        """The zones, the zone and the case of each distinct pair of those, and the pair of each place with hours."""
        cells, cell_numbers = cells_of(self._places.positions[self._rows])
        zones: dict[datetime.tzinfo | None, int] = {}
        of_cells = np.array([zones.setdefault(zone_of(cell), len(zones)) for cell in cells], np.int64)
        zone_numbers, cases, pair_numbers = _pairs(of_cells[cell_numbers], self._case_numbers)
        return list(zones), zone_numbers, cases, pair_numbers


@functools.lru_cache(maxsize=1 << 14)
def _spans(case: _Case, day: datetime.date, latest: int, keeps_unknown: bool) -> bytes:
    """A span that is under way at `latest` is followed to its end, which is infinite if no trip could see it."""
    edges: list[float] = []
    for days in range(latest // DAY + 1 + MAX_TRIP_DAYS):
        if days * DAY > latest and not (len(edges) % 2 and edges[-1] <= latest):
            break
        for minute, state in changes_on(day + datetime.timedelta(days), *case):
            if (state != CLOSED if keeps_unknown else state == OPEN) != len(edges) % 2:
                edges.append(days * DAY + minute)
    edges += [math.inf] * (len(edges) % 2)
    return b"".join(_SPAN.pack(*span) for span in zip(edges[::2], edges[1::2], strict=True) if span[0] <= latest)


def _pairs(firsts: Array, seconds: Array) -> tuple[Array, Array, Array]:
    """The two halves of each distinct pair of numbers, and which of them each given pair is."""
    pairs, numbers = np.unique(firsts.astype(np.int64) << 32 | seconds, return_inverse=True)
    return pairs >> 32, pairs & 0xFFFFFFFF, numbers


def _cases(places: Places, rows: Array, texts: list[str], codes: Array) -> tuple[list[_Case], Array]:
    """The distinct cases, and the number of each of these rows' case."""
    cases = {_Case(text): code for code, text in enumerate(texts)}
    local = np.flatnonzero(np.array([not places.planar and _is_local(text) for text in texts], bool)[codes])
    if not len(local):
        return list(cases), codes
    cells, cell_numbers = cells_of(places.positions[rows[local]])
    regions, region_numbers = _regions(places, rows[local])
    cell_numbers, region_numbers, sites = _pairs(cell_numbers, region_numbers)
    local_codes, sites, which = _pairs(codes[local], sites)
    columns = local_codes.tolist(), cell_numbers[sites].tolist(), region_numbers[sites].tolist()
    local_numbers = [
        cases.setdefault(_local_case(texts[code], cells[cell], regions[region]), len(cases))
        for code, cell, region in zip(*columns, strict=True)
    ]
    numbers = codes.copy()
    numbers[local] = np.array(local_numbers)[which]
    every, is_used = list(cases), np.bincount(numbers, minlength=len(cases)) > 0
    return [every[number] for number in np.flatnonzero(is_used)], (is_used.cumsum() - 1)[numbers]


def _regions(places: Places, rows: Array) -> tuple[list[frozenset[str]], Array]:
    """The distinct sets of names that these rows have for their regions, and the number of each row's set."""
    sets: list[frozenset[str]] = [frozenset()]
    numbers = np.zeros(len(rows), np.int64)
    for key in filter(is_region, places.attributes.keys.words if places.attributes else ()):
        having, names, codes = distinct_values(places, key.__eq__)
        of_rows = np.full(len(places), len(names))
        of_rows[having] = codes
        earlier, added, numbers = _pairs(numbers, of_rows[rows])
        sets = [sets[old].union(names[new : new + 1]) for old, new in zip(earlier, added, strict=True)]
    return sets, numbers


@functools.lru_cache(maxsize=1 << 16)
def _is_local(text: str) -> bool:
    """Whether the hours depend on where the place is. Other hours are spared the slow look-ups."""
    return (reading := read(text)) is not None and (reading.needs_sun or reading.needs_calendar)


def _local_case(text: str, cell: Cell, regions: frozenset[str]) -> _Case:
    reading = read(text)
    assert reading
    return _Case(
        text, calendar_of(cell, regions) if reading.needs_calendar else None, cell if reading.needs_sun else None
    )


def _minute(time: datetime.datetime) -> int:
    return time.hour * HOUR + time.minute


def changes_of(place: Place, day: datetime.date) -> Changes:
    """A place's states over one of its local days."""
    text = next((text for key, text in reversed(place.attributes.items()) if is_hours(key)), "")
    if place.lat is None or place.lon is None or not _is_local(text):
        return changes_on(day, text, None, None)
    regions = frozenset(name for key, name in place.attributes.items() if is_region(key))
    return changes_on(day, *_local_case(text, cell_of(place.lat, place.lon), regions))


def local_time(time: datetime.datetime, position: tuple[float, float] | None) -> datetime.datetime:
    """What the clocks show at a latitude and longitude, to the minute. A time with no zone is local already."""
    if time.tzinfo and position:
        time = time.astimezone(zone_of(cell_of(*position)))
    return time.replace(second=0, microsecond=0, tzinfo=None)


def state_of(place: Place, time: datetime.datetime) -> Literal["open", "unknown"]:
    """For a place that the filter let through."""
    time = local_time(time, None if place.lat is None or place.lon is None else (place.lat, place.lon))
    return "open" if state_at(changes_of(place, time.date()), _minute(time)) == OPEN else "unknown"
