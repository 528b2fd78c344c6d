"""Finds the shortest path by branch and cut over HiGHS's linear programmes, as a tour whose way home is free.

HiGHS's own branching cannot add cuts as it goes, and starting it again after each takes seconds for 32 stops.
"""

import heapq
import itertools
import math
from collections.abc import Iterator

import highspy
import numpy as np

from recoskq.errors import PartError
from recoskq.kernels.clock import Clock
from recoskq.kernels.layout import Array
from recoskq.routes.heuristics import quick_path, tour_near

Decisions = tuple[tuple[tuple[int, ...], int], ...]  # sets of arcs, each with how many of them are taken

_SCALE, _SLACK = 1e4, 1e-6

# This many programmes take about a second. A count, unlike a clock, gives the same route each time.
_MOST_PROGRAMMES = 600


def order_by_cuts(lengths: Array, clock: Clock) -> tuple[list[int], bool]:
    """The nodes from 1 in order, and whether that is proved shortest.

    Branches are taken by least bound, until none can beat the best tour that their relaxations have suggested.
    """
    relaxation = _Relaxation(_costs(lengths))
    queue: list[tuple[float, int, Decisions]] = [(0, 0, ())]
    best, least, gain = [0], math.inf, _least_gain(relaxation.costs)
    for solved in itertools.count():
        is_proved = not queue or queue[0][0] >= least - gain
        if is_proved or (solved >= _MOST_PROGRAMMES and least < math.inf) or clock.is_late():
            break
        _, depth, decisions = heapq.heappop(queue)
        bound, used = relaxation.solve(decisions)
        if bound >= least - gain:
            continue
        if (queue and bound > queue[0][0]) or relaxation.cut(used):
            heapq.heappush(queue, (bound, depth, decisions))
            continue
        tour = tour_near(used, relaxation.costs)
        least, best = min((least, best), (relaxation.costs[tour[:-1], tour[1:]].sum(), tour))
        for taken in (0, 1) if (arcs := _undecided(used, relaxation.costs)) else ():
            heapq.heappush(queue, (bound, depth - 1 - taken, (*decisions, (arcs, taken))))
    return best[1:] or quick_path(lengths), is_proved


def _least_gain(costs: Array) -> float:
    """What a shorter tour must save. On a grid, where very many tours tie, that is nearly a whole step."""
    steps = np.diff(np.unique(costs))
    step: float = steps[steps > _SLACK].min(initial=_SCALE)
    is_grid = np.abs(costs / step - np.round(costs / step)).max() < 1e-6
    return max(0.999 * step * is_grid, _SLACK)


def _undecided(used: Array, costs: Array) -> tuple[int, ...]:
    """The arcs to branch on: both ways between two nodes if possible, since forbidding one only turns a tour round."""
    for both_ways, shares in ((True, used + used.T), (False, used)):
        doubt = np.minimum(shares, 1 - shares)
        if doubt.max() > _SLACK:
            start, end = divmod(int(((doubt > _SLACK) * doubt * (1 + costs)).argmax()), len(used))
            return (start * len(used) + end, end * len(used) + start)[: 1 + both_ways]
    return ()


class _Relaxation:
    """A share from 0 to 1 of each arc, such that each node is entered and left once."""

    def __init__(self, costs: Array) -> None:
        self.costs, self._model = costs, highspy.Highs()
        self._rows: dict[tuple[int, ...], int] = {}
        self._decided: Decisions = ()
        self._model.setOptionValue("output_flag", False)
        self._model.setOptionValue("presolve", "off")
        self._arcs = np.arange(costs.size).reshape(costs.shape)
        self._model.addVars(costs.size, np.zeros(costs.size), 1 - np.eye(len(costs)).ravel())
        self._model.changeColsCost(costs.size, self._arcs.ravel(), costs.ravel())
        for arcs in (*self._arcs, *self._arcs.T):
            self._model.addRow(1, 1, len(arcs), arcs, np.ones(len(arcs)))

    def solve(self, decisions: Decisions) -> tuple[float, Array]:
        """The least cost under these decisions, and each arc's share in it."""
        model = self._model
        for arcs, _ in self._decided:
            model.changeRowBounds(self._rows[arcs], 0, 1)
        for arcs, taken in decisions:
            if arcs not in self._rows:
                self._rows[arcs] = model.getNumRow()
                model.addRow(0, 1, len(arcs), np.array(arcs), np.ones(len(arcs)))
            model.changeRowBounds(self._rows[arcs], taken, taken)
        self._decided = decisions
        model.run()
        if model.getModelStatus() == highspy.HighsModelStatus.kUnknown:
            # The last basis was too badly conditioned to start from.
            model.clearSolver()
            model.run()
        status = model.getModelStatus()
        if status == highspy.HighsModelStatus.kInfeasible:
            return math.inf, np.zeros(0)
        if status != highspy.HighsModelStatus.kOptimal:
            raise PartError(f"HiGHS could not order the stops: {model.modelStatusToString(status)}.")
        # Rounded, so that equally short tours tie.
        return round(model.getObjectiveValue(), 7), np.reshape(model.getSolution().col_value, self.costs.shape)

    def cut(self, used: Array) -> bool:
        """Forbid the subtours in these shares. False if there are none."""
        subtours = list(_subtours(used))
        for inside in subtours:
            arcs = self._arcs[inside][:, inside].ravel()
            self._model.addRow(-math.inf, inside.sum() - 1, len(arcs), arcs, np.ones(len(arcs)))
        return bool(subtours)


def _costs(lengths: Array) -> Array:
    """Costs with the same best tour, scaled so that the solver's tolerances lie far below their differences."""
    costs = lengths.copy()
    costs[0, 1:] -= costs[0, 1:].min()
    costs[:, 0] = 0.0
    np.fill_diagonal(costs, 0.0)
    scaled: Array = costs / (costs.max() or 1.0) * _SCALE
    return scaled


def _subtours(used: Array) -> Iterator[Array]:
    """Sets of nodes that are entered and left less than once, as masks. If there is any, some are found.

    They are among the cuts of Stoer and Wagner's phases, which include the least cut.
    """
    weights, merged = used + used.T, np.eye(len(used), dtype=bool)
    while len(weights) > 1:
        cuts = weights.sum(axis=1)
        before, last = divmod(int(weights.argmax()), len(weights))
        # Most nodes merge with no phase. Moving one to the side to which half of its cut leads makes no cut larger.
        if 2 * weights[before, last] < cuts[last] - _SLACK or before == last:
            before, last = _phase(weights)
        if cuts[last] < 2 - 1e-3:
            yield merged[last].copy() if 2 * merged[last].sum() <= len(used) else ~merged[last]
        merged[before] |= merged[last]
        weights[before] += weights[last]
        weights[:, before] += weights[:, last]
        weights[before, before] = 0.0
        kept = np.arange(len(weights)) != last
        weights, merged = weights[kept][:, kept], merged[kept]


def _phase(weights: Array) -> tuple[int, int]:
    """Run one phase of Stoer and Wagner's algorithm, and return its last two nodes.

    It always adds next the node that is most strongly attached to those before.
    """
    attachment, before, last = np.zeros(len(weights)), 0, 0
    for _ in range(len(weights) - 1):
        attachment[last] = -np.inf
        attachment += weights[last]
        before, last = last, int(attachment.argmax())
    return before, last
