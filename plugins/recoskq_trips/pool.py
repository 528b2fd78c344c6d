"""The best trips so far, and what they leave to be searched for."""

import heapq
import itertools
import math
from typing import NamedTuple

from recoskq import Trip
from recoskq_trips.candidate_set import CandidateSet, Order
from recoskq_trips.layout import Field
from recoskq_trips.search import CALL_WORK, GAIN, LEAF_WORK

# After this many trips that prove too slow, the search starts again with closer bounds on the times.
_MOST_REFUSED = 6


class Found(NamedTuple):
    cost: float
    candidates: CandidateSet
    order: Order
    trip: Trip | None  # if it has been priced already


class Pool:
    """The `top` cheapest trips of `visits` visits so far, one for each group of places. Others must beat `cutoff`."""

    def __init__(self, visits: int, top: int, ceiling: float = math.inf) -> None:
        self.visits, self.cutoff, self._top = visits, ceiling, top
        self.trips: dict[frozenset[int], Found] = {}
        # The dearest first. An entry whose group has since become cheaper stays until it comes to the top.
        self._heap: list[tuple[float, int, frozenset[int]]] = []
        self._ticks = itertools.count()

    def add(self, found: Found) -> None:
        group, trips, heap = frozenset(found.candidates.places(found.order)), self.trips, self._heap
        if found.cost >= self.cutoff or (group in trips and trips[group].cost <= found.cost):
            return
        trips[group] = found
        heapq.heappush(heap, (-found.cost, -next(self._ticks), group))
        while len(trips) >= self._top:
            cost, _, dearest = heap[0]
            if dearest in trips and trips[dearest].cost == -cost:
                if len(trips) == self._top:
                    self.cutoff = -cost * (1.0 - GAIN)
                    return
                del trips[dearest]
            heapq.heappop(heap)

    @property
    def is_full(self) -> bool:
        return len(self.trips) == self._top

    def best(self) -> list[Found]:
        return sorted(self.trips.values(), key=lambda found: found.cost)


class Limits(NamedTuple):
    """What limits the length of a trip. `gaps` and `stays` hold each possible visit's least, in rising order."""

    per_metre: float
    per_gap: float
    is_mean: bool
    gaps: list[float]
    stays: list[float]
    minutes: float
    pace: float

    def longest(self, pool: Pool) -> float:
        """No trip that the pool would take is longer. It is negative if the stays alone take too long."""
        gaps, spare = self.gaps[: pool.visits], self.minutes - sum(self.stays[: pool.visits]) + 1e-6
        semantic = sum(gaps) / len(gaps) if self.is_mean else gaps[-1]
        by_cost = (pool.cutoff * (1.0 + 1e-8) - self.per_gap * semantic) / self.per_metre
        return min(by_cost, spare / self.pace if self.pace else math.copysign(math.inf, spare))


class PoolGoal:
    """The goal of filling a pool from one set of candidates. `known` holds trips from another search."""

    def __init__(self, candidates: CandidateSet, pool: Pool, limits: Limits, known: Pool | None = None) -> None:
        self._candidates, self._pool, self._limits, self._known = candidates, pool, limits, known
        self.visits, self.version, self._refused = pool.visits, 0, 0
        if candidates.lazy:
            candidates.lazy.hold_for(limits.longest(pool))

    @property
    def field(self) -> Field:
        return self._candidates.field

    @property
    def cutoff(self) -> float:
        return self._pool.cutoff

    def keep(self, cost: float, order: list[int]) -> int:
        candidates = self._candidates
        if not candidates.needs_check(order):
            self._pool.add(Found(cost, candidates, order, None))
            return LEAF_WORK
        if trip := candidates.trip(order):
            self._pool.add(Found(trip.cost, candidates, order, trip))
        else:
            self._refused += 1
            if self._refused == _MOST_REFUSED and candidates.lazy and candidates.lazy.use_quickest_ways():
                self.version += 1
        return CALL_WORK

    def fetch(self, candidate: int) -> None:
        self._candidates.fetch_rows([candidate], self._limits.longest(self._pool))

    def best_order(self) -> Order:
        pool = self._pool if self._pool.trips else self._known
        if not (pool and pool.trips):
            return ()
        best = min(pool.trips.values(), key=lambda found: found.cost)
        return self._candidates.own_numbers(best.candidates, best.order)
