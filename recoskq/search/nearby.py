"""Finds a few places near the query that each wish can really take."""

import math
from typing import NamedTuple

import numpy as np

from recoskq.search.request import Request
from recoskq.search.snapshot import Snapshot
from recoskq.search.views import Layout


class Nearby(NamedTuple):
    """A place that a wish can take."""

    place: int
    source: int  # among the wish's own
    reach: float  # its true distance from the query
    gap: float


def nearby_places(
    snapshot: Snapshot, request: Request, layout: Layout, count: int
) -> tuple[list[list[Nearby]], set[int]]:
    """For each wish, `count` promising places, best first, or all that it can take if those are fewer.

    Also the numbers of the wishes that have visible places, none of which can be reached.
    """
    wish_of, source_of = _wishes_of_runs(layout)
    per_metre, per_gap, *_ = request.cost.kernel_fields(sum(layout.counts))[::2]
    asked = count
    while True:
        found, cut = snapshot.lookup.nearest(request, layout, asked)
        found.sort(key=lambda each: (per_metre * each[2] + per_gap * each[3], each[2], each[3]))
        by_place: list[dict[int, Nearby]] = [{} for _ in layout.counts]
        for place, run, reach, gap in found:
            by_place[wish_of[run]].setdefault(place, Nearby(place, source_of[run], reach, gap))
        has_more = {wish_of[run] for run in cut} | {wish for wish, own in enumerate(by_place) if len(own) > asked}
        # Only these few are measured, since a far one would make a street distance search the whole city.
        lists = [list(own.values())[:asked] for own in by_place]
        unreachable: set[int] = set()
        if snapshot.metric.lazy:
            lists = _measured(snapshot, request, lists)
            unreachable = {
                wish for wish, own in enumerate(lists) if own and all(each.reach == math.inf for each in own)
            }
            lists = [[each for each in own if each.reach < math.inf and each.reach <= request.radius] for own in lists]
        if all(len(lists[wish]) >= count for wish in has_more):
            return [own[:count] for own in lists], unreachable
        asked *= 8


def _wishes_of_runs(layout: Layout) -> tuple[list[int], list[int]]:
    """For each run, the number of its wish, and its own number among that wish's runs."""
    wishes, sources, wish, source, previous = [], [], -1, 0, -1
    for keyword in layout.view.runs["keyword"].tolist():
        wish, source, previous = (wish, source + 1, keyword) if keyword == previous else (wish + 1, 0, keyword)
        wishes.append(wish)
        sources.append(source)
    return wishes, sources


def _measured(snapshot: Snapshot, request: Request, lists: list[list[Nearby]]) -> list[list[Nearby]]:
    rows = np.array([each.place for own in lists for each in own], np.intp)
    reaches = iter(snapshot.metric.reaches(request.origin, rows).tolist())
    return [[Nearby(place, source, next(reaches), gap) for place, source, _, gap in own] for own in lists]
