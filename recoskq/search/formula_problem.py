"""A problem whose cost is a `Formula`, so that kernels price its groups."""

import math
import threading
from collections.abc import Iterable, Sequence

import numpy as np

from recoskq.errors import PartError
from recoskq.kernels.appraise import CLASH, MOVED, NO_MATCH, STOP, appraise
from recoskq.kernels.jit import Direct
from recoskq.kernels.layout import PIECE, WALK_SIZE, Array
from recoskq.kernels.lookup import EVERY, collect
from recoskq.kernels.scores import places_in
from recoskq.limits import MAX_KEYWORDS
from recoskq.live.layers import Stack
from recoskq.search.problem import Priced, Problem, best_of_each_place, no_candidate
from recoskq.search.request import Request
from recoskq.search.views import Layout
from recoskq.space import straight_lines


class _Scratch(threading.local):
    """For each number of keywords: the stops, their places, and the pieces that pricing them needs."""

    def __init__(self) -> None:
        stops, pieces = np.empty(MAX_KEYWORDS, STOP), np.empty(MAX_KEYWORDS + WALK_SIZE, PIECE)
        self.arrays = [(stops[:count], stops[:count]["place"], pieces) for count in range(MAX_KEYWORDS + 1)]


_scratch, _appraise = _Scratch(), Direct(appraise)


class FormulaProblem(Problem):
    """A `Problem` whose cost is a `Formula`. Compiled solvers read `view`."""

    __slots__ = ("_cache", "view")

    def __init__(self, stack: Stack, request: Request, layout: Layout, first: list[int] | None) -> None:
        Problem.__init__(self, stack, request, layout, first)
        self.view, self._cache = layout.view, layout.distances

    def _found(self, keyword: int) -> Array:
        runs = self.view.runs
        is_own = (runs["keyword"] <= keyword) & (keyword < runs["keyword"] + runs["count"])
        return best_of_each_place(collect(self.view, EVERY, np.where(is_own, np.inf, -1.0)))

    def sorted_places(self) -> list[Array] | None:
        """The rows of each run's places in rising order, visible or not. None if they were collected for this query."""
        if self.layout.kept_alive:
            return None
        base, lists = self._stack.layers[0], []
        for source, root in zip(self.layout.sources, self.view.runs["root"].tolist(), strict=True):
            assert source.block
            rows = base.places.having(root) if source.block is base.block else np.sort(places_in(source.block, root))
            lists.append(np.ascontiguousarray(rows, np.int32))
        return lists

    def distances(self, places: Array, others: Array) -> Array:
        if self._cache:
            self.learn(places.tolist(), whole=True)
            rows = self.view.row_of[self._cache.sites(places)]
            table = self.view.rows[np.ix_(rows, self._cache.sites(others))]
        else:
            table = straight_lines(self.view.space[places], self.view.space[others], self.view.query["arc"][0])
        return np.where(places[:, None] == others, 0.0, table)

    def appraise(self, places: Sequence[int], settle: bool, floor: float = -math.inf) -> Priced:
        self._check_length(places)
        stops, rows, pieces = _scratch.arrays[self.keywords]
        try:
            rows[:] = places
        except (TypeError, ValueError, OverflowError):
            raise PartError(f"The group {list(places)} must hold row numbers of places.") from None
        outcome, unsettled, before = MOVED, 0.0, None
        while outcome == MOVED:
            if self._cache:
                # A move that rested on a mere bound is taken back, and judged again.
                # A bound cannot tell whether a move stays above a floor, so that takes the distances to all candidates.
                if self.learn(rows.tolist(), whole=floor > -math.inf) and before:
                    rows[:] = before
                before = rows.tolist()
            outcome, first, cost, reach, spread, semantic = _appraise.call(
                self.view, stops, settle, floor, self._stack.unnamed, pieces
            )
            unsettled = unsettled or first
        if outcome == NO_MATCH:
            raise no_candidate(places)
        return Priced(cost, (reach, spread, semantic), [] if outcome == CLASH else stops.tolist(), unsettled)

    @property
    def is_lazy(self) -> bool:
        """Whether `view` holds only lower bounds on the distances between places that it has not learned."""
        return self._cache is not None

    @property
    def may_have_no_group(self) -> bool:
        return self._cache is not None

    @property
    def twins(self) -> bool:
        """Whether, in `view`, places at one position are at distance 0 from each other."""
        return self._cache is None or self._cache.twins

    def learn(self, places: Iterable[int], whole: bool = False) -> bool:
        """Put the exact distances among these places into `view`; with `whole`, to all others. True if any was new."""
        if self._cache is None or not self._cache.learn(places, whole):
            return False
        reaches, row_of, rows = self._cache.arrays
        self.view = self.view._replace(reaches=reaches, row_of=row_of, rows=rows)
        return True
