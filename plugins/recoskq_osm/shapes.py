"""One point for a shape: inside it if it is an area, and on it otherwise. Every reader places shapes so."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray

LonLat = tuple[float, float]
Lines = Sequence[Sequence[LonLat]]


def middles(shapes: NDArray[Any]) -> NDArray[np.float64]:
    """An `(x, y)` for each shape, or NaN for one that is empty or None."""
    points = np.where(shapely.is_empty(shapes), np.array(None), shapes)
    kinds = shapely.get_type_id(points)
    lines, others = np.isin(kinds, (1, 2, 5)), np.isin(kinds, (3, 4, 6, 7))
    with np.errstate(invalid="ignore"):
        points[lines] = shapely.line_interpolate_point(points[lines], 0.5, normalized=True)
        areas = shapely.make_valid(points[others])
        centres = shapely.centroid(areas)
        # A C-shaped park or a building with a courtyard does not contain its own centre.
        hollow = ~shapely.intersects(areas, centres)
        centres[hollow] = shapely.point_on_surface(areas[hollow])
    points[others] = centres
    return np.column_stack([shapely.get_x(points), shapely.get_y(points)])


def shapes_of(objects: Sequence[Lines]) -> list[tuple[LonLat | None, shapely.Geometry | None]]:
    """Each object's point, and its area if it has one. An object is its lines, less any nodes that the file lacks."""
    shapes: list[tuple[LonLat | None, shapely.Geometry | None]]
    shapes = [(next((way[0] for way in ways if way), None), None) for ways in objects]
    drawn = [(number, way) for number, ways in enumerate(objects) for way in ways if len(set(way)) > 1]
    if not drawn:
        return shapes
    of_way, ways = zip(*drawn, strict=True)
    numbers, owners = np.unique(of_way, return_inverse=True)
    of_point = np.repeat(np.arange(len(ways)), list(map(len, ways)))
    lines = shapely.linestrings([point for way in ways for point in way], indices=of_point)
    outlines = shapely.multilinestrings(lines, indices=owners)
    areas = shapely.build_area(shapely.node(outlines))
    is_line = shapely.is_empty(areas)
    areas[is_line] = np.array([max(outline.geoms, key=shapely.length) for outline in outlines[is_line]], object)
    points, areas[is_line] = middles(areas).tolist(), None
    for number, (lon, lat), area in zip(numbers.tolist(), points, areas, strict=True):
        shapes[number] = (round(lon, 7), round(lat, 7)), area
    return shapes
