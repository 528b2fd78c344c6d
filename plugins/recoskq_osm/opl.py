"""Reads very many objects quickly.

A Python object for each tag, and for each node of each way, would be slow. So osmium writes the objects, with their
positions, as lines of text (OPL), and those are parsed a batch at a time.
"""

import functools
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress
from typing import Any, NamedTuple

import numpy as np
import orjson
import osmium
from osmium.osm import WAY

from recoskq.toolkit import offsets_of, spans
from recoskq_osm.file import OsmFile, Way, by_id, nodes_of
from recoskq_osm.shapes import LonLat
from recoskq_streets import Array

_TYPES = {"n": "node", "w": "way", "r": "relation"}
_COMMAS = bytes.maketrans(b"xy", b",,")

# Bytes of text that are read at once, and ways whose numbers are Python objects at once.
_BATCH, _WAYS_AT_ONCE = 1 << 22, 1 << 10

# An object's id, such as `way/12`, its tags, the time of its last edit, and its shape. That is a node's position
# (`x24.9 y60.1`), a way's nodes (`Nn1x24.9y60.1,n2xy`) or a relation's members (`Mw12@outer,n1@`).
Item = tuple[str, dict[str, str], str, str]


class Nodes(NamedTuple):
    """The nodes of several ways, one way after another. Each way has at least one."""

    offsets: Array  # where each way's nodes begin, and where the last way's end
    ids: Array
    points: Array  # longitude first, and NaN if the file lacks the node

    @classmethod
    def of(cls, ways: Sequence[str]) -> "Nodes":
        """From a text for each way, such as `n1x24.9y60.1,n2xy`."""
        parts = [_numbers(ways[first : first + _WAYS_AT_ONCE]) for first in range(0, len(ways), _WAYS_AT_ONCE)]
        table = np.concatenate([np.empty(0), *parts]).reshape(-1, 3)
        return cls(offsets_of([way.count(",") + 1 for way in ways]), table[:, 0].astype(np.int64), table[:, 1:])

    def take(self, ways: Array) -> "Nodes":
        rows, offsets = spans(self.offsets[ways], self.offsets[ways + 1])
        return Nodes(offsets, self.ids[rows], self.points[rows])

    def owners(self) -> Array:
        """The number of each node's way."""
        return np.arange(len(self.offsets) - 1).repeat(np.diff(self.offsets))

    def are_rings(self) -> Array:
        is_ring: Array = self.ids[self.offsets[:-1]] == self.ids[self.offsets[1:] - 1]
        return is_ring


def _numbers(ways: Sequence[str]) -> Array:
    """A JSON parser reads numbers several times as fast as NumPy does."""
    text = ",".join(ways).encode().translate(None, b"Nn").replace(b"xy", b",null,null").translate(_COMMAS)
    return np.array(orjson.loads(b"[%s]" % text), np.float64)


class Ways(NamedTuple):
    ids: list[int]
    tags: list[str]  # each after a comma: ,highway=path,name=High%20%Walk
    nodes: Nodes

    def only(self, chosen: Array) -> "Ways":
        if chosen.all():
            return self
        ids, tags = list(compress(self.ids, chosen)), list(compress(self.tags, chosen))
        return Ways(ids, tags, self.nodes.take(np.flatnonzero(chosen)))


def lines(file: OsmFile, entities: Any, *chains: list[Any], metadata: str = "false") -> Iterator[list[str]]:
    """Batches of lines: those of the objects that pass the first chain of filters, then the second, and so on."""
    path = file.folder / "objects.opl"
    text_file = osmium.io.File(str(path), f"opl,add_metadata={metadata},locations_on_ways=true")
    try:
        file.write(text_file, entities, *chains)
    except osmium.InvalidLocationError:
        # Osmium refuses to write a way with such a node.
        file.forget_nodes_off_earth()
        file.write(text_file, entities, *chains)
    with path.open(encoding="utf-8", errors="replace", newline="\n") as text:
        while batch := text.readlines(_BATCH):
            yield batch


def items(file: OsmFile, entities: Any, *filters: Any) -> Iterator[Item]:
    """The objects that pass the filters, each once."""
    seen = {f"{kind}{id_}" for kind, id_ in file.deleted}
    for batch in lines(file, entities, list(filters), metadata="timestamp"):
        for line in batch:
            name, state, time, tags, shape = line[:-1].split(" ", 4)
            if state == "dV" and name not in seen:
                seen.add(name)
                yield f"{_TYPES[name[0]]}/{name[1:]}", tags_in(tags), time[1:], shape


def ways(file: OsmFile, *chains: list[Any], among: set[int] | None = None) -> Iterator[Ways]:
    """Batches of the ways that pass a chain of filters, each way once. The nodes must have been read before."""
    seen = {id_ for kind, id_ in file.deleted if kind == "w"}

    def parsed(batch: list[str]) -> Ways:
        ids, tags, nodes = [], [], []
        for line in batch:
            name, own_tags, own_nodes = line.split(" ")
            if (id_ := int(name[1:])) not in seen and own_nodes != "N\n" and (among is None or id_ in among):
                seen.add(id_)
                ids.append(id_)
                tags.append("," + own_tags[1:])
                nodes.append(own_nodes[:-1])
        return Ways(ids, tags, Nodes.of(nodes))

    return completed(file, map(parsed, lines(file, WAY, *([*chain, file.locations] for chain in chains))))


def ways_by_id(file: OsmFile, ids: set[int]) -> Iterator[Ways]:
    return ways(file, by_id(ids), among=ids) if ids else iter(())


def completed(file: OsmFile, batches: Iterable[Ways]) -> Iterator[Ways]:
    """The same ways. Those that need `OsmFile.completed` for their positions come in a last batch."""
    waiting: dict[int, str] = {}
    for batch in batches:
        starts, ids, points = batch.nodes.offsets[:-1], batch.nodes.ids, batch.nodes.points
        must_wait = np.logical_or.reduceat(ids < 0, starts) | np.logical_and.reduceat(np.isnan(points[:, 0]), starts)
        waiting.update(compress(zip(batch.ids, batch.tags, strict=True), must_wait.tolist()))
        yield batch.only(~must_wait)
    late = file.completed({way.id: nodes_of(way) for way in file.ways(set(waiting), file.locations)})
    yield Ways(list(late), [waiting[id_] for id_ in late], Nodes.of(list(map(written, late.values()))))


def tags_in(text: str) -> dict[str, str]:
    """From tags with commas between them, after any one character."""
    parts = iter(unescaped(text[1:].replace(",", "\0").replace("=", "\0")).split("\0"))
    return dict(zip(parts, parts, strict=False))


def position_in(shape: str) -> LonLat | None:
    """A node's position, if it has one on the Earth."""
    x, y = shape[1:].split(" y")
    return (lon, lat) if x and y and abs(lon := float(x)) <= 180 and abs(lat := float(y)) <= 90 else None


def ways_in(shape: str) -> list[int]:
    """The ways among a relation's members."""
    return [int(member[1:].partition("@")[0]) for member in shape[1:].split(",") if member.startswith("w")]


def written(nodes: Way) -> str:
    return ",".join(f"n{node}x{point[0]}y{point[1]}" if point else f"n{node}xy" for node, point in nodes)


def unescaped(text: str) -> str:
    # Most texts escape nothing but spaces. In any other, `%20%` may be the digits between two escaped letters.
    if "%" not in (plain := text.replace("%20%", " ")):
        return plain
    parts = text.split("%")
    parts[1::2] = map(_letter, parts[1::2])
    return "".join(parts)


@functools.cache
def _letter(code: str) -> str:
    return chr(int(code, 16))
