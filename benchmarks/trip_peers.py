"""Gives one trip to OR-Tools CP-SAT and to PyVRP, with the candidates that our own search starts from.

Each runs on one core, and the building of its model is not counted.
"""

import itertools
import math
import time
from typing import Any, NamedTuple

import numpy as np
import pyvrp
import pyvrp.stop
from ortools.sat.python import cp_model
from timing import Query

import recoskq
from recoskq.kernels import Array

# Both peers take whole numbers: lengths in millimetres, and times as the millimetres that one walks in them.
_UNIT = 1000

# With more candidates than this, a model would take minutes to build, so each wish keeps its share of the best.
_MOST = 500


class Peers(NamedTuple):
    ms: float  # CP-SAT's
    is_proved: bool
    quick_gap: float  # PyVRP's, which is infinite if it found no trip that keeps to the rules
    slow_gap: float


class Instance(NamedTuple):
    """Node 0 is the start and the end. The others are candidates."""

    wish: Array
    place: Array
    lengths: Array
    earliest: Array  # when a stay may begin, from the departure
    latest: Array
    stay: int
    deadline: int | None
    earlier: list[set[int]]
    longest: int


class _Recorder:
    """The cost `route`, noting the candidates that it asks for last, and the length that they are within."""

    def __init__(self, engine: recoskq.Engine) -> None:
        self._cost = engine.registry.create("cost", "route").prepare((1, 0, 0), 1.0, "mean")

    def plan(self, problem: Any) -> Any:
        within = problem.within

        def noted(length: float) -> Any:
            self.problem, self.length, self.candidates = problem, length, within(length)
            return self.candidates

        problem.within = noted
        return self._cost.plan(problem)


def instance_of(engine: recoskq.Engine, query: Query) -> Instance:
    """As at the root of our search, candidates that are closed or too far for the first trip are left out.

    So are those that fit with no candidate of some wish, which our search finds only as it branches.
    """
    engine.search(**query, cost=(noted := _Recorder(engine)))
    problem, given, speed, stay = noted.problem, noted.candidates, query["speed"], query["keywords"][0].stay
    longest, detours = noted.length, given.first + given.last
    earliest, latest = given.first.copy(), np.full(len(detours), 1e9)
    if problem.is_timed:
        first, _, spans = problem.open_spans(given.place)
        opens, closes = (np.minimum(spans[first].T, problem.until) - problem.depart) * speed
        earliest = np.maximum(earliest, opens)
        latest = np.minimum(closes, (problem.until - problem.depart) * speed - given.last) - stay * speed
    kept = ((detours <= longest) & (earliest <= latest)).nonzero()[0]
    for wish in np.bincount(given.wish[kept]).argsort():
        kept = kept[_fit_with(problem, given, kept, kept[given.wish[kept] == wish], longest)]
    kept = kept[np.lexsort((detours[kept], given.wish[kept]))]
    rank = np.arange(len(kept)) - given.wish[kept].searchsorted(given.wish[kept])
    kept = np.sort(kept[rank.argsort(kind="stable")[:_MOST]])
    lengths = np.zeros((len(kept) + 1, len(kept) + 1))
    lengths[0, 1:], lengths[1:, 0] = given.first[kept], given.last[kept]
    lengths[1:, 1:] = problem.between(given.place[kept], given.place[kept])[0]
    deadline = int((problem.until - problem.depart) * speed * _UNIT) if problem.is_timed else None
    lengths, earliest, latest = (np.round(each * _UNIT).astype(int) for each in (lengths, earliest[kept], latest[kept]))
    times = earliest, latest, int(stay * speed * _UNIT), deadline
    return Instance(given.wish[kept], given.place[kept], lengths, *times, problem.earlier, int(longest * _UNIT) + 20)


def _fit_with(problem: Any, given: Any, kept: Array, others: Array, longest: float) -> Array:
    """Whether each candidate can share a trip of that length with one of the others."""
    first, last, between = given.first, given.last, problem.between(given.place[kept], given.place[others])[0]
    ends = np.minimum(first[kept, None] + last[others], last[kept, None] + first[others])
    fits: Array = (ends + between).min(axis=1) <= longest
    return fits


