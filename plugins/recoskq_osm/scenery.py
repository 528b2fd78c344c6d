"""The water, parks, buildings and railways of an OpenStreetMap file, for a map to draw."""

import functools
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np
import shapely
from osmium.filter import KeyFilter, TagFilter
from osmium.osm import NODE, RELATION

from recoskq.toolkit import Scenery
from recoskq_osm import opl
from recoskq_osm.file import OsmFile, any_of, having, tags_of
from recoskq_osm.kinds import Tags
from recoskq_osm.outlines import area_within, is_flooding, sea_beside
from recoskq_streets import Array

# An object with several of these tags has the first one's kind.
_TAGS = {
    "coast": "natural=coastline",
    "water": "natural=water waterway=riverbank waterway=dock landuse=reservoir landuse=basin",
    "pier": "man_made=pier man_made=breakwater",
    "sand": "natural=beach natural=sand",
    "wood": "natural=wood landuse=forest",
    "park": "leisure=park leisure=garden leisure=common leisure=golf_course leisure=pitch landuse=grass "
    "landuse=recreation_ground landuse=village_green landuse=cemetery landuse=allotments",
    "river": "waterway=river waterway=canal",
    "stream": "waterway=stream",
    "rail": "railway=rail railway=light_rail railway=narrow_gauge railway=subway railway=funicular",
}
_KIND_OF_TAG = {tag: kind for kind, tags in _TAGS.items() for tag in tags.split()}
_LINES = {"coast", "river", "stream", "rail"}

_KEYS = "|".join(sorted({tag.partition("=")[0] for tag in _KIND_OF_TAG} | {"building", "tunnel", "location", "layer"}))
_TELLING = re.compile(rf",(?:{_KEYS})=[^,]*")


class _Shapes(NamedTuple):
    kinds: list[str]
    names: list[str]
    counts: Array
    points: Array  # longitude first
    holes: Array

    @classmethod
    def joined(cls, parts: list["_Shapes"]) -> "_Shapes":
        kinds, names, *arrays = zip(*parts, strict=True)
        return cls(list(chain(*kinds)), list(chain(*names)), *map(np.concatenate, arrays))

    def only(self, chosen: Array) -> "_Shapes":
        rows = np.flatnonzero(chosen).tolist()
        kinds, names = [self.kinds[row] for row in rows], [self.names[row] for row in rows]
        return _Shapes(kinds, names, self.counts[chosen], self.points[chosen.repeat(self.counts)], self.holes[chosen])

    def are(self, kind: str) -> Array:
        return np.fromiter(map(kind.__eq__, self.kinds), bool, len(self.kinds))


def read_scenery(file: OsmFile) -> Scenery:
    drawn = any_of([KeyFilter("building")], [having(set(_KIND_OF_TAG))])
    members: dict[int, tuple[str, list[int]]] = {}
    # The nodes pass only to be remembered.
    for item in file.read(NODE | RELATION, file.locations, TagFilter(("type", "multipolygon")), drawn):
        if item.is_relation() and (kind := _kind(tags_of(item))) and kind not in _LINES:
            members[item.id] = kind, [member.ref for member in item.members if member.type == "w"]
    ways = _Shapes.joined([_of_ways(batch) for batch in opl.ways(file, [drawn])])
    houses = ways.points[(ways.counts.cumsum() - 1)[ways.are("building")]]
    areas = defaultdict(list)
    for kind, area, is_whole in _multipolygons(file, list(members.values())):
        if is_whole or kind != "water" or not is_flooding(area, houses):
            areas[kind].append(area)
    if (is_coast := ways.are("coast")).any():
        coasts = ways.only(is_coast)
        box = file.box or (*ways.points.min(axis=0), *ways.points.max(axis=0))
        areas["water"] += [
            sea for sea in sea_beside(_lines(coasts.counts, coasts.points), box) if not is_flooding(sea, houses)
        ]
        ways = ways.only(~is_coast)
    shapes = _Shapes.joined([ways, *(_of_areas(kind, own) for kind, own in areas.items() if own)])
    return Scenery.of(shapes.kinds, shapes.counts, shapes.points[:, ::-1], holes=shapes.holes, names=shapes.names)


