"""What a cost that plans trips is given, and what it returns."""

import itertools
import math
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from recoskq.errors import QueryError
from recoskq.filters.columns import open_spans
from recoskq.geometry.metric import ROUNDING, Metric, Spots
from recoskq.geometry.origin import Origin
from recoskq.geometry.ways import WALKING_SPEED, lengths_between
from recoskq.kernels.layout import Array
from recoskq.limits import MAX_TRIP_DAYS
from recoskq.matching.wishes import MatchedWish
from recoskq.query.order import earlier_wishes
from recoskq.search.charges import pairwise_charges
from recoskq.search.filter import Servable
from recoskq.search.problem import best_of_each_place
from recoskq.search.request import Request
from recoskq.search.snapshot import Snapshot
from recoskq.space import straight_lines

_DAY = 24 * 60

# With no deadline, nobody waits for a door that opens after this minute: five on the morning after the departure.
_END_OF_NIGHT = _DAY + 5 * 60


class TripCandidates(NamedTuple):
    """Places that wishes may take, as arrays with an entry for each pair of a wish and a place, wish by wish.

    For several people, `first` and `last` are the largest or the mean of their distances, and the `longest` ones are
    always the largest, since the others wait for that person.
    """

    wish: Array
    place: Array  # its row
    term: Array  # an index into `TripProblem.terms`
    gap: Array
    first: Array  # the distance from the start
    last: Array  # the distance to the end, or 0 if the trip ends at its last stop
    longest_first: Array
    longest_last: Array


class TripStop(NamedTuple):
    """One wish's visit: the first five fields of its candidate, and its times in minutes."""

    wish: int
    place: int
    term: int
    gap: float
    first: float
    arrive: float
    begin: float
    leave: float


class Trip(NamedTuple):
    """Visits in order, with the trip's cost and its parts. `finish` is the minute at which it ends."""

    stops: Sequence[TripStop]
    cost: float
    length: float
    semantic: float
    finish: float


class TripSolution(NamedTuple):
    """Trips with distinct groups, cheapest first. The other fields are as in `Solution`.

    `misfits` says, for the number of each wish that a trip leaves out, why it does not fit.
    """

    trips: Sequence[Trip]
    optimal: bool
    lower_bound: float = 0.0
    nodes: int = 0
    misfits: Mapping[int, str] = {}
    warnings: Sequence[str] = ()


