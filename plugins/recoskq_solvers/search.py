"""The `exact` and `greedy` solvers: they run the one search against the clock, refining distances as needed."""

import math
import sys
import threading

import numpy as np

from recoskq import Formula, FormulaProblem, Problem, Solution
from recoskq.kernels import Array, Batch, Direct, View, frozen
from recoskq_solvers.best import PROGRESS
from recoskq_solvers.branch import CROWDED, DONE, FULL, advance
from recoskq_solvers.function_search import FunctionSearch
from recoskq_solvers.pool import Pool
from recoskq_solvers.shortlist import Shortlist
from recoskq_solvers.state import allocate

# The work between two looks at the clock and at Ctrl-C: about a millisecond.
_BUDGET = 100_000

# A batch does not look at the clock. Each query gets this many budgets, or half of one if its time limit is below these
# seconds. A query that needs more is searched again, against the clock.
_BATCH_SLICES, _HURRIED = 5, 0.1

# Entries that a thread keeps room for. A search that needs more gets it for its own duration.
_ROOM = 1 << 18

# A sum cost turns to shortlists if its survey would walk many more places than this.
_CROWD, _ANY_CROWD = 60_000, sys.maxsize

# The totals of the shortlists, as multiples of the least. A short one finds a group that keeps the next one short.
_STRETCHES = (1.0, 1.02, 1.08, 1.32, math.inf)

# After this many budgets, `greedy` tries no further pivot than its guarantee needs.
_PATIENCE = 20


class _ThreadMemory(threading.local):
    def __init__(self) -> None:
        self.arrays = allocate(_ROOM)


_memory = _ThreadMemory()

# The kernel is compiled twice, for other argument types: first for the costs with no sum of distances, then for those.
_advance = Direct(advance), Direct(advance)

# The engine prices the groups of a single problem itself.
_UNPRICED = Batch.single(is_priced=False), frozen(np.empty(0, bool))


