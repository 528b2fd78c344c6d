"""What every export lists: the groups, and each group's stops with what they are visited for."""

import dataclasses
import datetime
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from recoskq.data.places import Place
from recoskq.exports.render import matched_by, matches_at
from recoskq.geometry.ways import Coordinates, Ways, lengths_between
from recoskq.results import Match, Result
from recoskq.routes.route import Leg, Route, StopTimes, coordinates


class Stop(NamedTuple):
    number: int  # from 1, in visiting order
    place: Place
    matches: list[Match]
    leg: Leg | None  # the way here; None where several people meet
    times: StopTimes | None  # on a trip

    @property
    def keywords(self) -> str:
        return "; ".join(match.keyword for match in self.matches)

    @property
    def matched_by(self) -> str:
        """The matched terms as text. Each says how it was found unless by its label, so that a substitute shows."""
        # A trip's times already tell of unknown hours.
        is_timed = self.times and self.times.hours
        matches = [dataclasses.replace(match, hours=None) for match in self.matches] if is_timed else self.matches
        return "; ".join(dict.fromkeys(map(matched_by, matches)))

    @property
    def schedule(self) -> dict[str, object]:
        """A trip's times here, as JSON has them."""
        times = self.times.to_dict() if self.times else {}
        return {name: value for name, value in times.items() if name not in ("place", "keywords")}


class OwnWay(NamedTuple):
    """One person's way from their start to a joint visit's first stop, or back from its last."""

    person: str
    position: Coordinates  # of their start
    leg: Leg
    arrive: datetime.datetime | None


class Tour(NamedTuple):
    alternative: int  # 0 for the best group
    answer: Result
    route: Route
    stops: list[Stop]

    @property
    def name(self) -> str:
        return f"Alternative {self.alternative}" if self.alternative else "Route"

    @property
    def ways_there(self) -> Iterator[OwnWay]:
        return self._own_ways(ways_there(self.answer, self.route), self.route.depart)

    @property
    def ways_home(self) -> Iterator[OwnWay]:
        return self._own_ways(self.route.ways_home, self.route.timetable[-1].leave if self.route.timetable else None)

    def _own_ways(self, legs: Sequence[Leg], left: datetime.datetime | None) -> Iterator[OwnWay]:
        served = [person.name for person in self.answer.people if person.served]
        for name, origin, leg in zip(served, self.answer.origins, legs, strict=False):
            arrive = left + datetime.timedelta(seconds=round(leg.seconds)) if left and leg.seconds is not None else None
            yield OwnWay(name, origin, leg, arrive)


def tours(answer: Result) -> Iterator[Tour]:
    for alternative, group in enumerate([answer, *answer.alternatives]):
        if route := group.route:
            yield Tour(alternative, group, route, list(_stops(group, route)))


def _stops(group: Result, route: Route) -> Iterator[Stop]:
    for number, (place, leg) in enumerate(zip(route.stops, route.arrivals, strict=True)):
        times = route.timetable[number] if route.timetable else None
        yield Stop(number + 1, place, matches_at(group, place, times), leg, times)


def ways_there(group: Result, route: Route) -> list[Leg]:
    """The way of each person to the first stop. An unpickled answer has no metric, and so knows only the direction."""
    if len(group.origins) < 2:
        return []
    meeting, metric = route.stops[0], group.planner.metric if group.planner else None
    pairs = [(origin, coordinates(meeting)) for origin in group.origins]
    if metric is None:
        return [Leg(None, meeting, math.inf, None, list(pair)) for pair in pairs]
    lengths = None
    if not hasattr(metric.function, "legs"):
        lengths = lengths_between(metric, group.origins, [coordinates(meeting)])[0].ravel().tolist()
    ways = Ways(metric, group.query.options.speed, route.depart is not None).between(pairs, lengths)
    return [Leg(None, meeting, *way) for way in ways]
