"""From wishes to a solver's problem.

Where the index has its own block and the distance is the straight line, the problem only points into that
block. Otherwise a first few groups give a cost to beat, the cost gives a radius, and the places within
the radius are packed into a block for this query.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import TypeAlias

import numpy as np

from recoskq.data.places import Places
from recoskq.kernels import layout
from recoskq.kernels.appraise import TIE
from recoskq.kernels.layout import NO_ROWS, NOTHING_HIDDEN, QUERY, RUN, Array, Tree, View, frozen
from recoskq.kernels.lookup import EVERY, FOUND, collect
from recoskq.kernels.pack import pack
from recoskq.search.distances import ROUNDING, Metric
from recoskq.search.known import KnownDistances
from recoskq.search.options import Cost
from recoskq.search.problem import Clock, Problem, Solution
from recoskq.search.request import Request
from recoskq.search.scouting import Scout
from recoskq.search.wishes import Source, Wish

_PHI1 = {math.inf: layout.LARGEST, 1.0: layout.TOTAL, -math.inf: layout.SMALLEST}

# For the number of each wish that has no place to take: `filtered` or `unreachable`.
Lacking: TypeAlias = dict[int, str]


class Candidates:
    def __init__(self, places: Places, metric: Metric, scout: Scout) -> None:
        self._places, self._metric, self._scout = places, metric, scout
        self._in_place = scout.has_block and not metric.lazy

    def problem(
        self, request: Request, wishes: Sequence[Wish], filtered: bool, sketch: Callable[[Problem], Solution] | None
    ) -> Problem | Lacking | None:
        """The problem, or the wishes that stand in its way. None if no group can be below the request's cutoff.

        Unless `filtered`, every wish is known to have a visible place. `sketch` is a solver that is quick.
        """
        direct = self._direct(request, wishes)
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
        farthest = _farthest(request.cost, direct.view, ceiling)
        found = self._scout.collect(request, direct, EVERY, self._metric.line_within(farthest + ROUNDING))[0]
        if self._metric.lazy:
            found["reach"] = self._metric.reaches(request.origin, found["place"])
            # A user's distance need not obey the triangle inequality, which bounds the smallest reach's places.
            limit = farthest[found["run"]] + ROUNDING if request.cost.phi1 > 0 else math.inf
            found = found[np.isfinite(found["reach"]) & (found["reach"] <= np.minimum(limit, request.radius))]
        if len(set(direct.view.runs["keyword"][found["run"]].tolist())) < len(wishes):
            if request.cutoff == math.inf:
                raise self._scout.missed()
            return None
        return self._packed(request, direct, found)

    def has_usable(self, request: Request, wishes: Sequence[Wish]) -> bool:
        """Whether any of the wishes has a place to take."""
        wishes = [wish for wish in wishes if wish.sources]
        return bool(wishes) and len(self._scout.nearest(request, self._direct(request, wishes), 1)[0]) > 0

    def least_distance(self, request: Request, wish: Wish) -> float:
        """The distance to the wish's usable match that is nearest in a straight line."""
        request = request._replace(cost=request.cost._replace(weights=(1.0, 0.0, 0.0)))
        return float(self._scout.nearest(request, self._direct(request, [wish]), 1)[0]["reach"].min())

    def _direct(self, request: Request, wishes: Sequence[Wish]) -> Problem:
        """The problem over the wishes' own trees. With a lazy distance, it has the straight line in its place."""
        sources: list[Source] = []
        runs, size = b"", 0
        for number, wish in enumerate(wishes):
            runs += wish.runs(number)
            sources += wish.sources
            size += wish.size
        view = self._view(request, len(wishes), np.frombuffer(runs, RUN), request.hidden, None)
        return Problem(view, len(wishes), request, sources, size, wishes)

    def _view(self, request: Request, keywords: int, runs: Array, hidden: Array, known: KnownDistances | None) -> View:
        origin, cost, metric = request.origin, request.cost, self._metric
        (alpha, beta, omega), mean = cost.weights, cost.semantic == "mean"
        query = layout.query_bytes(
            *origin.point,
            alpha / cost.scale,
            beta / cost.scale,
            omega / keywords if mean else omega,
            metric.factor if known else 1.0,
            request.radius if known else metric.line_within(request.radius),
            keywords,
            _PHI1[cost.phi1],
            request.avoiding,
            cost.phi2 == 1.0,
            mean,
            origin.averaged,
            metric.arc,
            known is not None,
        )
        distances = known.arrays if known else NO_ROWS
        return View(np.frombuffer(query, QUERY), runs, self._places.space, origin.people, hidden, *distances)

    def _sketched(self, request: Request, wishes: Sequence[Wish], sketch: Callable[[Problem], Solution]) -> float:
        """The ceiling from groups that are good by the straight line, or infinity if the user cannot take them."""
        # With no time, the solver stops after the same work on every run.
        direct = self._direct(request._replace(clock=Clock(0.0), cutoff=math.inf), wishes)
        groups = sketch(direct).groups
        found = np.array([stop for group in groups for stop in direct.appraise(group, settle=False).stops], FOUND)
        if self._metric.lazy:
            found["reach"] = self._metric.reaches(request.origin, found["place"])
        is_usable = len(found) and np.isfinite(found["reach"]).all() and found["reach"].max() <= request.radius
        return self._ceiling(request, direct, found, groups) if is_usable else math.inf

    def _ceiling(self, request: Request, direct: Problem, found: Array, groups: Iterable[Sequence[int]]) -> float:
        """A cost that `top` of these distinct groups of the places found stay within, or infinity."""
        costs = sorted(map(self._packed(request, direct, found).price, groups))
        return costs[request.top - 1] if len(costs) >= request.top else math.inf

    def _packed(self, request: Request, direct: Problem, found: Array) -> Problem:
        """The problem over these places alone, with a run for each of the direct runs and each charge."""
        charges = self._charges(request, direct, found)
        order = np.lexsort((found["place"], charges, found["run"]))
        found, charges = found[order], charges[order]
        places, of_run = found["place"], found["run"]
        is_first = np.ones(len(found) + 1, bool)
        is_first[1:-1] = (of_run[1:] != of_run[:-1]) | (charges[1:] != charges[:-1])
        offsets = is_first.nonzero()[0]
        known = KnownDistances(self._metric, places, found["reach"]) if self._metric.lazy else None
        block = pack(self._places.space, places, offsets, known.sites(places) if known else None)
        origins = of_run[offsets[:-1]]
        runs = direct.view.runs[origins]
        runs["points"], runs["nodes"], _ = Tree.of(block, 0)
        runs["root"], runs["charge"] = np.arange(len(runs)), charges[offsets[:-1]]
        view = self._view(request, direct.keywords, frozen(runs), NOTHING_HIDDEN, known)
        sources = [direct.sources[run] for run in origins.tolist()]
        return Problem(view, direct.keywords, request, sources, len(found), block, known)

    def _charges(self, request: Request, direct: Problem, found: Array) -> Array:
        """What the cost counts for each place.

        The `pairwise` part is the largest gap between any keyword and any term of the group. That is
        the `max` part, with each place charged for the worst of its own terms.
        """
        if request.term_charges is None:
            return direct.view.runs["gap"].take(found["run"])
        terms, offsets = self._places.terms_at(found["place"])
        return np.maximum.reduceat(request.term_charges[terms], offsets[:-1])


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


def _farthest(cost: Cost, view: View, ceiling: float) -> Array:
    """How far from the query each run's places can be, in a group that costs at most the ceiling.

    No place is beyond the reach, unless that is the smallest distance; then none is beyond reach + spread.
    Where the parts add up, the least semantic part that the run allows leaves that much less for distance.
    """
    alpha, beta, _ = cost.weights
    gaps, keywords = view.runs["gap"], view.runs["keyword"]
    if alpha == 0.0 or (cost.phi1 < 0 and beta == 0.0) or ceiling == math.inf:
        return np.full(len(gaps), math.inf)
    least = gaps[keywords.searchsorted(np.arange(keywords[-1] + 1))]
    semantic = least.sum() - least[keywords] + gaps if cost.semantic == "mean" else np.maximum(gaps, least.max())
    budget: Array = (ceiling - (cost.phi2 == 1.0) * view.query["omega"][0] * semantic) * cost.scale
    if cost.phi1 > 0:
        return budget / alpha
    return budget / min(alpha, beta) if cost.phi2 == 1.0 else budget / alpha + budget / beta
