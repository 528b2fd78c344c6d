"""Reads very many objects quickly.

A Python object for each node of each way would be slow. So osmium writes the objects, with their positions, as lines
of text (OPL), and NumPy reads the numbers from those.
"""

import functools
import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
import osmium
from osmium.osm import WAY

from recoskq_osm.file import OsmFile, Way, by_id, nodes_of
from recoskq_streets import Array

_UNPLACED = re.compile(r"xy(?=,|$)")
_MARKS = str.maketrans("nxy,", "    ")

# Bytes of text that are parsed at once.
_BATCH = 1 << 22


class TextWay(NamedTuple):
    id: int
    tags: str  # each after a comma: ,highway=path,name=High%20%Walk
    nodes: str  # n1x24.9y60.1,n2xy


def lines(file: OsmFile, entities: Any, *chains: list[Any]) -> Iterator[list[str]]:
    """Batches of lines: those of the nodes or ways that pass the first chain of filters, then the second, and so on."""
    path = file.folder / "objects.opl"
    text_file = osmium.io.File(str(path), "opl,add_metadata=false,locations_on_ways=true")
    with osmium.SimpleWriter(text_file, overwrite=True) as writer:
        for chain in chains:
            with osmium.io.Reader(file.file, entities) as reader:
                # Every node must pass `locations`, to be remembered. Of the ways, only the chosen ones need it.
                handlers = (*chain, file.locations) if entities == WAY else (file.locations, *chain)
                osmium.apply(reader, *handlers, writer)
    with path.open(encoding="utf-8", errors="replace", newline="\n") as text:
        while batch := text.readlines(_BATCH):
            yield batch


def ways(file: OsmFile, *chains: list[Any], among: set[int] | None = None) -> Iterator[list[TextWay]]:
    """Batches of the ways that pass a chain of filters, each way once. The nodes must have been read before."""
    seen = {id_ for kind, id_ in file.deleted if kind == "w"}
    waiting: dict[int, str] = {}
    for texts in lines(file, WAY, *chains):
        batch = []
        for text in texts:
            name, tags, nodes = text.rstrip("\n").split(" ")
            if (id_ := int(name[1:])) not in seen and len(nodes) > 1 and (among is None or id_ in among):
                seen.add(id_)
                if _lacks_positions(nodes):
                    waiting[id_] = "," + tags[1:]
                else:
                    batch.append(TextWay(id_, "," + tags[1:], nodes[1:]))
        yield batch
    completed = file.completed({way.id: nodes_of(way) for way in file.ways(set(waiting), file.locations)})
    yield [TextWay(id_, waiting[id_], written(nodes)) for id_, nodes in completed.items()]


def ways_by_id(file: OsmFile, ids: set[int]) -> Iterator[list[TextWay]]:
    return ways(file, by_id(ids), among=ids) if ids else iter(())


def tags_in(text: str) -> dict[str, str]:
    """From tags that each come after a comma."""
    return {key: unescaped(value) for key, _, value in (tag.partition("=") for tag in text.split(",")[1:])}


def points_of(ways: Iterable[str]) -> Array:
    """The id, longitude and latitude of each node of ways such as `n1x24.9y60.1,n2xy`. A missing position is NaN."""
    return np.fromstring(_UNPLACED.sub("xNANyNAN", ",".join(ways)).translate(_MARKS), sep=" ").reshape(-1, 3)


def _lacks_positions(nodes: str) -> bool:
    """Whether the way needs `OsmFile.completed`."""
    return "n-" in nodes or nodes.count("xy") > nodes.count(",")


def written(nodes: Way) -> str:
    return ",".join(f"n{node}x{point[0]}y{point[1]}" if point else f"n{node}xy" for node, point in nodes)


def unescaped(text: str) -> str:
    if "%" not in text:
        return text
    parts = text.split("%")
    parts[1::2] = map(_letter, parts[1::2])
    return "".join(parts)


@functools.cache
def _letter(code: str) -> str:
    return chr(int(code, 16))
