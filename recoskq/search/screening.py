"""Rules out sets of people without posing a problem for each, where a distance is too dear to fetch again.

One block holds every place that could be in a better group for any of them. So each person's distances are fetched
once, and what is learned about two places serves all the sets.
"""

import sys
from collections.abc import Callable, Sequence

import numpy as np

from recoskq.kernels.appraise import TIE
from recoskq.kernels.layout import NOTHING_HIDDEN, frozen
from recoskq.kernels.lookup import EVERY, FOUND
from recoskq.search.gathering import farthest
from recoskq.search.position import Origin
from recoskq.search.problem import Problem, Solution
from recoskq.search.request import Request
from recoskq.search.snapshot import Snapshot
from recoskq.search.wishes import Wish


class Screen:
    """For the request's cutoff or a lower one. `wishes` are those of all the `people`, and each has a source."""

    def __init__(
        self,
        snapshot: Snapshot,
        solve: Callable[[Problem], Solution],
        request: Request,
        people: Sequence[Origin],
        wishes: Sequence[Wish],
    ) -> None:
        self._poser, self._solve, metric = snapshot.poser, solve, snapshot.metric
        self._numbers = {wish.folded: number for number, wish in enumerate(wishes)}
        # Whatever the aggregate, one of the people is at least that near to a place.
        request, parts = _without_gaps(request), []
        for person in people:
            direct = self._poser.direct(own := request._replace(origin=person), wishes)
            limits = metric.line_within(farthest(own.cost, direct.view, own.cutoff * (1.0 + TIE)))
            parts.append(snapshot.scout.collect(own, direct, EVERY, limits)[0][["place", "run"]])
        pairs = np.unique(np.concatenate(parts))
        found = np.zeros(len(pairs), FOUND)
        found["place"], found["run"] = pairs["place"], pairs["run"]
        self._all = self._poser.packed(request, direct, found)
        assert self._all.known
        self._known = self._all.known
        self._own = metric.own_reaches(Origin.of(people, False), self._known.samples)
        self._has = np.zeros((len(wishes), len(self._known.samples)), bool)
        self._has[direct.view.runs["keyword"][found["run"]], self._known.sites(found["place"])] = True

    def rules_out(self, request: Request, party: Sequence[int], wishes: Sequence[Wish]) -> bool:
        """Whether these of the people surely have no group below the request's cutoff."""
        numbers = [self._numbers[wish.folded] for wish in wishes]
        reaches = self._known.reaches = request.origin.aggregate(self._own[list(party)])
        request = request._replace(top=1, radius=min(request.radius, sys.float_info.max))
        if request.cost.semantic == "pairwise":
            request = _without_gaps(request)
        # A keyword with no place here may have none at all, and then it costs nothing.
        if not self._has[numbers][:, reaches <= request.radius].any(axis=1).all():
            return False
        renumbered = np.full(len(self._numbers), -1)
        renumbered[sorted(numbers)] = range(len(numbers))
        keywords = renumbered[self._all.view.runs["keyword"]]
        runs = self._all.view.runs[keywords >= 0]
        runs["keyword"] = keywords[keywords >= 0]
        view = self._poser.view(request, len(numbers), frozen(runs), NOTHING_HIDDEN, self._known)
        problem = Problem(view, len(numbers), request, (), self._all.size, self._all, self._known)
        solution = self._solve(problem)
        return solution.optimal and all(problem.price(group) >= request.cutoff for group in solution.groups)


def _without_gaps(request: Request) -> Request:
    return request._replace(cost=request.cost._replace(weights=(*request.cost.weights[:2], 0.0)))
