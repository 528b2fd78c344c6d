"""Plans a trip: first a good one among the nearest places, then the best among all that could beat it."""

import math

import numpy as np

from recoskq import QueryError, Trip, TripCandidates, TripProblem, TripSolution
from recoskq.kernels import Array
from recoskq_trips.candidate_set import CandidateSet
from recoskq_trips.habits import hours_of, meals_apart, minute_cost_of, stays_by_term
from recoskq_trips.layout import RULES, WISH
from recoskq_trips.misfits import long_waits, why_left_out
from recoskq_trips.pool import Found, Limits, Pool, PoolGoal
from recoskq_trips.pricing import TIE
from recoskq_trips.search import Descent, Search
from recoskq_trips.tables import MOST_TABLED

# How many of each wish's nearest places the first trip is sought among, and how many if those do not serve them all.
_NEAREST = (6, 48)

# The work that goes into that trip.
_FIRST_WORK = 60_000

# If the length has no weight, it gets this share of one, so that the order of the stops still makes sense.
_LEAST_WEIGHT = 1e-13

_NO_METRIC = (
    f"The distance does not declare `triangle`, so only {MOST_TABLED:,} of the places within reach were tried. "
    "If no detour is ever a short cut, declare it."
)


class Planner:
    """The cost α·length/scale + ω·semantic, and its solver."""

    time_limit = 2.0

    def __init__(self, weights: tuple[float, float, float], scale: float, semantic: str) -> None:
        if not (largest := max(weights[0], weights[2])):
            raise QueryError("The cost 'route' uses the first and the third weight, and both are 0. Try 1,0,1.")
        alpha, omega = weights[0] / largest, weights[2] / largest
        self.per_metre, self.per_gap = alpha / (alpha + omega) / scale, omega / (alpha + omega)
        self.searched_per_metre, self.is_mean = self.per_metre or _LEAST_WEIGHT / scale, semantic == "mean"

    def plan(self, problem: TripProblem) -> TripSolution:
        return _Planning(self, problem).solution()


