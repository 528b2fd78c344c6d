"""What a map shows beneath an answer: the streets and the places within a box, never more than a screen can use."""

from collections.abc import Callable, Sequence
from functools import cache, cached_property
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from recoskq.data.annex import Annex
from recoskq.data.columns import Array
from recoskq.data.places import Places
from recoskq.geometry.metric import Metric
from recoskq.live.layered_places import LayeredPlaces
from recoskq.maps.towns import Towns
from recoskq.maps.view import View
from recoskq.parts.registry import Registry

Made = TypeVar("Made")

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


def _once(make: Callable[[Places], Made]) -> Callable[[Places], Made]:
    """Remembers what is made of the places as they were loaded, for as long as they exist."""
    made = WeakKeyDictionary[Places, Made]()

    def remembered(places: Places) -> Made:
        if (loaded := places.layers[0][1]) not in made:
            made[loaded] = make(loaded)
        return made[loaded]

    return remembered


_towns_of = _once(lambda places: Towns(places.annexes, places.planar))


@_once
def coverage(places: Places) -> dict[str, str | None]:
    """The `area` of the data, as the towns with most of its places, and the `date` of its oldest dated source."""
    towns = [] if places.planar else _towns_of(places).holding(_thinned(places.positions, 500), 3)
    days = [annex.arrays["day"].astype("datetime64[D]")[0] for annex in places.annexes if annex.kind == "date"]
    return {"area": ", ".join(towns) or None, "date": str(min(days)) if days else None}


def backdrop(places: Places, streets: Streets, box: Sequence[float]) -> dict[str, Any]:
    """`box` is two corners, with the axes in the positions' order. Longitudes may count on past 180."""
    low, high = np.sort(np.reshape(box, (2, 2)), axis=0)
    view = View(low, high, places.planar)
    lines, rows = streets.within(low, high), _rows_within(places, view)
    dots = view.listed(places.positions[rows])
    # Without streets, only the places' names tell where one is.
    named = [] if lines else _thinned(np.arange(len(rows)), MOST_NAMES).tolist()
    names = [{"name": name, "position": dots[each]} for each in named if (name := places[rows.item(each)].name)]
    return {"streets": lines, "places": dots, "names": names}


def _rows_within(places: Places, view: View) -> Array:
    """Rows of places in view. Denser and denser samples are read, until one has enough of them."""
    step = max(1, len(places) // _SAMPLE)
    while len(rows := _present(places, view.rows_of(places.positions[::step]) * step)) < MOST_PLACES // 2 and step > 1:
        step = max(1, step * max(len(rows), 1) // MOST_PLACES)
    return _thinned(rows, MOST_PLACES)


def _present(places: Places, rows: Array) -> Array:
    return rows[places.removed[rows] == 0] if isinstance(places, LayeredPlaces) else rows


def _thinned(rows: Array, most: int) -> Array:
    return rows[:: -(-len(rows) // most) or 1]
