"""Orders stops that another cost has chosen, as a trip in which each wish has one candidate."""

import math

import numpy as np

from recoskq.kernels import Array, Clock
from recoskq_trips.layout import CANDIDATE, NO_SPANS, RULES, WISH, Field
from recoskq_trips.search import GAIN, LEAF_WORK, Search
from recoskq_trips.tables import cells_of, shortest_ways

# This many slices take about a second. A count, unlike a clock, gives the same route each time.
_MOST_SLICES = 1_500


def order_stops(lengths: Array, seconds: float) -> tuple[list[int], bool]:
    """The nodes from 1 in the order of the shortest path from node 0, and whether that is proved."""
    clock, search = Clock(seconds), Search(goal := _ShortestPath(lengths))
    # With no time at all, one short descent gives a fair order.
    search.whole.run(len(lengths) ** 3)
    for _ in range(_MOST_SLICES):
        if search.whole.is_done or (goal.order and clock.is_late()):
            break
        search.run_slice()
    return [stop + 1 for stop in goal.order], search.whole.is_done


class _ShortestPath:
    """The search goes by the shortest ways through any of the stops, since a detour may be a short cut."""

    def __init__(self, lengths: Array) -> None:
        lengths = lengths.copy()
        self.visits, self.version, self.cutoff, self.order = len(lengths) - 1, 0, math.inf, list[int]()
        # A long way to the first stop is the same for every path, and would hide their differences in rounding.
        lengths[0] -= lengths[0, 1:].min()
        lengths[:, 0] = math.inf
        self._lengths: list[list[float]] = lengths[:, 1:].tolist()
        rules, wishes, stops = np.zeros(1, RULES), np.zeros(self.visits, WISH), np.zeros(self.visits, CANDIDATE)
        shortest = shortest_ways(lengths)
        rules["per_metre"], rules["is_tabled"], wishes["count"], stops["first"] = 1.0, True, 1, shortest[0, 1:]
        numbers = stops["site"] = stops["wish"] = np.arange(self.visits, dtype=np.int32)
        self.field = Field(rules, wishes, stops, NO_SPANS, numbers, cells_of(shortest[1:, 1:], 0.0))

    def keep(self, cost: float, order: list[int]) -> int:
        length, onward = 0.0, self._lengths[0]
        for stop in order:
            length, onward = length + onward[stop], self._lengths[stop + 1]
        if length < self.cutoff:
            self.order, self.cutoff = order, length * (1.0 - GAIN)
        return LEAF_WORK

    def fetch(self, candidate: int) -> None:
        """Every row is there."""

    def best_order(self) -> list[int]:
        return self.order
