"""GPX 1.1. Each group has waypoints, a route for a device to navigate, and a track with a segment for each leg."""

from decimal import Decimal
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from recoskq.errors import QueryError
from recoskq.exports.render import route_line, title
from recoskq.exports.stops import Tour, tours
from recoskq.geometry.ways import Coordinates
from recoskq.results import Result
from recoskq.routes.route import coordinates
from recoskq.text import printable

# With the control characters, these are all that XML forbids.
_NONCHARACTERS = {0xFFFE: "\\ufffe", 0xFFFF: "\\uffff"}


def to_gpx(answer: Result) -> str:
    if answer.planar:
        raise QueryError("GPX holds latitudes and longitudes, and this data is planar. Use GeoJSON or CSV instead.")
    root = Element("gpx", version="1.1", creator="recoskq", xmlns="http://www.topografix.com/GPX/1/1")
    credit, groups = answer.credit, list(tours(answer))
    if credit:
        SubElement(SubElement(root, "metadata"), "copyright", author=_text(credit))
    # The schema fixes the order of elements, here and within each.
    for tour in groups:
        for stop in tour.stops:
            about = {"name": title(stop.place), "cmt": stop.place.id, "desc": f"{stop.keywords}: {stop.matched_by}"}
            _point(root, "wpt", coordinates(stop.place), **about, src=credit, type=tour.name)
    for tour in groups:
        route = _path(root, "rte", tour)
        if len(tour.answer.origins) == 1:
            _point(route, "rtept", tour.answer.origins[0], name="Start")
        for stop in tour.stops:
            _point(route, "rtept", coordinates(stop.place), name=title(stop.place))
    for tour in groups:
        if ways := [leg.geometry for leg in tour.route.legs if leg.geometry]:
            track = _path(root, "trk", tour)
            for way in ways:
                segment = SubElement(track, "trkseg")
                for position in way:
                    _point(segment, "trkpt", position)
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'


def _path(root: Element, tag: str, tour: Tour) -> Element:
    described = route_line(tour.route, metres=True)
    return _filled(SubElement(root, tag), name=tour.name, desc=described, src=tour.answer.credit)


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
