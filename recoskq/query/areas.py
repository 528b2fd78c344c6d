"""The `area` filter: a box between two corners, or a polygon."""

import functools
import json
import math
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from recoskq.data.columns import Array
from recoskq.errors import QueryError, quoted

_FORMS = "Give SOUTH,WEST,NORTH,EAST (on planar data X0,Y0,X1,Y1), or a polygon as GeoJSON, a GeoJSON file or WKT."


class Area(NamedTuple):
    """Two corners, with the axes in the positions' order; or a polygon in WKB, which has longitude or x first."""

    corners: tuple[float, ...] = ()
    polygon: bytes = b""

    def to_json(self) -> Any:
        """The corners as a list, or the polygon as GeoJSON."""
        if not self.polygon:
            return list(self.corners)
        import shapely

        return json.loads(shapely.to_geojson(shapely.from_wkb(self.polygon)))

    def holds(self, positions: Array, planar: bool) -> Array:
        """Whether each position is inside the area or on its border."""
        if self.polygon:
            return _in_polygon(self.polygon, positions if planar else positions[:, ::-1], planar)
        (first, second), (low, west, high, east) = positions.T, self.corners
        inside: Array = (first >= min(low, high)) & (first <= max(low, high))
        if not planar and (max(abs(low), abs(high)) > 90 or max(abs(west), abs(east)) > 180):
            raise QueryError(f"The area {self.corners} is not in degrees, with latitudes first. {_FORMS}")
        # A box from 179 to -179 crosses the antimeridian. One from 25 to 24 only has its corners the other way round.
        if not planar and west - east > 180:
            inside &= (second >= west) | (second <= east)
        else:
            inside &= (second >= min(west, east)) & (second <= max(west, east))
        return inside


def read_area(given: Any) -> Area:
    if isinstance(given, Area):
        return given
    try:
        if isinstance(given, str) and re.fullmatch(r"[-+\d.eE\s,;()\[\]]+", given):
            given = re.findall(r"[-+\d.eE]+", given)
        if isinstance(given, list | tuple | np.ndarray):
            corners = tuple(np.asarray(given, np.float64).ravel().tolist())
            if len(corners) != 4 or not all(map(math.isfinite, corners)):
                raise ValueError("a box needs four numbers")
            return Area(corners)
        if isinstance(given, os.PathLike) or (isinstance(given, str) and not re.match(r"\s*(\{|[A-Za-z ]+\()", given)):
            given = Path(os.path.expanduser(given)).read_text(encoding="utf-8-sig")
        return _polygon(
            given if isinstance(given, str) else json.dumps(getattr(given, "__geo_interface__", given), default=str)
        )
    except (AttributeError, LookupError, OSError, RecursionError, TypeError, ValueError) as error:
        cause = (
            "it is not GeoJSON or WKT" if isinstance(error, UnicodeError) else getattr(error, "strerror", None) or error
        )
        raise QueryError(f"The area {quoted(given)} cannot be used: {cause}. {_FORMS}") from None


@functools.lru_cache(maxsize=16)
def _polygon(text: str) -> Area:
    import shapely

    try:
        shapes = map(shapely.geometry.shape, _geometries(json.loads(text))) if "{" in text else [shapely.from_wkt(text)]
        valid = shapely.get_parts(shapely.make_valid(shapely.get_parts(list(shapes))))
        area = shapely.union_all([shape for shape in valid if shape.area > 0])
    except shapely.errors.ShapelyError as error:
        raise ValueError(error) from None
    if area.is_empty:
        raise ValueError("it has no polygon")
    return Area(polygon=area.wkb)


def _geometries(geojson: Mapping[str, Any]) -> list[Any]:
    shapes = (
        item.get("geometry") if item.get("type") == "Feature" else item for item in geojson.get("features", [geojson])
    )
    return [shape for shape in shapes if shape]


def _in_polygon(polygon: bytes, positions: Array, planar: bool) -> Array:
    import shapely

    shape, (x, y) = shapely.from_wkb(polygon), positions.T
    west, south, east, north = shape.bounds
    if not planar and (max(-south, north) > 90 or max(-west, east) > 360):
        raise QueryError(f"The area spans {shape.bounds}, which is not in degrees. Give it in WGS84, longitude first.")
    if not planar and (east > 180 or west < -180):
        # A map that is drawn across the antimeridian counts on past 180.
        x = (x - west) % 360 + west
    inside: Array = (x >= west) & (x <= east) & (y >= south) & (y <= north)
    shapely.prepare(shape)
    inside[inside] = shapely.intersects_xy(shape, x[inside], y[inside])
    return inside
