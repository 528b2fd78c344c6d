"""From a request to priced groups: the best one, then its alternatives."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from recoskq.candidates import Candidates, Request, Wish
from recoskq.errors import PartError
from recoskq.meaning import Accepted
from recoskq.problem import Clock, Priced
from recoskq.protocols import Solver


class Group(NamedTuple):
    priced: Priced
    sources: list[Accepted]  # what each run matches through
    optimal: bool
    lower_bound: float
    warnings: tuple[str, ...] = ()

    @property
    def places(self) -> frozenset[int]:
        return frozenset(place for place, _, _ in self.priced.stops)


class GroupFinder:
    def __init__(self, candidates: Candidates, solver: Solver, solver_name: str) -> None:
        self._candidates, self._solver, self._solver_name = candidates, solver, solver_name

    def clock(self, time_limit: float | None) -> Clock:
        return Clock(getattr(self._solver, "time_limit", math.inf) if time_limit is None else time_limit)

    def cheapest(self, request: Request, wishes: Sequence[Wish]) -> list[Group]:
        """The `top` cheapest distinct groups. The first obeys the tie rule."""
        problem, sources = self._candidates.problem(request, wishes)
        found, optimal, lower_bound, *_ = self._solver.solve(problem)
        if not len(found):
            return []
        try:
            best = Group(problem.appraise(found[0], settle=True), sources, optimal, lower_bound)
            if request.top == 1:
                return [best] if best.priced.cost < math.inf else []
            others = [best._replace(priced=problem.appraise(places, settle=False)) for places in found]
        except PartError as error:
            raise PartError(f"While pricing the answer of the solver {self._solver_name!r}: {error}") from error
        # The tie rule may have turned the best group into one of the others.
        groups = [best, *(group for group in others if group.places != best.places)]
        return [group for group in groups[: request.top] if group.priced.cost < math.inf]

    def diverse(self, request: Request, wishes: Sequence[Wish]) -> list[Group]:
        """Up to `top` groups, each avoiding the places of those before wherever a keyword has another match."""
        groups: list[Group] = []
        shown: frozenset[int] = frozenset()
        narrowed = wishes
        while found := self.cheapest(request._replace(top=1), narrowed):
            groups += found
            if len(groups) == request.top:
                break
            shown |= found[0].places
            avoiding = [wish._replace(avoids=shown) for wish in wishes]
            usable = self._candidates.usable(request.position, avoiding)
            if not usable:
                break
            if request.clock.is_late():
                groups[0] = groups[0]._replace(warnings=("The time limit ran out before all alternatives were found.",))
                break
            narrowed = [avoiding[number] if number in usable else wish for number, wish in enumerate(wishes)]
        return groups
