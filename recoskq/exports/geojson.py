"""GeoJSON, as RFC 7946 has it: longitude first, and lines cut at the antimeridian."""

import math
from collections.abc import Iterable, Iterator
from typing import Any

from recoskq.exports.render import unmatched_text
from recoskq.exports.stops import Tour, tours
from recoskq.exports.timetable import end_title
from recoskq.geometry.ways import Coordinates
from recoskq.results import Result
from recoskq.routes.route import Leg, coordinates, finite, time_text

Json = dict[str, Any]
Line = list[list[float]]


def to_geojson(answer: Result) -> Json:
    return {
        "type": "FeatureCollection",
        # The older specification's way to say that these are not degrees.
        **({"crs": None} if answer.planar else {}),
        "status": answer.status,
        "cost": answer.cost,
        "unmatched": [unmatched.to_dict() for unmatched in answer.unmatched],
        "warnings": list(answer.warnings),
        "credit": answer.credit,
        "features": [feature for tour in tours(answer) for feature in _features(tour, answer.planar)],
    }


def _features(tour: Tour, planar: bool) -> Iterator[Json]:
    def feature(kind: str, shape: str, where: object, **properties: object) -> Json:
        # A GIS drops all but the features' properties on import, so each feature carries the credit.
        properties = {"kind": kind, "alternative": tour.alternative, **properties, "credit": tour.answer.credit}
        return {"type": "Feature", "geometry": {"type": shape, "coordinates": where}, "properties": properties}

    for stop in tour.stops:
        yield feature(
            "stop",
            "Point",
            _x_first(coordinates(stop.place), planar),
            stop=stop.number,
            id=stop.place.id,
            name=stop.place.name,
            keywords=stop.keywords,
            matched_by=stop.matched_by,
            distance=stop.matches[0].distance,
            leg_length=stop.leg and finite(stop.leg.length),
            leg_seconds=stop.leg and stop.leg.seconds,
            **stop.schedule,
        )
    if end := tour.route.end:
        yield feature(
            "end",
            "Point",
            _x_first(end.position, planar),
            id=end.place and end.place.id,
            name=end_title(end),
            leg_length=finite(tour.route.legs[-1].length),
            leg_seconds=tour.route.legs[-1].seconds,
            arrive=time_text(tour.route.finish),
        )
    for way in tour.ways_home:
        yield feature(
            "end",
            "Point",
            _x_first(way.position, planar),
            id=None,
            name="the start",
            person=way.person,
            leg_length=finite(way.leg.length),
            leg_seconds=way.leg.seconds,
            arrive=time_text(way.arrive),
        )
    for kind, ways in (("way_there", tour.ways_there), ("way_home", tour.ways_home)):
        for person, _, leg, _ in ways:
            if lines := _lines([leg], planar):
                yield feature(kind, *_shape(lines), person=person, length=finite(leg.length), seconds=leg.seconds)
    if lines := _lines(tour.route.legs, planar):
        yield feature(
            "route",
            *_shape(lines),
            name=tour.name,
            length=finite(tour.route.length),
            seconds=tour.route.seconds,
            status=tour.answer.status,
            cost=tour.answer.cost,
            **(_trip_properties(tour) if tour.route.timetable else {}),
        )


def _trip_properties(tour: Tour) -> Json:
    return {
        "depart": time_text(tour.route.depart),
        "finish": time_text(tour.route.finish),
        "unmatched": unmatched_text(tour.answer) or None,
    }


def _x_first(position: Coordinates, planar: bool) -> list[float]:
    return list(position if planar else position[::-1])


def _shape(lines: list[Line]) -> tuple[str, object]:
    return ("LineString", lines[0]) if len(lines) == 1 else ("MultiLineString", lines)


def _lines(legs: Iterable[Leg], planar: bool) -> list[Line]:
    """The legs as one line, or several if one has no way or crosses the antimeridian."""
    lines: list[Line] = [[]]
    for leg in legs:
        if not leg.geometry:
            lines.append([])
        for position in leg.geometry:
            point = _x_first(position, planar)
            if lines[-1] and not planar and abs(point[0] - lines[-1][-1][0]) > 180:
                edge, lat = _crossing(lines[-1][-1], point)
                _extend(lines[-1], [edge, lat])
                lines.append([[-edge, lat]])
            _extend(lines[-1], point)
    return [line for line in lines if len(line) > 1]


def _extend(line: Line, point: list[float]) -> None:
    if line[-1:] != [point]:
        line.append(point)


def _crossing(start: list[float], end: list[float]) -> tuple[float, float]:
    """The point where a step leaves the map: at the longitude 180 or -180."""
    edge = math.copysign(180.0, start[0])
    width = end[0] + 2 * edge - start[0]
    share = (edge - start[0]) / width if width else 0.0
    return edge, start[1] + share * (end[1] - start[1])
