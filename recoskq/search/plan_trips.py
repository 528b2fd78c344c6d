"""For a cost that plans trips, this replaces the bound, collect and solve steps."""

import math
from operator import attrgetter

import numpy as np

from recoskq.costs.trip import TripCost
from recoskq.errors import PartError, listed, quoted
from recoskq.filters.columns import open_spans
from recoskq.search.filter import Servable
from recoskq.search.problem import Priced
from recoskq.search.request import Request
from recoskq.search.snapshot import Snapshot
from recoskq.search.solve import Group, Outcome, Planned
from recoskq.search.trip_problem import Trip, TripProblem, TripSolution

_DAY = 24 * 60


def plan_trips(snapshot: Snapshot, request: Request, servable: Servable) -> Outcome:
    cost, statistics = request.cost, request.statistics
    assert isinstance(cost, TripCost)
    if not servable.wishes:
        return Outcome([])
    problem = TripProblem(snapshot, request, servable)
    statistics.collecting += statistics.lap()
    with cost.blame:
        solution = cost.planner.plan(problem)
        if not isinstance(solution, TripSolution):
            raise PartError(f"The cost {cost.name!r} returned {quoted(solution)}. It must be a recoskq.TripSolution.")
        statistics.solving += statistics.lap()
        groups = [_group(snapshot, request, servable, solution, trip) for trip in solution.trips]
    statistics.candidates += servable.layout.size
    statistics.nodes += solution.nodes
    statistics.pricing += statistics.lap()
    unproved = math.inf if solution.optimal else solution.lower_bound
    nothing = None if groups else _served(request, servable, solution, [0] * len(servable.wishes))
    doubts = _unknown_hours(snapshot, groups[0]) if groups and problem.is_timed else []
    return Outcome(groups, unproved, (*solution.warnings, *doubts), nothing)


def _unknown_hours(snapshot: Snapshot, group: Group) -> list[str]:
    """A warning that names the stops which may be closed, if there are any."""
    planned = group.planned
    assert planned
    rows = dict.fromkeys(stop.place for stop in planned.trip.stops if not planned.is_known_open(stop.place))
    if not (names := [place.name or place.id for place in map(snapshot.places.__getitem__, rows)]):
        return []
    return [
        f"The opening hours of {listed(names, len(names))} are unknown. Check them, or leave such places out with "
        "--unknown-hours drop (unknown_hours='drop')."
    ]


def _group(snapshot: Snapshot, request: Request, servable: Servable, solution: TripSolution, trip: Trip) -> Group:
    counts, rows = [0] * len(servable.wishes), np.array([stop.place for stop in trip.stops])
    for stop in trip.stops:
        counts[stop.wish] += 1
    stops = [(stop.place, stop.term, stop.first, stop.gap) for stop in sorted(trip.stops, key=attrgetter("wish"))]
    lengths = snapshot.metric.between(rows, rows)[0]
    priced = Priced(trip.cost, (trip.length, float(lengths.max()), trip.semantic), stops, trip.cost)
    keywords = [servable.wishes[stop.wish].wish.keyword for stop in trip.stops]
    served = servable if counts == servable.layout.counts else _served(request, servable, solution, counts)
    planned = Planned(trip, keywords, _closing_times(snapshot, request, trip, rows), served)
    return Group(priced, servable.layout.sources, solution.optimal, solution.lower_bound, planned)


def _served(request: Request, servable: Servable, solution: TripSolution, counts: list[int]) -> Servable:
    """The wishes as a trip serves them, with the reasons for the rest."""
    assert request.outing
    reason = "no_time" if request.outing.midnight else "unreachable"
    short = {servable.wishes[n].key: n for n, count in enumerate(counts) if count < servable.layout.counts[n]}
    return servable._replace(
        wishes=[wish for wish, count in zip(servable.wishes, counts, strict=True) if count],
        layout=servable.layout._replace(counts=[count for count in counts if count]),
        reasons=servable.reasons | dict.fromkeys(short, reason),
        details={key: solution.misfits[number] for key, number in short.items() if number in solution.misfits},
    )


def _closing_times(snapshot: Snapshot, request: Request, trip: Trip, rows: np.ndarray) -> list[float | None]:
    """For each stop, the minute at which its place next closes; None if it is not known to be open for the stay."""
    assert request.outing
    if (midnight := request.outing.midnight) is None:
        return [None] * len(rows)
    end_of_day = (int(trip.finish) // _DAY + 1) * _DAY - 1
    starts, stops, table = open_spans(snapshot.stack, rows, midnight.date(), end_of_day, keeps_unknown=False)
    spans, slack = table.tolist(), 1e-5
    return [
        next((end for begin, end in spans[first:last] if begin <= stop.begin and stop.leave <= end + slack), None)
        for stop, first, last in zip(trip.stops, starts.tolist(), stops.tolist(), strict=True)
    ]