class _Planning:
    """The work on one query."""

    def __init__(self, cost: Planner, problem: TripProblem) -> None:
        self._cost, self._problem, self._wanted, self._nodes = cost, problem, sum(problem.counts), 0
        minute_cost, stays = minute_cost_of(problem), stays_by_term(problem)
        prices = cost.searched_per_metre, cost.per_gap, minute_cost
        flags = cost.is_mean, problem.is_arc, not problem.is_straight, problem.is_timed
        self._rules = np.array([(*prices, problem.pace, problem.depart, problem.until, *flags)], RULES)
        by_wish: list[list[float]] = [[] for _ in problem.wishes]
        for wish, stay in zip(problem.wish_of_term, stays, strict=True):
            by_wish[wish].append(stay)
        self._stays, self._wishes = np.array(stays, np.float64), _wish_records(problem, by_wish)
        self._limits = _limits_of(cost, problem, minute_cost, by_wish)
        self._everything: CandidateSet | None = None
        self._is_whole = True

    def solution(self) -> TripSolution:
        pool = self._first_trips()
        bound = math.inf
        if pool.trips:
            pool, bound = self._best_trips(pool, pool.visits)
        for visits in range(pool.visits + 1, self._wanted + 1):
            larger, unseen = self._best_trips(pool, visits)
            if larger.trips:
                pool, bound = larger, unseen
            elif unseen < math.inf:
                # A trip with more visits would be better at any cost.
                bound = 0.0
                break
            elif self._problem.is_metric and not self._problem.has_own_times:
                # Where no detour is a short cut, each trip holds one with a visit less. So there are none with more.
                break
        trips = self._priced(pool)
        served = trips[0].stops if trips else []
        misfits = {}
        if pool.visits < self._wanted and self._problem.is_timed:
            misfits = why_left_out(self._problem, self._all_in_time(), served, is_proved=bound == math.inf)
        warnings = [*long_waits(self._problem, trips[:1]), *[_NO_METRIC] * (not self._is_whole)]
        lower_bound = min(bound, trips[0].cost) if trips and self._cost.per_metre else 0.0
        return TripSolution(trips, bound == math.inf, lower_bound, self._nodes, misfits, warnings)

    def _set_of(self, given: TripCandidates, longest: float = math.inf) -> CandidateSet:
        return CandidateSet(self._problem, given, self._rules, self._wishes, self._stays, longest)

    def _within(self, pool: Pool) -> CandidateSet:
        """The places that a trip for this pool can pass."""
        return self._set_of(self._problem.within(longest := self._limits.longest(pool)), longest)

    def _all_in_time(self) -> CandidateSet:
        """The places that leave time for a trip with one visit."""
        if self._everything is None:
            self._everything = self._within(Pool(1, 1))
        return self._everything

    def _first_trips(self) -> Pool:
        """Trips with as many visits as are quick to find. It finds one even if the time is up."""
        problem, best = self._problem, Pool(0, 1)
        most = max(problem.counts) + problem.top // self._wanted
        for count in (*_NEAREST, None):
            if count is None and best.trips:
                break
            candidates = self._set_of(problem.nearest(count + most - 1)) if count else self._all_in_time()
            for visits in range(self._wanted, best.visits, -1):
                if self._limits.longest(pool := Pool(visits, problem.top)) < 0.0:
                    continue
                search = Descent(PoolGoal(candidates, pool, self._limits))
                # The first descent weighs each candidate in each slot at each level, and may fetch a row at each.
                for _ in range(1 + (candidates.size * visits**2 + 20_000 * visits) // _FIRST_WORK + problem.top // 4):
                    search.run(_FIRST_WORK)
                    if pool.is_full or search.is_done or (pool.trips and problem.is_late()):
                        break
                self._nodes += search.nodes
                if pool.trips:
                    best = pool
                    break
            if best.visits == self._wanted:
                break
        return best

    def _best_trips(self, known: Pool, visits: int) -> tuple[Pool, float]:
        """The best trips with that many visits, and a bound on any other, which is infinite if they are proved.

        Known trips with as many visits are found again, so that the tie rule sees all the candidates.
        """
        problem, is_same = self._problem, visits == known.visits
        pool = Pool(visits, problem.top, known.cutoff * (1.0 + TIE) + 1e-300 if is_same else math.inf)
        if self._limits.longest(pool) < 0.0:
            return known if is_same else pool, math.inf
        candidates = self._within(pool) if is_same else self._all_in_time()
        search = Search(PoolGoal(candidates, pool, self._limits, known))
        search.run_slice()
        while not (search.whole.is_done or problem.is_late()):
            search.run_slice()
        self._nodes, self._is_whole = self._nodes + search.whole.nodes, self._is_whole and candidates.is_whole
        is_proved = search.whole.is_done and candidates.is_whole
        if is_same and not (is_proved and pool.trips):
            for found in known.trips.values():
                pool.add(found)
        return pool, math.inf if is_proved else search.whole.bound if candidates.is_whole else 0.0

    def _priced(self, pool: Pool) -> list[Trip]:
        """The pool's trips by the true cost, of which the first obeys the tie rule."""
        found, longest = pool.best(), self._limits.longest(pool) if pool.trips else 0.0
        trips = [each.candidates.settled(each.order, longest) for each in found[:1]]
        # The tie rule may turn the best group into another, which then stands for both.
        trips += [_trip_of(each, longest) for each in found if len(found) > 1]
        distinct: dict[frozenset[int], Trip] = {}
        for trip in filter(None, trips):
            cost = trip.cost if self._cost.per_metre else self._cost.per_gap * trip.semantic
            distinct.setdefault(frozenset(stop.place for stop in trip.stops), trip._replace(cost=cost))
        return list(distinct.values())[: self._problem.top]


def _wish_records(problem: TripProblem, stays: list[list[float]]) -> Array:
    """`stays` are those of each wish's terms."""
    wishes = zip(problem.wishes, stays, problem.earlier, _rivals(problem), problem.counts, strict=True)
    rows = [
        (*hours_of(problem, wish), max(own), sum(1 << n for n in earlier), rivals, count)
        for wish, own, earlier, rivals, count in wishes
    ]
    return np.array(rows, WISH)


def _rivals(problem: TripProblem) -> list[int]:
    """For each wish, a bit for each wish whose places it may not take."""
    if problem.distinct:
        return [(1 << len(problem.wishes)) - 1] * len(problem.wishes)
    rivals = [(count > 1) << wish for wish, count in enumerate(problem.counts)]
    for wish, other in meals_apart(problem):
        rivals[wish] |= 1 << other
    return rivals


def _limits_of(cost: Planner, problem: TripProblem, minute_cost: float, stays: list[list[float]]) -> Limits:
    visits = [wish for wish, count in enumerate(problem.counts) for _ in range(count)]
    least_gaps = sorted([problem.least_gaps[wish] for wish in visits])
    least_stays = sorted([min(stays[wish]) for wish in visits])
    per_metre, minutes = cost.searched_per_metre * (1.0 + minute_cost * problem.pace), problem.until - problem.depart
    return Limits(per_metre, cost.per_gap, cost.is_mean, least_gaps, least_stays, minutes, problem.pace)


def _trip_of(found: Found, longest: float) -> Trip | None:
    found.candidates.fetch_rows(found.order, longest)
    return found.trip or found.candidates.trip(found.order)
