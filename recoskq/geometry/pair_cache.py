"""Remembers, for one query, the distances that were fetched between pairs of places, each way."""

import numpy as np

from recoskq.geometry.metric import Metric
from recoskq.kernels.layout import Array

# Larger tables are asked for only once, and looking their pairs up would take longer than fetching them.
_LARGEST_REMEMBERED = 4_096


class PairCache:
    def __init__(self, metric: Metric) -> None:
        self._metric = metric
        self._known: dict[int, dict[int, tuple[float, float]]] = {}

    def between(self, rows: Array, others: Array) -> tuple[Array, Array]:
        """The same as `Metric.between`."""
        if not 0 < len(rows) * len(others) <= _LARGEST_REMEMBERED:
            return self._metric.between(rows, others)
        targets, table = others.tolist(), []
        for row in rows.tolist():
            known = self._known.setdefault(row, {})
            if missing := [target for target in targets if target not in known]:
                there, back = self._metric.between(np.array([row]), np.array(missing))
                known.update(zip(missing, zip(there[0].tolist(), back[0].tolist(), strict=True), strict=True))
            table.append([known[target] for target in targets])
        both = np.array(table)
        return both[:, :, 0], both[:, :, 1]
