"""The `brute-force` solver: prices every assignment of matching places to keywords."""

import itertools
import math

from recoskq import PartError, Problem, Solution
from recoskq_solvers.pool import Pool

MAX_ASSIGNMENTS = 2_000_000


class BruteForce:
    """The `brute-force` solver, which prices every assignment and so serves to check the others on small cases."""

    def solve(self, problem: Problem) -> Solution:
        choices = [problem.candidates(keyword).tolist() for keyword in range(problem.keywords)]
        count = math.prod(map(len, choices))
        if count > MAX_ASSIGNMENTS:
            raise PartError(
                f"The solver 'brute-force' would price {count:,} assignments, past its limit of "
                f"{MAX_ASSIGNMENTS:,}. Use the solver 'exact', which finds the same cost."
            )
        pool = Pool(problem)
        pool.add(problem.any_group())
        for places in itertools.product(*choices):
            pool.add(places)
            if pool.has_answer() and problem.is_late():
                return Solution(pool.best(), False, problem.cost.least_price(0.0))
        return Solution(pool.best(), optimal=True)
