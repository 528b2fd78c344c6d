"""The `brute-force` solver: prices every assignment of matching places to keywords."""

import itertools
import math

from recoskq import PartError, Problem, Solution

MAX_ASSIGNMENTS = 2_000_000


class BruteForce:
    def solve(self, problem: Problem) -> Solution:
        choices = [problem.candidates(keyword).tolist() for keyword in range(problem.keywords)]
        count = math.prod(map(len, choices))
        if count > MAX_ASSIGNMENTS:
            raise PartError(
                f"The solver 'brute-force' would price {count:,} assignments, past its limit of "
                f"{MAX_ASSIGNMENTS:,}. Use the solver 'exact', which finds the same cost."
            )
        cheapest: dict[frozenset[int], tuple[float, tuple[int, ...]]] = {}
        finished = True
        for places in itertools.product(*choices):
            cost, group = problem.price(places), frozenset(places)
            if cost < cheapest.get(group, (math.inf,))[0]:
                cheapest[group] = cost, places
            if cheapest and problem.is_late():
                finished = False
                break
        return Solution([places for _, places in sorted(cheapest.values())[: problem.top]], optimal=finished)
