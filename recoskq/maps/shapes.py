"""The scenery in view, with no more detail than a screen can show."""

from typing import Any

import numpy as np

from recoskq.data.columns import Array, offsets_of, spans
from recoskq.data.scenery import KINDS, STEPS_A_DEGREE, Scenery
from recoskq.maps.view import View

# A view is taken to be this many pixels across, and a shape is drawn from this many on.
_PIXELS, _LEAST_PIXELS = 3_000, 6

# A shape of these kinds counts as so many times its size. A river is made of short ways, and must have no gaps.
_WEIGHTS = np.array(
    [{"water": 3, "river": 30, "rail": 3, "stream": 0.1, "building": 0.7}.get(kind, 1) for kind in KINDS]
)

_MOST_POINTS_READ = 1_000_000

# Shapes of more points than this get coarser before any shape is left out, since a lake without its island is wrong.
_LONG, _COARSENESSES = 64, (1, 2, 4, 8, 16)


class Shapes:
    """One source's scenery, with the most telling shapes first."""

    def __init__(self, scenery: Scenery) -> None:
        self._scenery, starts = scenery, scenery.offsets[:-1]
        lows, highs = (
            np.array([limit.reduceat(axis, starts) for axis in scenery.steps.T]) / STEPS_A_DEGREE
            for limit in (np.minimum, np.maximum)
        )
        sizes = np.maximum(highs[0] - lows[0], (highs[1] - lows[1]) * np.cos(np.radians(lows[0])))
        sizes *= _WEIGHTS[scenery.kinds]
        self._order = np.argsort(-sizes)
        self._negated_sizes, self._lows, self._highs = -sizes[self._order], lows[:, self._order], highs[:, self._order]

    def within(self, view: View, most: int) -> list[dict[str, Any]]:
        """The `kind`, `name` and `points` of each shape in view. Past `most` points, lesser shapes are left out."""
        scenery = self._scenery
        shapes, shifts = self._touching(view, _LEAST_PIXELS * _pixel_of(view)[0])
        counts = scenery.offsets[shapes + 1] - scenery.offsets[shapes]
        shapes = shapes[: min(_fitting(counts, _MOST_POINTS_READ), _fitting(np.minimum(counts, _LONG), most))]
        where, offsets = spans(scenery.offsets[shapes], scenery.offsets[shapes + 1])
        points = scenery.steps[where] / STEPS_A_DEGREE
        points[:, 1] += shifts[: len(shapes)].repeat(np.diff(offsets))
        is_kept = _thinned(points, offsets, view, most)
        counts = np.add.reduceat(is_kept, offsets[:-1], dtype=np.int64)
        offsets = offsets_of(counts[: _fitting(counts, most)])
        listed, bounds = points[is_kept][: offsets[-1]].round(6).tolist(), offsets.tolist()
        return [
            {"kind": KINDS[kind], "name": scenery.names[shape] or None, "points": listed[start:end]}
            for shape, kind, start, end in zip(
                shapes.tolist(), scenery.kinds[shapes].tolist(), bounds, bounds[1:], strict=False
            )
        ]

    def _touching(self, view: View, least_size: float) -> tuple[Array, Array]:
        """The shapes whose boxes touch the view, and the degrees by which each is moved east to do so."""
        count = self._negated_sizes.searchsorted(-least_size)
        band = np.flatnonzero((self._highs[0, :count] >= view.low[0]) & (self._lows[0, :count] <= view.high[0]))
        shifts = np.ceil((view.low[1] - self._highs[1, band]) / 360) * 360
        touches = self._lows[1, band] + shifts <= view.high[1]
        return self._order[band[touches]], shifts[touches]


def _pixel_of(view: View) -> Array:
    """A pixel's height and width in degrees."""
    scales = np.array([1, max(np.cos(np.radians(np.clip(view.low[0] + view.high[0], -180, 180) / 2)), 0.01)])
    pixel: Array = max(((view.high - view.low) * scales).max() / _PIXELS, 1 / STEPS_A_DEGREE) / scales
    return pixel


def _fitting(counts: Array, most: int) -> int:
    """How many of the first shapes have no more than `most` points together. The very first is always taken."""
    return max(1, int(counts.cumsum().searchsorted(most, "right")))


def _thinned(points: Array, offsets: Array, view: View, most: int) -> Array:
    """False for a point in the same pixel as the one before it, or beyond the same edge as both its neighbours."""
    north, east = points.T
    edges = np.select(
        [north < view.low[0], north > view.high[0], east < view.low[1], east > view.high[1]], [1, 2, 3, 4]
    )
    crossings = np.flatnonzero(edges[1:] != edges[:-1])
    needed = np.concatenate([crossings, crossings + 1, offsets[:-1], offsets[1:] - 1])
    pixels, is_long = ((points - view.low) / _pixel_of(view)).T, (np.diff(offsets) > _LONG).repeat(np.diff(offsets))
    for coarseness in _COARSENESSES:
        rows, columns = np.floor(pixels / np.where(is_long, coarseness, 1))
        is_kept: Array = (edges == 0) & ((rows != np.roll(rows, 1)) | (columns != np.roll(columns, 1)))
        is_kept[needed] = True
        if is_kept.sum() <= most:
            break
    return is_kept
