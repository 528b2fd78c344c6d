"""The `exact` solver: runs the branch and bound against the clock, refining distances as needed."""

import math
import threading

from recoskq import Problem, Solution
from recoskq_solvers.best import PROGRESS
from recoskq_solvers.branch import DONE, FULL, advance
from recoskq_solvers.state import allocate

# The work between two looks at the clock and at Ctrl-C: about a millisecond.
_BUDGET = 100_000

# Entries that a thread keeps room for. A search that needs more gets it for its own duration.
_ROOM = 1 << 18

_Priced = tuple[float, list[int]]


class _ThreadMemory(threading.local):
    def __init__(self) -> None:
        self.arrays = allocate(_ROOM)


_memory = _ThreadMemory()


class Exact:
    time_limit = 2.0

    def solve(self, problem: Problem) -> Solution:
        if problem.is_lazy:
            return _refine(problem)
        found, unexplored = _search(problem, math.inf)
        return _solution(found, unexplored)


def _solution(found: list[_Priced], unexplored: float) -> Solution:
    groups = [places for _, places in found]
    if unexplored == math.inf:
        return Solution(groups, optimal=True)
    return Solution(groups, optimal=False, lower_bound=min(unexplored, found[0][0]) if found else unexplored)


def _search(problem: Problem, cutoff: float) -> tuple[list[_Priced], float]:
    """The best groups by the distances known so far, and a lower bound on any that time left unseen."""
    workspace, tables = _memory.arrays
    view, top, twins, resume = problem.view, problem.top, problem.twins, False
    # Numba compiles the tables' code only for the searches that pass them.
    sums = problem.cost.phi1 == 1.0 and problem.cost.weights[0] > 0.0
    while True:
        outcome, count, unexplored = advance(
            view, workspace, tables if sums else None, resume, top, cutoff, twins, _BUDGET
        )
        has_answer = count > 0 or cutoff < math.inf
        if outcome == DONE or (has_answer and problem.is_late()):
            groups = workspace.groups[:count, : problem.keywords].tolist()
            return sorted(zip(workspace.costs[:count].tolist(), groups, strict=True)), unexplored
        resume = outcome != FULL
        if not resume:
            workspace, tables = allocate(4 * len(workspace.entries))


def _refine(problem: Problem) -> Solution:
    """Solve with lower bounds for unknown distances, learn those of the winners, and repeat.

    No group costs less than its relaxed cost. So once the relaxed search returns only groups whose
    distances were all known, nothing else can beat them.
    """
    priced: dict[frozenset[int], _Priced] = {}
    best: list[_Priced] = []
    cutoff, lower_bound = math.inf, 0.0
    while True:
        found, unexplored = _search(problem, cutoff)
        lower_bound = max(lower_bound, min([unexplored, *(cost for cost, _ in (found[:1] + best[:1]))]))
        learned = problem.learn([place for _, places in found for place in places])
        for _, places in found:
            cost, group = problem.price(places), frozenset(places)
            if cost < priced.get(group, (math.inf,))[0]:
                priced[group] = cost, places
        best = sorted(priced.values())[: problem.top]
        if len(best) == problem.top:
            cutoff = best[-1][0] * (1.0 - PROGRESS)
        if unexplored == math.inf and not learned:
            return _solution(best, math.inf)
        if best and problem.is_late():
            return _solution(best, lower_bound)
