"""The short way of a plain query: one compiled call finds its group, applies the tie rule and prices it.

A query is plain if it asks for one group with one place for each wish, and the solver can read the index's own trees.
One that has no group, or that takes the solver more than a few milliseconds, is left to the general steps.
"""

import math
import threading
from collections.abc import Sequence
from operator import attrgetter
from typing import Any, TypeAlias

import numpy as np

from recoskq.costs.formula import Formula
from recoskq.costs.preparing import PreparedCost
from recoskq.filters.masks import Mask
from recoskq.kernels.appraise import STOP
from recoskq.kernels.batch import RESULT, Batch
from recoskq.kernels.layout import NO_ROWS, NOWHERE, QUERY, RUN, View, packer, run_tail
from recoskq.limits import MAX_KEYWORDS
from recoskq.live.layers import Stack
from recoskq.matching.wishes import MatchedWish
from recoskq.parts.blame import Blame
from recoskq.query.options import Options
from recoskq.space import Point

_RUN_TAILS = [run_tail(keyword, 1) for keyword in range(MAX_KEYWORDS)]

_point_bytes, _rest_of_query = packer(QUERY, slice(3)).pack, packer(QUERY, slice(3, None)).pack
_result_at, _stops_in = packer(RESULT).unpack_from, packer(STOP).iter_unpack
_key, _sources, _run_heads, _is_single = map(attrgetter, ("key", "sources", "run_heads", "is_single"))

# The group of a plain query: the wishes that have a place, the fields of its RESULT, and those of a STOP for each wish.
Found: TypeAlias = tuple[Sequence[MatchedWish], tuple[Any, ...], list[tuple[Any, ...]]]


class Filled:
    """A batch, with its results as bytes, which Python reads several times faster than it does records."""

    def __init__(self, batch: Batch) -> None:
        self.batch, self._results, self._stops = batch, batch.results.view("B").data, batch.stops.view("B").data

    def found(self, wishes: Sequence[MatchedWish], number: int, first_stop: int) -> Found | None:
        """The group of that query, or None if the solver left it."""
        result = _result_at(self._results, number * RESULT.itemsize)
        stops = self._stops[first_stop * STOP.itemsize : (first_stop + len(wishes)) * STOP.itemsize]
        return (wishes, result, [*_stops_in(stops)]) if result[0] else None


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

    def solve(self, point: Point, asked: Sequence[MatchedWish]) -> Found | None:
        """None if the query is left to the general steps."""
        if not (wishes := plain_wishes(asked)):
            return None
        filled = _scratch.filled
        self.fill(self.query(point, len(wishes)), plain_runs(wishes), filled.batch)
        return filled.found(wishes, 0, 0)

    def query(self, point: Point, keywords: int) -> bytes:
        """The bytes of a QUERY."""
        if (rest := self._by_keywords.get(keywords)) is None:
            cost, flags = self._formula.kernel_fields(keywords), (False, self._arc, False, False, False)
            rest = self._by_keywords[keywords] = _rest_of_query(1.0, self._radius, keywords, 0, *cost, *flags)
        return _point_bytes(*point) + rest

    def fill(self, queries: bytes, runs: bytes, batch: Batch) -> None:
        view = View(np.frombuffer(queries, QUERY), np.frombuffer(runs, RUN), *self._rest_of_view)
        with self._blame:
            self._solver.solve_batch(view, batch, self._unnamed, self._formula, self.time_limit)


def plain_wishes(asked: Sequence[MatchedWish]) -> list[MatchedWish]:
    """The wishes that have matches, in the order of their keys. It is empty if one wants several places."""
    wishes = sorted(filter(_sources, asked), key=_key)
    return wishes if all(map(_is_single, wishes)) else []


def plain_runs(wishes: Sequence[MatchedWish]) -> bytes:
    """The bytes of their RUNs."""
    return b"".join(map(bytes.join, _RUN_TAILS, map(_run_heads, wishes)))
