"""One point for a way or a relation: inside it if it is an area, and on it otherwise."""

from collections.abc import Sequence

import numpy as np
import shapely

LonLat = tuple[float, float]
Lines = Sequence[Sequence[LonLat]]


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
    points, is_line = shapely.centroid(areas), shapely.is_empty(areas)
    # A C-shaped park or a building with a courtyard does not contain its own centre.
    is_hollow = ~is_line & ~shapely.contains(areas, points)
    points[is_hollow] = shapely.point_on_surface(areas[is_hollow])
    longest = np.array([max(outline.geoms, key=shapely.length) for outline in outlines[is_line]], object)
    points[is_line], areas[is_line] = shapely.line_interpolate_point(longest, 0.5, normalized=True), None
    for number, (lon, lat), area in zip(numbers.tolist(), shapely.get_coordinates(points).tolist(), areas, strict=True):
        shapes[number] = (round(lon, 7), round(lat, 7)), area
    return shapes
