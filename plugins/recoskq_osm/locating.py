"""A point for each node, way or relation.

Areas are put together here and not by osmium, which drops every shape that a clipped extract leaves incomplete.
"""

from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

import shapely

from recoskq_osm.file import OsmFile, Way, nodes_of, position_of
from recoskq_osm.shapes import LonLat, shapes_of

About = TypeVar("About")


def located(
    file: OsmFile, objects: Iterable[tuple[str, Any, About]]
) -> Iterator[tuple[str, About, LonLat | None, shapely.Geometry | None]]:
    """From each object's id, the object and anything about it: the id, that thing, its point and its area."""
    shapes: dict[str, tuple[About, list[int]]] = {}
    ways: dict[int, Way] = {}
    for id_, item, about in objects:
        if item.is_way():
            shapes[id_], ways[item.id] = (about, [item.id]), nodes_of(item)
        elif item.is_relation():
            shapes[id_] = about, [member.ref for member in item.members if member.type == "w"]
        else:
            yield id_, about, position_of(item), None
    members = {way for _, of_shape in shapes.values() for way in of_shape}
    ways |= {way.id: nodes_of(way) for way in file.ways(members - ways.keys(), file.locations)}
    lines = {way: _line(nodes) for way, nodes in file.completed(ways).items()}
    drawings = shapes_of([[lines[way] for way in of_shape if way in lines] for _, of_shape in shapes.values()])
    for (id_, (about, _)), (point, area) in zip(shapes.items(), drawings, strict=True):
        yield id_, about, point, area


def _line(nodes: Way) -> list[LonLat]:
    """The way's known positions. A ring stays closed if the file lacks its first node."""
    line = [point for _, point in nodes if point]
    return [*line, line[0]] if line and nodes[0][0] == nodes[-1][0] else line
