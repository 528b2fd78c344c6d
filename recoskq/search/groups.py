"""From a request to priced groups: the best one, then its alternatives."""

import math
import numbers
from collections.abc import Sequence
from time import perf_counter
from typing import NamedTuple

import numpy as np

from recoskq.errors import PartError, quoted
from recoskq.kernels.appraise import TIE
from recoskq.kernels.layout import SHOWN, frozen
from recoskq.parts.blame import Blame
from recoskq.parts.protocols import Solver
from recoskq.search.candidates import Candidates
from recoskq.search.problem import Priced, Problem, Solution
from recoskq.search.request import Request
from recoskq.search.statistics import Statistics
from recoskq.search.wishes import Source, Wish

_LATE = "The time limit ran out before all alternatives were found."


class Group(NamedTuple):
    priced: Priced
    sources: Sequence[Source]  # what each run matches through
    optimal: bool
    lower_bound: float

    @property
    def places(self) -> frozenset[int]:
        return frozenset(place for place, _, _ in self.priced.stops)


class Outcome(NamedTuple):
    """The groups for `wishes`, which are those asked for less the `dropped` ones, each of which has its reason.

    If the solver did not prove its groups, or that there are none, `unproved` bounds the cost of any other.
    """

    groups: list[Group]
    wishes: Sequence[Wish]
    dropped: dict[str, str]
    unproved: float = math.inf
    warnings: tuple[str, ...] = ()


class GroupFinder:
    def __init__(self, candidates: Candidates, solver: Solver, solver_name: str, count: int) -> None:
        """`count` is the number of rows."""
        self._candidates, self._solver, self._name, self._count = candidates, solver, solver_name, count
        self._blame = Blame(f"The solver {solver_name!r} failed")
        self.sketch = self._solve if getattr(solver, "is_quick", False) else None

    def cheapest(self, request: Request, wishes: Sequence[Wish], filtered: bool, statistics: Statistics) -> Outcome:
        """The `top` cheapest distinct groups. The first obeys the tie rule."""
        start = perf_counter()
        problem = self._candidates.problem(request, wishes, filtered, self.sketch)
        posed = perf_counter()
        statistics.collecting += posed - start
        if isinstance(problem, dict):
            return Outcome([], wishes, {wishes[number].folded: reason for number, reason in problem.items()})
        if problem is None:
            return Outcome([], wishes, {})
        solution = self._solve(problem)
        solved = perf_counter()
        try:
            groups = self._priced(problem, solution)
        except PartError as error:
            raise PartError(f"While checking the answer of the solver {self._name!r}: {error}") from error
        statistics.candidates += problem.size
        statistics.nodes += solution.nodes
        statistics.solving += solved - posed
        statistics.pricing += perf_counter() - solved
        return Outcome(groups, wishes, {}, math.inf if solution.optimal else solution.lower_bound)

    def _solve(self, problem: Problem) -> Solution:
        with self._blame:
            solution = self._solver.solve(problem)
        if not isinstance(solution, Solution) or not hasattr(solution.groups, "__len__"):
            raise PartError(
                f"The solver {self._name!r} returned {quoted(solution)}. It must return a recoskq.Solution."
            )
        return solution

    @staticmethod
    def _priced(problem: Problem, solution: Solution) -> list[Group]:
        found, optimal, bound, _ = solution
        if not (optimal or (isinstance(bound, numbers.Real) and bound >= 0.0)):
            raise PartError(f"The lower bound {quoted(bound)} must be a number from 0 up.")
        if not len(found):
            if not problem.is_lazy and problem.cutoff == math.inf:
                raise PartError("It found no group, though every keyword has a candidate.")
            return []
        others = GroupFinder._ranked(problem, solution) if problem.top > 1 else []
        first = [place for place, _, _ in others[0].priced.stops] if others else found[0]
        best = Group(problem.appraise(first, settle=True), problem.sources, optimal, bound)
        claimed = best.priced.unsettled if optimal else bound
        if claimed > best.priced.cost * (1.0 + 100 * TIE) + 1e-12:
            claim = "claims optimal for a group that costs" if optimal else "gives the lower bound"
            raise PartError(f"It {claim} {claimed}, but another group costs {best.priced.cost}.")
        if not others:
            return [best] if best.priced.cost < problem.cutoff else []
        # The tie rule may have turned the best group into one of the others.
        groups = [best, *(group for group in others if group.places != best.places)]
        return [group for group in groups[: problem.top] if group.priced.cost < problem.cutoff]

    @staticmethod
    def _ranked(problem: Problem, solution: Solution) -> list[Group]:
        """Cheapest first. A search that was cut short may not have seen each place through its best term."""
        claims = problem.sources, solution.optimal, solution.lower_bound
        groups = [Group(problem.appraise(places, settle=False), *claims) for places in solution.groups]
        if len({group.places for group in groups}) < len(groups):
            raise PartError("It gave the same group twice.")
        return sorted(groups, key=lambda group: group.priced.cost)

    def diversify(self, request: Request, first: Outcome, top: int, statistics: Statistics) -> Outcome:
        """Up to `top` groups, each avoiding the places of those before wherever a keyword has another match."""
        groups, wishes = list(first.groups), first.wishes
        hidden = request.hidden.copy() if len(request.hidden) else np.zeros(self._count, np.uint8)
        avoiding = (1 << len(wishes)) - 1
        while groups and len(groups) < top and avoiding:
            if request.clock.is_late():
                return first._replace(groups=groups, warnings=(_LATE,))
            hidden[list(groups[-1].places)] |= SHOWN
            narrowed = request._replace(top=1, hidden=frozen(hidden), avoiding=avoiding, cutoff=math.inf)
            found = self.cheapest(narrowed, wishes, True, statistics)
            if not (found.groups or found.dropped):
                break
            groups += found.groups
            avoiding &= ~sum(1 << number for number, wish in enumerate(wishes) if wish.folded in found.dropped)
        return first._replace(groups=groups)
