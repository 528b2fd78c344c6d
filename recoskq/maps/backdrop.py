"""What a map shows beneath an answer: the streets and the places within a box, never more than a screen can use."""

from collections.abc import Sequence
from functools import cache, cached_property
from typing import Any

import numpy as np

from recoskq.data.annex import Annex
from recoskq.data.columns import Array
from recoskq.data.places import Places
from recoskq.geometry.metric import Metric
from recoskq.live.layered_places import LayeredPlaces
from recoskq.parts.registry import Registry

MOST_PLACES, MOST_NAMES, MOST_STREET_POINTS = 3_000, 300, 40_000

# A first look at a large data set reads about this many places.
_SAMPLE = 1 << 16


class Streets:
    """The streets that a distance follows, or else those that came with the places."""

    def __init__(self, metric: Metric) -> None:
        self._annexes: Sequence[Annex] = getattr(metric.function, "annexes", ()) or metric.places.annexes

    @cached_property
    def _drawing(self) -> Any:
        draw = _drawer() if self._annexes else None
        return draw and draw(self._annexes)

    def within(self, low: Array, high: Array) -> list[dict[str, Any]]:
        return self._drawing.within(low, high, MOST_STREET_POINTS) if self._drawing else []


@cache
def _drawer() -> Any:
    parts = Registry()
    return "network" in parts.names("distance") and getattr(parts.create("distance", "network"), "drawing", None)


def backdrop(places: Places, streets: Streets, box: Sequence[float]) -> dict[str, Any]:
    """`box` is two corners, with the axes in the positions' order. Longitudes may count on past 180."""
    low, high = np.sort(np.reshape(box, (2, 2)), axis=0)
    lines, rows = streets.within(low, high), _rows_within(places, low, high)
    positions = places.positions[rows]
    if not places.planar:
        positions[:, 1] = _unwrapped(positions[:, 1], low[1])
        positions = positions.round(6)
    dots = positions.tolist()
    # Without streets, only the places' names tell where one is.
    named = [] if lines else _thinned(np.arange(len(rows)), MOST_NAMES).tolist()
    names = [{"name": name, "position": dots[each]} for each in named if (name := places[rows.item(each)].name)]
    return {"streets": lines, "places": dots, "names": names}


def _rows_within(places: Places, low: Array, high: Array) -> Array:
    """Rows of places in the box. Denser and denser samples are read, until one has enough of them."""
    step = max(1, len(places) // _SAMPLE)
    while len(rows := _inside(places, step, low, high)) < MOST_PLACES // 2 and step > 1:
        step = max(1, step * max(len(rows), 1) // MOST_PLACES)
    return _thinned(rows, MOST_PLACES)


def _inside(places: Places, step: int, low: Array, high: Array) -> Array:
    firsts = places.positions[::step, 0]
    rows = np.flatnonzero((firsts >= low[0]) & (firsts <= high[0])) * step
    if isinstance(places, LayeredPlaces):
        rows = rows[places.removed[rows] == 0]
    seconds = places.positions[rows, 1] if places.planar else _unwrapped(places.positions[rows, 1], low[1])
    inside: Array = rows[(seconds >= low[1]) & (seconds <= high[1])]
    return inside


def _unwrapped(longitudes: Array, west: float) -> Array:
    return (longitudes - west) % 360 + west


def _thinned(rows: Array, most: int) -> Array:
    return rows[:: -(-len(rows) // most) or 1]
