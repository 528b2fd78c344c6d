"""The `rtree` index: a three-dimensional R-tree for each term, bulk-loaded when it is first asked for."""

import math
import threading
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from rtree import index

from recoskq import Places


class RTrees:
    def build(self, places: Places) -> "TermRTrees":
        return TermRTrees(places)


class TermRTrees:
    def __init__(self, places: Places) -> None:
        self._places = places
        self._trees: dict[int, index.Index] = {}
        # libspatialindex is not safe for threads, even to read.
        self._lock = threading.Lock()

    def _tree(self, term: int) -> index.Index:
        if term not in self._trees:
            rows = self._places.having(term).astype(np.int64)
            points = self._places.space[rows]
            self._trees[term] = index.Index((rows, points, points), properties=index.Property(dimension=3))
        return self._trees[term]

    def nearest(self, term: int, point: Sequence[float], count: int) -> NDArray[np.integer]:
        points = np.array([point], np.float64)
        count = min(count, len(self._places.having(term)))
        with self._lock:
            rows: NDArray[np.integer] = self._tree(term).nearest_v(points, points, num_results=count, strict=True)[0]
        return rows

    def within(self, term: int, point: Sequence[float], radius: float) -> NDArray[np.integer]:
        if radius == math.inf:
            return self._places.having(term)
        points = np.array([point], np.float64)
        with self._lock:
            rows: NDArray[np.integer] = self._tree(term).intersection_v(points - radius, points + radius)[0]
        return np.compress(np.linalg.norm(self._places.space[rows] - points, axis=1) <= radius, rows)
