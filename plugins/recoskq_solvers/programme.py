"""The problem as a mixed-integer programme, for HiGHS.

`takes[c]` says that a keyword takes candidate `c`, and `used[p]` that place `p` is in the group. Three more
columns are at least the weighted reach, spread and semantic part, and the last is at least the cost.
"""

import math
import time
from concurrent.futures import ThreadPoolExecutor, wait
from typing import NamedTuple

import highspy
import numpy as np
from numpy.typing import ArrayLike

from recoskq import PartError, Problem
from recoskq.kernels import Array

_OPTIONS = {
    "output_flag": False,
    # The defaults stop at a gap of 1e-4, and let a 0 or a 1 be off by 1e-6.
    "mip_rel_gap": 0.0,
    "mip_abs_gap": 0.0,
    "mip_feasibility_tolerance": 1e-9,
    # On these dense rows, they take seconds and gain nothing.
    "presolve": "off",
    "mip_detect_symmetry": False,
    "mip_heuristic_run_feasibility_jump": False,
}

# The seconds past its time limit in which HiGHS may still report its bound.
_GRACE = 0.1

# HiGHS's tolerances are absolute, so the largest term of the cost is scaled to this.
_SCALE = 100.0


class Choices(NamedTuple):
    """Candidates, each with its weighted share of the cost's parts."""

    keywords: Array
    places: Array
    reaches: Array
    charges: Array

    def by_keyword(self) -> list[Array]:
        return [np.flatnonzero(self.keywords == keyword) for keyword in np.unique(self.keywords)]

    def take(self, which: Array) -> "Choices":
        return Choices(*(column[which] for column in self))


class Outcome(NamedTuple):
    group: list[int] | None
    finished: bool
    lower_bound: float


