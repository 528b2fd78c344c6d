"""Runs the compiled search over one set of candidates, fetches the distances that it needs, and keeps its trips."""

import math
from typing import NamedTuple

import numpy as np

from recoskq import Trip, TripProblem
from recoskq_trips.candidate_set import CandidateSet, Order
from recoskq_trips.insertion import DONE, FOUND, NEEDS_ROW, resume
from recoskq_trips.layout import allocate

# The work between two looks at the clock and at Ctrl-C: about a millisecond.
SLICE = 150_000

# Fetching a row of distances, or checking a trip by its true legs, counts as this much work.
_CALL = 15_000

# A trip must be cheaper by this share to replace another, so that the search does not go through all that tie.
_GAIN = 1e-11

# After this many trips that prove too slow, the search starts again with better bounds on the times.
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

    def add(self, found: Found) -> None:
        group = frozenset(found.candidates.places(found.order))
        if found.cost >= self.cutoff or (group in self.trips and self.trips[group].cost <= found.cost):
            return
        self.trips[group] = found
        if len(self.trips) > self._top:
            del self.trips[max(self.trips, key=lambda group: self.trips[group].cost)]
        if len(self.trips) == self._top:
            self.cutoff = max(each.cost for each in self.trips.values()) * (1.0 - _GAIN)

    def best(self) -> list[Found]:
        return sorted(self.trips.values(), key=lambda found: found.cost)


class Search:
    """One search, which can be resumed. Until it `is_done`, no trip that it has yet to find costs less than `bound`."""

    def __init__(self, problem: TripProblem, candidates: CandidateSet, pool: Pool, limits: "Limits") -> None:
        self._problem, self._candidates, self._pool, self._limits = problem, candidates, pool, limits
        self._memory = allocate(candidates.size, len(problem.wishes), pool.visits)
        self._order, self._refused = np.empty(pool.visits, np.int32), 0
        self.is_done, self.bound = False, 0.0
        if candidates.lazy:
            candidates.lazy.hold_for(limits.longest(pool))

    @property
    def nodes(self) -> int:
        return int(self._memory.progress["nodes"][0])

    def run(self, work: int) -> None:
        """Search on until it is done, or has done about that much work."""
        candidates, pool, order = self._candidates, self._pool, self._order
        while work > 0 and not self.is_done:
            outcome, value, work = resume.call(candidates.field, self._memory, pool.visits, pool.cutoff, work, order)
            if outcome == FOUND:
                work -= self._keep(value, order.tolist())
                continue
            self.is_done, self.bound = outcome == DONE, value
            if outcome == NEEDS_ROW:
                candidates.fetch_rows([order[0]], self._limits.longest(pool))
                work -= _CALL

    def _keep(self, cost: float, order: list[int]) -> int:
        """Add a trip to the pool, if it keeps to the rules by its true lengths and times. Returns the work."""
        candidates = self._candidates
        if not candidates.needs_checks:
            self._pool.add(Found(cost, candidates, order, None))
            return _CALL // 20
        if trip := candidates.trip(order):
            self._pool.add(Found(trip.cost, candidates, order, trip))
        else:
            self._refused += 1
            if self._refused == _MOST_REFUSED and candidates.lazy and candidates.lazy.use_quickest_ways():
                self._memory.progress["nodes"] = 0
        return _CALL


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
