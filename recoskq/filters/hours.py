"""The `open_at` filter, on OpenStreetMap's `opening_hours`."""

import datetime
import functools
import re
from typing import Literal

import numpy as np
from opening_hours import OpeningHours, ParserError, State  # type: ignore[attr-defined]

from recoskq.data.columns import Array
from recoskq.data.places import Place
from recoskq.filters.conditions import HOURS
from recoskq.text import fold

OPEN, CLOSED, UNKNOWN = 0, 1, 2

# These depend on the country or on the sun. Looking those up takes 0.2 s at first, which other hours are spared.
_LOCAL = re.compile("PH|(?i:sun(rise|set)|dawn|dusk)")

# Positions are rounded to cells, this many to a degree: about 50 m. Away from borders, the places in a block of cells
# share one evaluation of such hours.
_CELLS, _BLOCK = 2000, 100

_STATES = {State.OPEN: OPEN, State.CLOSED: CLOSED}


def states(texts: list[str], codes: Array, positions: Array | None, time: datetime.datetime) -> Array:
    """The state of each place, whose hours are the text with its code. Planar places have no `positions`."""
    if positions is None:
        return np.array([_state(text, None, time) for text in texts], np.uint8)[codes]
    is_local = np.array([_is_local(text, time) for text in texts], bool)
    cases = np.zeros((len(codes), 3), np.int64)
    cases[:, 0], cases[is_local[codes], 1:] = codes, _cells(positions[is_local[codes]])
    _, first, which = np.unique(cases @ (1 << 39, 1 << 20, 1), return_index=True, return_inverse=True)
    found = [
        _state(texts[code], (lat, lon) if is_local[code] else None, time) for code, lat, lon in cases[first].tolist()
    ]
    return np.array(found, np.uint8)[which]


@functools.lru_cache(maxsize=1 << 10)
def _is_hours(key: str) -> bool:
    return fold(key) == fold(HOURS)


def state_of(place: Place, time: datetime.datetime) -> Literal["open", "unknown"]:
    """For a place that the filter let through."""
    text, cell = next((text for key, text in place.attributes.items() if _is_hours(key)), ""), None
    if place.lat is not None and place.lon is not None and _is_local(text, time):
        cell = tuple(_cells(np.array([[place.lat, place.lon]]))[0].tolist())
    return "open" if _state(text, cell, time) == OPEN else "unknown"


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


def _zone(cell: tuple[int, int]) -> datetime.tzinfo | None:
    """The library tells its zone only as part of a time."""
    hours = OpeningHours("10:00-12:00", coords=(cell[0] / _CELLS, cell[1] / _CELLS), auto_country=False)
    change = hours.next_change(datetime.datetime(2000, 1, 1))
    return change.tzinfo if change else None


def _state(text: str, cell: tuple[int, int] | None, time: datetime.datetime) -> int:
    if not (hours := _parsed(text, cell)):
        return UNKNOWN
    state, comment = hours.state(time if cell else time.replace(tzinfo=None))
    # In OpenStreetMap's syntax, a rule with a comment such as "by appointment" is open only if it says so.
    if state == State.OPEN and comment and not re.search(rf'open\s*"{re.escape(comment)}"', text, re.IGNORECASE):
        return UNKNOWN
    found = _STATES.get(state, UNKNOWN)
    # The library knows of no school holidays, so any day may be one.
    return UNKNOWN if "SH" in text and found != _state(text.replace("SH", "Mo-Su"), cell, time) else found


@functools.lru_cache(maxsize=1 << 16)
def _parsed(text: str, cell: tuple[int, int] | None) -> OpeningHours | None:
    try:
        return OpeningHours(text, coords=cell and (cell[0] / _CELLS, cell[1] / _CELLS)) if text else None
    except (ParserError, SyntaxError):
        return None
