"""The collect step: the places that can be in a group within the ceiling, as a problem for the solver."""

import math

import numpy as np

from recoskq.costs.formula import Formula
from recoskq.geometry.metric import ROUNDING
from recoskq.geometry.origin import Origin
from recoskq.kernels.layout import Array
from recoskq.kernels.lookup import FOUND
from recoskq.search.charges import pairwise_charges
from recoskq.search.filter import Servable, is_read_in_place
from recoskq.search.formula_problem import FormulaProblem
from recoskq.search.function_problem import FunctionProblem
from recoskq.search.problem import Problem, in_given_order
from recoskq.search.request import Request
from recoskq.search.snapshot import Snapshot
from recoskq.search.views import over_own_trees, over_places

# Looking around one wish's places pays if there are this many matches in all, and it has under this share of them.
_MANY, _RARE = 4096, 0.02


def collect(snapshot: Snapshot, request: Request, servable: Servable, ceiling: float) -> Problem:
    """With an index that has a block, a straight-line distance and a formula, nothing is copied."""
    stack, layout, first = snapshot.stack, servable.layout, servable.first_group()
    if not servable.wishes or is_read_in_place(snapshot, request):
        return FormulaProblem(stack, request, layout, first)
    found = _with_first_group(snapshot, request, servable, _within_ceiling(snapshot, request, servable, ceiling))
    if not isinstance(request.cost, Formula):
        order = in_given_order(servable.asked, servable.wishes, layout.counts)
        return FunctionProblem(stack, snapshot.metric, request, layout, first, found, order)
    if request.cost.charges_terms:
        found["charge"] = pairwise_charges(snapshot, servable, found["place"])
    packed = over_places(snapshot.metric, request, layout, found, by_charge=request.cost.charges_terms)
    return FormulaProblem(stack, request, packed, first if layout.view.query["has_rivals"][0] else None)


def _within_ceiling(snapshot: Snapshot, request: Request, servable: Servable, ceiling: float) -> Array:
    """FOUND records of the places within the cost's radius, with their true distances from the query."""
    layout, wishes = servable.layout, servable.wishes
    radii = request.group_cost.radii(ceiling, layout.view.runs) + ROUNDING
    lines, found = snapshot.metric.line_within(radii), None
    rarest = min(range(len(wishes)), key=lambda number: wishes[number].size)
    if snapshot.metric.factor and layout.size >= _MANY and wishes[rarest].size < _RARE * layout.size:
        found = _around_rarest(snapshot, request, servable, rarest, ceiling, radii)
    if found is None:
        found = snapshot.lookup.within(request, layout, lines)
    return _measured(snapshot, request, found, radii)


def _measured(snapshot: Snapshot, request: Request, found: Array, radii: Array) -> Array:
    """The places with their true distances in place of straight lines, less those that then prove too far."""
    if not snapshot.metric.lazy:
        return found
    found["reach"] = snapshot.metric.reaches(request.origin, found["place"])
    limit = radii[found["run"]] if request.group_cost.limits_every_distance else math.inf
    kept: Array = found[np.isfinite(found["reach"]) & (found["reach"] <= np.minimum(limit, request.radius))]
    return kept


def _around_rarest(
    snapshot: Snapshot, request: Request, servable: Servable, rarest: int, ceiling: float, radii: Array
) -> Array | None:
    """The places near enough to one of the rarest wish's, which every group has. None if that area is no smaller.

    The way to a distant wish takes most of the ceiling, and leaves little for the spread.
    """
    metric, layout, runs = snapshot.metric, servable.layout, servable.layout.view.runs
    if (limits := request.group_cost.spreads(ceiling, runs)) is None:
        return None
    (spreads, loss), lines = limits, metric.line_within(radii)
    own = np.where(runs["keyword"] == sum(layout.counts[:rarest]), lines, -1.0)
    pivots = _measured(snapshot, request, snapshot.lookup.within(request, layout, own), radii)
    if not len(pivots):
        return pivots
    row = pivots["place"][pivots["reach"].argmin()]
    centre = Origin((tuple(metric.places.positions[row]),), tuple(metric.places.space[row]))
    beyond = (metric.lines(centre, pivots["place"]) - pivots["reach"] * loss / metric.factor).max()
    around = (spreads + ROUNDING) / metric.factor + beyond + ROUNDING
    if around.max() >= lines.max():
        return None
    moved = request._replace(origin=centre, radius=math.inf)
    found = snapshot.lookup.within(moved, over_own_trees(metric, moved, servable.wishes, layout.counts), around)
    found["reach"] = metric.lines(request.origin, found["place"])
    kept: Array = found[found["reach"] <= np.minimum(lines[found["run"]], layout.view.query["radius"][0] + ROUNDING)]
    return kept


def _with_first_group(snapshot: Snapshot, request: Request, servable: Servable, found: Array) -> Array:
    """The places, and those of the first valid group if need be, so that the problem always has a solution."""
    layout = servable.layout
    is_complete = len(set(layout.view.runs["keyword"][found["run"]].tolist())) == len(servable.wishes)
    if not is_complete and request.cutoff == math.inf:
        raise request.group_cost.radius_fault() or snapshot.lookup.missed()
    if is_complete and not layout.view.query["has_rivals"][0]:
        return found
    added, first_run = [], 0
    for wish, own, count in zip(servable.wishes, servable.nearby or (), layout.counts, strict=True):
        present = found["place"][(found["run"] >= first_run) & (found["run"] < first_run + len(wish.sources))]
        added += [(place, first_run + source, *rest) for place, source, *rest in own[:count] if place not in present]
        first_run += len(wish.sources)
    return np.concatenate([found, np.array(added, FOUND)])