class Programme:
    def __init__(self, problem: Problem, choices: Choices, spreads: Array) -> None:
        """`spreads` has the weighted distances between the sorted places. Infinity keeps a pair apart.

        It is complete once `bound_spread` has been called for each place, which takes the most time.
        """
        self._choices, cost = choices, problem.cost
        self._places, where = np.unique(choices.places, return_inverse=True)
        largest = max(choices.reaches.max(), choices.charges.max(), spreads[spreads < math.inf].max())
        self._unit = largest / _SCALE or 1.0
        self._highs = highspy.Highs()
        for option, value in _OPTIONS.items():
            self._highs.setOptionValue(option, value)
        self._highs.HandleUserInterrupt = True
        found: list[Array] = []
        self._found = found
        self._highs.cbMipImprovingSolution.subscribe(lambda event: found.append(np.array(event.data_out.mip_solution)))
        self._takes, self._used = self._columns(len(where), True), self._columns(len(self._places), True)
        self._by_keyword = choices.by_keyword()
        *parts, total = reach, spread, semantic, _ = self._columns(4, False)
        self._highs.changeColCost(total, 1.0)
        for summed in [parts] if cost.phi2 == 1.0 else parts:
            self._at_least(total, np.atleast_1d(summed), 1.0)
        self._assign(where, problem.rivals)
        self._bound_reach(reach, cost.phi1, where)
        self._spread, self._distances = spread, spreads[:, where] / self._unit
        for own in [self._takes] if cost.semantic == "mean" else self._by_keyword:
            self._at_least(semantic, own, choices.charges[own] / self._unit)

    def _columns(self, count: int, binary: bool) -> Array:
        columns: Array = self._highs.getNumCol() + np.arange(count, dtype=np.int32)
        self._highs.addVars(count, np.zeros(count), np.full(count, 1.0 if binary else math.inf))
        self._highs.changeColsIntegrality(count, columns, np.full(count, binary, np.uint8))
        return columns

    def _row(self, least: float, most: float, columns: Array, factors: ArrayLike) -> None:
        self._highs.addRow(least, most, len(columns), columns.astype(np.int32), np.full(len(columns), factors, float))

    def _at_least(self, column: int, others: Array, factors: ArrayLike, less: float = 0.0) -> None:
        self._row(-math.inf, less, np.append(others, column), np.append(np.full(len(others), factors), -1.0))

    def _assign(self, where: Array, rivals: list[range]) -> None:
        """Each keyword takes one candidate, no two rivals take one place, and just the places taken are used."""
        for own in self._by_keyword:
            self._row(1.0, 1.0, own, 1.0)
        for place, used in enumerate(self._used):
            takers = self._takes[where == place]
            self._row(0.0, math.inf, np.append(takers, used), np.append(np.ones(len(takers)), -1.0))
            for taker in takers:
                self._at_least(used, np.array([taker]), 1.0)
            for keywords in rivals:
                if len(clashing := takers[np.isin(self._choices.keywords[takers], keywords)]) > 1:
                    self._at_least(used, clashing, 1.0)

    def _bound_reach(self, reach: int, phi1: float, where: Array) -> None:
        distances = np.empty(len(self._places))
        distances[where] = self._choices.reaches / self._unit
        if phi1 == math.inf:
            for own in self._by_keyword:
                self._at_least(reach, own, distances[where[own]])
        elif phi1 == 1.0:
            self._at_least(reach, self._used, distances)
        else:
            # One used place counts, and the minimum picks the nearest.
            counts = self._columns(len(self._places), False)
            self._row(1.0, 1.0, counts, 1.0)
            for used, counted in zip(self._used, counts[:, None], strict=True):
                self._at_least(used, counted, 1.0)
            self._at_least(reach, counts, distances)

    def bound_spread(self, place: int) -> None:
        """If this place, by its number, is used, the spread is at least its distance to whatever each keyword takes."""
        used, row = self._used[place], self._distances[place]
        for own in self._by_keyword:
            barred = row[own] == math.inf
            if barred.any():
                self._row(-math.inf, 1.0, np.append(own[barred], used), 1.0)
            allowed = own[~barred]
            if most := row[allowed].max(initial=0.0):
                self._at_least(self._spread, np.append(allowed, used), np.append(row[allowed], most), most)

    def forbid(self, group: list[int]) -> None:
        """Rule out this set of places, whichever keyword takes which."""
        inside = np.isin(self._places, group)
        self._row(-math.inf, inside.sum() - 1.0, self._used, np.where(inside, 1.0, -1.0))

    def solve(self, seconds: float) -> Outcome:
        highs, statuses = self._highs, highspy.HighsModelStatus
        highs.setOptionValue("time_limit", seconds)
        self._found.clear()
        if not _run_within(highs, seconds + _GRACE):
            return Outcome(self._group(self._found[-1]) if self._found else None, False, 0.0)
        status, info = highs.getModelStatus(), highs.getInfo()
        if status == statuses.kInfeasible:
            return Outcome(None, True, math.inf)
        if status not in (statuses.kOptimal, statuses.kTimeLimit):
            raise PartError(f"HiGHS stopped with the status {highs.modelStatusToString(status)!r}. Use 'exact'.")
        is_feasible = info.primal_solution_status == highspy.SolutionStatus.kSolutionStatusFeasible
        group = self._group(np.array(highs.getSolution().col_value)) if is_feasible else None
        return Outcome(group, status == statuses.kOptimal, max(0.0, info.mip_dual_bound * self._unit))

    def _group(self, taken: Array) -> list[int]:
        return [int(self._choices.places[own[taken[own].argmax()]]) for own in self._by_keyword]


def _run_within(highs: highspy.Highs, seconds: float) -> bool:
    """Run HiGHS, and return False if it is still busy when the time is up.

    Some of its steps heed neither its clock nor Ctrl-C, so it is left to end alone.
    """
    worker, deadline = ThreadPoolExecutor(1), time.monotonic() + seconds
    running = worker.submit(highs.run)
    try:
        while wait([running], timeout=0.02).not_done:
            if time.monotonic() > deadline:
                return False
        return True
    finally:
        worker.shutdown(wait=False)
        if not running.done():
            highs.cancelSolve()
