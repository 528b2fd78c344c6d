"""The short way of a plain query: one compiled call finds its group, applies the tie rule and prices it.

A query is plain if it asks for one group with one place for each wish, and the solver can read the index's own trees.
One that has no group, or that takes the solver more than a few milliseconds, is left to the general steps.
"""

import math
import threading
from typing import Any, TypeAlias

import numpy as np

from recoskq.costs.formula import Formula
from recoskq.costs.preparing import PreparedCost
from recoskq.filters.masks import Mask
from recoskq.kernels.appraise import STOP
from recoskq.kernels.batch import RESULT, Batch
from recoskq.kernels.layout import NO_ROWS, NOWHERE, QUERY, RUN, View, packer
from recoskq.live.layers import Stack
from recoskq.parts.blame import Blame
from recoskq.query.options import Options
from recoskq.space import Point

_point_bytes, _rest_of_query = packer(QUERY, slice(3)).pack, packer(QUERY, slice(3, None)).pack
_result_at, _stops_in = packer(RESULT).unpack_from, packer(STOP).iter_unpack
_RESULT_SIZE, _STOP_SIZE = RESULT.itemsize, STOP.itemsize

# The group of a plain query: the fields of its RESULT, and those of a STOP for each wish that is served.
Found: TypeAlias = tuple[tuple[Any, ...], list[tuple[Any, ...]]]


class Filled:
    """A batch, with its results as bytes, which Python reads several times faster than it does records."""

    def __init__(self, batch: Batch) -> None:
        self.batch, self._results, self._stops = batch, batch.results.view("B").data, batch.stops.view("B").data

    def found(self, number: int, first_stop: int, end_stop: int) -> Found | None:
        """The group of that query, or None if the solver left it."""
        result = _result_at(self._results, number * _RESULT_SIZE)
        stops = self._stops[first_stop * _STOP_SIZE : end_stop * _STOP_SIZE]
        return (result, [*_stops_in(stops)]) if result[0] else None


class _Scratch(threading.local):
    def __init__(self) -> None:
        self.filled = Filled(Batch.single(is_priced=True))


_scratch = _Scratch()


def allows_plain(options: Options, cost: object) -> bool:
    return isinstance(cost, Formula) and cost.reads_trees and options.top == 1 and not options.distinct


class PlainSearch:
    """All that plain queries with the same options share in one snapshot. The solver has `solve_batch`."""

    def __init__(
        self,
        stack: Stack,
        solver: Any,
        blame: Blame,
        arc: bool,
        options: Options,
        cost: PreparedCost,
        mask: Mask,
        time_limit: float,
    ) -> None:
        assert isinstance(cost.cost, Formula)
        self.cost, self.warnings, self._formula = cost, mask.warnings + cost.warnings, cost.cost
        self._solver, self._blame, self._unnamed, self.time_limit = solver, blame, stack.unnamed, time_limit
        self._arc, self._radius = arc, math.inf if options.radius is None else options.radius
        self._rest_of_view = stack.places.space, NOWHERE, mask.hidden, *NO_ROWS
        self._by_keywords: dict[int, bytes] = {}

    def solve(self, point: Point, keywords: int, runs: bytes) -> Found | None:
        """None if the query is left to the general steps."""
        filled = _scratch.filled
        self.fill(self.query(point, keywords), runs, filled.batch)
        return filled.found(0, 0, keywords)

    def query(self, point: Point, keywords: int) -> bytes:
        """The bytes of a QUERY."""
        if (rest := self._by_keywords.get(keywords)) is None:
            cost, flags = self._formula.kernel_fields(keywords), (False, self._arc, False, False, False)
            rest = self._by_keywords[keywords] = _rest_of_query(1.0, self._radius, keywords, 0, *cost, *flags)
        return _point_bytes(*point) + rest

    def fill(self, queries: bytes, runs: bytes, batch: Batch) -> None:
        view = View(np.frombuffer(queries, QUERY), np.frombuffer(runs, RUN), *self._rest_of_view)
        try:
            self._solver.solve_batch(view, batch, self._unnamed, self._formula, self.time_limit)
        except BaseException:
            # Entering the block only now saves each search a microsecond.
            with self._blame:
                raise
