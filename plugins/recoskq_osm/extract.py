"""Places from an OpenStreetMap file.

Nodes are read before ways, in a pass of their own, because Overpass writes ways first. Areas are put
together here and not by osmium, which drops every shape that a clipped extract leaves incomplete.
"""

import logging
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import osmium
from osmium.filter import IdFilter, KeyFilter, TagFilter
from osmium.osm import NODE, RELATION, WAY

from recoskq import DataError, Places
from recoskq_osm.shapes import LonLat, point_of
from recoskq_osm.tags import KINDS, Description, describe

CREDIT = "© OpenStreetMap contributors, ODbL"

# A way's nodes: each one's id, and its position if the file has it.
_Way = list[tuple[int, LonLat | None]]


def read_osm(path: str, file_format: str) -> Places:
    """`file_format` is an ending that osmium knows, such as `pbf` or `osm.gz`."""
    # An absolute path, since osmium would hand a name that looks like a URL to curl.
    file = Path(path).expanduser().absolute()
    file.open("rb").close()
    try:
        found = _Extract(osmium.io.File(str(file), file_format)).places()
    except (RuntimeError, ValueError, osmium.InvalidLocationError) as error:
        raise DataError(
            f"{path!r} cannot be read as OpenStreetMap data ({error}). Check that the file is whole, and that "
            "its name ends as its format does: .osm.pbf, .osm, .osm.gz or .osm.bz2."
        ) from None
    if unplaced := [id_ for id_, (_, point) in found.items() if point is None]:
        logging.getLogger("recoskq").warning(
            "%r: skipped %d place(s) whose nodes are all missing, such as %s.",
            path,
            len(unplaced),
            unplaced[0],
        )
    placed = {id_: (place, point) for id_, (place, point) in found.items() if point is not None}
    if not placed:
        raise DataError(f"{path!r} has no places. Use an extract that keeps amenities, shops and the like.")
    return Places(
        [point[::-1] for _, point in placed.values()],
        [place.terms for place, _ in placed.values()],
        ids=placed,
        names=[place.name for place, _ in placed.values()],
        attributes=[place.attributes for place, _ in placed.values()],
        credit=CREDIT,
    )


class _Extract:
    def __init__(self, file: osmium.io.File) -> None:
        self._file = file
        self._locations = osmium.NodeLocationsForWays(osmium.index.create_map("flex_mem"))
        self._locations.ignore_errors()

    def places(self) -> dict[str, tuple[Description, LonLat | None]]:
        found: dict[str, tuple[Description, LonLat | None]] = {}
        shapes: dict[str, tuple[Description, list[int]]] = {}
        ways: dict[int, _Way] = {}
        for item, place in self._described(NODE | RELATION):
            if item.is_node():
                found[f"node/{item.id}"] = place, _position(item)
            else:
                shapes[f"relation/{item.id}"] = (
                    place,
                    [member.ref for member in item.members if member.type == "w"],
                )
        for item, place in self._described(WAY):
            shapes[f"way/{item.id}"] = place, [item.id]
            ways[item.id] = _nodes(item)
        members = {way for _, of_shape in shapes.values() for way in of_shape}
        ways.update(self._ways(members - ways.keys(), self._locations))
        # Overpass's `out geom` writes positions into the ways themselves, and no nodes.
        ways.update(self._ways({way for way, nodes in ways.items() if not any(point for _, point in nodes)}))
        lines = self._lines(ways)
        for id_, (place, of_shape) in shapes.items():
            found[id_] = place, point_of([lines[way] for way in of_shape if way in lines])
        return found

    def _read(self, entities: Any, *filters: Any) -> Iterator[Any]:
        processor = osmium.FileProcessor(self._file, entities)
        for each in filters:
            processor.with_filter(each)
        return iter(processor)

    def _described(self, entities: Any) -> Iterator[tuple[Any, Description]]:
        """Filters run in C++, so that Python never sees the millions of streets and bare nodes."""
        any_value = KeyFilter(*(key for key, values in KINDS.items() if values is None))
        some_values = TagFilter(*((key, value) for key, values in KINDS.items() for value in values or ()))
        located = [self._locations]
        # The first pass over the nodes has indexed them all.
        for filters in ([*located, any_value], [some_values, *(located if entities == WAY else [])]):
            for item in self._read(entities, *filters):
                if not item.deleted and (place := describe(dict(item.tags))):
                    yield item, place

    def _ways(self, ids: set[int], *handlers: Any) -> dict[int, _Way]:
        if not ids:
            return {}
        # An editor gives new objects negative ids, which osmium's filter cannot hold.
        filters = [IdFilter(ids)] if min(ids) >= 0 else []
        return {way.id: _nodes(way) for way in self._read(WAY, *filters, *handlers) if way.id in ids}

    def _lines(self, ways: dict[int, _Way]) -> dict[int, list[LonLat]]:
        """Each way's known positions. Nodes with negative ids are not in osmium's index."""
        new = {node for nodes in ways.values() for node, point in nodes if node < 0 and point is None}
        late = {node.id: _position(node) for node in self._read(NODE) if node.id in new} if new else {}
        lines = {}
        for way, nodes in ways.items():
            lines[way] = line = [known for node, point in nodes if (known := point or late.get(node))]
            if line and nodes[0][0] == nodes[-1][0]:
                line.append(line[0])
        return lines


def _position(node: Any) -> LonLat | None:
    location = node.location
    return (location.lon, location.lat) if location.valid() else None


def _nodes(way: Any) -> _Way:
    return [(node.ref, _position(node)) for node in way.nodes]
