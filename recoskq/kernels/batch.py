"""A batch: plain queries that a compiled solver answers in one call, and that are priced in that same call."""

import math
from typing import NamedTuple

import numpy as np

from recoskq.kernels.appraise import STOP, appraise_group
from recoskq.kernels.jit import inlined, step
from recoskq.kernels.layout import PIECE, WALK_SIZE, Array, Record, View, frozen, record
from recoskq.limits import MAX_KEYWORDS

# What the solver made of one query. If it left the query to the general search, `is_solved` is False.
RESULT = record(
    is_solved="?",
    is_optimal="?",
    cost="f8",
    lower_bound="f8",
    reach="f8",
    spread="f8",
    semantic="f8",
    nodes="i8",
)


class Batch(NamedTuple):
    """Goes with a view that has a QUERY for each query, and the runs and people of one query after those of another."""

    run_offsets: Array  # where each query's runs begin, and where the last one's end
    results: Array  # a RESULT for each query
    stops: Array  # a STOP for each keyword of each query
    scratch: Array

    @classmethod
    def of(cls, run_offsets: Array, results: Array, stops: Array) -> "Batch":
        return cls(frozen(run_offsets), results, stops, np.empty(MAX_KEYWORDS + WALK_SIZE, PIECE))

    @classmethod
    def single(cls, is_priced: bool) -> "Batch":
        """For a view of one query, whatever its runs. With no room for a result, its group is not priced."""
        every_run = np.array([0, np.iinfo(np.int32).max], np.int64)
        return cls.of(every_run, np.zeros(int(is_priced), RESULT), np.zeros(MAX_KEYWORDS, STOP))


@inlined
def query_of(view: View, batch: Batch, number: int) -> View:
    """The view of one of the batch's queries."""
    query, runs = view.query[number : number + 1], view.runs[batch.run_offsets[number] : batch.run_offsets[number + 1]]
    party = len(view.people) // len(view.query)
    people = view.people[number * party : (number + 1) * party]
    return View(query, runs, view.space, people, view.hidden, view.reaches, view.row_of, view.rows)


@step
def settle(
    view: View, places: Array, unseen: float, unnamed: Array, stops: Array, scratch: Array, result: Record
) -> None:
    """Improve a query's group, apply the tie rule and price it. No group that the solver missed is below `unseen`."""
    for keyword in range(view.query[0].keywords):
        stops[keyword].place = places[keyword]
    _, _, cost, reach, spread, semantic = appraise_group(view, stops, True, -math.inf, unnamed, scratch)
    result.cost, result.reach, result.spread, result.semantic = cost, reach, spread, semantic
    result.is_optimal, result.lower_bound = unseen == math.inf, min(cost, unseen)