def cp_sat(trip: Instance, seconds: float) -> tuple[float, bool, float]:
    """Its CPU milliseconds, whether it proved its trip, and that trip's length. A circuit with optional nodes."""
    model, lengths, size = cp_model.CpModel(), trip.lengths, len(trip.wish)
    skipped = [model.new_bool_var("") for _ in range(size)]
    for values, add in ((trip.wish, model.add_exactly_one), (trip.place, model.add_at_most_one)):
        for value in np.unique(values):
            add(~skipped[node] for node in (values == value).nonzero()[0])
    is_possible = np.ones(lengths.shape, bool)
    is_possible[0, 0], detours = False, lengths[0, 1:, None] + lengths[1:, 1:] + lengths[1:, 0]
    is_possible[1:, 1:] = (trip.wish[:, None] != trip.wish) & (detours <= trip.longest)
    arcs = [(start, end, model.new_bool_var("")) for start, end in np.argwhere(is_possible).tolist()]
    model.add_circuit(arcs + [(node + 1, node + 1, skipped[node]) for node in range(size)])
    model.minimize(cp_model.LinearExpr.weighted_sum([arc[2] for arc in arcs], lengths[is_possible].tolist()))
    if trip.deadline is not None:
        begins, wish = [model.new_int_var(0, trip.deadline, "") for _ in trip.earlier], trip.wish.tolist()
        for node in range(size):
            window = int(trip.earliest[node]), int(trip.latest[node])
            model.add_linear_constraint(begins[wish[node]], *window).only_enforce_if(~skipped[node])
        for start, end, is_taken in (arc for arc in arcs if arc[0] and arc[1]):
            ready = begins[wish[start - 1]] + trip.stay + int(lengths[start, end])
            model.add(begins[wish[end - 1]] >= ready).only_enforce_if(is_taken)
        for later, earlier in enumerate(trip.earlier):
            for other in earlier:
                model.add(begins[later] >= begins[other] + trip.stay)
    solver = cp_model.CpSolver()
    solver.parameters.num_workers, solver.parameters.max_time_in_seconds = 1, seconds
    began = time.process_time()
    status = solver.solve(model)
    return 1000 * (time.process_time() - began), status == cp_model.OPTIMAL, solver.objective_value / _UNIT


def py_vrp(trip: Instance, seconds: float) -> float:
    """The length of its trip. It knows neither an order nor distinct places, so a trip that breaks those is none."""
    is_timed, size = trip.deadline is not None, len(trip.wish)
    clients = [
        pyvrp.Client(node + 1, required=False, group=int(trip.wish[node]), service_duration=trip.stay, **window)
        for node in range(size)
        for window in [{"tw_early": int(trip.earliest[node]), "tw_late": int(trip.latest[node])} if is_timed else {}]
    ]
    groups = [pyvrp.ClientGroup((trip.wish == wish).nonzero()[0].tolist()) for wish in range(len(trip.earlier))]
    locations, lengths = [pyvrp.Location(0, 0)] * (size + 1), [trip.lengths]
    data = pyvrp.ProblemData(locations, clients, [pyvrp.Depot(0)], [pyvrp.VehicleType()], lengths, lengths, groups)
    best = pyvrp.solve(data, pyvrp.stop.MaxRuntime(seconds), collect_stats=False).best
    if not best.is_feasible():
        return math.inf
    nodes = [activity.idx for activity in best.routes()[0] if activity.is_client()]
    is_in_order = not any(b in trip.earlier[a] for a, b in itertools.combinations(trip.wish[nodes].tolist(), 2))
    return best.distance() / _UNIT if is_in_order and len(set(trip.place[nodes])) == len(nodes) else math.inf


def beside(engine: recoskq.Engine, query: Query, ms: float, answer: recoskq.Answer, seconds: float) -> Peers:
    assert answer.cost is not None
    trip = instance_of(engine, query)
    taken, is_proved, length = cp_sat(trip, seconds)
    if is_proved and length < answer.cost - 0.02:
        raise SystemExit(f"CP-SAT found {length}, below our optimum of {answer.cost}, for {query}.")
    gaps = [max(0.0, py_vrp(trip, limit) / answer.cost - 1) for limit in (ms / 1000, 1.0)]
    return Peers(taken, is_proved, *gaps)
