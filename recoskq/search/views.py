"""Lays out wishes for the kernels: over their own trees, or over a new block that holds some of their places."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from recoskq.geometry.distance_cache import DistanceCache
from recoskq.geometry.metric import Metric
from recoskq.kernels.layout import NO_ROWS, NOTHING_HIDDEN, QUERY, RUN, Array, View, addresses_of, frozen, query_bytes
from recoskq.kernels.pack import pack
from recoskq.kernels.scores import places_in, score_tree
from recoskq.matching.wishes import MatchedWish, Source
from recoskq.search.request import Request


class Layout(NamedTuple):
    """A view for the kernels, and what Python needs to read their results."""

    view: View
    counts: Sequence[int]  # how many places each wish gets, and so how many keywords it is
    sources: Sequence[Source]  # for each run: what its places match through
    size: int  # how many places the runs hold, visible or not
    distances: DistanceCache | None = None  # what the view knows of a lazy distance
    kept_alive: object = None  # the view holds only the addresses of trees and scores


def over_own_trees(metric: Metric, request: Request, wishes: Sequence[MatchedWish], counts: Sequence[int]) -> Layout:
    """Nothing is copied. If the distance is lazy, the view has the straight line in its place."""
    sources: list[Source] = []
    runs, size, keyword, avoiding = b"", 0, 0, 0
    for wish, count in zip(wishes, counts):  # noqa: B905
        runs += wish.runs(keyword, count)
        sources += wish.sources
        size += wish.size
        if wish.key in request.avoiding:
            avoiding |= 1 << keyword
        keyword += count
    return Layout(
        view_of(metric, request, counts, np.frombuffer(runs, RUN), request.hidden, avoiding), counts, sources, size
    )


def view_of(
    metric: Metric,
    request: Request,
    counts: Sequence[int],
    runs: Array,
    hidden: Array = NOTHING_HIDDEN,
    avoiding: int = 0,
    distances: DistanceCache | None = None,
) -> View:
    origin, keywords = request.origin, sum(counts)
    query = query_bytes(
        *origin.point,
        metric.factor if distances else 1.0,
        request.radius if distances else metric.line_within(request.radius),
        keywords,
        avoiding,
        *request.cost.kernel_fields(keywords),
        origin.averaged,
        metric.arc,
        distances is not None,
        request.distinct,
        keywords > (1 if request.distinct else len(counts)),
    )
    known = distances.arrays if distances else NO_ROWS
    return View(np.frombuffer(query, QUERY), runs, metric.places.space, origin.people, hidden, *known)


def over_places(metric: Metric, request: Request, whole: Layout, found: Array, by_charge: bool = False) -> Layout:
    """A layout of these FOUND places of the `whole` one, with their true distances from the query.

    It has a run for each of the whole's that has any; with `by_charge`, for each charge in each of them.
    """
    charges = found["charge"] if by_charge else np.zeros(len(found))
    order = np.lexsort((found["place"], charges, found["run"]))
    found, charges = found[order], charges[order]
    places, of_run = found["place"], found["run"]
    is_first = np.ones(len(found) + 1, bool)
    is_first[1:-1] = (of_run[1:] != of_run[:-1]) | (charges[1:] != charges[:-1])
    offsets = is_first.nonzero()[0]
    distances = DistanceCache(metric, places, found["reach"]) if metric.lazy else None
    block = pack(metric.places.space, places, offsets, distances.sites(places) if distances else None)
    origins, kept_alive = of_run[offsets[:-1]], list[object]([block])
    runs = whole.view.runs[origins]
    runs["points"], runs["nodes"] = addresses_of(block)
    runs["root"] = np.arange(len(runs))
    if by_charge:
        runs["charge"], runs["scores"] = charges[offsets[:-1]], 0
    for run in runs["scores"].nonzero()[0].tolist():
        own = found[offsets[run] : offsets[run + 1]]
        scores = score_tree(block, run, own["charge"][own["place"].searchsorted(places_in(block, run))])
        runs["scores"][run] = scores.address
        kept_alive.append(scores)
    view = view_of(metric, request, whole.counts, frozen(runs), distances=distances)
    return Layout(
        view, whole.counts, [whole.sources[run] for run in origins.tolist()], len(found), distances, kept_alive
    )
