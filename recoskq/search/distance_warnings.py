"""Looks at a result's distances: refuses a position that looks swapped, and warns of one that is cut off or remote."""

import math
from collections.abc import Sequence
from operator import itemgetter
from typing import Any

from recoskq.costs.formula import Formula
from recoskq.geometry.locator import FAR
from recoskq.geometry.origin import Origin
from recoskq.matching.wishes import MatchedWish
from recoskq.search.asking import Asked
from recoskq.search.filter import Servable
from recoskq.search.nearby import nearby_places
from recoskq.search.problem import Priced, keywords_of
from recoskq.search.request import Request
from recoskq.search.snapshot import Snapshot
from recoskq.search.solve import Group, Outcome
from recoskq.search.views import over_own_trees
from recoskq.statistics import Statistics

# A wish whose nearest match is beyond this many times the scale gets a warning.
_REMOTE = 10

_BY_DISTANCE = Formula(math.inf, 1.0, (1, 0, 0))

_distance = itemgetter(2)


def distance_warnings(
    snapshot: Snapshot, request: Request, servable: Servable, outcome: Outcome, scale: float, allow_far: bool
) -> list[str]:
    warnings = [*request.origin.notes, *(_obstacles(snapshot, request) if servable.reasons else ())]
    if snapshot.places.planar:
        return warnings
    group = outcome.groups[0] if outcome.groups else None
    if not (allow_far or (group and _is_near(snapshot, request, group))):
        for position in request.origin.coordinates:
            snapshot.locator.refuse_if_swapped(*position)
    limit, servable = _REMOTE * scale, outcome.served(servable)
    if group and max([stop[2] for stop in group.priced.stops]) > limit:
        for wish, keywords in zip(servable.wishes, keywords_of(servable.layout.counts), strict=True):
            chosen = min(group.priced.stops[keyword][2] for keyword in keywords)
            if chosen > limit and (nearest := min(chosen, _nearest(snapshot, request, wish))) > limit:
                warnings.append(
                    f'The nearest match of "{wish.wish.keyword}" is {nearest / 1000:,.1f} km away. '
                    "It pulls the group away."
                )
    return warnings


def plain_distance_warnings(
    snapshot: Snapshot, origin: Origin, asked: Asked, stops: list[tuple[Any, ...]]
) -> Sequence[str]:
    """The same for a group that the short way found. Nearly all are so near that there is nothing to look into."""
    options, cost = asked.query.options, asked.cost
    if max(map(_distance, stops)) <= min(FAR, _REMOTE * cost.scale):
        return origin.notes
    request, _ = snapshot.request(origin, options, cost, Statistics())
    # Only the stops are read.
    group = Group(Priced(0.0, (0.0, 0.0, 0.0), stops, 0.0), (), True, 0.0)
    by_key = {each.key: each for each in snapshot.match(asked.query)[0]}
    wishes, counts = [by_key[each.key] for each in asked.served], [1] * len(stops)
    servable = Servable(wishes, wishes, over_own_trees(snapshot.metric, request, wishes, counts), {})
    return distance_warnings(snapshot, request, servable, Outcome([group]), cost.scale, options.allow_far)


def _nearest(snapshot: Snapshot, request: Request, wish: MatchedWish) -> float:
    """The distance to the wish's usable match that is nearest in a straight line."""
    request = request._replace(cost=_BY_DISTANCE)
    nearby, _ = nearby_places(snapshot, request, over_own_trees(snapshot.metric, request, [wish], [1]), 1)
    return nearby[0][0].reach


def _obstacles(snapshot: Snapshot, request: Request) -> list[str]:
    obstacle = getattr(snapshot.metric.function, "obstacle", None)
    found = [(position, obstacle(position)) for position in request.origin.coordinates] if obstacle else []
    return [f"The position {first:.8g},{second:.8g} {why}." for (first, second), why in found if why]


def _is_near(snapshot: Snapshot, request: Request, group: Group) -> bool:
    """Whether the answer shows, cheaply, that no position can be a swapped one."""
    (row, _, distance, _), origin = group.priced.stops[0], request.origin
    if not snapshot.metric.lazy and not origin.averaged:
        return distance <= FAR
    point = snapshot.places.space[row].tolist()
    return all(math.dist(point, person) <= FAR for person in origin.people.tolist() or [origin.point])
