"""From a geometry's text to one latitude and longitude."""

import re
from functools import cache
from typing import Any

import numpy as np
import shapely

from recoskq import DataError
from recoskq.toolkit import quoted
from recoskq_osm import middles
from recoskq_rdf.shape_depth import is_too_deep

Position = tuple[float, float]  # (lat, lon), or (y, x) on planar data

_WKT = re.compile(r"(?s)(?:<([^>]*)>|SRID=(\d+);)?\s*(.*)", re.IGNORECASE)
_GML_NUMBERS = re.compile(r"<(?:\w+:)?(?:pos|posList|coordinates)\b[^>]*>([^<]*)")
_GML_SYSTEM = re.compile(r"""srsName=["']([^"']*)""")
_GML_HEIGHTS = re.compile(r"""srsDimension=["']3""")

# WGS 84, and the European datum that is within a metre of it. EPSG puts the latitude first.
_DEGREES = re.compile(r"(?i)epsg.*\D(4326|4258|4979)$")
_LONGITUDE_FIRST = re.compile(r"(?i)^$|CRS:?84h?$")


def number(text: str) -> float:
    """A coordinate has no thousands, so a comma is its decimal mark."""
    return float(text.replace(",", ".").replace("−", "-"))


def of_pairs(text: str, planar: bool) -> Position:
    """One `lat lon` pair or a row of them, as in GeoRSS and schema.org's shapes."""
    lon, lat = _inside(_outline(_numbers(text).reshape(-1, 2)[:, ::-1]), degrees=not planar)
    return lat, lon


def of_circle(text: str, planar: bool) -> Position:
    lat, lon, _ = _numbers(text).tolist()
    return lat, lon


def of_box(text: str, planar: bool) -> Position:
    south, west, north, east = _numbers(text).tolist()
    lon = (west + east) / 2
    return (south + north) / 2, lon if planar or west <= east else lon % 360 - 180


def of_wkt(text: str, planar: bool) -> Position:
    system, srid, shape = _WKT.findall(text)[0]
    # PostGIS writes x first, whatever the system's own order.
    return _placed(shapely.from_wkt(_shallow(shape)), f"EPSG:{srid}" if srid else system, bool(srid), planar)


def of_geojson(text: str, planar: bool) -> Position:
    return _placed(shapely.from_geojson(_shallow(text)), "", True, planar)


def of_gml(text: str, planar: bool) -> Position:
    parts, system = _GML_NUMBERS.findall(text) or [""], "".join(_GML_SYSTEM.findall(text)[:1])
    numbers = _numbers(parts[0])
    points = numbers.reshape(-1, 3 if len(numbers) == 3 or _GML_HEIGHTS.search(text) else 2)
    # Only GML 3's forms of a system's name follow its own order of axes.
    return _placed(_outline(points[:, :2]), system, not re.match("urn:|.*/def/crs/", system), planar)


def _shallow(shape: str) -> str:
    if is_too_deep(shape):
        raise ValueError("The shape is nested too deeply.")
    return shape


def _numbers(text: str) -> Any:
    return np.array(text.replace(",", " ").replace(";", " ").split(), float)


def _outline(points: Any) -> Any:
    closed = len(points) > 3 and (points[0] == points[-1]).all()
    return (shapely.Polygon if closed else shapely.LineString if len(points) > 1 else shapely.MultiPoint)(points)


def _placed(shape: Any, system: str, x_first: bool, planar: bool) -> Position:
    if _DEGREES.search(system):
        shape = shape if x_first else shapely.transform(shape, lambda points: points[:, ::-1])
    elif not planar and not _LONGITUDE_FIRST.search(system):
        lon, lat = _transformer(system, x_first).transform(*_inside(shape, degrees=False))
        return (lat, lon) if x_first else (lon, lat)
    lon, lat = _inside(shape, degrees=not planar)
    return lat, lon


def _inside(shape: Any, degrees: bool) -> tuple[float, float]:
    """A point of the shape, near its middle."""
    if shape.is_empty:
        raise ValueError("The shape is empty.")
    west, south, east, north = shape.bounds
    if (west, south) == (east, north):
        return west, south
    wraps = degrees and -180 <= west < east - 180 <= 0
    if wraps:
        shape = shapely.transform(
            shape, lambda points: np.where(points[:, :1] < 0, points + np.array([360, 0]), points)
        )
    x, y = middles(np.array([shape]))[0].tolist()
    return x - 360 * (wraps and x > 180), y


@cache
def _transformer(system: str, x_first: bool) -> Any:
    try:
        import pyproj
    except ImportError:
        raise DataError(f"Positions in {quoted(system)} need pyproj. Install it with: pip install pyproj") from None
    try:
        return pyproj.Transformer.from_crs(system, "EPSG:4326", always_xy=x_first)
    except pyproj.exceptions.ProjError:
        raise DataError(
            f"The coordinate system {quoted(system)} is not known. Export the geometries in WGS 84, "
            "or add --planar to take their numbers as they are."
        ) from None
