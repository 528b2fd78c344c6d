"""Makes the route of a trip, whose order and times the search has chosen."""

import math
from itertools import pairwise

from recoskq.data.places import Place
from recoskq.geometry.metric import Metric
from recoskq.geometry.ways import Coordinates, lengths_between
from recoskq.routes.route import End, Leg, Route, StopTimes, coordinates
from recoskq.search.outing import Outing
from recoskq.search.request import Request
from recoskq.search.solve import Group, Planned

_Node = tuple[Place | None, Coordinates]


class TripRouter:
    """It stands in for the `RoutePlanner` of one answer."""

    __slots__ = ("_group", "_outing", "metric")

    def __init__(self, metric: Metric, request: Request, group: Group) -> None:
        assert request.outing
        self.metric, self._outing, self._group = metric, request.outing, group

    def route(self, origins: tuple[tuple[float, float], ...], _: object) -> Route:
        """Several people come to the first stop and go home from the last by ways of their own, which are no legs."""
        outing, places, planned = self._outing, self.metric.places, self._group.planned
        assert planned
        timetable, is_alone = _timetable(self.metric, outing, planned), len(origins) == 1
        stops = [entry.place for entry in timetable]
        position = origins[0] if outing.returns and is_alone else outing.end and outing.end.coordinates[0]
        nodes = [(None, origins[0])] * is_alone + [(stop, coordinates(stop)) for stop in stops]
        legs = self._legs(list(pairwise([*nodes, (None, position)] if position else nodes)))
        route = Route.along(stops, legs, places.planar, self._group.optimal)
        route.timetable, route.depart = timetable, outing.time_at(outing.depart)
        route.finish = outing.time_at(planned.trip.finish)
        if position:
            place = None if outing.end_row is None else places[outing.end_row]
            route.end = End(position, place, outing.returns, outing.end_name)
        elif outing.returns:
            route.ways_home = tuple(self._legs([(nodes[-1], (None, origin)) for origin in origins]))
        return route

    def _legs(self, steps: list[tuple[_Node, _Node]]) -> list[Leg]:
        pairs = [(start, end) for (_, start), (_, end) in steps]
        lengths = None
        if not hasattr(self.metric.function, "legs"):
            positions = [start for start, _ in pairs], [end for _, end in pairs]
            lengths = lengths_between(self.metric, *positions)[0].diagonal().tolist() if pairs else []
        return [
            Leg(start, end, way.length, way.seconds, list(way.geometry))
            for ((start, _), (end, _)), way in zip(steps, self._outing.ways.between(pairs, lengths), strict=True)
        ]


def _timetable(metric: Metric, outing: Outing, planned: Planned) -> list[StopTimes]:
    """Visits to one place that follow each other with no wait are one stop."""
    entries: list[StopTimes] = []
    previous = None
    for stop, keyword, closes in zip(planned.trip.stops, planned.keywords, planned.closing_times, strict=True):
        stay, wait = round(stop.leave - stop.begin, 6), round(stop.begin - stop.arrive, 6)
        if stop.place != previous or wait:
            entries.append(StopTimes(metric.places[stop.place], [], 0.0))
            if outing.midnight:
                entries[-1].arrive, entries[-1].wait, entries[-1].hours = outing.time_at(stop.arrive), wait, "open"
        entry, previous = entries[-1], stop.place
        entry.keywords.append(keyword)
        entry.stay += stay
        entry.leave, entry.closes = outing.time_at(stop.leave), outing.time_at(math.inf if closes is None else closes)
        if outing.midnight and closes is None:
            entry.hours = "unknown"
    return entries
