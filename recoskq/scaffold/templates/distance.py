"""A distance for recoskq."""

from typing import Any

import numpy as np

import recoskq


class Headwind:
    """The straight line, but longer when going north."""

    def __init__(self, *, parts: recoskq.Registry, extra: float = 0.3) -> None:
        if not 0 <= extra < np.inf:
            raise recoskq.SpecError(f"extra={extra} must be a number from 0 up.")
        self.line, self.extra = parts.create("distance", "euclidean"), extra

    def prepare(self, places: recoskq.Places) -> recoskq.Distance:
        return Windy(self.line.prepare(places), 1 if places.planar else 0, self.extra)


class Windy:
    lower_bound = 1.0  # never below 1 times the straight line, which lets the search skip far places

    def __init__(self, line: recoskq.Distance, north: int, extra: float) -> None:
        self.line, self.north, self.extra = line, north, extra

    def __call__(self, origins: Any, targets: Any) -> Any:
        """Two arrays of n rows: (lat, lon) in degrees for n distances in metres, or (x, y) on planar data."""
        northwards = targets[:, self.north] > origins[:, self.north]
        return self.line(origins, targets) * (1 + self.extra * northwards)


@recoskq.hookimpl
def recoskq_location_distances() -> recoskq.Factories:
    return {"starter": Headwind}
