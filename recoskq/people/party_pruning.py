"""Rules out parties without collecting places for each, where distances are slow to fetch.

One block holds every place that could be in a better group for any party. So each person's distances are fetched
once, and what is learned about two places serves all the parties.
"""

import sys
from collections.abc import Sequence

import numpy as np

from recoskq.costs.formula import Formula
from recoskq.geometry.metric import ROUNDING
from recoskq.geometry.origin import Origin
from recoskq.kernels.appraise import TIE
from recoskq.kernels.layout import frozen
from recoskq.matching.wishes import MatchedWish
from recoskq.people.parties import Member, pooled
from recoskq.search.formula_problem import FormulaProblem
from recoskq.search.request import Request
from recoskq.search.snapshot import Snapshot
from recoskq.search.solve import run_solver
from recoskq.search.views import over_own_trees, over_places, view_of


class PartyPruner:
    """It may be asked about the cutoff of the request that it was made with, or about any lower one."""

    @staticmethod
    def can_prune(snapshot: Snapshot, request: Request, wishes: Sequence[MatchedWish]) -> bool:
        """It needs a quick solver and a formula, and it does not keep rivals apart."""
        has_rivals = request.distinct or any(wish.wish.count > 1 for wish in wishes)
        is_quick = isinstance(request.cost, Formula) and getattr(snapshot.solver, "is_quick", False)
        return bool(snapshot.metric.lazy and is_quick and request.cost.has_radius and not has_rivals)

    def __init__(self, snapshot: Snapshot, request: Request, members: Sequence[Member]) -> None:
        self._snapshot, metric = snapshot, snapshot.metric
        wishes = [wish for wish in pooled(members) if wish.sources]
        self._numbers = {wish.key: number for number, wish in enumerate(wishes)}
        # Whatever the aggregate, one person of a party is at least as near to a place as the party is.
        request, parts = _without_gaps(request), []
        for member in members:
            whole = over_own_trees(metric, own := request._replace(origin=member.origin), wishes, [1] * len(wishes))
            radii = own.group_cost.radii(own.cutoff * (1.0 + TIE), whole.view.runs) + ROUNDING
            parts.append(snapshot.lookup.within(own, whole, metric.line_within(radii)))
        found = np.concatenate(parts)
        found = found[np.unique(found[["place", "run"]], return_index=True)[1]]
        self._layout = over_places(metric, request, whole, found)
        assert self._layout.distances
        self._distances = distances = self._layout.distances
        self._reaches = metric.own_reaches(Origin.of([member.origin for member in members], False), distances.samples)
        self._has_site = np.zeros((len(wishes), len(distances.samples)), bool)
        self._has_site[whole.view.runs["keyword"][found["run"]], distances.sites(found["place"])] = True

    def rules_out(self, request: Request, party: Sequence[int], wishes: Sequence[MatchedWish]) -> bool:
        """Whether these people surely have no group below the request's cutoff that serves all their matched wishes."""
        numbers = [self._numbers[wish.key] for wish in wishes if wish.sources]
        reaches = self._distances.reaches = request.origin.aggregate(self._reaches[list(party)])
        request = request._replace(top=1, radius=min(request.radius, sys.float_info.max))
        if request.cost.charges_terms:
            request = _without_gaps(request)
        # A wish with no place here may have none at all, and then it costs nothing.
        if not self._has_site[numbers][:, reaches <= request.radius].any(axis=1).all():
            return False
        renumbered = np.full(len(self._numbers), -1)
        renumbered[sorted(numbers)] = range(len(numbers))
        keywords = renumbered[self._layout.view.runs["keyword"]]
        runs, counts = self._layout.view.runs[keywords >= 0], [1] * len(numbers)
        runs["keyword"] = keywords[keywords >= 0]
        view = view_of(self._snapshot.metric, request, counts, frozen(runs), distances=self._distances)
        problem = FormulaProblem(self._snapshot.stack, request, self._layout._replace(view=view, counts=counts), None)
        solution = run_solver(self._snapshot, problem)
        return solution.optimal and all(problem.price(group) >= request.cutoff for group in solution.groups)


def _without_gaps(request: Request) -> Request:
    assert isinstance(request.cost, Formula)
    return request._replace(cost=request.cost.without_gaps())
