"""Places from an OpenStreetMap file.

Areas are put together here and not by osmium, which drops every shape that a clipped extract leaves incomplete.
"""

import itertools
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from osmium.filter import EmptyTagFilter, InvertFilter, KeyFilter, TagFilter
from osmium.osm import NODE, RELATION, WAY

from recoskq import Annex, DataError, Intake, Places, Report
from recoskq_osm import kinds
from recoskq_osm.doubles import Drawn, bridge_parts, doubles, merged
from recoskq_osm.file import OsmFile, Way, nodes_of, opened, position_of, tags_of
from recoskq_osm.shapes import LonLat, shapes_of
from recoskq_osm.status import FORMER_KEYS
from recoskq_osm.tags import CREDIT, Description, describe
from recoskq_osm.unnamed import PERHAPS_PRIVATE, perhaps_private
from recoskq_streets import ANNEX, Array

_TYPES = {"n": "node", "w": "way", "r": "relation"}


def read_osm(path: str, file_format: str) -> Places:
    """`file_format` is an ending that osmium knows, such as `pbf` or `osm.gz`."""
    intake = Intake(path, unit="object")
    with opened(path, Path(path).expanduser().absolute(), file_format) as file:
        found = _drawn(file, intake.report)
    for outline, nodes in doubles(found).items():
        _merge(found, [*nodes, outline], intake.report)
    for parts in bridge_parts(found):
        _merge(found, parts, intake.report)
    for id_ in perhaps_private(found):
        del found[id_]
        intake.report.skip(PERHAPS_PRIVATE, id_)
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


def _merge(found: dict[str, Drawn], ids: list[str], report: Report) -> None:
    """Makes these one place, with the id and the position of the first."""
    first, *others = ids
    found[first] = found[first]._replace(place=merged([found[id_].place for id_ in ids]))
    for id_ in others:
        del found[id_]
        report.skip("drawn twice, and merged", f"{id_} into {first}")


def _drawn(file: OsmFile, report: Report) -> dict[str, Drawn]:
    found: dict[str, Drawn] = {}
    shapes: dict[str, tuple[Description, list[int]]] = {}
    ways: dict[int, Way] = {}
    for id_, item, place in _described(file, report):
        if item.is_way():
            shapes[id_], ways[item.id] = (place, [item.id]), nodes_of(item)
        elif item.is_relation():
            shapes[id_] = place, [member.ref for member in item.members if member.type == "w"]
        elif point := position_of(item):
            found[id_] = Drawn(place, point)
        else:
            report.skip("no position", id_)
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


def _described(file: OsmFile, report: Report) -> Iterator[tuple[str, Any, Description]]:
    """Each place with its id and its object. Houses, roads, and trees and woods with no name never reach Python."""
    candidates = _any_of(
        [KeyFilter(*kinds.ANY_VALUE, *FORMER_KEYS)],
        [_having(kinds.SIGNS)],
        [KeyFilter(*kinds.NAME_KEYS), _having(kinds.SIGNS_IF_NAMED)],
    )
    # The pass over the nodes indexes them all, before the ways need their positions.
    items = itertools.chain(
        file.read(NODE | RELATION, file.locations, EmptyTagFilter(), candidates),
        file.read(WAY, candidates, file.locations),
    )
    seen = set()
    for item in items:
        id_ = f"{_TYPES[item.type_str()]}/{item.id}"
        if id_ not in seen:
            seen.add(id_)
            outcome = describe(tags_of(item))
            if isinstance(outcome, Description):
                yield id_, item, outcome
            elif outcome:
                report.skip(outcome, id_)


def _any_of(*chains: list[Any]) -> Any:
    """A filter for the objects that pass every filter of some chain: those that do not fail all the chains."""
    return InvertFilter(*(InvertFilter(*chain) for chain in chains))


def _having(terms: set[str]) -> Any:
    """A filter for the objects with any of these tags. Testing a key once is quicker than testing it for each value."""
    by_key = defaultdict(list)
    for key, _, value in (term.partition("=") for term in terms):
        by_key[key].append((key, value))
    return _any_of(*([KeyFilter(key), TagFilter(*tags)] for key, tags in by_key.items()))


def _line(nodes: Way) -> list[LonLat]:
    """The way's known positions. A ring stays closed if the file lacks its first node."""
    line = [point for _, point in nodes if point]
    return [*line, line[0]] if line and nodes[0][0] == nodes[-1][0] else line
