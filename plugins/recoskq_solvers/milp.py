"""The `milp` solver: integer programming on HiGHS. It shares no code with the branch and bound.

A small programme, over each keyword's most promising candidates, gives a cost to beat. A second one has every
candidate that could beat it.
"""

import math

import numpy as np

from recoskq import FormulaProblem, PartError, Problem, Solution
from recoskq.kernels import Array
from recoskq_solvers.pool import Pool
from recoskq_solvers.programme import Choices, Programme

MAX_CANDIDATES = 2_000

# The first programme has this many more candidates of each keyword than `top` groups need.
_SPARE = 2

# The rows of distances that are fetched between two looks at the clock.
_ROWS = 32


class Milp:
    """The `milp` solver, which states the problem as an integer programme."""

    time_limit = 60.0

    def solve(self, problem: Problem) -> Solution:
        if not isinstance(problem, FormulaProblem):
            raise PartError(
                f"The solver 'milp' needs a formula, and the cost {problem.cost.name!r} is a function. "
                "Use the solver 'exact', or one of the costs type1 to type4."
            )
        choices, pool = _choices(problem), Pool(problem)
        floors = _floors(problem, choices)
        ranked = [own[floors[own].argsort(kind="stable")] for own in choices.by_keyword()]
        pool.add([int(choices.places[own[0]]) for own in ranked])
        pool.add(problem.any_group())
        lower_bound = float(max(floors[own[0]] for own in ranked))
        first = np.zeros(len(floors), bool)
        for own in ranked:
            first[
                own[
                    : _SPARE
                    + max(map(len, problem.rivals), default=0)
                    + math.ceil(problem.top ** (1 / problem.keywords))
                ]
            ] = True
        finished, bound = _improve(problem, choices.take(first), pool)
        useful = floors < pool.cutoff()
        if (useful & ~first).any():
            if useful.sum() > MAX_CANDIDATES:
                raise PartError(
                    f"The solver 'milp' would weigh {useful.sum():,} candidates, past its limit of "
                    f"{MAX_CANDIDATES:,}. Use the solver 'exact', which finds the same cost, or set a radius."
                )
            finished, bound = _improve(problem, choices.take(useful), pool)
        best = pool.best()
        least = problem.price(best[0]) if best else problem.cutoff
        return Solution(best, finished, min(max(lower_bound, bound), least))


def _choices(problem: Problem) -> Choices:
    cost, matches = problem.cost, [problem.matches(keyword) for keyword in range(problem.keywords)]
    places, reaches, charges = map(np.concatenate, zip(*matches, strict=True))
    keywords = np.repeat(np.arange(problem.keywords), [len(own) for own, _, _ in matches])
    omega = cost.weights[2] / (problem.keywords if cost.semantic == "mean" else 1)
    return Choices(keywords, places, cost.weights[0] / cost.scale * reaches, omega * charges)


def _floors(problem: FormulaProblem, choices: Choices) -> Array:
    """For each candidate, a cost that no group with it is below."""
    (alpha, beta, _), adds = problem.cost.weights, problem.cost.phi2 == 1.0
    spatial, semantic = choices.reaches, choices.charges
    if problem.cost.phi1 < 0 and alpha:
        # Reach + spread is at least any place's distance, if the triangle inequality can be relied on.
        spatial = spatial * (0.0 if problem.is_lazy else min(1.0, beta / alpha) if adds else beta / (alpha + beta))
    least = np.array([semantic[own].min() for own in choices.by_keyword()])
    if problem.cost.semantic == "mean":
        semantic = semantic + (least.sum() - least[choices.keywords])
    else:
        semantic = np.maximum(semantic, least.max())
    floors: Array = spatial + semantic if adds else np.maximum(spatial, semantic)
    return floors


def _improve(problem: Problem, choices: Choices, pool: Pool) -> tuple[bool, float]:
    """Add the best groups of these candidates to the pool. Returns whether it finished, and a bound on their cost."""
    if len(choices.by_keyword()) < problem.keywords:
        return True, math.inf
    programme, bound = _build(problem, choices, pool), 0.0
    if programme is None:
        return False, bound
    for rank in range(problem.top):
        outcome = programme.solve(problem.seconds_left() if pool.has_answer() else math.inf)
        bound = bound if rank else outcome.lower_bound
        if outcome.group is not None:
            pool.add(outcome.group)
        # A programme that did not finish may still be running, and must not be touched.
        if outcome.group is None or not outcome.finished:
            return outcome.finished, bound
        programme.forbid(outcome.group)
    return True, bound


def _build(problem: Problem, choices: Choices, pool: Pool) -> Programme | None:
    """The programme, which bars the pairs that alone are too costly. None if the time ran out."""
    places, beta = np.unique(choices.places), problem.cost.weights[1] / problem.cost.scale
    spreads = np.zeros((len(places), len(places)))
    for start in range(0, len(places), _ROWS):
        if pool.has_answer() and problem.is_late():
            return None
        if beta:
            spreads[start : start + _ROWS] = beta * problem.distances(places[start : start + _ROWS], places)
    programme = Programme(problem, choices, np.where(spreads > pool.cutoff(), math.inf, spreads))
    for place in range(len(places)):
        if pool.has_answer() and problem.is_late():
            return None
        programme.bound_spread(place)
    return programme
