"""From matched keywords to a solver's problem.

Where the index has its own block and the distance is the straight line, the problem only points into that
block. Otherwise a few near places give a cost to beat, the cost gives a radius, and the places within
the radius are packed into a block for this query.
"""

import functools
import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from recoskq.distances import KnownDistances, Metric
from recoskq.kernels import layout
from recoskq.kernels.appraise import TIE
from recoskq.kernels.layout import NO_BLOCK, NO_ROWS, NOTHING_HIDDEN, QUERY, RUN, Array, Block, View, frozen
from recoskq.kernels.pack import pack
from recoskq.meaning import Accepted
from recoskq.options import Cost
from recoskq.position import Position
from recoskq.problem import Clock, Problem
from recoskq.protocols import Lookup

_PHI1 = {math.inf: layout.LARGEST, 1.0: layout.TOTAL, -math.inf: layout.SMALLEST}

# The bit of `View.hidden` for places that an earlier group showed.
_SHOWN = 1


class Wish(NamedTuple):
    """A matched keyword, and the places that it must not take."""

    keyword: str
    accepted: Sequence[Accepted]
    avoids: frozenset[int] = frozenset()


class Request(NamedTuple):
    position: Position
    cost: Cost
    top: int
    clock: Clock
    term_charges: Array | None  # under `pairwise`: each term's largest gap to any keyword


class _Found(NamedTuple):
    """Some places that match a keyword through one term."""

    keyword: int
    accepted: Accepted
    places: Array


