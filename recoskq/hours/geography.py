"""What a position tells: the time zone, the country and the sun. The first look-up takes a tenth of a second."""

import datetime
import functools
from importlib import resources

import numpy as np
from opening_hours import OpeningHours, State

from recoskq.data.columns import Array
from recoskq.hours_syntax.states import DAY, HOUR
from recoskq.hours_syntax.times import MORNING
from recoskq.text import fold

# Positions are rounded to cells, this many to a degree: about 50 m. Away from borders, the places in a block of cells
# share the look-ups of its middle.
_CELLS, _BLOCK = 2000, 100

Cell = tuple[int, int]

# A time zone tells the country, except in northern Vietnam and in Kosovo. Their boxes are south, west, north and east.
_SHARED_ZONES = [
    ("Asia/Bangkok", (18.6, 101.8, 23.5, 110), ("VN",)),
    ("Asia/Bangkok", (16.5, 105.1, 18.6, 110), ("VN",)),
    ("Europe/Belgrade", (41.8, 20.0, 43.3, 21.8), ("RS", "XK")),
]


def cells_of(positions: Array) -> tuple[list[Cell], Array]:
    """The distinct values of `cell_of` for many positions, and each position's number among them."""
    cells = np.round(positions * _CELLS).astype(np.int64)
    middles = (cells + _BLOCK // 2) // _BLOCK * _BLOCK
    blocks, which = _distinct(middles)
    is_split = np.array([_has_border(*middle) for middle in blocks], bool)
    return _distinct(np.where(is_split[which, None], cells, middles)) if is_split.any() else (blocks, which)


def _distinct(cells: Array) -> tuple[list[Cell], Array]:
    _, first, which = np.unique(cells @ (1 << 20, 1), return_index=True, return_inverse=True)
    return [(lat, lon) for lat, lon in cells[first].tolist()], which


@functools.lru_cache(maxsize=1 << 12)
def cell_of(lat: float, lon: float) -> Cell:
    """Where the look-ups for a position are made: at its block's middle, or near a border at its own cell."""
    return cells_of(np.array([[lat, lon]]))[0][0]


@functools.lru_cache(maxsize=1 << 16)
def _has_border(lat: int, lon: int) -> bool:
    """Countries have time zones of their own names, even where their clocks agree."""
    corners = [
        (lat + north, lon + east) for north in (-_BLOCK // 2, _BLOCK // 2) for east in (-_BLOCK // 2, _BLOCK // 2)
    ]
    if any(abs(north) >= 90 * _CELLS or abs(east) >= 180 * _CELLS for north, east in corners):
        return True
    return len(set(map(zone_of, [(lat, lon), *corners]))) > 1


def _at(cell: Cell, text: str) -> OpeningHours:
    return OpeningHours(text, coords=(cell[0] / _CELLS, cell[1] / _CELLS), auto_country=False)


@functools.lru_cache(maxsize=1 << 16)
def zone_of(cell: Cell) -> datetime.tzinfo | None:
    """The library tells its zone only as part of a time."""
    change = _at(cell, "10:00-12:00").next_change(datetime.datetime(2000, 1, 1))
    return change.tzinfo if change else None


def countries_of(cell: Cell) -> tuple[str, ...]:
    """The codes of the countries that a cell may be in. The open sea has none."""
    zone = str(zone_of(cell))
    for shared, (south, west, north, east), countries in _SHARED_ZONES:
        if zone == shared and south <= cell[0] / _CELLS <= north and west <= cell[1] / _CELLS <= east:
            return countries
    return _countries_by_zone().get(zone, ())


@functools.cache
def _countries_by_zone() -> dict[str, tuple[str]]:
    return {zone: (country,) for country, _, zone, *_ in _table("zone.tab")}


@functools.lru_cache(maxsize=1 << 10)
def country_called(name: str) -> str | None:
    """The code of the country with this English name, or with this code."""
    names = {fold(each): code for code, english in _table("iso3166.tab") for each in (code, english)}
    return (names | {"usa": "US", "uk": "GB", "united kingdom": "GB"}).get(fold(name))


@functools.cache
def _table(name: str) -> list[list[str]]:
    table = resources.files("tzdata").joinpath("zoneinfo", name).read_text(encoding="utf-8")
    return [line.split("\t") for line in table.splitlines() if not line.startswith("#")]


@functools.lru_cache(maxsize=1 << 14)
def sun_event(cell: Cell, day: datetime.date, event: str) -> int:
    """Its local minute. The sun rises at 00:00 and sets at 24:00 in the polar day, and the reverse in the night."""
    midnight = datetime.datetime(day.year, day.month, day.day)
    intervals = _at(cell, f"{event}-24:00").intervals(midnight, midnight + datetime.timedelta(days=1))
    minute = next((start.hour * HOUR + start.minute for start, _, state, _ in intervals if state == State.OPEN), DAY)
    # The library gives only the time on the clock, though a northern summer's sun may set after midnight.
    if event in MORNING:
        return minute - DAY * (18 * HOUR < minute < DAY)
    return minute + DAY * (0 < minute < 6 * HOUR)
