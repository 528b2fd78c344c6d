"""What every export lists: the groups, and each group's stops with what they are visited for."""

import dataclasses
import datetime
from collections.abc import Iterator
from typing import NamedTuple

from recoskq.data.places import Place
from recoskq.exports.render import matched_by, matches_at
from recoskq.geometry.ways import Coordinates
from recoskq.results import Match, Result
from recoskq.routes.route import Leg, Route, StopTimes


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


class WayHome(NamedTuple):
    """One person's way from a joint trip's last stop back to their start."""

    person: str
    position: Coordinates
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
    def ways_home(self) -> Iterator[WayHome]:
        left = self.route.timetable[-1].leave if self.route.timetable else None
        served = [person.name for person in self.answer.people if person.served]
        for name, origin, leg in zip(served, self.answer.origins, self.route.ways_home, strict=False):
            yield WayHome(name, origin, leg, left and left + datetime.timedelta(seconds=round(leg.seconds or 0)))


def tours(answer: Result) -> Iterator[Tour]:
    for alternative, group in enumerate([answer, *answer.alternatives]):
        if route := group.route:
            yield Tour(alternative, group, route, list(_stops(group, route)))


def _stops(group: Result, route: Route) -> Iterator[Stop]:
    for number, (place, leg) in enumerate(zip(route.stops, route.arrivals, strict=True)):
        times = route.timetable[number] if route.timetable else None
        yield Stop(number + 1, place, matches_at(group, place, times), leg, times)
