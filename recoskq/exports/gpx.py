"""GPX 1.1. Each group has waypoints, a route for a device to navigate, and a track with a segment for each leg.

Where several people meet, each one's way there and way home is a route and a track of its own.
"""

import datetime
from collections.abc import Iterable, Iterator
from decimal import Decimal
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from recoskq.errors import QueryError
from recoskq.exports.instants import in_utc, zone_at_start
from recoskq.exports.render import route_line, title, unmatched_text
from recoskq.exports.stops import OwnWay, Tour, tours
from recoskq.exports.timetable import clock_text, end_title, times_text
from recoskq.geometry.ways import Coordinates
from recoskq.results import Result
from recoskq.routes.route import Leg, coordinates
from recoskq.text import printable

# With the control characters, these are all that XML forbids.
_NONCHARACTERS = {0xFFFE: "\\ufffe", 0xFFFF: "\\uffff"}


def to_gpx(answer: Result) -> str:
    if answer.planar:
        raise QueryError("GPX holds latitudes and longitudes, and this data is planar. Use GeoJSON or CSV instead.")
    root = Element("gpx", version="1.1", creator="recoskq", xmlns="http://www.topografix.com/GPX/1/1")
    credit, groups = answer.credit, list(tours(answer))
    # With no route to describe, the file itself says why.
    why_empty = "" if groups else unmatched_text(answer)
    if credit or why_empty:
        metadata = _filled(SubElement(root, "metadata"), desc=why_empty)
        if credit:
            SubElement(metadata, "copyright", author=_text(credit))
    # The schema fixes the order of elements, here and within each.
    for tour in groups:
        for position, about in [*_waypoints(tour), *(_home(tour, way) for way in tour.ways_home)]:
            _point(root, "wpt", position, **about, src=credit, type=tour.name)
    ways_there = [list(tour.ways_there) for tour in groups]
    for tour, ways in zip(groups, ways_there, strict=True):
        route = _filled(SubElement(root, "rte"), **_about_route(tour))
        if len(tour.answer.origins) == 1:
            _point(route, "rtept", tour.answer.origins[0], time=_time(tour, tour.route.depart), name="Start")
        for position, about in _waypoints(tour):
            # Many devices import a route without the waypoints, so a trip's points repeat their times.
            described = about["desc"] if tour.route.timetable else None
            _point(route, "rtept", position, time=about["time"], name=about["name"], desc=described)
        for way in ways:
            route, first = _filled(SubElement(root, "rte"), **_about_way(tour, way, "there")), tour.stops[0].place
            _point(route, "rtept", way.position, time=_time(tour, tour.route.depart), name=f"The start of {way.person}")
            _point(route, "rtept", coordinates(first), time=_time(tour, way.arrive), name=title(first))
        for way in tour.ways_home:
            route, last = _filled(SubElement(root, "rte"), **_about_way(tour, way, "home")), tour.stops[-1]
            left = _time(tour, last.times.leave if last.times else None)
            _point(route, "rtept", coordinates(last.place), time=left, name=title(last.place))
            _point(route, "rtept", way.position, **_home(tour, way)[1])
    for tour, ways in zip(groups, ways_there, strict=True):
        _track(root, tour.route.legs, _about_route(tour))
        for way in ways:
            _track(root, [way.leg], _about_way(tour, way, "there"))
        for way in tour.ways_home:
            _track(root, [way.leg], _about_way(tour, way, "home"))
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'


def _waypoints(tour: Tour) -> Iterator[tuple[Coordinates, dict[str, str | None]]]:
    route = tour.route
    for stop in tour.stops:
        time, why = _time(tour, stop.times.arrive if stop.times else None), f"{stop.keywords}: {stop.matched_by}"
        described = f"{times_text(route, stop.times)} {why}" if stop.times else why
        yield (
            coordinates(stop.place),
            {"time": time, "name": title(stop.place), "cmt": stop.place.id, "desc": described},
        )
    if end := route.end:
        name, id_ = f"End: {end_title(end)}", end.place.id if end.place else None
        described = f"Arrive {clock_text(route, route.finish)}." if route.finish else ""
        yield end.position, {"time": _time(tour, route.finish), "name": name, "cmt": id_, "desc": described}


def _home(tour: Tour, way: OwnWay) -> tuple[Coordinates, dict[str, str | None]]:
    described = f"Arrive {clock_text(tour.route, way.arrive)}." if way.arrive else None
    return way.position, {"time": _time(tour, way.arrive), "name": f"End: the start of {way.person}", "desc": described}


def _time(tour: Tour, local: datetime.datetime | None) -> str | None:
    """GPX's times are in UTC."""
    zone = local and zone_at_start(tour.answer)
    return in_utc(local, zone).isoformat().replace("+00:00", "Z") if local and zone else None


def _about_route(tour: Tour) -> dict[str, str | None]:
    described = ". ".join(filter(None, [route_line(tour.route, metres=True), unmatched_text(tour.answer)]))
    return {"name": tour.name, "desc": described, "src": tour.answer.credit}


def _about_way(tour: Tour, way: OwnWay, direction: str) -> dict[str, str | None]:
    return {"name": f"{tour.name}: the way {direction} of {way.person}", "src": tour.answer.credit}


def _track(root: Element, legs: Iterable[Leg], about: dict[str, str | None]) -> None:
    if ways := [leg.geometry for leg in legs if leg.geometry]:
        track = _filled(SubElement(root, "trk"), **about)
        for way in ways:
            segment = SubElement(track, "trkseg")
            for position in way:
                _point(segment, "trkpt", position)


def _point(parent: Element, tag: str, position: Coordinates, **texts: str | None) -> None:
    lat, lon = position
    # The schema has no longitude 180, and no exponents.
    lat_text, lon_text = (f"{Decimal(str(degrees)):f}" for degrees in (lat, -180.0 if lon == 180 else lon))
    _filled(SubElement(parent, tag, lat=lat_text, lon=lon_text), **texts)


def _filled(element: Element, **texts: str | None) -> Element:
    for tag, text in texts.items():
        if text:
            SubElement(element, tag).text = _text(text)
    return element


def _text(text: str) -> str:
    return printable(text).translate(_NONCHARACTERS)
