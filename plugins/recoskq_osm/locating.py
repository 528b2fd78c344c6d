"""A point for each node, way or relation.

Areas are put together here and not by osmium, which drops every shape that a clipped extract leaves incomplete.
"""

from collections.abc import Iterable, Iterator
from itertools import chain, pairwise
from typing import TypeVar

import numpy as np
import shapely

from recoskq.toolkit import offsets_of
from recoskq_osm import opl
from recoskq_osm.file import OsmFile
from recoskq_osm.shapes import LonLat, shapes_of

About = TypeVar("About")

# Shapes are put together this many at a time, which bounds the memory.
_AT_ONCE = 1 << 10


def located(
    file: OsmFile, objects: Iterable[tuple[str, str, About]]
) -> Iterator[tuple[str, About, LonLat | None, shapely.Geometry | None]]:
    """From each object's id, its shape as OPL and anything about it: the id, that thing, its point and its area."""
    shapes: dict[str, tuple[About, list[int]]] = {}
    ways: dict[int, str] = {}
    for id_, shape, about in objects:
        if id_.startswith("node/"):
            yield id_, about, opl.position_in(shape), None
        elif id_.startswith("relation/"):
            shapes[id_] = about, opl.ways_in(shape)
        else:
            way = int(id_.removeprefix("way/"))
            shapes[id_] = about, [way]
            if shape != "N":
                ways[way] = shape
    members = {way for _, of_shape in shapes.values() for way in of_shape}
    own = opl.Ways(list(ways), [""] * len(ways), opl.Nodes.of(list(ways.values())))
    batches = chain(opl.completed(file, [own]), opl.ways_by_id(file, members - ways.keys()))
    lines = {way: line for batch in batches for way, line in zip(batch.ids, _lines(batch.nodes), strict=True)}
    objects_lines = [[lines[way] for way in of_shape if way in lines] for _, of_shape in shapes.values()]
    drawings = chain.from_iterable(
        shapes_of(objects_lines[first : first + _AT_ONCE]) for first in range(0, len(shapes), _AT_ONCE)
    )
    for (id_, (about, _)), (point, area) in zip(shapes.items(), drawings, strict=True):
        yield id_, about, point, area


def _lines(nodes: opl.Nodes) -> Iterator[list[LonLat]]:
    """Each way's known positions. A ring stays closed if the file lacks its first node."""
    is_placed = np.isfinite(nodes.points[:, 0])
    points = list(zip(*nodes.points[is_placed].T.tolist(), strict=True))
    ends = pairwise(offsets_of(is_placed)[nodes.offsets].tolist())
    for (start, stop), is_ring in zip(ends, nodes.are_rings().tolist(), strict=True):
        line = points[start:stop]
        yield line + line[:1] if is_ring else line
