"""One point for a way or a relation: inside it if it is an area, and on it otherwise."""

from collections.abc import Sequence

import shapely

LonLat = tuple[float, float]


def point_of(ways: Sequence[Sequence[LonLat]]) -> LonLat | None:
    """`ways` are the lines of one object, less any nodes that the file lacks. None if it lacks all."""
    lines = [shapely.linestrings(way) for way in ways if len(set(way)) > 1]
    if not lines:
        return next((way[0] for way in ways if way), None)
    area = shapely.build_area(shapely.node(shapely.multilinestrings(lines)))
    if area.is_empty:
        point = max(lines, key=shapely.length).interpolate(0.5, normalized=True)
    else:
        # A C-shaped park or a building with a courtyard does not contain its own centre.
        centre = area.centroid
        point = centre if area.contains(centre) else area.point_on_surface()
    return round(point.x, 7), round(point.y, 7)
