"""What a map shows beneath an answer: the scenery, streets, places and names in a box, as much as a screen can use."""

from collections.abc import Callable, Sequence
from functools import cache, cached_property
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from recoskq.data.annex import Annex
from recoskq.data.columns import Array
from recoskq.data.places import Places
from recoskq.data.scenery import SCENERY, Scenery
from recoskq.geometry.metric import Metric
from recoskq.live.layered_places import LayeredPlaces
from recoskq.maps import landmarks
from recoskq.maps.shapes import Shapes
from recoskq.maps.towns import Towns
from recoskq.maps.view import View
from recoskq.parts.registry import Registry

Made = TypeVar("Made")

MOST_PLACES, MOST_NAMES, MOST_TOWNS = 3_000, 300, 300
MOST_STREET_POINTS, MOST_SHAPE_POINTS = 40_000, 30_000

# Where landmarks are many, each cell of a grid of this many cells across has its best one.
_CELLS = 16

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
    """Remembers what is made of the places as they were before any change, for as long as they exist."""
    made = WeakKeyDictionary[Places, Made]()

    def remembered(places: Places) -> Made:
        if (loaded := places.layers[0][1]) not in made:
            made[loaded] = make(loaded)
        return made[loaded]

    return remembered


_towns_of = _once(lambda places: Towns(places.annexes))
_landmarks_of = _once(landmarks.landmarks_of)


@_once
def _shapes_of(places: Places) -> list[Shapes]:
    return [Shapes(Scenery.from_arrays(annex.arrays)) for annex in places.annexes if annex.kind == SCENERY]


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
    # Without streets, only the places' names tell where one is. With them, the shops' names help in a close view.
    named = [] if lines and len(rows) > MOST_NAMES else _thinned(np.arange(len(rows)), MOST_NAMES).tolist()
    names = [{"name": name, "position": dots[each]} for each in named if (name := places[rows.item(each)].name)]
    sheets = [] if places.planar else _shapes_of(places)
    return {
        "shapes": [shape for sheet in sheets for shape in sheet.within(view, MOST_SHAPE_POINTS // len(sheets))],
        "streets": lines,
        "places": dots,
        "names": names,
        "landmarks": _landmarks_within(places, view),
        "towns": _towns_of(places).within(view, MOST_TOWNS),
    }


def _landmarks_within(places: Places, view: View) -> list[dict[str, Any]]:
    """The best known first. They are taken from the places that there are now, so a removed one has no label."""
    layers = [(first, _landmarks_of(layer)) for first, layer in places.layers]
    rows, kinds, weights = map(
        np.concatenate, zip(*(own._replace(rows=own.rows + first) for first, own in layers), strict=True)
    )
    chosen = view.rows_of(places.positions[rows])
    chosen = chosen[_is_present(places, rows[chosen])]
    chosen = chosen[np.argsort(-weights[chosen], kind="stable")]
    if len(chosen) > _CELLS**2:
        chosen = chosen[np.sort(np.unique(view.cells_of(places.positions[rows[chosen]], _CELLS), return_index=True)[1])]
    return [
        {"kind": landmarks.KINDS[kinds[each]], "name": places[rows.item(each)].name, "position": position}
        for each, position in zip(chosen.tolist(), view.listed(places.positions[rows[chosen]]), strict=True)
    ]


def _rows_within(places: Places, view: View) -> Array:
    """Rows of places in view. Denser and denser samples are read, until one has enough of them."""
    step = max(1, len(places) // _SAMPLE)
    while len(rows := _present(places, view.rows_of(places.positions[::step]) * step)) < MOST_PLACES // 2 and step > 1:
        step = max(1, step * max(len(rows), 1) // MOST_PLACES)
    return _thinned(rows, MOST_PLACES)


def _present(places: Places, rows: Array) -> Array:
    present: Array = rows[_is_present(places, rows)]
    return present


def _is_present(places: Places, rows: Array) -> Array:
    return places.removed[rows] == 0 if isinstance(places, LayeredPlaces) else np.ones(len(rows), bool)


def _thinned(rows: Array, most: int) -> Array:
    return rows[:: -(-len(rows) // most) or 1]
