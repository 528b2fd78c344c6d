"""The kit for solvers."""

import functools
import itertools
import math
from collections.abc import Iterator
from typing import Any, ClassVar

from recoskq.engine import Engine
from recoskq.errors import quoted
from recoskq.search.problem import Problem, Solution
from recoskq.search.protocol import Solver
from recoskq.testing.kit import costs, graded, require, same_costs, sample_places, sample_queries
from recoskq.testing.thread_safety import Calls, SharedKit

# The distance, the number of places, and the fewest and the most keywords. Brute force must manage each.
_SAMPLES = (
    ("euclidean", 16, 1, 3),
    ("haversine", 16, 1, 3),
    ("manhattan", 16, 1, 3),
    ("euclidean", 70, 2, 2),
    ("euclidean", 7, 4, 5),
)


@functools.cache
def _solved(seed: int) -> tuple[Engine, list[tuple[dict[str, Any], list[float]]]]:
    """A sample under brute force, and its queries with their true costs."""
    distance, count, fewest, most = _SAMPLES[seed]
    places = sample_places(seed, count, planar=distance != "haversine")
    engine = Engine(places, similarity=graded, distance=distance, solver="brute-force")
    return engine, [(query, costs(engine.search(**query))) for query in sample_queries(places, seed, fewest, most)]


class _Watched:
    """Keeps what the solver itself said, which the engine would tidy."""

    def __init__(self, solver: Solver) -> None:
        self._solver, self.time_limit = solver, getattr(solver, "time_limit", math.inf)

    def solve(self, problem: Problem) -> Solution:
        self.solution = self._solver.solve(problem)
        require(isinstance(self.solution, Solution), f"It must return a recoskq.Solution, not {quoted(self.solution)}.")
        groups = self.solution.groups
        require(all(hasattr(group, "__len__") for group in groups), f"{groups} must be a list of groups, each a list.")
        require(len(groups) <= problem.top, f"It returned {len(groups)} groups, but problem.top is {problem.top}.")
        require(
            len(set(map(frozenset, groups))) == len(groups),
            f"It repeats a group in {groups}. The same places, whichever keyword has which, are one group.",
        )
        self.costs = [problem.price(group) for group in groups]
        in_order = same_costs(self.costs, sorted(self.costs))
        require(in_order, f"Its groups cost {self.costs}. Return the cheapest first.")
        return self.solution


class SolverKit(SharedKit):
    """Checks a solver's groups, and its claims of optimality and lower bounds, against brute force.

    Set `exact` to False for a heuristic, which may answer `approximate`.
    """

    kind = "solver"
    exact: ClassVar[bool] = True

    def _checked(self, **options: Any) -> Iterator[tuple[dict[str, Any], bool]]:
        """Each query, and whether the solver proved its answer, once its claims are found true."""
        for seed, (distance, *_) in enumerate(_SAMPLES):
            (reference, queries), watched = _solved(seed), _Watched(self.make())
            engine = self.engine(reference.places, distance=distance, solver=watched)
            for query, truth in queries:
                engine.search(**query, **options)
                optimal, bound, found = watched.solution.optimal, watched.solution.lower_bound, watched.costs
                case = f"The query was { {**query, **options} }."
                require(found, f"It found no group. Even when time is up, it must return one. {case}")
                require(
                    not optimal or same_costs(found, truth),
                    f"It claims optimal for groups that cost {found}, but the best cost {truth}. {case}",
                )
                require(
                    optimal or bound <= truth[0] * (1 + 1e-9) + 1e-12,
                    f"It gives the lower bound {bound}, but a group costs {truth[0]}. {case}",
                )
                yield query, optimal

    def _calls(self, part: Any, other_places: bool = False) -> Calls:
        places = sample_places(other_places, 16, planar=True)
        engine = self.engine(places, solver=part)

        def search(query: dict[str, Any]) -> list[float]:
            answer = engine.search(**query)
            return [*costs(answer), *(float(match.place.id) for match in answer.matches)]

        queries = itertools.islice(sample_queries(places, 0, 2, 3), 0, None, 2)
        return {f"The query {query}": functools.partial(search, query) for query in queries}

    def test_its_claims_are_true(self) -> None:
        for query, optimal in self._checked():
            require(optimal or not self.exact, f"It did not prove {query}. For a heuristic, set exact = False.")

    def test_it_answers_truthfully_with_no_time(self) -> None:
        for _ in self._checked(time_limit=0):
            pass
