"""Lays out a problem for the kernels: over the wishes' own trees, or over a block of some of their places."""

import math
from collections.abc import Sequence

import numpy as np

from recoskq.data.places import Places
from recoskq.kernels import layout
from recoskq.kernels.layout import NO_ROWS, NOTHING_HIDDEN, QUERY, RUN, Array, Tree, View, frozen
from recoskq.kernels.pack import pack
from recoskq.search.distances import Metric
from recoskq.search.known import KnownDistances
from recoskq.search.problem import Problem
from recoskq.search.request import Request
from recoskq.search.wishes import Source, Wish

_PHI1 = {math.inf: layout.LARGEST, 1.0: layout.TOTAL, -math.inf: layout.SMALLEST}


class Poser:
    def __init__(self, places: Places, metric: Metric) -> None:
        self._places, self._metric = places, metric

    def direct(self, request: Request, wishes: Sequence[Wish]) -> Problem:
        """The problem over the wishes' own trees. With a lazy distance, it has the straight line in its place."""
        sources: list[Source] = []
        runs, size = b"", 0
        for number, wish in enumerate(wishes):
            runs += wish.runs(number)
            sources += wish.sources
            size += wish.size
        view = self.view(request, len(wishes), np.frombuffer(runs, RUN), request.hidden, None)
        return Problem(view, len(wishes), request, sources, size, wishes)

    def view(self, request: Request, keywords: int, runs: Array, hidden: Array, known: KnownDistances | None) -> View:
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

    def packed(self, request: Request, direct: Problem, found: Array) -> Problem:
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
        view = self.view(request, direct.keywords, frozen(runs), NOTHING_HIDDEN, known)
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
