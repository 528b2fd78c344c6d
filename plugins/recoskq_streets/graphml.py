"""A street graph in GraphML, as OSMnx saves it. Its edges and their directions hold for every mode."""

import ast
import functools
import math
import re
from contextlib import suppress
from typing import NamedTuple
from xml.etree import ElementTree

import numpy as np

from recoskq import DataError
from recoskq.toolkit import TextFile, offsets_of, quoted
from recoskq_streets.network import BOTH, EVERY_MODE, FORWARD, LARGEST, Network, are_placed, plain_network

_DEGREES = re.compile(r"4326|longlat|latlong|crs84", re.IGNORECASE)
_LINE = re.compile(r"\s*LINESTRING\s*\((.*)\)\s*", re.IGNORECASE | re.DOTALL)
_Position = tuple[float, float]
_Fields = dict[str, str]


class _Edge(NamedTuple):
    source: str
    target: str
    bends: tuple[_Position, ...]
    weight: float | None
    labels: tuple[str, ...]


def read_graphml(file: str, planar: bool) -> Network:
    try:
        return _network(*_parse(TextFile(file)), planar)
    except DataError:
        raise
    except (ElementTree.ParseError, KeyError, ValueError) as error:
        problem = f"{error} is missing" if isinstance(error, KeyError) else error
        raise DataError(
            f"{quoted(file)} is not a street graph in GraphML: {problem}. Save it with osmnx.save_graphml. Each node "
            "needs x and y, which for geographic places are longitude and latitude, so do not project the graph."
        ) from None


def _parse(file: TextFile) -> tuple[_Fields, list[_Fields], list[_Fields]]:
    """The fields of the graph, of each node and of each edge. XML attributes begin with `@`."""
    names: _Fields = {}
    found: dict[str, list[_Fields]] = {"graph": [], "node": [], "edge": []}
    bare = functools.cache(lambda tag: tag.rpartition("}")[2])
    with file.text() as text:
        for _, element in ElementTree.iterparse(text):
            if (tag := bare(element.tag)) in found:
                fields = {names[key]: data.text or "" for data in element if (key := data.get("key"))}
                found[tag].append(fields | {f"@{name}": value for name, value in element.items()})
                element.clear()
            elif tag == "key":
                names[element.attrib["id"]] = element.get("attr.name", "")
    if not found["graph"]:
        raise KeyError("graph")
    return found["graph"][-1], found["node"], found["edge"]


def _network(graph: _Fields, nodes: list[_Fields], edges: list[_Fields], planar: bool) -> Network:
    if not planar and not _DEGREES.search(crs := graph.get("crs", "4326")):
        raise ValueError(f"its positions are in {quoted(crs)}")
    at = {node["@id"]: (float(node["x"]), float(node["y"])) for node in nodes}
    ways: dict[_Edge, int] = {}
    for fields in edges:
        edge = _edge(fields, at)
        is_directed = fields.get("@directed", str(graph.get("@edgedefault") == "directed")).lower() == "true"
        ways[edge] = ways.get(edge, 0) | (FORWARD if is_directed else BOTH)
    # A two-way street is two edges. They share their bends, and if they weigh the same they become one line.
    numbers, positions = {id_: number for number, id_ in enumerate(at)}, list(at.values())
    bends_of: dict[tuple[str, str, tuple[_Position, ...]], list[int]] = {}
    lines: dict[tuple[tuple[int, ...], float | None], tuple[int, tuple[str, ...]]] = {}
    for (source, target, bends, weight, labels), passes in ways.items():
        if (inner := bends_of.get((source, target, bends))) is None:
            inner = bends_of[source, target, bends] = list(range(len(positions), len(positions) + len(bends)))
            bends_of.setdefault((target, source, bends[::-1]), inner[::-1])
            positions += bends
        line, key = (numbers[source], *inner, numbers[target]), weight and float(f"{weight:.11g}")
        if (back := lines.get((line[::-1], key))) and set(back[1]) == set(labels):
            lines[line[::-1], key] = BOTH, labels
        else:
            before, known = lines.get((line, key), (0, ()))
            lines[line, key] = before | passes, tuple(dict.fromkeys(known + labels))
    points = np.array(positions).reshape(-1, 2)[:, :: 1 if planar else -1]
    if not are_placed(points, planar).all():
        raise ValueError(f"{points[~are_placed(points, planar).all(axis=1)][0].tolist()} is not a position")
    network = plain_network(
        points,
        offsets_of([len(line) for line, _ in lines]),
        np.array([node for line, _ in lines for node in line], np.intp),
        np.array([passes * EVERY_MODE for passes, _ in lines.values()]),
        [labels for _, labels in lines.values()],
        planar,
    )
    weights = np.array([math.nan if weight is None else weight for _, weight in lines])
    return network._replace(mapped=not planar and any("osmid" in edge for edge in edges), weights=weights).tidied()


def _edge(fields: _Fields, at: dict[str, _Position]) -> _Edge:
    source, target = fields["@source"], fields["@target"]
    start, end = at[source], at[target]
    points = []
    if line := _LINE.fullmatch(fields.get("geometry", "")):
        points = [(float(x), float(y)) for x, y, *_ in map(str.split, line[1].split(","))]
        # In an undirected graph the geometry may run either way.
        if math.dist(points[0], end) < math.dist(points[0], start):
            points.reverse()
    text = fields.get("length", fields.get("weight"))
    if text is not None and not 0.0 <= float(text) <= LARGEST:
        raise ValueError(f"the edge from {quoted(source)} to {quoted(target)} has the length {quoted(text)}")
    ids = [f"way/{way}" for way in _values(fields.get("osmid"))] or [fields.get("id") or f"{source}-{target}"]
    labels = (*ids, *_values(fields.get("name")))
    return _Edge(source, target, tuple(points[1:-1]), None if text is None else float(text), labels)


def _values(text: str | None) -> list[str]:
    """OSMnx writes the values of joined edges as a Python list."""
    if text and text.startswith("[") and len(text) < 100_000:
        with suppress(SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
            return [str(value) for value in ast.literal_eval(text)]
    return [text] if text else []
