"""Distances with a closed formula. Positions are rows of `(lat, lon)` in degrees, or of `(x, y)`."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from recoskq import Distance, Places
from recoskq.toolkit import EARTH_RADIUS

Array = NDArray[np.float64]


@dataclass(frozen=True)
class ByData:
    """A distance that has one formula for each kind of data."""

    planar: Distance
    geographic: Distance

    def prepare(self, places: Places) -> Distance:
        return self.planar if places.planar else self.geographic


def _half_angle_sine(origins: Array, targets: Array) -> Any:
    """The sine of half the angle between two positions, seen from the Earth's centre."""
    (lat1, lon1), (lat2, lon2) = np.radians(origins).T, np.radians(targets).T
    square = np.sin((lat2 - lat1) / 2) ** 2 + np.cos(lat1) * np.cos(lat2) * np.sin((lon2 - lon1) / 2) ** 2
    return np.sqrt(np.minimum(square, 1.0))


class Haversine:
    straight = "arc"

    def __call__(self, origins: Array, targets: Array) -> Any:
        return 2 * EARTH_RADIUS * np.arcsin(_half_angle_sine(origins, targets))


class Chord:
    straight = "chord"

    def __call__(self, origins: Array, targets: Array) -> Any:
        return 2 * EARTH_RADIUS * _half_angle_sine(origins, targets)


class Euclidean:
    straight = "chord"

    def __call__(self, origins: Array, targets: Array) -> Any:
        return np.hypot(*(targets - origins).T)


class Manhattan:
    lower_bound, symmetric, triangle = 1.0, True, True

    def __call__(self, origins: Array, targets: Array) -> Any:
        return np.add(*np.abs(targets - origins).T)


class MeridianAndParallel:
    """Along the meridian to the middle latitude, the short way round that parallel, then on along the meridian.

    That is a real path on the surface, so it is never shorter than the straight line.
    """

    lower_bound, symmetric = 1.0, True

    def __call__(self, origins: Array, targets: Array) -> Any:
        north, east = np.abs(targets - origins).T
        middle = np.radians((origins[:, 0] + targets[:, 0]) / 2)
        return EARTH_RADIUS * np.radians(north + np.minimum(east, 360 - east) * np.cos(middle))
