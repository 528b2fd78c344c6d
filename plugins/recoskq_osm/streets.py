"""The streets of an OpenStreetMap file, as a network."""

import functools
import re
from collections.abc import Iterator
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
    way: int
    passes: int
    speeds: tuple[int, int, int]
    names: list[str]
    nodes: str  # as OPL writes them: n1x24.9y60.1,n2xy


def read_streets(file: OsmFile) -> Network:
    gates = file.read(NODE, file.locations, KeyFilter("barrier", "entrance"))
    barriers = {node.id: access.barred(tags_of(node)) for node in gates}
    streets: list[_Street] = []
    counts, points = [], [np.empty((0, 3))]
    for batch in _batches(file):
        batch = [street for street in batch if street.passes and "," in street.nodes]
        counts += [street.nodes.count(",") + 1 for street in batch]
        points.append(opl.points_of(street.nodes for street in batch))
        streets += [_Street(*street[:-1], "") for street in batch]
    ids, lon, lat = np.concatenate(points).T
    # A way is cut where the file lacks a node. A straight line over the gap might cross anything.
    of_point, is_placed = np.repeat(np.arange(len(streets)), counts), np.isfinite(lat)
    goes_on = np.append(is_placed[:-1] & is_placed[1:] & (of_point[:-1] == of_point[1:]), False)[: len(ids)]
    came = np.roll(goes_on, 1)
    starts, kept = np.flatnonzero(goes_on & ~came), np.flatnonzero(goes_on | came)
    lines = [streets[number] for number in of_point[starts].tolist()]
    node_ids, first, nodes = np.unique(ids[kept].astype(np.int64), return_index=True, return_inverse=True)
    network = plain_network(
        np.stack([lat[kept[first]], lon[kept[first]]], axis=1),
        offsets_of(np.flatnonzero(came & ~goes_on) - starts + 1),
        nodes,
        np.array([line.passes for line in lines]),
        [[f"way/{line.way}", *line.names] for line in lines],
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


def _batches(file: OsmFile) -> Iterator[list[_Street]]:
    rules = functools.cache(_rules)
    seen: set[int] = set()
    for ways in opl.ways(file, [KeyFilter("highway")], [TagFilter(*access.OTHER_STREETS)]):
        batch = []
        for way, tags, nodes in ways:
            names = list(dict.fromkeys(map(opl.unescaped, _NAMED.findall(tags))))
            batch.append(_Street(way, *rules("".join(_RULED.findall(tags))), names, nodes))
        seen.update(street.way for street in batch if street.passes)
        yield batch
    outlines = {way: street for way, street in _outlines(file) if way not in seen}
    for ways in opl.ways_by_id(file, set(outlines)):
        yield [outlines[way.id]._replace(nodes=way.nodes) for way in ways]


def _outlines(file: OsmFile) -> Iterator[tuple[int, _Street]]:
    """The rings of squares that are drawn as multipolygons, which have no tags of their own."""
    for relation in file.read(RELATION, TagFilter(("highway", "pedestrian"), ("highway", "footway"))):
        tags = tags_of(relation)
        if tags.get("type") == "multipolygon":
            names = [f"relation/{relation.id}", *filter(None, [tags.get("name")])]
            for way in (member.ref for member in relation.members if member.type == "w"):
                yield way, _Street(way, access.passes(tags), access.speeds(tags), names, "")


def _rules(ruled: str) -> tuple[int, tuple[int, int, int]]:
    tags = opl.tags_in(ruled)
    return access.passes(tags), access.speeds(tags)
