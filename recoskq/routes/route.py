"""What `Answer.route` holds."""

import math
from dataclasses import dataclass
from typing import Any, Literal

from recoskq.data.places import Place

Coordinates = tuple[float, float]  # (lat, lon) or (x, y)


def coordinates(place: Place) -> Coordinates:
    return (place.x, place.y) if place.lat is None else (place.lat, place.lon)  # type: ignore[return-value]


def finite(number: float | None) -> float | None:
    """The number, or None if it is infinite, since JSON and spreadsheets have no infinity."""
    return None if number == math.inf else number


@dataclass(slots=True)
class Leg:
    """One step of a route: the way to `end` from `start`, which is None for the user's position.

    `seconds` is None if the distance implies no time. Where there is no way, `length` is infinite, and there is no time
    and no geometry.
    """

    start: Place | None
    end: Place
    length: float
    seconds: float | None
    geometry: list[Coordinates]

    def to_dict(self) -> dict[str, Any]:
        return {
            "start": self.start and self.start.id,
            "end": self.end.id,
            "length": finite(self.length),
            "seconds": self.seconds,
            "geometry": list(map(list, self.geometry)),
        }


@dataclass(slots=True)
class Route:
    """A group's stops in visiting order, with the legs between them and no way back to the start.

    Several people meet at the first stop, which then has no leg.
    """

    stops: list[Place]
    legs: list[Leg]
    length: float
    seconds: float | None
    status: Literal["optimal", "approximate"] = "optimal"

    def to_dict(self) -> dict[str, Any]:
        return {
            "status": self.status,
            "stops": [stop.id for stop in self.stops],
            "length": finite(self.length),
            "seconds": self.seconds,
            "legs": [leg.to_dict() for leg in self.legs],
        }
