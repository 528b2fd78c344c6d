"""The way between two positions: its length, its time and its geometry."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from recoskq.geometry.metric import Metric, Spots
from recoskq.kernels.layout import Array, frozen
from recoskq.parts.blame import Blame
from recoskq.space import embed, straight_lines

# Metres a minute: 5 km/h.
WALKING_SPEED = 5000 / 60

_LEGS_FIX = "For each pair of positions, `legs` must give a length, seconds or None, and an (n, 2) array of positions."

Coordinates = tuple[float, float]  # (lat, lon) or (x, y)
Pair = tuple[Coordinates, Coordinates]


class Way(NamedTuple):
    length: float
    seconds: float | None
    geometry: list[Coordinates]


class Ways:
    """Traces the ways of one search, each once. A `speed`, in metres a minute, replaces the distance's own times."""

    __slots__ = ("_known", "_metric", "_speed", "_usual_speed")

    def __init__(self, metric: Metric, speed: float | None = None, needs_times: bool = False) -> None:
        """Planar data has no times of its own. With `needs_times`, its unit is taken for a metre."""
        self._metric, self._speed = metric, speed
        self._usual_speed = WALKING_SPEED if needs_times or not metric.places.planar else None
        self._known: dict[Pair, Way] = {}

    def between(self, pairs: Sequence[Pair], lengths: Sequence[float] | None = None) -> list[Way]:
        """The way for each pair. `lengths` may be left out only if the distance has `legs`."""
        metric, known = self._metric, self._known
        if not hasattr(metric.function, "legs"):
            assert lengths is not None
            return [self._way(length, None, list(pair)) for pair, length in zip(pairs, lengths, strict=True)]
        if new := [pair for pair in dict.fromkeys(pairs) if pair not in known]:
            starts, ends = (frozen(np.array([pair[end] for pair in new])) for end in (0, 1))
            with Blame(f"The legs of the distance {metric.name!r} failed", _LEGS_FIX):
                for pair, (length, seconds, way) in zip(new, metric.function.legs(starts, ends), strict=True):
                    geometry = [(first, second) for first, second in np.asarray(way, np.float64).tolist()]
                    known[pair] = self._way(float(length), None if seconds is None else float(seconds), geometry)
        return [known[pair] for pair in pairs]

    def _way(self, length: float, seconds: float | None, geometry: list[Coordinates]) -> Way:
        if length == math.inf:
            return Way(length, None, [])
        speed = self._speed or (self._usual_speed if seconds is None else None)
        return Way(length, 60 * length / speed if speed else seconds, geometry)


def lengths_between(metric: Metric, starts: Sequence[Coordinates], ends: Sequence[Coordinates]) -> tuple[Array, Array]:
    """The distances from each start to each end, and back, with a row for each start."""
    targets = [embed(first, second, metric.places.planar) for first, second in ends]
    sources = targets if starts is ends else [embed(first, second, metric.places.planar) for first, second in starts]
    if metric.lazy:
        return metric.there_and_back(
            Spots(np.array(starts), np.array(sources)), Spots(np.array(ends), np.array(targets))
        )
    points = np.array(targets)
    lines = straight_lines(points if starts is ends else np.array(sources), points, metric.arc)
    return lines, lines
