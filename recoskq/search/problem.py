"""What a solver is given, and what it returns."""

import threading
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from recoskq.errors import PartError, quoted
from recoskq.kernels.appraise import MOVED, NO_MATCH, STOP, appraise
from recoskq.kernels.clock import working_time
from recoskq.kernels.jit import Direct
from recoskq.kernels.layout import PIECE, WALK_SIZE, Array, View
from recoskq.kernels.lookup import EVERY, collect
from recoskq.limits import MAX_KEYWORDS
from recoskq.search.known import KnownDistances
from recoskq.space import straight_lines

if TYPE_CHECKING:
    from recoskq.search.request import Request
    from recoskq.search.wishes import Source


class Solution(NamedTuple):
    """`groups` are distinct, cheapest first; each is a row of `Places` for each keyword.

    `optimal` claims that no other group costs less than any of them. Otherwise no group at all costs
    less than `lower_bound`. With no group of finite cost, `groups` is empty. `nodes` is how many
    partial groups the solver explored, if it counts them.
    """

    groups: Sequence[Sequence[int]]
    optimal: bool
    lower_bound: float = 0.0
    nodes: int = 0


class Priced(NamedTuple):
    cost: float
    parts: tuple[float, float, float]
    stops: list[tuple[int, int, float]]  # for each keyword: its place, its run, and the distance to it
    unsettled: float  # the cost before the tie rule


class _Scratch(threading.local):
    """For each number of keywords: the stops, their places, and the pieces that pricing them needs."""

    def __init__(self) -> None:
        stops, pieces = np.empty(MAX_KEYWORDS, STOP), np.empty(MAX_KEYWORDS + WALK_SIZE, PIECE)
        self.arrays = [(stops[:count], stops[:count]["place"], pieces) for count in range(MAX_KEYWORDS + 1)]


_scratch, _appraise = _Scratch(), Direct(appraise)


class Clock:
    """A search's time limit, in seconds from now."""

    __slots__ = ("_limit", "_start")

    def __init__(self, limit: float) -> None:
        self._limit, self._start = limit, working_time()

    def is_late(self) -> bool:
        return working_time() - self._start >= self._limit

    def seconds_left(self) -> float:
        return max(0.0, self._limit - (working_time() - self._start))


class Problem:
    """One query's choices: give each of its `keywords` one of its `candidates`, at the least `price`.

    Keywords are numbered from 0, and each has at least one candidate. Only groups that cost less than `cutoff` are
    wanted, though a solver may ignore that. Compiled solvers read `view`.
    """

    __slots__ = (
        "_blocks",
        "_clock",
        "cost",
        "cutoff",
        "is_late",
        "keywords",
        "known",
        "size",
        "sources",
        "top",
        "view",
    )

    def __init__(
        self,
        view: View,
        keywords: int,
        request: "Request",
        sources: Sequence["Source"],
        size: int,
        blocks: object,
        known: KnownDistances | None = None,
    ) -> None:
        """`blocks` is whatever keeps the runs' trees alive. `size` counts the runs' places, visible or not."""
        self.view, self.keywords, self.sources, self.size = view, keywords, sources, size
        self.cost, self.top, self.cutoff, self.is_late = (
            request.cost,
            request.top,
            request.cutoff,
            request.clock.is_late,
        )
        self._blocks, self._clock, self.known = blocks, request.clock, known

    def candidates(self, keyword: int) -> Array:
        """The rows of the places that the keyword may take. Any that it leaves out cannot be in an answer."""
        return self.matches(keyword)[0]

    def matches(self, keyword: int) -> tuple[Array, Array, Array]:
        """The keyword's candidates, their distances from the query, and the gaps that the cost charges for them."""
        if keyword not in range(self.keywords):
            raise PartError(f"A solver asked for the keyword {quoted(keyword)}. Give 0 to {self.keywords - 1}.")
        found = collect(self.view, EVERY, np.where(self.view.runs["keyword"] == keyword, np.inf, -1.0))
        # A place's first run is its best match.
        places, first = np.unique(found["place"], return_index=True)
        return places, found["reach"][first], self.view.runs["charge"][found["run"][first]]

    def distances(self, places: Array, others: Array) -> Array:
        """The exact distances between candidates, in the longer direction, with a row for each of `places`."""
        if self.known:
            self.learn(places.tolist(), whole=True)
            rows = self.view.row_of[self.known.sites(places)]
            table = self.view.rows[np.ix_(rows, self.known.sites(others))]
        else:
            table = straight_lines(self.view.space[places], self.view.space[others], self.view.query["arc"][0])
        return np.where(places[:, None] == others, 0.0, table)

    def seconds_left(self) -> float:
        """For a library that keeps its own clock. Otherwise `is_late()` is enough."""
        return self._clock.seconds_left()

    def price(self, places: Sequence[int]) -> float:
        """The exact cost of giving each keyword its place. It is infinite if two cannot reach each other."""
        return self.appraise(places, settle=False).cost

    def appraise(self, places: Sequence[int], settle: bool) -> Priced:
        """The group's cost and its parts. With `settle`, after applying the tie rule."""
        if not hasattr(places, "__len__"):
            raise PartError(f"The group {places} must be a list of rows. Give one group as Solution([group], ...).")
        if len(places) != self.keywords:
            raise PartError(f"The group {list(places)} must have one place for each of {self.keywords} keywords.")
        stops, rows, pieces = _scratch.arrays[self.keywords]
        try:
            rows[:] = places
        except (TypeError, ValueError, OverflowError):
            raise PartError(f"The group {list(places)} must hold row numbers of places.") from None
        outcome, unsettled, before = MOVED, 0.0, None
        while outcome == MOVED:
            if self.known:
                # A move that rested on a mere bound is taken back, and judged again.
                if self.learn(rows.tolist()) and before:
                    rows[:] = before
                before = rows.tolist()
            outcome, first, cost, reach, spread, semantic = _appraise.call(self.view, stops, settle, pieces)
            unsettled = unsettled or first
        if outcome == NO_MATCH:
            raise PartError(f"The group {list(places)} has a place that is no candidate of its keyword.")
        return Priced(cost, (reach, spread, semantic), stops.tolist(), unsettled)

    @property
    def is_lazy(self) -> bool:
        """Whether `view` holds only lower bounds on the distances between places that it has not learned."""
        return self.known is not None

    @property
    def twins(self) -> bool:
        """Whether, in `view`, places at one position are at distance 0 from each other."""
        return self.known is None or self.known.twins

    def learn(self, places: Iterable[int], whole: bool = False) -> bool:
        """Put the exact distances among these places into `view`; with `whole`, to all others. True if any was new."""
        if self.known is None or not self.known.learn(places, whole):
            return False
        reaches, row_of, rows = self.known.arrays
        self.view = self.view._replace(reaches=reaches, row_of=row_of, rows=rows)
        return True
