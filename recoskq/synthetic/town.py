"""Where the places are, and which terms they have."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from recoskq.space import EARTH_RADIUS

Floats = NDArray[np.float64]
Numbers = NDArray[np.intp]

# Places are made this many at a time, which bounds the memory.
_AT_ONCE = 1 << 16

# The least and the greatest standard deviation of a cluster, as a share of the town's side.
_CLUSTER_WIDTHS = (0.01, 0.05)


class Town:
    """A square of side `size` about the `centre`. With no centre it is planar, and begins at 0, 0.

    Points are in the unit square until `positions` places them. With no clusters they are uniform.
    """

    def __init__(self, random: Generator, size: float, centre: tuple[float, float] | None, clusters: int) -> None:
        self._size, self._centre = size, centre
        self._middles = random.uniform(0.1, 0.9, (clusters, 2))
        self._widths = random.uniform(*_CLUSTER_WIDTHS, (clusters, 1))

    def points(self, random: Generator, count: int) -> Floats:
        if not len(self._middles):
            return random.random((count, 2))
        clusters = random.integers(len(self._middles), size=count)
        return scatter(random, self._middles[clusters], self._widths[clusters])

    def positions(self, points: Floats) -> list[list[float]]:
        """The column of each coordinate. Following great circles from the centre holds at the poles too."""
        if self._centre is None:
            columns: list[list[float]] = (points * self._size).round(7 - int(np.log10(self._size))).T.tolist()
            return columns
        east, north = (points.T - 0.5) * (self._size / EARTH_RADIUS)
        angle, bearing, (lat, lon) = np.hypot(east, north), np.arctan2(east, north), np.radians(self._centre)
        northward, eastward = np.sin(angle) * np.cos(bearing), np.sin(angle) * np.sin(bearing)
        outward = np.cos(lat) * np.cos(angle) - np.sin(lat) * northward
        lats = np.arctan2(np.sin(lat) * np.cos(angle) + np.cos(lat) * northward, np.hypot(outward, eastward))
        lons = (np.degrees(lon + np.arctan2(eastward, outward)) + 180) % 360 - 180
        return [np.degrees(lats).round(7).tolist(), lons.round(7).tolist()]


def scatter(random: Generator, middles: Floats, widths: Floats | float) -> Floats:
    """A normal draw about each middle, reflected back into the unit square."""
    points: Floats = 1 - np.abs(1 - np.abs(random.normal(middles, widths)))
    return points


def zipf_shares(count: int, exponent: float) -> Floats:
    weights: Floats = np.arange(1.0, count + 1) ** -exponent
    return weights / float(weights.sum())


def draw_places(
    town: Town, random: Generator, count: int, shares: Floats, most: int
) -> Iterator[tuple[Floats, Numbers]]:
    """Batches of points, each with a row of 1 to `most` distinct terms. The rest of a row is -1."""
    for start in range(0, count, _AT_ONCE):
        size = min(_AT_ONCE, count - start)
        terms = random.choice(len(shares), (size, most), p=shares)
        terms[np.arange(most) > random.integers(most, size=(size, 1))] = -1
        terms.sort(axis=1)
        terms[:, 1:][terms[:, 1:] == terms[:, :-1]] = -1
        yield town.points(random, size), terms
