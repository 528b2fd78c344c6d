"""The geometry and the time of a way that a search has just found."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from recoskq.kernels import Record
from recoskq_streets.network import Array
from recoskq_streets.paths import BY_HEAD, DIRECT, forward_marks
from recoskq_streets.prepared_network import PreparedNetwork

# In km/h, for each mode. Everyone walks to the street.
_USUAL_SPEEDS = (5.0, 15.0, 30.0)
_KMH = 1 / 3.6

# In metres a minute.
WALKING = _USUAL_SPEEDS[0] * (_KMH * 60)


class Leg(NamedTuple):
    length: float
    seconds: float | None
    geometry: Array


class _Stretch(NamedTuple):
    """Part of an edge, between two fractions of it."""

    edge: int
    start: float
    stop: float
    cost: float


def trace(prepared: PreparedNetwork, factors: Array, origin: Record, target: Record, length: float, ending: int) -> Leg:
    network = prepared.network
    start, end = ((snap["first"], snap["second"]) for snap in (origin, target))
    if length == math.inf:
        return Leg(length, None, np.empty((0, 2)))
    if start == end:
        return Leg(0.0, None if network.planar else 0.0, np.array([start, end]))
    gaps = float(origin["gap"] + target["gap"])
    if ending == DIRECT:
        stop = target["fraction"] if origin["tail"] == target["tail"] else 1.0 - target["fraction"]
        stretches = [_Stretch(origin["edge"], origin["fraction"], stop, max(length - gaps, 0.0))]
    else:
        stretches = list(_backwards(prepared, factors, origin, target, ending))[::-1]
    nodes = np.concatenate([_nodes(prepared, stretch) for stretch in stretches])
    geometry = np.vstack([start, _foot(prepared, origin), network.positions[nodes], _foot(prepared, target), end])
    is_new = np.concatenate([[True], (geometry[1:] != geometry[:-1]).any(axis=1)])
    if network.planar:
        return Leg(length, None, geometry[is_new])
    edges, _, _, costs = zip(*stretches, strict=True)
    minutes = (costs / speeds_of(prepared, prepared.graph.edges["line"][list(edges)])).sum() + gaps / WALKING
    return Leg(length, float(60 * minutes), geometry[is_new])


def speeds_of(prepared: PreparedNetwork, lines: Array | slice) -> Array:
    """In metres a minute."""
    speeds = prepared.network.speeds[lines, prepared.mode]
    return np.where(speeds, speeds, _USUAL_SPEEDS[prepared.mode]) * (_KMH * 60)


def _backwards(
    prepared: PreparedNetwork, factors: Array, origin: Record, target: Record, ending: int
) -> Iterator[_Stretch]:
    marks, edges = forward_marks(prepared.workspace), prepared.graph.edges
    vias, tails, heads, weights, lines = marks["via"], edges["tail"], edges["head"], edges["weight"], edges["line"]
    by_head = ending == BY_HEAD
    share = abs(target["fraction"] - by_head)
    cost = share * target["backward" if by_head else "forward"] if share else 0.0
    yield _Stretch(target["edge"], float(by_head), target["fraction"], cost)
    vertex = target["head" if by_head else "tail"]
    while (via := vias[vertex]) >= 0:
        edge, against = divmod(int(prepared.out.edges[via]), 2)
        yield _Stretch(edge, against, 1 - against, weights[edge] * factors[lines[edge]])
        vertex = (heads if against else tails)[edge]
    yield _Stretch(origin["edge"], origin["fraction"], float(via == BY_HEAD), marks["cost"][vertex])


def _nodes(prepared: PreparedNetwork, stretch: _Stretch) -> Array:
    graph, edge = prepared.graph, prepared.graph.edges[stretch.edge]
    points = slice(edge["start"], edge["stop"] + 1)
    nodes = graph.nodes[points]
    least, greatest = sorted((stretch.start, stretch.stop))
    if (least, greatest) != (0, 1):
        fractions = graph.along[points] / (edge["length"] or 1.0)
        fractions[0] = 0.0
        nodes = nodes[(least <= fractions) & (fractions <= greatest)]
    return nodes if stretch.start <= stretch.stop else nodes[::-1]


def _foot(prepared: PreparedNetwork, snap: Record) -> Array:
    """Where the position joins its edge."""
    if len(nodes := _nodes(prepared, _Stretch(snap["edge"], snap["fraction"], snap["fraction"], 0.0))):
        foot: Array = prepared.network.positions[nodes[0]]
        return foot
    x, y, z = snap["x"], snap["y"], snap["z"]
    return (
        np.array([x, y]) if prepared.network.planar else np.degrees([math.atan2(z, math.hypot(x, y)), math.atan2(y, x)])
    )
