"""The short way of a plain query: one compiled call finds its group, applies the tie rule and prices it.

A query is plain if it asks for one group with one place for each wish, and the solver can read the index's own trees.
One that has no group, or that takes the solver more than a few milliseconds, is left to the general steps.
"""

import math
import threading
from collections.abc import Sequence
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from recoskq.costs.formula import Formula
from recoskq.kernels.batch import Batch
from recoskq.kernels.layout import NO_ROWS, NOWHERE, QUERY, RUN, Array, View, query_bytes, run_tail
from recoskq.limits import MAX_KEYWORDS
from recoskq.matching.wishes import MatchedWish
from recoskq.query.options import Options
from recoskq.search.snapshot import Snapshot
from recoskq.space import Point

# The short way does not look at the clock, so it takes no query with a time limit below this many seconds.
_LEAST_TIME = 0.1

_RUN_TAILS = [run_tail(keyword, 1) for keyword in range(MAX_KEYWORDS)]

_key, _sources, _run_heads, _is_single = map(attrgetter, ("key", "sources", "run_heads", "is_single"))


class _Scratch(threading.local):
    def __init__(self) -> None:
        self.batch = Batch.single(is_priced=True)


_scratch = _Scratch()


class Found(NamedTuple):
    """The group of a plain query."""

    wishes: Sequence[MatchedWish]  # those that have a place, in the order of their keys
    result: tuple[Any, ...]  # the fields of a RESULT
    stops: list[tuple[int, int, float, float]]  # the fields of a STOP for each of the wishes


def is_plain(snapshot: Snapshot, options: Options, cost: object) -> bool:
    """Whether these parts and options allow the short way."""
    return (
        snapshot.solves_batches
        and isinstance(cost, Formula)
        and cost.reads_trees
        and options.top == 1
        and not options.distinct
        and snapshot.time_limit_for(options) >= _LEAST_TIME
    )


def solve_plain(
    snapshot: Snapshot, point: Point, options: Options, cost: Any, asked: Sequence[MatchedWish]
) -> Found | None:
    """For options that are plain. None if the query is left to the general steps."""
    if not (wishes := plain_wishes(asked)):
        return None
    query = np.frombuffer(plain_query(snapshot, point, options, cost, len(wishes)), QUERY)
    runs = np.frombuffer(plain_runs(wishes), RUN)
    batch = _scratch.batch
    run_batch(snapshot, options, cost, query, runs, batch)
    result = batch.results.item()
    return Found(wishes, result, batch.stops[: len(wishes)].tolist()) if result[0] else None


def plain_wishes(asked: Sequence[MatchedWish]) -> list[MatchedWish]:
    """The wishes that have matches, in the order of their keys. It is empty if one wants several places."""
    wishes = sorted(filter(_sources, asked), key=_key)
    return wishes if all(map(_is_single, wishes)) else []


def plain_runs(wishes: Sequence[MatchedWish]) -> bytes:
    """The bytes of their RUNs."""
    return b"".join(map(bytes.join, _RUN_TAILS, map(_run_heads, wishes)))


def plain_query(snapshot: Snapshot, point: Point, options: Options, cost: Formula, keywords: int) -> bytes:
    """The bytes of a QUERY."""
    radius, arc = math.inf if options.radius is None else options.radius, snapshot.metric.arc
    return query_bytes(*point, 1.0, radius, keywords, 0, *cost.kernel_fields(keywords), False, arc, False, False, False)


def run_batch(snapshot: Snapshot, options: Options, cost: Formula, queries: Array, runs: Array, batch: Batch) -> None:
    """Let the solver fill in the batch."""
    view = View(queries, runs, snapshot.places.space, NOWHERE, snapshot.mask_for(options).hidden, *NO_ROWS)
    solver: Any = snapshot.solver
    with snapshot.solver_blame:
        solver.solve_batch(view, batch, snapshot.stack.unnamed, cost)
