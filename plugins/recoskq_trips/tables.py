"""The distances among one set of candidates, where those are not straight lines."""

import numpy as np

from recoskq import TripCandidates, TripProblem
from recoskq.kernels import Array, kernel
from recoskq_trips.layout import CELL, Field

# The most places whose distances are all fetched, if the distance is no metric.
MOST_TABLED = 1_000

# The most distances that are fetched in one call while those places are chosen.
_AT_ONCE = 1 << 18

# What rounding may take from a straight line.
_SURE = 1.0 - 1e-9


class LazyTable:
    """For a metric. A place's row is fetched when the search first puts it into a partial trip."""

    def __init__(self, problem: TripProblem, field: Field) -> None:
        candidates = field.candidates
        self._places, first, candidates["site"] = np.unique(candidates["place"], return_index=True, return_inverse=True)
        self._problem, self._points = problem, problem.places.space[self._places]
        self._first, self._last = candidates["first"][first], candidates["last"][first]
        self.field, self._by_time = field, False
        self._clear()

    def hold_for(self, longest: float) -> None:
        """Forget the rows if any was fetched for shorter trips, since it then lacks some distances."""
        if longest > self._longest:
            self._clear()

    def _clear(self) -> None:
        sites = len(self._places)
        self.field = self.field._replace(row_of=np.full(sites, -1, np.int32), table=np.empty((16, sites), CELL))
        self._count, self._longest = 0, np.inf

    def use_quickest_ways(self) -> bool:
        """Bound each leg's time by the quickest way, and not by the top speed. False if that changes nothing."""
        if self._by_time or not self._problem.has_quickest_ways:
            return False
        candidates, self._by_time = self.field.candidates, True
        first, last = self._problem.least_minutes_at_ends(self._places)
        candidates["first_minutes"], candidates["last_minutes"] = first[candidates["site"]], last[candidates["site"]]
        self._clear()
        return True

    def fetch(self, candidate: int, longest: float) -> None:
        """Only the places that can share a trip of at most that length with this one are measured."""
        self.hold_for(longest)
        field, problem = self.field, self._problem
        if field.row_of[site := field.candidates["site"][candidate]] >= 0:
            return
        if self._count == len(field.table):
            field = self.field = field._replace(table=np.concatenate([field.table, np.empty_like(field.table)]))
        steps, first, last = self._points - self._points[site], self._first, self._last
        lines = np.sqrt(np.einsum("ij,ij->i", steps, steps)) * problem.factor
        least = np.maximum(np.minimum(first[site] + last, first + last[site]) + lines, first + last)
        near = (least * _SURE <= longest).nonzero()[0]
        cells, own = np.empty((4, len(near))), self._places[site : site + 1]
        cells[0], cells[1] = problem.between(own, self._places[near])
        if self._by_time:
            cells[2], cells[3] = problem.least_minutes(own, self._places[near])
        else:
            cells[2:] = cells[:2] * problem.pace if problem.pace else 0.0
        row = field.table[self._count].view(np.float64).reshape(-1, 4)
        row[:], row[near] = np.inf, cells.T
        field.row_of[site], self._count = self._count, self._count + 1
        self._longest = longest


class WholeTable:
    """For a distance under which a detour may be a short cut, so that a partial trip's length bounds nothing.

    `field` has the shortest ways through any of the candidates instead, which do bound. `exact` has the true distances.
    """

    def __init__(self, problem: TripProblem, field: Field, given: TripCandidates) -> None:
        candidates = field.candidates
        places, first, sites = np.unique(candidates["place"], return_index=True, return_inverse=True)
        candidates["site"], lengths = sites, problem.between(places, places)[0]
        field = field._replace(row_of=np.arange(len(places), dtype=np.int32))
        self.exact = field._replace(table=cells_of(lengths, problem.pace))
        shortest, bounds = shortest_ways(lengths), candidates.copy()
        for name, ends, scale in (
            ("first", given.first, 1.0),
            ("last", given.last, 1.0),
            ("first_minutes", given.longest_first, problem.pace),
            ("last_minutes", given.longest_last, problem.pace),
        ):
            onward = shortest if name.startswith("first") else shortest.T
            bounds[name] = (ends[first, None] + onward).min(axis=0, initial=np.inf)[sites] * scale
        self.field = field._replace(candidates=bounds, table=cells_of(shortest, problem.pace))


def few_enough(problem: TripProblem, given: TripCandidates, longest: float) -> tuple[TripCandidates, bool]:
    """Candidates for a `WholeTable`, and whether they are all that a trip of that length can get to.

    If those are too many, each wish keeps an equal share: the ones that need the least detour from the direct way.
    """
    places, first, sites = np.unique(given.place, return_index=True, return_inverse=True)
    if len(places) <= MOST_TABLED // 10:
        return given, True
    reach, step = given.first[first], max(1, _AT_ONCE // len(places))
    changed = reach <= longest
    # After each round, `reach` is the shortest way by one more stop.
    for _ in range(sum(problem.counts) - 1):
        if not changed.any() or np.count_nonzero(reach <= longest) > MOST_TABLED or changed.all():
            break
        starts, before = changed.nonzero()[0], reach.copy()
        for some in (starts[start : start + step] for start in range(0, len(starts), step)):
            np.minimum(reach, (before[some, None] + problem.between(places[some], places)[0]).min(axis=0), out=reach)
        changed = (reach < before * _SURE) & (reach <= longest)
    kept = (reach[sites] * _SURE <= longest).nonzero()[0]
    if not (is_whole := len(np.unique(sites[kept])) <= MOST_TABLED):
        order = np.lexsort((given.first + given.last, given.wish))
        rank = np.arange(len(order)) - given.wish[order].searchsorted(given.wish[order])
        kept = np.sort(order[rank.argsort(kind="stable")[:MOST_TABLED]])
    return TripCandidates(*(array[kept] for array in given)), is_whole


def shortest_ways(lengths: Array) -> Array:
    """The shortest way between each two nodes by way of any others."""
    _shorten(shortest := lengths.copy(), np.empty(len(lengths)))
    return shortest


@kernel
def _shorten(lengths: Array, onward: Array) -> None:
    """Floyd and Warshall's algorithm. The copy of a row lets the inner loop use vector instructions."""
    for middle in range(len(lengths)):
        for end in range(len(lengths)):
            onward[end] = lengths[middle, end]
        for start in range(len(lengths)):
            row, inward = lengths[start], lengths[start, middle]
            for end in range(len(row)):
                row[end] = inward + onward[end] if inward + onward[end] < row[end] else row[end]


def cells_of(lengths: Array, pace: float) -> Array:
    table = np.zeros(lengths.shape, CELL)
    table["there"], table["back"] = lengths, lengths.T
    if pace:
        table["there_minutes"], table["back_minutes"] = lengths * pace, lengths.T * pace
    return table
