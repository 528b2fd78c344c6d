"""What `Answer.route` holds."""

import datetime
import math
from dataclasses import dataclass
from typing import Any, Literal

from recoskq.data.places import Place
from recoskq.geometry.ways import Coordinates


def coordinates(place: Place) -> Coordinates:
    return (place.x, place.y) if place.lat is None else (place.lat, place.lon)  # type: ignore[return-value]


def finite(number: float | None) -> float | None:
    """The number, or None if it is infinite, since JSON and spreadsheets have no infinity."""
    return None if number == math.inf else number


@dataclass(slots=True)
class Leg:
    """One step of a route: the way to `end` from `start`, which is None for the user's position.

    On a trip that has an end, the last leg leads there, and its `end` is None.

    `seconds` is None if the distance implies no time. Where there is no way, `length` is infinite, and there is no time
    and no geometry.
    """

    start: Place | None
    end: Place | None
    length: float
    seconds: float | None
    geometry: list[Coordinates]

    def to_dict(self) -> dict[str, Any]:
        return {
            "start": self.start and self.start.id,
            "end": self.end and self.end.id,
            "length": finite(self.length),
            "seconds": self.seconds,
            "geometry": list(map(list, self.geometry)),
        }


@dataclass(slots=True)
class StopTimes:
    """One stop of a trip: the wishes that it serves, and the minutes of its `stay`.

    With a departure time, the rest is filled in. Times are local, and `wait` is the minutes between arriving and the
    start of the stay. `closes` is None if the hours are unknown, or if the place is always open.
    """

    place: Place
    keywords: list[str]
    stay: float
    arrive: datetime.datetime | None = None
    wait: float | None = None
    leave: datetime.datetime | None = None
    closes: datetime.datetime | None = None
    hours: Literal["open", "unknown"] | None = None

    def to_dict(self) -> dict[str, Any]:
        return {
            "place": self.place.id,
            "keywords": list(self.keywords),
            "arrive": time_text(self.arrive),
            "wait": self.wait,
            "stay": self.stay,
            "leave": time_text(self.leave),
            "closes": time_text(self.closes),
            "hours": self.hours,
        }


@dataclass(slots=True)
class End:
    """Where a trip ends after its last stop, with the place there if the end was given as one."""

    position: Coordinates
    place: Place | None
    is_start: bool
    name: str | None = None  # of that place, or of the street, address or town that was given

    def to_dict(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "position": list(self.position),
            "place": self.place and self.place.to_dict(),
            "is_start": self.is_start,
        }


@dataclass(slots=True)
class Route:
    """A group's stops in visiting order, with the legs between them. `seconds` is the time on the way.

    Several people meet at the first stop, which then has no leg.

    Only a trip has a `timetable`, with an entry for each stop, and may come to one place twice. It may have an `end`,
    and the times at which it departs and finishes. If several people each go back to their start, it has no `end`, but
    `ways_home`: one for each of them, which is not among the legs.
    """

    stops: list[Place]
    legs: list[Leg]
    length: float
    seconds: float | None
    status: Literal["optimal", "approximate"] = "optimal"
    timetable: list[StopTimes] | None = None
    end: End | None = None
    depart: datetime.datetime | None = None
    finish: datetime.datetime | None = None
    ways_home: tuple[Leg, ...] = ()

    @classmethod
    def along(cls, stops: list[Place], legs: list[Leg], planar: bool, is_proved: bool) -> "Route":
        """The route with the totals of these legs."""
        times = [leg.seconds for leg in legs if leg.seconds is not None]
        is_timed = len(times) == len(legs) if legs else not planar
        length, seconds = math.fsum([leg.length for leg in legs]), math.fsum(times) if is_timed else None
        return cls(stops, legs, length, seconds, "optimal" if is_proved else "approximate")

    @property
    def arrivals(self) -> list[Leg | None]:
        """The leg that leads to each stop."""
        inward = [leg for leg in self.legs if leg.end]
        return [*[None] * (len(self.stops) - len(inward)), *inward]

    def to_dict(self) -> dict[str, Any]:
        described = {
            "status": self.status,
            "stops": [stop.id for stop in self.stops],
            "length": finite(self.length),
            "seconds": self.seconds,
            "legs": [leg.to_dict() for leg in self.legs],
        }
        if self.timetable is None:
            return described
        return described | {
            "depart": time_text(self.depart),
            "timetable": [entry.to_dict() for entry in self.timetable],
            "end": self.end and self.end.to_dict(),
            "finish": time_text(self.finish),
            "ways_home": [way.to_dict() for way in self.ways_home],
        }


def time_text(time: datetime.datetime | None) -> str | None:
    return time.isoformat(timespec="seconds") if time else None
