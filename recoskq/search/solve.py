"""The solve step: runs the solver, checks what it claims, and prices its groups."""

import math
import numbers
from collections.abc import Sequence
from typing import NamedTuple

from recoskq.errors import PartError, quoted
from recoskq.kernels.appraise import TIE
from recoskq.matching.wishes import Source
from recoskq.search.filter import Servable
from recoskq.search.problem import Priced, Problem, Solution
from recoskq.search.request import Request
from recoskq.search.snapshot import Snapshot
from recoskq.search.trip_problem import Trip


class Planned(NamedTuple):
    """A group's trip, with the keyword and the closing time of each stop, and the wishes as it serves them."""

    trip: Trip
    keywords: list[str]
    closing_times: list[float | None]
    served: Servable

    def is_known_open(self, row: int) -> bool:
        """Whether the data says that the place is open throughout each visit to it."""
        visits = zip(self.trip.stops, self.closing_times, strict=True)
        return all(closes is not None for stop, closes in visits if stop.place == row)


class Group(NamedTuple):
    """A priced group, and what the solver claims about it."""

    priced: Priced
    sources: Sequence[Source]  # what each run matches through
    optimal: bool
    lower_bound: float
    planned: Planned | None = None

    @property
    def places(self) -> frozenset[int]:
        return frozenset([stop[0] for stop in self.priced.stops])


class Outcome(NamedTuple):
    """The groups, cheapest first. If the solver did not prove them, no other costs less than `unproved`."""

    groups: list[Group]
    unproved: float = math.inf
    warnings: tuple[str, ...] = ()
    nothing_served: Servable | None = None  # the reasons, if no wish fits into a trip

    def served(self, servable: Servable, rank: int = 0) -> Servable:
        """The wishes as that group serves them. Only a trip can serve fewer than the filter step let through."""
        if not self.groups:
            return self.nothing_served or servable
        return planned.served if (planned := self.groups[rank].planned) else servable


def solve(snapshot: Snapshot, request: Request, problem: Problem) -> Outcome:
    """The `top` cheapest distinct groups. The first obeys the tie rule."""
    statistics = request.statistics
    statistics.collecting += statistics.lap()
    if not problem.keywords:
        return Outcome([])
    solution = run_solver(snapshot, problem)
    statistics.solving += statistics.lap()
    try:
        groups = _priced(problem, solution)
    except PartError as error:
        raise PartError(f"While checking the answer of the solver {snapshot.solver_name!r}: {error}") from error
    statistics.candidates += problem.layout.size
    statistics.nodes += solution.nodes
    statistics.pricing += statistics.lap()
    return Outcome(groups, math.inf if solution.optimal else solution.lower_bound)


def run_solver(snapshot: Snapshot, problem: Problem) -> Solution:
    with snapshot.solver_blame:
        solution = snapshot.solver.solve(problem)
    if not isinstance(solution, Solution) or not hasattr(solution.groups, "__len__"):
        raise PartError(
            f"The solver {snapshot.solver_name!r} returned {quoted(solution)}. It must return a recoskq.Solution."
        )
    return solution


def _priced(problem: Problem, solution: Solution) -> list[Group]:
    found, optimal, bound, _ = solution
    # Only a user's cost can be negative.
    if not (optimal or (isinstance(bound, numbers.Real) and bound >= problem.cost.least_price(0.0))):
        raise PartError(f"The lower bound {quoted(bound)} must be a number from 0 up.")
    if not len(found):
        if not problem.may_have_no_group and problem.cutoff == math.inf:
            raise PartError("It found no group, though every keyword has a candidate.")
        return []
    others = _ranked(problem, solution) if problem.top > 1 else []
    first = [stop[0] for stop in others[0].priced.stops] if others else found[0]
    best = Group(_appraised(problem, first, settle=True), problem.layout.sources, optimal, bound)
    claimed, cost = best.priced.unsettled if optimal else bound, best.priced.cost
    if claimed > cost + abs(cost) * 100 * TIE + 1e-12:
        claim = "claims optimal for a group that costs" if optimal else "gives the lower bound"
        raise PartError(f"It {claim} {claimed}, but another group costs {cost}.{problem.cost.doubt}")
    floor = best.priced.unsettled * (1.0 - math.copysign(TIE, best.priced.unsettled))
    if not optimal and cost < floor:
        # Those moves were more than ties, and a solver is measured by its own answer.
        best = best._replace(priced=problem.appraise(first, True, floor))
    if not others:
        return [best] if best.priced.cost < problem.cutoff else []
    # The tie rule may have turned the best group into one of the others.
    places = best.places
    groups = [best, *[group for group in others if group.places != places]]
    return [group for group in groups[: problem.top] if group.priced.cost < problem.cutoff]


def _ranked(problem: Problem, solution: Solution) -> list[Group]:
    """The groups by their exact prices, since a search that was cut short may have missed a place's best term."""
    claims = problem.layout.sources, solution.optimal, solution.lower_bound
    groups = [Group(_appraised(problem, places, settle=False), *claims) for places in solution.groups]
    if len({group.places for group in groups}) < len(groups):
        raise PartError("It gave the same group twice.")
    return sorted(groups, key=lambda group: group.priced.cost)


def _appraised(problem: Problem, places: Sequence[int], settle: bool) -> Priced:
    priced = problem.appraise(places, settle)
    if not priced.stops:
        raise PartError(
            "It gave one place to two keywords that need different ones. For a count or `distinct`, use the solver "
            "'exact', or make this one heed problem.rivals, starting from problem.any_group()."
        )
    return priced
