"""Places from an OpenStreetMap file.

Areas are put together here and not by osmium, which drops every shape that a clipped extract leaves incomplete.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from osmium.filter import KeyFilter, TagFilter
from osmium.osm import NODE, RELATION, WAY

from recoskq import Annex, DataError, Intake, Places, Report
from recoskq_osm.doubles import Drawn, doubles, merged
from recoskq_osm.file import OsmFile, Way, nodes_of, opened, position_of, tags_of
from recoskq_osm.shapes import LonLat, shapes_of
from recoskq_osm.tags import KINDS, Description, describe, obstacle
from recoskq_streets.network import ANNEX, Array

CREDIT = "© OpenStreetMap contributors, ODbL"

_TYPES = {"n": "node", "w": "way", "r": "relation"}


def read_osm(path: str, file_format: str) -> Places:
    """`file_format` is an ending that osmium knows, such as `pbf` or `osm.gz`."""
    intake = Intake(path, unit="object")
    with opened(path, Path(path).expanduser().absolute(), file_format) as file:
        found = _drawn(file, intake.report)
    for outline, (node, *others) in doubles(found).items():
        place = merged([found[id_].place for id_ in (node, *others, outline)])
        found[node] = found[node]._replace(place=place)
        for id_ in (*others, outline):
            del found[id_]
            intake.report.skip("drawn twice, and merged", f"{id_} into {node}")
    if not found:
        advice = "Use an extract that keeps amenities, shops and the like."
        raise DataError(" ".join([f"{path!r} has no places.", advice, *intake.report.losses()]))
    places = [drawn.place for drawn in found.values()]
    intake.add(
        [drawn.point[::-1] for drawn in found.values()],
        [place.terms for place in places],
        ids=found,
        names=[place.name for place in places],
        attributes=[place.attributes for place in places],
    )
    return intake.finish(credit=CREDIT, annexes=[street_annex(path, file_format)])


def street_annex(path: str, file_format: str) -> Annex:
    """The file is read for its streets only when they are needed."""
    absolute = Path(path).expanduser().absolute()

    def arrays() -> dict[str, Array]:
        from recoskq_osm.streets import read_streets

        with opened(path, absolute, file_format) as file:
            return read_streets(file).to_arrays()

    return Annex(ANNEX, arrays)


def _drawn(file: OsmFile, report: Report) -> dict[str, Drawn]:
    found: dict[str, Drawn] = {}
    shapes: dict[str, tuple[Description, list[int]]] = {}
    ways: dict[int, Way] = {}
    for id_, item, place in _described(file, NODE | RELATION, report):
        if item.is_relation():
            shapes[id_] = place, [member.ref for member in item.members if member.type == "w"]
        elif point := position_of(item):
            found[id_] = Drawn(place, point)
        else:
            report.skip("no position", id_)
    for id_, item, place in _described(file, WAY, report):
        shapes[id_], ways[item.id] = (place, [item.id]), nodes_of(item)
    members = {way for _, of_shape in shapes.values() for way in of_shape}
    ways |= {way.id: nodes_of(way) for way in file.ways(members - ways.keys(), file.locations)}
    lines = {way: _line(nodes) for way, nodes in file.completed(ways).items()}
    drawings = shapes_of([[lines[way] for way in of_shape if way in lines] for _, of_shape in shapes.values()])
    for (id_, (place, _)), (point, area) in zip(shapes.items(), drawings, strict=True):
        if point is None:
            report.skip("no nodes in the file", id_)
        else:
            found[id_] = Drawn(place, point, area)
    return found


def _described(file: OsmFile, entities: Any, report: Report) -> Iterator[tuple[str, Any, Description]]:
    any_value = KeyFilter(*(key for key, values in KINDS.items() if values is None))
    some_values = TagFilter(*((key, value) for key, values in KINDS.items() for value in values or ()))
    # The first pass over the nodes indexes them all.
    passes: list[list[Any]] = [[file.locations, any_value], [some_values]]
    if entities == WAY:
        passes = [[any_value, file.locations], [some_values, file.locations]]
    seen = set()
    for filters in passes:
        for item in file.read(entities, *filters):
            id_ = f"{_TYPES[item.type_str()]}/{item.id}"
            if id_ not in seen:
                seen.add(id_)
                tags = tags_of(item)
                if place := describe(tags):
                    yield id_, item, place
                elif reason := obstacle(tags):
                    report.skip(reason, id_)


def _line(nodes: Way) -> list[LonLat]:
    """The way's known positions. A ring stays closed if the file lacks its first node."""
    line = [point for _, point in nodes if point]
    return [*line, line[0]] if line and nodes[0][0] == nodes[-1][0] else line