class TripProblem:
    """One query's choices for a trip: which places serve its `wishes`, and in what order.

    - `counts[w]` is how many places the wish `w` wants, and `earlier[w]` holds the wishes that come before it.
    - `terms` are the terms that places match through, wish by wish as in `wish_of_term`. `least_gaps[w]` is a gap that
      no candidate of the wish is below, and `places` are all the places.
    - `distinct`, `top`, `minute_cost` and `is_late()` are the query's. If it `returns`, the trip ends at its start.
    - If `is_timed`, the trip starts at the minute `depart` and ends by `until`, both counted from midnight.
    - For each unit of length, a leg takes from `pace` to `slowest_pace` minutes. Those differ if it `has_own_times`.
      If it `has_quickest_ways`, `least_minutes` gives closer bounds.
    - If `is_straight`, distances are lines in `places.space`, along the surface if `is_arc`. Otherwise `between` gives
      them, none is below `factor` times the line, and `is_metric` says that no detour is a short cut.
    """

    def __init__(self, snapshot: Snapshot, request: Request, servable: Servable) -> None:
        assert request.outing
        self._snapshot, self._request, self._servable = snapshot, request, servable
        self._metric, self._outing = metric, outing = snapshot.metric, request.outing
        self.wishes, self.counts = [each.wish for each in servable.wishes], servable.layout.counts
        self.earlier, self.places = _earlier(servable), snapshot.places
        spelled = self.places.vocabulary.terms
        self.terms = [spelled[source.accepted.term] for source in servable.layout.sources]
        self.wish_of_term = [number for number, each in enumerate(servable.wishes) for _ in each.sources]
        self._wish_of_run, self.returns = np.array(self.wish_of_term, np.int32), outing.returns
        self.least_gaps = [0.0 if request.cost.charges_terms else _least_gap(each) for each in servable.wishes]
        self.distinct, self.top, self.is_late = request.distinct, request.top, request.clock.is_late
        self.is_timed, self.depart, self.until = outing.midnight is not None, float(outing.depart), math.inf
        if self.is_timed:
            self.until = float(min(outing.until, outing.depart + MAX_TRIP_DAYS * _DAY))
        self.is_straight, self.is_arc, self.factor = not metric.lazy, metric.arc, metric.factor
        self.is_metric = self.is_straight or bool(getattr(metric.function, "triangle", False))
        slowest = fastest = outing.speed or WALKING_SPEED
        if hasattr(metric.function, "legs") and not outing.speed:
            slowest, fastest = getattr(metric.function, "speeds", (0.0, math.inf))
        self.pace, self.has_own_times = 1.0 / fastest, self.is_timed and slowest < fastest
        self.minute_cost = outing.minute_cost
        self.slowest_pace = 1.0 / slowest if slowest else math.inf
        self.has_quickest_ways = self.has_own_times and hasattr(metric.function, "quickest")
        self._end = request.origin if outing.returns else outing.end
        if outing.end and metric.lazy:
            self._refuse_if_cut_off(outing.end)

    def nearest(self, count: int) -> TripCandidates:
        """For each wish and term, that many of the places that are nearest to the start in a straight line."""
        found = self._snapshot.lookup.nearest_found(self._request, self._servable.layout, count)[0]
        return self._candidates(found, math.inf)

    def within(self, length: float) -> TripCandidates:
        """Every place that a trip of at most this length can pass."""
        origin, layout = self._request.origin, self._servable.layout
        radius = line = float(self._metric.line_within(length)) + ROUNDING
        if self._end is origin:
            radius = line / 2
        elif self._end and not len(origin.people):
            radius = (line + math.dist(origin.point, self._end.point) * (math.pi / 2 if self.is_arc else 1.0)) / 2
        found = self._snapshot.lookup.within(self._request, layout, np.full(len(self.terms), min(radius, line)))
        return self._candidates(found, line)

    def between(self, rows: Array, others: Array) -> tuple[Array, Array]:
        """The distances from each of these places to each of the others, and back, with a row for each of the first."""
        return self._metric.between(rows, others)

    def own_minutes(self, rows: Sequence[int]) -> list[float]:
        """If `has_own_times`: the minutes to each of these places in turn, and then to the end."""
        stops = [(first, second) for first, second in self.places.positions[list(rows)].tolist()]
        legs = [
            [(start, stops[0]) for start in self._request.origin.coordinates],
            *([pair] for pair in itertools.pairwise(stops)),
            [(stops[-1], end) for end in self._end.coordinates] if self._end else [],
        ]
        seconds = ([way.seconds for way in self._outing.ways.between(pairs)] for pairs in legs)
        return [max((math.inf if each is None else each / 60 for each in own), default=0.0) for own in seconds]

    def least_minutes(self, rows: Array, others: Array) -> tuple[Array, Array]:
        """If `has_quickest_ways`: as `between`, minutes that no leg is below. No detour takes fewer."""
        return self._quickest.between(rows, others)

    def least_minutes_at_ends(self, rows: Array) -> tuple[Array, Array]:
        """The same from the start to each of these places, and from each to the end."""
        first = _each_way(self._quickest, self._request.origin, rows)[0].max(axis=0)
        return first, _each_way(self._quickest, self._end, rows)[1].max(axis=0) if self._end else np.zeros(len(rows))

    @cached_property
    def _quickest(self) -> Metric:
        return Metric(self._metric.function.quickest(), self._metric.name, self.places)

    def open_spans(self, rows: Array) -> tuple[Array, Array, Array]:
        """If `is_timed`: when these places can be visited.

        The last array has a row of two minutes for each span. The others say where each place's spans start and stop.
        """
        outing = self._outing
        assert outing.midnight
        # Spans are remembered for each value of this, so a deadline is rounded up to the end of its day.
        latest = (int(outing.until) // _DAY + 1) * _DAY - 1 if outing.until < math.inf else _END_OF_NIGHT
        return open_spans(self._snapshot.stack, rows, outing.midnight.date(), latest, outing.keeps_unknown)

    def _candidates(self, found: Array, line: float) -> TripCandidates:
        """From FOUND records. Those that need a longer straight `line` from the start to the end are left out."""
        origin, metric = self._request.origin, self._metric
        if len(self.terms) > len(self.wishes) or not self._snapshot.lookup.has_block:
            of_wish = self._wish_of_run[found["run"]]
            found = np.concatenate([best_of_each_place(found[of_wish == wish]) for wish in range(len(self.wishes))])
        if self._end and self._end is not origin and metric.lazy and line < math.inf:
            found = found[found["reach"] + metric.lines(self._end, found["place"]) <= line]
        if metric.lazy or len(origin.people):
            there, back = _each_way(metric, origin, found["place"])
            is_usable = (np.maximum(there, back).max(axis=0) < math.inf) & (
                origin.aggregate(there) <= self._request.radius
            )
            found, there, back = found[is_usable], there[:, is_usable], back[:, is_usable]
            first, home = (origin.aggregate(there), there.max(axis=0)), (origin.aggregate(back), back.max(axis=0))
        else:
            first = home = (np.ascontiguousarray(found["reach"]),) * 2
        rows, runs = np.ascontiguousarray(found["place"]), np.ascontiguousarray(found["run"])
        if self._end is origin:
            last = home
        else:
            last = (_each_way(metric, self._end, rows)[1][0] if self._end else np.zeros(len(rows)),) * 2
        gaps = np.ascontiguousarray(found["charge"])
        if self._request.cost.charges_terms and len(rows):
            gaps = pairwise_charges(self._snapshot, self._servable, rows)
        return TripCandidates(self._wish_of_run[runs], rows, runs, gaps, first[0], last[0], first[1], last[1])

    def _refuse_if_cut_off(self, end: Origin) -> None:
        if np.isinf(lengths_between(self._metric, self._request.origin.coordinates, end.coordinates)[0]).any():
            (first, second), obstacle = end.coordinates[0], getattr(self._metric.function, "obstacle", None)
            why = (obstacle and obstacle((first, second))) or "has no way to it from the start. Choose another"
            raise QueryError(f"The end cannot be reached: {first:.8g},{second:.8g} {why}.")


def _each_way(metric: Metric, origin: Origin, rows: Array) -> tuple[Array, Array]:
    """The distances from each person to these places, and back."""
    if metric.lazy:
        return metric.there_and_back(Spots(np.array(origin.coordinates), origin.points), metric.spots(rows))
    lines = straight_lines(origin.points, metric.places.space.take(rows, axis=0), metric.arc)
    return lines, lines


def _least_gap(wish: MatchedWish) -> float:
    return min([each.scores.least if each.scores else 1.0 - each.accepted.score for each in wish.sources])


def _earlier(servable: Servable) -> list[set[int]]:
    """The order holds also by way of a wish that gets no place."""
    if not any(each.wish.after for each in servable.wishes):
        return [set() for _ in servable.wishes]
    asked, numbers = servable.asked, {each.key: number for number, each in enumerate(servable.wishes)}
    earlier = dict(zip([each.key for each in asked], earlier_wishes([each.wish for each in asked]), strict=True))
    return [{numbers[key] for other in earlier[own] if (key := asked[other].key) in numbers} for own in numbers]
