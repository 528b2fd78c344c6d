"""What a map shows beneath an answer: the streets and the places within a box, never more than a screen can use."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from recoskq.data.annex import Annex
from recoskq.data.columns import Array
from recoskq.data.places import Places
from recoskq.parts.registry import Registry
from recoskq.search.distances import Metric

MOST_PLACES, MOST_STREET_POINTS = 3_000, 40_000

# A first look at a large data set reads about this many places.
_SAMPLE = 1 << 16


class Streets:
    """The streets that a distance follows, or else those that came with the places."""

    def __init__(self, metric: Metric) -> None:
        self._annexes: Sequence[Annex] = getattr(metric.function, "annexes", ()) or metric.places.annexes

    @cached_property
    def _drawing(self) -> Any:
        if not self._annexes or "network" not in (parts := Registry()).names("distance"):
            return None
        draw = getattr(parts.create("distance", "network"), "drawing", None)
        return draw and draw(self._annexes)

    def within(self, low: Array, high: Array) -> list[dict[str, Any]]:
        return self._drawing.within(low, high, MOST_STREET_POINTS) if self._drawing else []


def backdrop(places: Places, streets: Streets, box: Sequence[float]) -> dict[str, Any]:
    """`box` is two corners, with the axes in the positions' order. Longitudes may count on past 180."""
    low, high = np.sort(np.reshape(box, (2, 2)), axis=0)
    return {"streets": streets.within(low, high), "places": _places_within(places, low, high).tolist()}


def _places_within(places: Places, low: Array, high: Array) -> Array:
    """Ever finer samples are read, until one has enough places in the box."""
    step = max(1, len(places) // _SAMPLE)
    while len(inside := _inside(places.positions[::step], low, high, places.planar)) < MOST_PLACES // 2 and step > 1:
        step = max(1, step * max(len(inside), 1) // MOST_PLACES)
    shown = inside[:: -(-len(inside) // MOST_PLACES) or 1]
    return shown if places.planar else shown.round(6)


def _inside(positions: Array, low: Array, high: Array, planar: bool) -> Array:
    band = positions[(positions[:, 0] >= low[0]) & (positions[:, 0] <= high[0])]
    if not planar:
        band[:, 1] = (band[:, 1] - low[1]) % 360 + low[1]
    inside: Array = band[(band[:, 1] >= low[1]) & (band[:, 1] <= high[1])]
    return inside
