"""Remembers, for one query, the distances that were fetched between pairs of places, each way."""

from collections import defaultdict

import numpy as np

from recoskq.geometry.metric import Metric
from recoskq.kernels.layout import Array

# Larger tables are asked for only once, and looking their pairs up would take longer than fetching them.
_LARGEST_REMEMBERED = 4_096


class PairCache:
    def __init__(self, metric: Metric) -> None:
        self._metric = metric
        self._known: dict[int, dict[int, float]] = defaultdict(dict)

    def between(self, rows: Array, others: Array) -> tuple[Array, Array]:
        """The same as `Metric.between`."""
        if not 0 < len(rows) * len(others) <= _LARGEST_REMEMBERED:
            return self._metric.between(rows, others)
        starts, targets, known = rows.tolist(), others.tolist(), self._known
        wanted = set(targets)
        # A call measures both ways, so starting from the place that lacks the most often leaves nothing for the rest.
        for start in sorted(starts, key=lambda start: -len(wanted.difference(known[start]))):
            if missing := list(wanted.difference(known[start])):
                there, back = self._metric.between(np.array([start]), np.array(missing))
                for target, out, home in zip(missing, there[0].tolist(), back[0].tolist(), strict=True):
                    known[start][target], known[target][start] = out, home
        return self._table(starts, targets), self._table(targets, starts).T

    def _table(self, starts: list[int], targets: list[int]) -> Array:
        return np.array([[*map(self._known[start].__getitem__, targets)] for start in starts])
