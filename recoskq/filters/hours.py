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
_LOCAL = re.compile("PH|sun|dawn|dusk")

# Places this many to a degree share one evaluation of such hours.
_CELLS = 20

_STATES = {State.OPEN: OPEN, State.CLOSED: CLOSED}


def states(texts: list[str], codes: Array, positions: Array | None, time: datetime.datetime) -> Array:
    """The state of each place, whose hours are the text with its code. Planar places have no `positions`."""
    if positions is None:
        return np.array([_state(text, None, time) for text in texts], np.uint8)[codes]
    is_local = np.array([_is_local(text, time) for text in texts], bool)
    cases = np.column_stack((codes, np.round(positions * _CELLS) * is_local[codes, None])).astype(np.int64)
    _, first, which = np.unique(cases @ (1 << 32, 1 << 16, 1), return_index=True, return_inverse=True)
    found = [
        _state(texts[code], (lat, lon) if is_local[code] else None, time) for code, lat, lon in cases[first].tolist()
    ]
    return np.array(found, np.uint8)[which]


def state_of(place: Place, time: datetime.datetime) -> Literal["open", "unknown"]:
    """For a place that the filter let through."""
    text, cell = next((text for key, text in place.attributes.items() if fold(key) == fold(HOURS)), ""), None
    if place.lat is not None and place.lon is not None and _is_local(text, time):
        cell = round(place.lat * _CELLS), round(place.lon * _CELLS)
    return "open" if _state(text, cell, time) == OPEN else "unknown"


def _is_local(text: str, time: datetime.datetime) -> bool:
    """A time with a zone must be converted to each place's own."""
    return time.tzinfo is not None or _LOCAL.search(text) is not None


def _state(text: str, cell: tuple[int, int] | None, time: datetime.datetime) -> int:
    hours = _parsed(text, cell)
    return _STATES.get(hours.state(time if cell else time.replace(tzinfo=None))[0], UNKNOWN) if hours else UNKNOWN


@functools.lru_cache(maxsize=1 << 16)
def _parsed(text: str, cell: tuple[int, int] | None) -> OpeningHours | None:
    try:
        return OpeningHours(text, coords=cell and (cell[0] / _CELLS, cell[1] / _CELLS)) if text else None
    except (ParserError, SyntaxError):
        return None
