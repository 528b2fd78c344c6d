"""Where a thing is: as it says itself, or as its geometry or location does."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

from shapely.errors import ShapelyError

from recoskq import DataError
from recoskq_rdf import geometry
from recoskq_rdf.geometry import Position
from recoskq_rdf.things import Thing

# In each list, the first that a thing has counts.
_LATITUDES, _LONGITUDES = ("latitude", "lat"), ("longitude", "long", "lon", "lng")
_SHAPES = {
    **dict.fromkeys(("lat_long", "point"), geometry.of_pairs),
    **dict.fromkeys(("centroid", "asWKT", "P625", "geometry", "hasGeometry"), geometry.of_wkt),
    "asGeoJSON": geometry.of_geojson,
    "asGML": geometry.of_gml,
    "circle": geometry.of_circle,
    **dict.fromkeys(("polygon", "line"), geometry.of_pairs),
    "box": geometry.of_box,
}
GEOMETRIES = ("geo", "geoMidpoint", "hasCentroid", "hasDefaultGeometry", "defaultGeometry", "hasGeometry", "geometry")
LOCATIONS = ("isLocatedAt", "location", "hasLocation", "spatial", "address")
PROPERTIES = {*_LATITUDES, *_LONGITUDES, *_SHAPES, *GEOMETRIES, *LOCATIONS}

# The middle of one of these says little of where a place in it is.
_AREA = re.compile(
    "City|Town|Village|Settlement|PopulatedPlace|Municipality|Commune|(City)?District|County|Department|Province|State"
    "|Country|Continent|(Administrative)?Region|AdministrativeArea"
)

_MOST_LINKS = 3

# Positions within this many degrees, about 100 m, are two ways to write one.
_SAME = 0.001


class Found(NamedTuple):
    position: Position
    path: str  # the properties that lead to it
    several: bool = False  # whether the thing is said to be elsewhere too


def _is_area(thing: Thing) -> bool:
    return any(map(_AREA.fullmatch, thing.kinds))


class Locator:
    def __init__(self, planar: bool) -> None:
        self._planar = planar
        self._known: dict[tuple[Thing, int], Found | str | None] = {}

    def find(self, thing: Thing, links: int = _MOST_LINKS) -> Found | str | None:
        """The position, or the reason why it cannot be used, or None if nothing is said of it."""
        if PROPERTIES.isdisjoint(thing.texts) and PROPERTIES.isdisjoint(thing.links):
            return None
        if (thing, links) not in self._known:
            self._known[thing, links] = self._first_usable(thing, links)
        return self._known[thing, links]

    def _first_usable(self, thing: Thing, links: int) -> Found | str | None:
        fault = None
        for results in self._sources(thing, links):
            if usable := sorted(result for result in results if isinstance(result, Found)):
                apart = any(each.several or math.dist(each.position, usable[0].position) > _SAME for each in usable)
                return usable[0]._replace(several=apart)
            fault = fault or next(filter(None, results), None)
        return fault

    def _sources(self, thing: Thing, links: int) -> Iterator[list[Found | str | None]]:
        """What each way to give a position yields, the most direct first."""
        if thing.said(*_LATITUDES, *_LONGITUDES):
            yield [self._coordinates(thing)]
        for name in _SHAPES:
            if name in thing.texts:
                yield [self._shape(name, text.words) for text in thing.texts[name]]
        for name in (*GEOMETRIES, *LOCATIONS) if links else ():
            if name in thing.links:
                results = [
                    "located only by its town or region" if _is_area(other) else self.find(other, links - 1)
                    for other in thing.links[name]
                ]
                yield [r._replace(path=f"{name}/{r.path}") if isinstance(r, Found) else r for r in results]

    def _coordinates(self, thing: Thing) -> Found | str:
        try:
            axes = [[geometry.number(text.words) for text in thing.said(*names)] for names in (_LATITUDES, _LONGITUDES)]
        except ValueError:
            return "a coordinate is not a number"
        if not all(axes):
            return "only one coordinate"
        # RDF keeps no order, so nothing says which latitude goes with which longitude.
        if min(max(axis) - min(axis) for axis in axes) > _SAME:
            return "several latitudes and longitudes"
        path = next(name for name in _LATITUDES if thing.said(name))
        return self._checked(Found((axes[0][0], axes[1][0]), path, any(max(a) - min(a) > _SAME for a in axes)))

    def _shape(self, name: str, text: str) -> Found | str:
        try:
            return self._checked(Found(_SHAPES[name](text, self._planar), name))
        except DataError:
            raise
        except (ValueError, ShapelyError, NotImplementedError):
            return "a geometry that cannot be read"

    def _checked(self, found: Found) -> Found | str:
        lat, lon = found.position
        if self._planar:
            return found if math.isfinite(lat + lon) else "a coordinate is not a number"
        if lat == lon == 0:
            return "0,0 in place of a position"
        return found if abs(lat) <= 90 and abs(lon) <= 180 else "not a latitude and longitude in degrees"