class Exact:
    """The `exact` solver: a branch and bound that proves the optimum, or gives its best group when the time is up."""

    time_limit, is_quick = 2.0, True
    _greedy = False

    def solve(self, problem: Problem) -> Solution:
        if not isinstance(problem, FormulaProblem):
            found = FunctionSearch(problem, self._greedy).run()
        else:
            found = (
                self._refine(problem)
                if problem.is_lazy
                else self._search(problem, problem.view, problem.cutoff, _CROWD)
            )
        return found if found.optimal or not found.groups else _improved(problem, found)

    def solve_batch(self, view: View, batch: Batch, unnamed: Array, cost: Formula, time_limit: float) -> None:
        (workspace, tables, steps), sums = _memory.arrays, _adds_distances(cost)
        budget = _BUDGET // 2 if time_limit < _HURRIED else _BATCH_SLICES * _BUDGET
        for_sums, for_others = (tables, None) if sums else (None, steps)
        _advance[sums].call(
            view,
            batch,
            unnamed,
            workspace,
            for_sums,
            for_others,
            False,
            1,
            math.inf,
            True,
            self._greedy,
            budget,
            _CROWD,
        )

    def _is_enough(self, problem: FormulaProblem, slices: int, cost: float, unseen: float) -> bool:
        return problem.is_late()

    def _search(self, problem: FormulaProblem, view: View, cutoff: float, crowd: int = _ANY_CROWD) -> Solution:
        """The best groups below the cutoff, by the distances known so far."""
        workspace, tables, steps = _memory.arrays
        top, twins, resume, slices = problem.top, problem.twins, False, 0
        sums, greedy = _adds_distances(problem.cost), self._greedy
        while True:
            for_sums, for_others = (tables, None) if sums else (None, steps)
            outcome, count, cost, unseen, nodes = _advance[sums].call(
                view,
                *_UNPRICED,
                workspace,
                for_sums,
                for_others,
                resume,
                top,
                float(cutoff),
                twins,
                greedy,
                _BUDGET,
                crowd,
            )
            if outcome == CROWDED:
                return self._search_shortlists(problem)
            slices += 1
            if outcome == DONE or ((count or cutoff < math.inf) and self._is_enough(problem, slices, cost, unseen)):
                groups = workspace.search["groups"][0, :count, : problem.keywords].tolist()
                return Solution(groups, unseen == math.inf, min(cost, cutoff, unseen), nodes)
            if problem.rivals and problem.is_late():
                # Keeping rivals apart can take long, and nothing has been found yet.
                return Solution([problem.any_group()], False, min(unseen, problem.price(problem.any_group())), nodes)
            resume = outcome != FULL
            if not resume:
                workspace, tables, steps = allocate(4 * len(workspace.entries))

    def _search_shortlists(self, problem: FormulaProblem) -> Solution:
        """Search ever longer shortlists, until one holds every group that could beat the best so far."""
        if (shortlist := Shortlist.of(problem)) is None:
            return self._search(problem, problem.view, problem.cutoff)
        pool, cutoff, nodes = Pool(problem), problem.cutoff, 0
        needed = _largest_total(problem, cutoff)
        for stretch in _STRETCHES:
            total = needed if stretch == math.inf else min(needed, stretch * shortlist.least_total)
            view = shortlist.within(total)
            found = self._search(problem, view or problem.view, cutoff)
            for places in found.groups:
                pool.add(places)
            cutoff, nodes = pool.cutoff() * (1.0 - PROGRESS), nodes + found.nodes
            needed = _largest_total(problem, cutoff)
            if view is None or needed <= total:
                break
            if pool.has_answer() and problem.is_late():
                return Solution(pool.best(), False, min(found.lower_bound, problem.cost.least_price(total)), nodes)
        return Solution(pool.best(), found.optimal, found.lower_bound, nodes)

    def _refine(self, problem: FormulaProblem) -> Solution:
        """Solve with lower bounds for unknown distances, learn those of the winners, and repeat.

        No group costs less than its relaxed cost. So once the relaxed search returns only groups whose
        distances were all known, nothing else can beat them.
        """
        pool, cutoff, lower_bound, nodes = Pool(problem), problem.cutoff, 0.0, 0
        while True:
            found = self._search(problem, problem.view, cutoff)
            lower_bound, nodes = max(lower_bound, found.lower_bound), nodes + found.nodes
            learned = problem.learn([place for places in found.groups for place in places])
            for places in found.groups:
                pool.add(places)
            cutoff = pool.cutoff() * (1.0 - PROGRESS)
            if not learned or (pool.has_answer() and problem.is_late()):
                return Solution(pool.best(), found.optimal and not learned, lower_bound, nodes)


class Greedy(Exact):
    """The `greedy` solver: the same search, which tries only the first candidate after its first choice."""

    _greedy = True

    def _is_enough(self, problem: FormulaProblem, slices: int, cost: float, unseen: float) -> bool:
        return (slices >= _PATIENCE and cost / guarantee(problem) <= unseen) or problem.is_late()


def _adds_distances(cost: Formula) -> bool:
    return cost.phi1 == 1.0 and cost.weights[0] > 0.0


def _largest_total(problem: FormulaProblem, cutoff: float) -> float:
    """What the distances from the query may add up to in a group below the cutoff."""
    return float(problem.cost.radii(cutoff, problem.view.runs).max())


def _improved(problem: Problem, found: Solution) -> Solution:
    """An unproved group often gets cheaper when single keywords move."""
    best = problem.improve(min(found.groups, key=problem.price) if len(found.groups) > 1 else found.groups[0])
    others = [group for group in found.groups if set(group) != set(best)]
    return found._replace(groups=[best, *others][: problem.top])


def guarantee(problem: FormulaProblem) -> float:
    """The largest ratio of `greedy`'s cost to the optimum, as docs/solvers.md proves. Infinite if none is proved."""
    (alpha, beta, omega), adds = problem.cost.weights, problem.cost.phi2 == 1.0
    runs = problem.view.runs
    if problem.is_lazy or problem.rivals or (omega and (runs["charge"].any() or runs["scores"].any())):
        return math.inf
    if problem.cost.phi1 < 0 or not alpha:
        return 2.0
    spread = 2 * beta / alpha
    if problem.cost.phi1 == 1.0:
        return problem.keywords + spread if adds else max(problem.keywords, spread)
    return 3 * (1 + spread) / (3 + spread) if adds else min(2.0, max(1.0, spread))