def _kind(tags: Tags) -> str | None:
    """None for what is not drawn, such as anything under the ground."""
    if tags.get("location") == "underground" or tags.get("tunnel", "no") != "no":
        return None
    if tags.get("building", "no") != "no":
        return None if tags.get("layer", "").startswith("-") else "building"
    kinds = {_KIND_OF_TAG.get(f"{key}={value}") for key, value in tags.items()}
    return next((kind for kind in _TAGS if kind in kinds), None)


@functools.lru_cache(1 << 12)
def _kind_of_telling(tags: str) -> str | None:
    return _kind(opl.tags_in(tags))


@functools.lru_cache(1 << 12)
def _kind_in(tags: str) -> str:
    """Many buildings have just the same tags, and nearly all have the same telling ones."""
    return _kind_of_telling("".join(_TELLING.findall(tags))) or ""


def _of_ways(ways: opl.Ways) -> _Shapes:
    kinds = list(map(_kind_in, ways.tags))
    is_line = np.array([kind in _LINES for kind in kinds], bool)
    # An open way with an area's tag is a part of a multipolygon, or a pier that is drawn as a line.
    drawn = np.flatnonzero(is_line | (np.fromiter(map(bool, kinds), bool) & ways.nodes.are_rings()))
    owners, counts, points = _pieces(ways.nodes.take(drawn), is_line[drawn])
    rows = drawn[owners].tolist()
    # Any other name would be a place's, and would stay on the map when the place is removed.
    names = [opl.tags_in(ways.tags[row]).get("name", "") if kinds[row] == "river" else "" for row in rows]
    return _Shapes([kinds[row] for row in rows], names, counts, points, np.zeros(len(rows), bool))


def _pieces(nodes: opl.Nodes, is_line: Array) -> tuple[Array, Array, Array]:
    """Each piece's way and its count of points, and those points. Where the file lacks a node, a line is cut.

    A ring takes the short cut instead, which runs along the edge of a clipped extract.
    """
    points, of_point = nodes.points, nodes.owners()
    is_placed = np.isfinite(points[:, 0])
    begins = (np.diff(of_point, prepend=-1) > 0) | (~is_placed & is_line[of_point])
    pieces, owners = begins.cumsum() - 1, of_point[begins]
    counts = np.bincount(pieces[is_placed], minlength=len(owners))
    is_kept = counts >= np.where(is_line[owners], 2, 3)
    return owners[is_kept], counts[is_kept], points[is_placed & is_kept[pieces]]


def _multipolygons(
    file: OsmFile, relations: list[tuple[str, list[int]]]
) -> Iterator[tuple[str, shapely.Geometry, bool]]:
    """Each one's kind and area, and whether the file has all of its outline."""
    lines = defaultdict(list)
    for batch in opl.ways_by_id(file, {way for _, ways in relations for way in ways}):
        owners, counts, points = _pieces(batch.nodes, np.ones(len(batch.ids), bool))
        for owner, line in zip(owners.tolist(), _lines(counts, points), strict=True):
            lines[batch.ids[owner]].append(line)
    for kind, ways in relations:
        if outline := [line for way in dict.fromkeys(ways) for line in lines.get(way, ())]:
            yield kind, *area_within(outline)


def _lines(counts: Array, points: Array) -> Array:
    numbers = np.arange(len(counts)).repeat(counts)
    return np.asarray(shapely.linestrings(points, indices=numbers) if len(numbers) else [], object)


def _of_areas(kind: str, areas: list[shapely.Geometry]) -> _Shapes:
    rings, polygons = shapely.get_rings(shapely.get_parts(areas), return_index=True)
    counts, holes = shapely.get_num_coordinates(rings), np.diff(polygons, prepend=-1) == 0
    return _Shapes([kind] * len(rings), [""] * len(rings), counts, shapely.get_coordinates(rings), holes)
