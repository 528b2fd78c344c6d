"""The streets of an OpenStreetMap file, as a network."""

import functools
import re
from collections.abc import Iterator
from itertools import compress
from typing import NamedTuple

import numpy as np
from osmium.filter import KeyFilter, TagFilter
from osmium.osm import NODE, RELATION

from recoskq.toolkit import offsets_of
from recoskq_osm import access, opl
from recoskq_osm.file import OsmFile, tags_of
from recoskq_streets import MODES, Array, Network, plain_network

_RULED = re.compile(rf",(?:{access.KEYS})=[^,]*")
_NAMED = re.compile(r",name(?::[a-z]{2,3})?=([^,]+)")


class _Street(NamedTuple):
    passes: int
    speeds: tuple[int, int, int]
    names: list[str]


def read_streets(file: OsmFile) -> Network:
    gates = file.read(NODE, file.locations, KeyFilter("barrier", "entrance"))
    barriers = {node.id: access.barred(tags_of(node)) for node in gates}
    streets: list[_Street] = []
    way_ids: list[int] = []
    parts = []
    for ways, own in _batches(file):
        is_used = np.array([street.passes for street in own], bool) & (np.diff(ways.nodes.offsets) > 1)
        ways = ways.only(is_used)
        parts.append((ways.nodes.owners() + len(streets), ways.nodes.ids, *ways.nodes.points.T))
        streets += compress(own, is_used.tolist())
        way_ids += ways.ids
    of_point, ids, lon, lat = map(np.concatenate, zip(*parts, strict=True))
    # A way is cut where the file lacks a node. A straight line over the gap might cross anything.
    is_placed = np.isfinite(lat)
    goes_on = np.append(is_placed[:-1] & is_placed[1:] & (of_point[:-1] == of_point[1:]), False)[: len(ids)]
    came = np.roll(goes_on, 1)
    starts, kept = np.flatnonzero(goes_on & ~came), np.flatnonzero(goes_on | came)
    numbers = of_point[starts].tolist()
    lines = [streets[number] for number in numbers]
    node_ids, first, nodes = np.unique(ids[kept], return_index=True, return_inverse=True)
    network = plain_network(
        np.stack([lat[kept[first]], lon[kept[first]]], axis=1),
        offsets_of(np.flatnonzero(came & ~goes_on) - starts + 1),
        nodes,
        np.array([line.passes for line in lines]),
        [(f"way/{way_ids[number]}", *streets[number].names) for number in numbers],
        planar=False,
    )
    speeds = np.array([line.speeds for line in lines]).reshape(-1, len(MODES))
    return network._replace(
        mapped=True, node_ids=node_ids, barriers=_by_node(barriers, node_ids), speeds=speeds
    ).tidied()


def _by_node(barriers: dict[int, int], node_ids: Array) -> Array:
    bits = np.zeros(len(node_ids), np.uint8)
    _, nodes, which = np.intersect1d(node_ids, np.array(list(barriers), np.int64), True, True)
    bits[nodes] = np.array(list(barriers.values()), np.uint8)[which]
    return bits


def _batches(file: OsmFile) -> Iterator[tuple[opl.Ways, list[_Street]]]:
    rules = functools.cache(_rules)

    # The ways of one street often have the same tags.
    @functools.lru_cache(1 << 14)
    def street_of(tags: str) -> _Street:
        names = list(dict.fromkeys(map(opl.unescaped, _NAMED.findall(tags))))
        return _Street(*rules("".join(_RULED.findall(tags))), names)

    outlines = dict(_outlines(file))
    for ways in opl.ways(file, [KeyFilter("highway")], [TagFilter(*access.OTHER_STREETS)]):
        streets = list(map(street_of, ways.tags))
        for way in outlines.keys() & (way for way, street in zip(ways.ids, streets, strict=True) if street.passes):
            del outlines[way]
        yield ways, streets
    for ways in opl.ways_by_id(file, set(outlines)):
        yield ways, [outlines[way] for way in ways.ids]


def _outlines(file: OsmFile) -> Iterator[tuple[int, _Street]]:
    """The rings of squares that are drawn as multipolygons, which have no tags of their own."""
    for relation in file.read(RELATION, TagFilter(("highway", "pedestrian"), ("highway", "footway"))):
        tags = tags_of(relation)
        if tags.get("type") == "multipolygon":
            names = [f"relation/{relation.id}", *filter(None, [tags.get("name")])]
            for way in (member.ref for member in relation.members if member.type == "w"):
                yield way, _Street(access.passes(tags), access.speeds(tags), names)


def _rules(ruled: str) -> tuple[int, tuple[int, int, int]]:
    tags = opl.tags_in(ruled)
    return access.passes(tags), access.speeds(tags)
