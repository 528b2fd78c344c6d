"""From wishes to a solver's problem.

Where the index has its own block and the distance is the straight line, the problem only points into that
block. Otherwise a first few groups give a cost to beat, the cost gives a radius, and the places within
the radius are packed into a block for this query.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import TypeAlias

import numpy as np

from recoskq.kernels.appraise import TIE
from recoskq.kernels.layout import Array
from recoskq.kernels.lookup import FOUND, collect
from recoskq.search.distances import Metric
from recoskq.search.gathering import Gatherer
from recoskq.search.posing import Poser
from recoskq.search.problem import Clock, Problem, Solution
from recoskq.search.request import Request
from recoskq.search.scouting import Scout
from recoskq.search.wishes import Wish

# For the number of each wish that has no place to take: `filtered` or `unreachable`.
Lacking: TypeAlias = dict[int, str]


class Candidates:
    def __init__(self, poser: Poser, metric: Metric, scout: Scout) -> None:
        self._poser, self._metric, self._scout = poser, metric, scout
        self._gatherer = Gatherer(poser, metric, scout)
        self._in_place = scout.has_block and not metric.lazy

    def problem(
        self, request: Request, wishes: Sequence[Wish], filtered: bool, sketch: Callable[[Problem], Solution] | None
    ) -> Problem | Lacking | None:
        """The problem, or the wishes that stand in its way. None if no group can be below the request's cutoff.

        Unless `filtered`, every wish is known to have a visible place. `sketch` is a solver that is quick.
        """
        direct = self._poser.direct(request, wishes)
        if filtered and self._scout.has_block:
            seen = direct.view.runs["keyword"][collect(direct.view, 1)["run"]].tolist()
            if hidden := set(range(len(wishes))).difference(seen):
                return dict.fromkeys(hidden, "filtered")
        if self._in_place and request.term_charges is None:
            return direct
        ceiling = self._sketched(request, wishes, sketch) if sketch and self._scout.has_block else math.inf
        if ceiling == math.inf:
            near, lacking = self._scout.nearest(request, direct, request.top)
            if lacking:
                return lacking
            ceiling = self._ceiling(request, direct, near, _groups_of(direct, near))
        ceiling = min(request.cutoff, ceiling) * (1.0 + 10 * TIE)
        found = self._gatherer.gather(request, wishes, direct, ceiling)
        if len(set(direct.view.runs["keyword"][found["run"]].tolist())) < len(wishes):
            if request.cutoff == math.inf:
                raise self._scout.missed()
            return None
        return self._poser.packed(request, direct, found)

    def lacking(self, request: Request, wishes: Sequence[Wish]) -> dict[str, str]:
        """The reason of each folded keyword that has matches, but none to take."""
        wishes = [wish for wish in wishes if wish.sources]
        reasons = self._scout.nearest(request, self._poser.direct(request, wishes), 1)[1] if wishes else {}
        return {wishes[number].folded: reason for number, reason in reasons.items()}

    def least_distance(self, request: Request, wish: Wish) -> float:
        """The distance to the wish's usable match that is nearest in a straight line."""
        request = request._replace(cost=request.cost._replace(weights=(1.0, 0.0, 0.0)))
        return float(self._scout.nearest(request, self._poser.direct(request, [wish]), 1)[0]["reach"].min())

    def _sketched(self, request: Request, wishes: Sequence[Wish], sketch: Callable[[Problem], Solution]) -> float:
        """The ceiling from groups that are good by the straight line, or infinity if the user cannot take them."""
        # With no time, the solver stops after the same work on every run.
        direct = self._poser.direct(request._replace(clock=Clock(0.0), cutoff=math.inf), wishes)
        groups = sketch(direct).groups
        found = np.array([stop for group in groups for stop in direct.appraise(group, settle=False).stops], FOUND)
        if self._metric.lazy:
            found["reach"] = self._metric.reaches(request.origin, found["place"])
        is_usable = len(found) and np.isfinite(found["reach"]).all() and found["reach"].max() <= request.radius
        return self._ceiling(request, direct, found, groups) if is_usable else math.inf

    def _ceiling(self, request: Request, direct: Problem, found: Array, groups: Iterable[Sequence[int]]) -> float:
        """A cost that `top` of these distinct groups of the places found stay within, or infinity."""
        costs = sorted(map(self._poser.packed(request, direct, found).price, groups))
        return costs[request.top - 1] if len(costs) >= request.top else math.inf


def _groups_of(direct: Problem, near: Array) -> Iterable[list[int]]:
    """Each keyword's first place, and some distinct groups in which one keyword takes another."""
    choices: list[list[int]] = [[] for _ in range(direct.keywords)]
    for place, keyword in zip(near["place"].tolist(), direct.view.runs["keyword"][near["run"]].tolist(), strict=True):
        choices[keyword].append(place)
    first = [places[0] for places in choices]
    groups = {frozenset(first): first}
    for rank in range(1, direct.top):
        for keyword, places in enumerate(choices):
            if rank < len(places) and len(groups) < 4 * direct.top:
                group = [*first[:keyword], places[rank], *first[keyword + 1 :]]
                groups[frozenset(group)] = group
    return groups.values()
