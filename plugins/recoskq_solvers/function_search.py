"""The branch and bound for a cost that is a Python function.

It knows nothing of the cost but `problem.bounds`. After each choice it drops, for every open keyword, the candidates
that can no longer beat the best groups so far, and then branches on the keyword with the fewest left.
"""

import math
from typing import Any

import numpy as np

from recoskq import PartError, Solution
from recoskq.kernels import Array
from recoskq_solvers.pool import Pool

# A cost that declares no bound must be priced for every assignment. This many take up to about 2 s.
MAX_UNBOUNDED = 200_000


class FunctionSearch:
    """One search. If `greedy`, it tries every candidate of the first keyword, and only the best after that."""

    def __init__(self, problem: Any, greedy: bool) -> None:
        self._problem, self._greedy, self._pool = problem, greedy, Pool(problem)
        self._places = [problem.candidates(keyword) for keyword in range(problem.keywords)]
        self._wish_of = [wish for wish in problem.wishes for _ in wish]
        self._nodes, self._is_complete = 0, True

    def run(self) -> Solution:
        problem = self._problem
        if not problem.has_bound:
            self._refuse_if_too_large()
        self._pool.add(problem.any_group())
        everything = {keyword: np.arange(len(places)) for keyword, places in enumerate(self._places)}
        bounds = {wish[0]: problem.bounds({}, wish[0], everything[wish[0]]) for wish in problem.wishes}
        first_bounds = {keyword: bounds[self._wish_of[keyword][0]] for keyword in everything}
        if not problem.rivals:
            self._pool.add([int(self._places[keyword][own.argmin()]) for keyword, own in first_bounds.items()])
        self._branch({}, everything, first_bounds)
        best = self._pool.best()
        least = max(float(own.min()) for own in bounds.values())
        return Solution(best, self._is_complete, min(least, problem.price(best[0])) if best else least, self._nodes)

    def _refuse_if_too_large(self) -> None:
        count = math.prod(math.comb(len(self._places[wish[0]]), len(wish)) for wish in self._problem.wishes)
        if count > MAX_UNBOUNDED:
            raise PartError(
                f"The query is too large for the cost {self._problem.cost.name!r}, which would have to price all "
                f"{count:,} assignments, past the limit of {MAX_UNBOUNDED:,}. If adding a place or widening a gap "
                "never lowers it, mark it with @recoskq.monotone. Otherwise set a radius, or drop a keyword."
            )

    def _explore(self, chosen: dict[int, int], candidates: dict[int, Array]) -> None:
        """Bound the open keywords' candidates, the fewest first, since one that runs out ends the branch."""
        self._nodes += 1
        bounds, cutoff = {}, self._pool.cutoff()
        for keyword in sorted(candidates, key=lambda keyword: len(candidates[keyword])):
            bounds[keyword] = self._problem.bounds(chosen, keyword, candidates[keyword])
            if not (bounds[keyword] < cutoff).any():
                return
        self._branch(chosen, candidates, bounds)

    def _branch(self, chosen: dict[int, int], candidates: dict[int, Array], bounds: dict[int, Array]) -> None:
        pool, cutoff = self._pool, self._pool.cutoff()
        keyword = min(sorted(candidates), key=lambda keyword: np.count_nonzero(bounds[keyword] < cutoff))
        order = np.flatnonzero(bounds[keyword] < cutoff)
        order = order[bounds[keyword][order].argsort(kind="stable")]
        positions, rest, narrowed_at = candidates[keyword][order], dict[int, Array](), math.nan
        for tried, (position, bound) in enumerate(
            zip(positions.tolist(), bounds[keyword][order].tolist(), strict=True)
        ):
            if bound >= (cutoff := pool.cutoff()):
                return
            is_last = len(candidates) == 1
            if self._problem.is_late() or (self._greedy and chosen and tried and not is_last):
                self._is_complete = False
                return
            extended = {**chosen, keyword: position}
            if is_last:
                pool.add([int(self._places[each][extended[each]]) for each in sorted(extended)], bound)
                continue
            if cutoff != narrowed_at:
                rest = {other: own[bounds[other] < cutoff] for other, own in candidates.items() if other != keyword}
                narrowed_at = cutoff
            # The keywords of one wish are interchangeable, so earlier branches have seen them at the places tried.
            self._explore(extended, rest | dict.fromkeys(rest.keys() & self._wish_of[keyword], positions[tried + 1 :]))