class Candidates:
    def __init__(self, lookup: Lookup, metric: Metric) -> None:
        self._lookup, self._metric, self._places = lookup, metric, metric.places
        self._block: Block | None = getattr(lookup, "block", None)
        self._subset_block = functools.lru_cache(maxsize=32)(self._pack_subsets)

    def problem(self, request: Request, wishes: Sequence[Wish]) -> tuple[Problem, list[Accepted]]:
        """The problem, and what each of its runs matches through. Each wish must have a usable place."""
        if self._block is None or self._metric.lazy or request.term_charges is not None:
            return self._gathered(request, wishes)
        runs, hidden = [], NOTHING_HIDDEN
        sources: list[Accepted] = []
        subsets: list[bytes] = []
        for keyword, (_, accepted, avoids) in enumerate(wishes):
            for term, score, _, only in accepted:
                root, gap = term if only is None else len(subsets), 1.0 - score
                runs.append(layout.run_bytes(gap, gap, keyword, root, only is not None, _SHOWN if avoids else 0))
                if only is not None:
                    subsets.append(only.tobytes())
            sources += accepted
            if avoids and hidden is NOTHING_HIDDEN:
                hidden = np.zeros(len(self._places), np.uint8)
                hidden[list(avoids)] = _SHOWN
                hidden = frozen(hidden)
        extra = self._subset_block(tuple(subsets)) if subsets else NO_BLOCK
        return self._assemble(request, len(wishes), runs, extra, hidden, None), sources

    def _pack_subsets(self, subsets: tuple[bytes, ...]) -> Block:
        lists = [np.frombuffer(subset, np.int32) for subset in subsets]
        return pack(self._places.space, np.concatenate(lists), np.cumsum([0, *map(len, lists)]))

    def usable(self, position: Position, wishes: Sequence[Wish]) -> set[int]:
        """The numbers of the wishes that have a place that the user can reach and does not avoid."""
        # The best term nearly always settles it, and a keyword may have thousands.
        best = [wish._replace(accepted=wish.accepted[:1]) for wish in wishes]
        found = {run.keyword for run in self._nearest(position, best, 1)}
        rest = [
            wish._replace(accepted=() if number in found else wish.accepted[1:]) for number, wish in enumerate(wishes)
        ]
        return found | {run.keyword for run in self._nearest(position, rest, 1)}

    def least_distance(self, position: Position, wish: Wish) -> float:
        """The distance to the wish's match that is nearest in a straight line."""
        places = np.concatenate([run.places for run in self._nearest(position, [wish], 1)])
        return float(self._metric.reaches(position, places).min())

    def _nearest(self, position: Position, wishes: Sequence[Wish], count: int) -> list[_Found]:
        """For each term of each wish, up to `count` near places that the user can take, if it has any."""
        waiting = [(keyword, accepted) for keyword, wish in enumerate(wishes) for accepted in wish.accepted]
        found, asked = [], count + max(len(wish.avoids) for wish in wishes)
        while waiting:
            runs = []
            for keyword, accepted in waiting:
                rows = self._nearest_rows(accepted, position, asked)
                places = self._allowed(wishes[keyword], rows)
                runs.append(_Found(keyword, accepted, places))
            if self._metric.lazy:
                runs = self._reachable(position, runs, math.inf)[0]
            waiting = []
            for keyword, accepted, places in runs:
                if len(places) < count and asked < len(self._places.having(accepted.term)):
                    waiting.append((keyword, accepted))
                elif len(places):
                    found.append(_Found(keyword, accepted, places[:count]))
            asked *= 8
        return sorted(found, key=lambda run: (run.keyword, -run.accepted.score))

    def _nearest_rows(self, accepted: Accepted, position: Position, count: int) -> ArrayLike:
        if accepted.only is None:
            return self._lookup.nearest(accepted.term, position.point, count)
        return accepted.only[self._lines(accepted.only, position).argsort(kind="stable")[:count]]

    def _rows_within(self, accepted: Accepted, position: Position, radius: float) -> ArrayLike:
        if accepted.only is None:
            return self._lookup.within(accepted.term, position.point, radius)
        return np.compress(self._lines(accepted.only, position) <= radius, accepted.only)

    def _lines(self, rows: Array, position: Position) -> Array:
        lines: Array = np.linalg.norm(self._places.space[rows] - position.point, axis=1)
        return lines

    def _reachable(self, position: Position, found: list[_Found], farthest: float) -> tuple[list[_Found], Array, Array]:
        """The runs less the places out of reach; and the places that remain, sorted, with their distances."""
        places = np.unique(np.concatenate([run.places for run in found]))
        reaches = self._metric.reaches(position, places)
        usable = np.isfinite(reaches) & (reaches <= farthest)
        if not usable.all():
            found = [run._replace(places=run.places[usable[np.searchsorted(places, run.places)]]) for run in found]
        return found, places[usable], reaches[usable]

    @staticmethod
    def _allowed(wish: Wish, rows: object) -> Array:
        places = np.asarray(rows, np.intp)
        return places[~np.isin(places, list(wish.avoids))] if wish.avoids else places

    def _gathered(self, request: Request, wishes: Sequence[Wish]) -> tuple[Problem, list[Accepted]]:
        position = request.position
        near = self._nearest(position, wishes, request.top)
        ceiling = self._ceiling(request, len(wishes), near) * (1.0 + 10 * TIE)
        farthest = _farthest(request.cost, ceiling)
        # The slack covers rounding, in the index and in Earth-centred coordinates.
        radius = farthest / self._metric.factor + 1e-6 if self._metric.factor else math.inf
        found = [
            _Found(
                keyword,
                accepted,
                self._allowed(wish, self._rows_within(accepted, position, radius)),
            )
            for keyword, wish in enumerate(wishes)
            for accepted in wish.accepted
        ]
        # A user's distance need not obey the triangle inequality, which bounds the smallest reach's places.
        return self._packed(request, len(wishes), found, math.inf if request.cost.phi1 < 0 else farthest)

    def _ceiling(self, request: Request, keywords: int, near: list[_Found]) -> float:
        """A cost that `top` distinct groups of the near places stay within, or infinity."""
        problem, _ = self._packed(request, keywords, near, math.inf)
        choices: list[list[int]] = [[] for _ in range(keywords)]
        for run in near:
            choices[run.keyword] += run.places.tolist()
        space, point = self._places.space, request.position.point
        choices = [sorted(set(rows), key=lambda row: math.dist(space[row].tolist(), point)) for rows in choices]
        first = [places[0] for places in choices]
        groups = {frozenset(first): first}
        for rank in range(1, request.top):
            for keyword, places in enumerate(choices):
                if rank < len(places) and len(groups) < 4 * request.top:
                    group = [*first[:keyword], places[rank], *first[keyword + 1 :]]
                    groups[frozenset(group)] = group
        costs = sorted(map(problem.price, groups.values()))
        return costs[request.top - 1] if len(costs) >= request.top else math.inf

    def _packed(
        self, request: Request, keywords: int, found: list[_Found], farthest: float
    ) -> tuple[Problem, list[Accepted]]:
        known = None
        if self._metric.lazy:
            found, places, reaches = self._reachable(request.position, found, farthest)
            known = KnownDistances(self._metric, places, reaches)
        runs: list[bytes] = []
        sources, lists = [], []
        for keyword, accepted, places in found:
            for charge, alike in self._by_charge(request, accepted, places):
                runs.append(layout.run_bytes(1.0 - accepted.score, charge, keyword, len(runs), True, 0))
                sources.append(accepted)
                lists.append(alike)
        places = np.concatenate(lists)
        offsets = np.cumsum([0, *map(len, lists)])
        block = pack(self._places.space, places, offsets, known.sites(places) if known else None)
        return self._assemble(request, keywords, runs, block, NOTHING_HIDDEN, known), sources

    def _by_charge(self, request: Request, accepted: Accepted, places: Array) -> Iterable[tuple[float, Array]]:
        """The places, in lists that the cost charges alike.

        The `pairwise` part is the largest gap between any keyword and any term of the group. That is
        the `max` part, with each place charged for the worst of its own terms.
        """
        if not len(places):
            return []
        if request.term_charges is None:
            return [(1.0 - accepted.score, places)]
        starts = self._places.term_offsets[places]
        counts = self._places.term_offsets[places + 1] - starts
        firsts = np.cumsum(counts) - counts
        terms = self._places.term_numbers[np.repeat(starts - firsts, counts) + np.arange(counts.sum())]
        charges = np.maximum.reduceat(request.term_charges[terms], firsts)
        order = np.argsort(charges, kind="stable")
        distinct, begins = np.unique(charges[order], return_index=True)
        return zip(distinct.tolist(), np.split(places[order], begins[1:]), strict=True)

    def _assemble(
        self,
        request: Request,
        keywords: int,
        runs: list[bytes],
        extra: Block,
        hidden: Array,
        known: KnownDistances | None,
    ) -> Problem:
        position, cost, top, clock, _ = request
        metric, (alpha, beta, omega), mean = self._metric, cost.weights, cost.semantic == "mean"
        query = layout.query_bytes(
            *position.point,
            alpha / cost.scale,
            beta / cost.scale,
            omega / keywords if mean else omega,
            metric.factor,
            keywords,
            _PHI1[cost.phi1],
            cost.phi2 == 1.0,
            mean,
            metric.arc,
            metric.lazy,
        )
        view = View(
            np.frombuffer(query, QUERY),
            np.frombuffer(b"".join(runs), RUN),
            self._places.space,
            *(self._block or NO_BLOCK),
            *extra,
            hidden,
            *(known.arrays if known else NO_ROWS),
        )
        return Problem(view, keywords, cost, top, clock, known)


def _farthest(cost: Cost, ceiling: float) -> float:
    """How far from the query a place can be, in a group that costs at most the ceiling.

    No place is beyond the reach, unless that is the smallest distance; then none is beyond reach + spread.
    """
    alpha, beta, _ = cost.weights
    if alpha == 0.0 or (cost.phi1 < 0 and beta == 0.0):
        return math.inf
    budget = ceiling * cost.scale
    if cost.phi1 > 0:
        return budget / alpha
    return budget / min(alpha, beta) if cost.phi2 == 1.0 else budget / alpha + budget / beta
