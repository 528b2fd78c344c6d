"""Finds the places that can be in a group no dearer than a ceiling."""

import math
from collections.abc import Sequence

import numpy as np

from recoskq.kernels.layout import Array, View
from recoskq.kernels.lookup import EVERY
from recoskq.search.distances import ROUNDING, Metric
from recoskq.search.options import Cost
from recoskq.search.posing import Poser
from recoskq.search.position import Origin
from recoskq.search.problem import Problem
from recoskq.search.request import Request
from recoskq.search.scouting import Scout
from recoskq.search.wishes import Wish

# Looking around a keyword's places pays if there are this many matches in all, and it has under this share of them.
_MANY, _RARE = 4096, 0.02


class Gatherer:
    def __init__(self, poser: Poser, metric: Metric, scout: Scout) -> None:
        self._poser, self._metric, self._scout = poser, metric, scout

    def gather(self, request: Request, wishes: Sequence[Wish], direct: Problem, ceiling: float) -> Array:
        """As FOUND, with their true distances."""
        limits = farthest(request.cost, direct.view, ceiling)
        lines, found = self._metric.line_within(limits), None
        rarest = min(range(len(wishes)), key=lambda number: wishes[number].size)
        limits_spread = request.cost.weights[1] and self._metric.factor and ceiling < math.inf
        if limits_spread and direct.size >= _MANY and wishes[rarest].size < _RARE * direct.size:
            own = np.where(direct.view.runs["keyword"] == rarest, lines, -1.0)
            pivots = self._measured(request, self._scout.collect(request, direct, EVERY, own)[0], limits)
            found = self._around(request, wishes, direct, pivots, ceiling, lines) if len(pivots) else pivots
        if found is None:
            found = self._scout.collect(request, direct, EVERY, lines)[0]
        return self._measured(request, found, limits)

    def _measured(self, request: Request, found: Array, limits: Array) -> Array:
        if not self._metric.lazy:
            return found
        found["reach"] = self._metric.reaches(request.origin, found["place"])
        # A user's distance need not obey the triangle inequality, which bounds the smallest reach's places.
        limit = limits[found["run"]] if request.cost.phi1 > 0 else math.inf
        kept: Array = found[np.isfinite(found["reach"]) & (found["reach"] <= np.minimum(limit, request.radius))]
        return kept

    def _around(
        self, request: Request, wishes: Sequence[Wish], direct: Problem, pivots: Array, ceiling: float, lines: Array
    ) -> Array | None:
        """The places close enough to a pivot, since every group has one. None if that is no smaller an area.

        A distant keyword's reach takes most of the ceiling, and leaves little for the spread.
        """
        cost, metric, row = request.cost, self._metric, pivots["place"][pivots["reach"].argmin()]
        alpha, beta, _ = cost.weights
        centre = Origin((tuple(metric.places.positions[row]),), tuple(metric.places.space[row]))
        spent = pivots["reach"] * (alpha if cost.phi1 > 0 and cost.phi2 == 1.0 else 0.0)
        rate = 1.0 / (beta * metric.factor)
        beyond = (metric.lines(centre, pivots["place"]) - spent * rate).max()
        radii = _budgets(cost, direct.view, ceiling) * rate + beyond + ROUNDING * (1.0 + rate)
        if radii.max() >= lines.max():
            return None
        moved = request._replace(origin=centre, radius=math.inf)
        found = self._scout.collect(moved, self._poser.direct(moved, wishes), EVERY, radii)[0]
        found["reach"] = metric.lines(request.origin, found["place"])
        limit = np.minimum(lines[found["run"]], direct.view.query["radius"][0] + ROUNDING)
        kept: Array = found[found["reach"] <= limit]
        return kept


def farthest(cost: Cost, view: View, ceiling: float) -> Array:
    """How far from the query each run's places can be, in a group that costs at most the ceiling.

    No place is beyond the reach, unless that is the smallest distance; then none is beyond reach + spread.
    """
    alpha, beta, _ = cost.weights
    if alpha == 0.0 or (cost.phi1 < 0 and beta == 0.0) or ceiling == math.inf:
        return np.full(len(view.runs), math.inf)
    budgets = _budgets(cost, view, ceiling)
    if cost.phi1 > 0:
        return budgets / alpha + ROUNDING
    return (budgets / min(alpha, beta) if cost.phi2 == 1.0 else budgets / alpha + budgets / beta) + ROUNDING


def _budgets(cost: Cost, view: View, ceiling: float) -> Array:
    """What the weighted distances may come to, with each run. Where the parts add up, its least gaps take a share."""
    gaps, keywords = view.runs["gap"], view.runs["keyword"]
    least = gaps[keywords.searchsorted(np.arange(keywords[-1] + 1))]
    semantic = least.sum() - least[keywords] + gaps if cost.semantic == "mean" else np.maximum(gaps, least.max())
    budgets: Array = (ceiling - (cost.phi2 == 1.0) * view.query["omega"][0] * semantic) * cost.scale
    return budgets
