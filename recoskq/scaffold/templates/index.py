"""A spatial index for recoskq."""

from typing import Any

import numpy as np

import recoskq


class Scan:
    """Measures every place of a term."""

    def build(self, places: recoskq.Places) -> recoskq.Lookup:
        return ScanLookup(places)


class ScanLookup:
    def __init__(self, places: recoskq.Places) -> None:
        self.places = places

    def measure(self, term: int, point: Any) -> tuple[Any, Any]:
        rows = self.places.having(term)
        return rows, np.linalg.norm(self.places.space[rows] - point, axis=1)

    def nearest(self, term: int, point: Any, count: int) -> Any:
        """The rows of the term's `count` nearest places, or of all if it has fewer."""
        rows, distances = self.measure(term, point)
        return rows[np.argsort(distances)[:count]]

    def within(self, term: int, point: Any, radius: float) -> Any:
        """The rows of the term's places at most `radius` away. It may be infinite."""
        rows, distances = self.measure(term, point)
        return rows[distances <= radius]


@recoskq.hookimpl
def recoskq_spatial_indexes() -> recoskq.Factories:
    return {"starter": Scan}
