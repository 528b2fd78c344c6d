"""The bound step: a price that the best groups stay within, from a few groups that are quick to find."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from recoskq.costs.formula import Formula
from recoskq.geometry.pair_cache import PairCache
from recoskq.kernels.appraise import TIE
from recoskq.kernels.clock import Clock
from recoskq.search.charges import pairwise_charges
from recoskq.search.filter import Servable, is_read_in_place
from recoskq.search.formula_problem import FormulaProblem
from recoskq.search.nearby import Nearby
from recoskq.search.problem import in_given_order, rivals_of
from recoskq.search.request import Request
from recoskq.search.snapshot import Snapshot
from recoskq.search.solve import run_solver

# The distances among up to this many places are fetched in one call. Of more, only the groups' own pairs are.
_ONE_TABLE = 256

Stops = Sequence[tuple[int, float]]  # each keyword's place and gap


def find_ceiling(snapshot: Snapshot, request: Request, servable: Servable) -> float:
    """Infinite if none is found, or if none is needed since the solver prunes the index's trees by itself."""
    if servable.nearby is None or not servable.wishes or is_read_in_place(snapshot, request):
        return math.inf
    ceiling = math.inf
    if isinstance(request.cost, Formula) and snapshot.lookup.has_block and getattr(snapshot.solver, "is_quick", False):
        ceiling = _ceiling_of(snapshot, request, servable, _by_straight_line(snapshot, request, servable))
    if ceiling == math.inf and (request.cost.has_radius or isinstance(request.cost, Formula)):
        ceiling = _ceiling_of(snapshot, request, servable, _from_nearby(request, servable, servable.nearby))
    ceiling = min(request.cutoff, ceiling)
    return ceiling + abs(ceiling) * 10 * TIE


def _by_straight_line(snapshot: Snapshot, request: Request, servable: Servable) -> list[Stops]:
    """The groups that a quick solver finds in the index's trees. With no time, it does the same work on every run."""
    hurried = request._replace(clock=Clock(0.0), cutoff=math.inf)
    problem = FormulaProblem(snapshot.stack, hurried, servable.layout, servable.first_group())
    priced = [problem.appraise(group, settle=False) for group in run_solver(snapshot, problem).groups]
    return [[(place, gap) for place, _, _, gap in each.stops] for each in priced if each.cost < math.inf]


def _from_nearby(request: Request, servable: Servable, nearby: list[list[Nearby]]) -> Iterable[Stops]:
    """The first valid group, and some distinct groups in which one keyword takes another place."""
    counts = servable.layout.counts
    first = [(each.place, each.gap) for own, count in zip(nearby, counts, strict=True) for each in own[:count]]
    groups, rivals = {frozenset(dict(first)): first}, rivals_of(counts, request.distinct)
    for rank in range(request.top - 1):
        keyword = -1
        for own, count in zip(nearby, counts, strict=True):
            keyword += count
            if count + rank < len(own) and len(groups) < 4 * request.top:
                place, _, _, gap = own[count + rank]
                if not any(first[other][0] == place for team in rivals if keyword in team for other in team):
                    group = [*first[:keyword], (place, gap), *first[keyword + 1 :]]
                    groups[frozenset(dict(group))] = group
    return groups.values()


def _ceiling_of(snapshot: Snapshot, request: Request, servable: Servable, groups: Iterable[Stops]) -> float:
    """The price that `top` of these distinct groups stay within, by their true distances."""
    metric, cost, groups = snapshot.metric, request.group_cost, list(groups)
    rows = np.array(sorted({place for group in groups for place, _ in group}), np.intp)
    if len(groups) < request.top:
        return math.inf
    reaches = metric.reaches(request.origin, rows) if metric.lazy else metric.lines(request.origin, rows)
    is_usable = (reaches < math.inf) & (reaches <= request.radius)
    table = metric.between(rows, rows)[0] if len(rows) <= _ONE_TABLE else None
    fetch = PairCache(metric).between if metric.lazy else metric.between
    charges = pairwise_charges(snapshot, servable, rows) if cost.charges_terms else None
    order, prices = in_given_order(servable.asked, servable.wishes, servable.layout.counts), []
    for group in groups:
        places, gaps = map(np.array, zip(*group, strict=True))
        each = rows.searchsorted(places)
        own = np.array(list(set(each.tolist())))
        if is_usable[own].all():
            between = fetch(rows[own], rows[own])[0] if table is None else table[own[:, None], own]
            prices.append(cost(reaches[own], between, (gaps if charges is None else charges[each])[order]))
    return sorted(prices)[request.top - 1] if len(prices) >= request.top else math.inf
