"""The towns, streets, addresses and named buildings of an OpenStreetMap file, by which people say where they are."""

import functools
import itertools
from collections.abc import Iterator, Sequence

import numpy as np
from osmium.filter import KeyFilter
from osmium.osm import NODE, RELATION

from recoskq.toolkit import Gazetteer, in_space
from recoskq_osm import opl
from recoskq_osm.file import OsmFile
from recoskq_osm.kinds import Tags
from recoskq_osm.locating import located
from recoskq_osm.tags import is_name
from recoskq_streets import Array

_PLACES = {
    "city": "city",
    "town": "town municipality",
    "village": "village",
    "district": "borough suburb quarter",
    "neighbourhood": "neighbourhood",
    "hamlet": "hamlet",
    "locality": "locality isolated_dwelling farm island islet city_block",
}
_KIND_OF_PLACE = {value: kind for kind, values in _PLACES.items() for value in values.split()}

# A named object with one of these keys may be a town.
TOWN_KEYS = "place", "admin_level"

# Larger areas than these are no position.
_KIND_OF_LEVEL = {"7": "village", "8": "village", "9": "district", "10": "district"}

_NO_STREETS = {"proposed", "abandoned", "razed", "platform", "bus_stop", "elevator", "services", "rest_area"}

# A street has an entry at least this often, in metres, which is near enough for its entries to be seen as one street.
_STEP = 300

# A kind, a name, a house number and a town.
_Entry = tuple[str, str, str, str]


def read_towns(file: OsmFile, named: Sequence[opl.Item]) -> Gazetteer:
    """The towns among these named objects.

    A town is at its node, which marks its centre. Only one with no node is put at the middle of its outline.
    """
    marked: set[str] = set()

    def objects() -> Iterator[tuple[str, str, tuple[str, str, bool]]]:
        items = (item for kind in ("node/", "way/", "relation/") for item in named if item[0].startswith(kind))
        for id_, tags, _, shape in items:
            is_node = id_.startswith("node/")
            is_boundary = id_.startswith("relation/") and tags.get("boundary") == "administrative"
            kind = _KIND_OF_PLACE.get(tags.get("place", ""))
            kind = kind or (_KIND_OF_LEVEL.get(tags.get("admin_level", "")) if is_boundary else None)
            if kind and (is_node or tags["name"] not in marked):
                marked.update([tags["name"]] if is_node and kind != "locality" else [])
                yield id_, shape, (kind, _spellings(tags), is_node)

    # The piece of a boundary that a clipped extract holds may be far from its town.
    found = [(*about, point) for _, about, point, area in located(file, objects()) if point and (about[2] or area)]
    return Gazetteer.of([town[1] for town in found], [town[0] for town in found], [town[3][::-1] for town in found])


def read_addresses(file: OsmFile) -> Gazetteer:
    entries: list[_Entry] = []
    positions, weights = [np.empty((0, 2))], [np.empty(0)]
    for of_object, nodes in _batches(file):
        batch = list(itertools.chain.from_iterable(of_object))
        objects = np.arange(len(of_object)).repeat(list(map(len, of_object)))
        is_street = np.array([entry[0] == "street" for entry in batch], bool)
        for chosen, place in ((np.flatnonzero(is_street), _along), (np.flatnonzero(~is_street), _centres)):
            if len(chosen):
                own = nodes.take(objects[chosen])
                owners, points, metres = place(own.owners(), own.points[:, ::-1])
                entries += map(batch.__getitem__, chosen[owners].tolist())
                positions.append(points.round(7))
                weights.append(metres)
    kinds, names, numbers, towns = ([entry[part] for entry in entries] for part in range(4))
    return Gazetteer.of(
        names, kinds, np.concatenate(positions), numbers=numbers, towns=towns, weights=np.concatenate(weights)
    )


def _batches(file: OsmFile) -> Iterator[tuple[list[list[_Entry]], opl.Nodes]]:
    """The entries of each of some objects, and those objects' nodes."""
    numbered, named = [KeyFilter("addr:housenumber")], [KeyFilter("name"), KeyFilter("highway", "building")]
    for lines in opl.lines(file, NODE, [file.locations, *numbered]):
        houses = [line[:-1].split(" ") for line in lines]
        houses = [house for house in houses if ("n", int(house[0][1:])) not in file.deleted]
        entries = [_entries(opl.tags_in(tags), False) for _, tags, _, _ in houses]
        yield entries, opl.Nodes.of([f"n0{lon}{lat}" for _, _, lon, lat in houses])
    # The ways of one street often have the same tags.
    entries_in = functools.lru_cache(1 << 14)(lambda tags: _entries(opl.tags_in(tags), True))
    for ways in opl.ways(file, numbered, named):
        yield list(map(entries_in, ways.tags)), ways.nodes
    relations = opl.items(file, RELATION, KeyFilter("addr:housenumber", "building", "highway"))
    outlines = ((id_, shape, own) for id_, tags, _, shape in relations if (own := _entries(tags, True)))
    found = [(own, point) for _, own, point, _ in located(file, outlines)]
    entries = [[("building" if entry[0] == "street" else entry[0], *entry[1:]) for entry in own] for own, _ in found]
    yield entries, opl.Nodes.of([opl.written([(0, point)]) for _, point in found])


def _entries(tags: Tags, is_shape: bool) -> list[_Entry]:
    town, street = tags.get("addr:city", ""), tags.get("addr:street") or tags.get("addr:place")
    entries = [("address", street, tags["addr:housenumber"], town)] if street and "addr:housenumber" in tags else []
    kind = "street" if "highway" in tags else "building" if "building" in tags else None
    if kind and is_shape and tags.get("name") and tags.get("highway") not in _NO_STREETS:
        entries.append((kind, _spellings(tags), "", town))
    return entries


def _spellings(tags: Tags) -> str:
    if not (keys := sorted(filter(is_name, tags))):
        return tags["name"]
    others = [part.strip() for key in keys for part in tags[key].split(";")]
    return "\n".join(dict.fromkeys(filter(None, [tags["name"], *others])))


def _centres(of_point: Array, points: Array) -> tuple[Array, Array, Array]:
    """The objects that have a position, the centre of the box around each, and their weights."""
    is_placed = np.isfinite(points[:, 0])
    (owners, starts), points = np.unique(of_point[is_placed], return_index=True), points[is_placed]
    return owners, (np.minimum.reduceat(points, starts) + np.maximum.reduceat(points, starts)) / 2, np.ones(len(owners))


def _along(of_point: Array, points: Array) -> tuple[Array, Array, Array]:
    """Cuts each way into equal pieces of at most `_STEP`. For each piece: its way, its middle and its length."""
    steps = np.linalg.norm(np.diff(in_space(points, False), axis=0), axis=1)
    segments = np.flatnonzero((of_point[1:] == of_point[:-1]) & (steps > 0))
    steps, ends = steps[segments], steps[segments].cumsum()
    ways, first = np.unique(of_point[segments], return_index=True)
    lengths = np.add.reduceat(steps, first)
    counts = np.ceil(lengths / _STEP).astype(np.intp)
    pieces = np.repeat(lengths / counts, counts)
    middles = pieces.cumsum() - pieces / 2
    on = np.minimum(ends.searchsorted(middles), len(ends) - 1)
    left, start, stop = (ends[on] - middles) / steps[on], points[segments[on]], points[segments[on] + 1]
    return np.repeat(ways, counts), stop + (start - stop) * left[:, None], pieces
