"""One set of candidates, with what the kernels need to search it and to price its trips."""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from recoskq import Trip, TripCandidates, TripProblem, TripStop
from recoskq.kernels import Array, Direct
from recoskq_trips.insertion import resume
from recoskq_trips.layout import CANDIDATE, NO_ROWS, NO_SPANS, NO_TABLE, OPTIONS, VISIT, Field, allocate
from recoskq_trips.pricing import TIE, gather, next_tie, walk
from recoskq_trips.tables import LazyTable, WholeTable, few_enough

_NO_MINUTES = np.empty(0)

_gather, _walk, _next_tie = Direct(gather), Direct(walk), Direct(next_tie)

Order = Sequence[int]  # candidates, in the order of their visits


class CandidateSet:
    """`is_whole` is False if it had to leave out candidates that a trip of the `longest` length could pass."""

    def __init__(
        self, problem: TripProblem, given: TripCandidates, rules: Array, wishes: Array, stays: Array, longest: float
    ) -> None:
        self.is_whole = True
        if not problem.is_metric:
            given, self.is_whole = few_enough(problem, given, longest)
        self._problem, self.size, spans = problem, len(given.place), NO_SPANS
        candidates = np.empty(self.size, CANDIDATE)
        _gather.call(given, problem.places.space, stays, problem.pace, candidates)
        if problem.is_timed:
            candidates["first_span"], candidates["last_span"], spans = problem.open_spans(given.place)
        self._field = field = Field(rules, wishes, candidates, spans, NO_ROWS, NO_TABLE)
        self.lazy = LazyTable(problem, field) if problem.is_metric and not problem.is_straight else None
        self._counts_minutes = bool(rules["minute_cost"][0])
        if self.lazy and self._counts_minutes:
            self.lazy.use_quickest_ways()
        self._whole = None if problem.is_metric else WholeTable(problem, field, given)

    @property
    def field(self) -> Field:
        """What the search reads. Its lengths and times may be only lower bounds."""
        table = self.lazy or self._whole
        return table.field if table else self._field

    @property
    def exact(self) -> Field:
        """The same with the true lengths."""
        return self._whole.exact if self._whole else self.field

    def places(self, order: Order) -> list[int]:
        rows: list[int] = self._field.candidates["place"].take(order).tolist()
        return rows

    def own_numbers(self, other: "CandidateSet", order: Order) -> Order:
        """The same visits among these candidates, less any that are not here."""
        if other is self:
            return order
        keys = other._field.candidates[["wish", "place"]][list(order)].tolist()
        return [self._numbers[key] for key in keys if key in self._numbers]

    @cached_property
    def _numbers(self) -> dict[tuple[int, int], int]:
        return {key: number for number, key in enumerate(self._field.candidates[["wish", "place"]].tolist())}

    def needs_check(self, order: Order) -> bool:
        """Whether the search may be wrong about this trip. Tracing its legs is spared if it fits at the least speed."""
        problem = self._problem
        if not (problem.is_metric and problem.has_own_times):
            return not problem.is_metric
        if self._counts_minutes or not problem.pace or problem.slowest_pace == math.inf:
            return True
        numbers, visits, stretch = (
            np.array(order, np.int32),
            np.empty(len(order), VISIT),
            problem.slowest_pace / problem.pace,
        )
        return bool(_walk.call(self.field, numbers, _NO_MINUTES, stretch, visits)[0] == math.inf)

    def trip(self, order: Order) -> Trip | None:
        """The trip by its true lengths and times, or None if it breaks a rule."""
        visits, numbers = np.empty(len(order), VISIT), np.array(order, np.int32)
        minutes = (
            np.array(self._problem.own_minutes(self.places(order))) if self._problem.has_own_times else _NO_MINUTES
        )
        length, finish = _walk.call(self.exact, numbers, minutes, 1.0, visits)
        if length == math.inf:
            return None
        stops = [
            TripStop(wish, place, term, gap, first, *times)
            for (_, _, _, first, _, _, _, gap, _, place, _, wish, term, _, _), times in zip(
                self.exact.candidates.take(numbers).tolist(), visits.tolist(), strict=True
            )
        ]
        (per_metre, per_gap, minute_cost, _, depart, _, is_mean, *_), gaps = (
            self._field.rules.item(),
            [stop.gap for stop in stops],
        )
        semantic = sum(gaps) / len(gaps) if is_mean else max(gaps)
        counted = length + minute_cost * (finish - depart - sum([stop.leave - stop.begin for stop in stops]))
        return Trip(stops, per_metre * counted + per_gap * semantic, length, semantic, finish)

    def settled(self, order: Order, longest: float) -> Trip | None:
        """The trip after the tie rule. Of equal orders, it takes one with fewer stops, or an earlier end."""
        numbers, visits, start = np.array(order, np.int32), np.empty(len(order), VISIT), 0
        self.fetch_rows(order, longest)
        if (trip := self.trip(order)) is None:
            return None
        limit = trip.cost * (1.0 + TIE)
        while (tie := _next_tie.call(self.exact, numbers, start, _NO_MINUTES, visits))[0] >= 0:
            moved, start = [*order[: tie[0]], tie[1], *order[tie[0] + 1 :]], tie[1] + 1
            self.fetch_rows(moved, longest)
            if (other := self.trip(moved)) and other.cost <= limit:
                order, trip, numbers[:], start = moved, other, moved, 0
        for change in (self._with_places_together, self._reversed):
            other = None if (changed := change(order)) == order else self.trip(changed)
            if other and other.cost <= limit and _untidiness(other) < _untidiness(trip):
                order, trip = changed, other
        return trip

    def wishes_that_fit_alone(self) -> Array:
        """For each wish, whether a trip with no other visit could serve it."""
        memory = allocate(self.size, len(self._field.wishes), 1)
        resume.call(self.exact, memory, 1, math.inf, 0, np.empty(1, np.int32))
        fitting: Array = memory.least[0, OPTIONS] > 0
        return fitting

    def fetch_rows(self, order: Order, longest: float) -> None:
        for candidate in order if self.lazy else ():
            assert self.lazy
            self.lazy.fetch(candidate, longest)

    def _with_places_together(self, order: Order) -> Order:
        places = self.places(order)
        return [candidate for _, candidate in sorted(zip(map(places.index, places), order, strict=True))]

    def _reversed(self, order: Order) -> Order:
        """Only a trip that comes back can be as short in reverse, and only one with times can be better so."""
        return order[::-1] if self._problem.is_timed and self._problem.returns else order


def _untidiness(trip: Trip) -> tuple[int, float]:
    moves = sum(one.place != other.place for one, other in zip(trip.stops, trip.stops[1:], strict=False))
    return moves, round(trip.finish, 3)
