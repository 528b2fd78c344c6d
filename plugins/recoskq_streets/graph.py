"""One mode's graph over a network. Its vertices are the junctions, and an edge is a line's stretch between two."""

import math
from typing import NamedTuple

import numpy as np

from recoskq.kernels import frozen, inlined, kernel, record
from recoskq.toolkit import EARTH_RADIUS, in_space
from recoskq_streets.network import BOTH, NO_STOP, Array, Network

EDGE = record(
    length="f8",
    weight="f8",
    tail="i4",
    head="i4",
    start="i4",  # its first and last point, which index `Network.nodes`
    stop="i4",
    line="i4",
    passes="i4",  # FORWARD and BACKWARD
)

ARC = record(weight="f8", vertex="i4", line="i4")


class Arcs(NamedTuple):
    """The edges at each vertex, each as an arc that leads away from it."""

    offsets: Array
    arcs: Array
    edges: Array  # twice each arc's edge, plus 1 if it runs against the edge
    ways: Array  # FORWARD if one may go out along the arc, and BACKWARD if one may come in


class Graph(NamedTuple):
    space: Array  # each node's position, as in `Places.space`
    nodes: Array  # each point's node
    edge_of: Array  # the edge of the segment that ends at each point, or -1 if there is none to stop on
    along: Array  # the length of that edge up to the point
    edges: Array
    vertex_nodes: Array


def build_graph(network: Network, mode: int) -> Graph:
    nodes, offsets = frozen(network.nodes), frozen(network.offsets)
    passes = network.passes >> 2 * mode & BOTH
    space, barred = in_space(network.positions, network.planar), network.barriers >> mode & 1 == 1
    uses = np.bincount(nodes[np.repeat(passes > 0, np.diff(offsets))], minlength=len(space))
    is_junction = (uses > 1) | barred
    is_junction[nodes[offsets[:-1][passes > 0]]] = is_junction[nodes[offsets[1:][passes > 0] - 1]] = True
    vertex_of = np.where(is_junction, is_junction.cumsum(dtype=np.int32) - 1, -1)
    graph = Graph(
        space,
        nodes,
        np.full(len(nodes), -1, np.int32),
        np.zeros(len(nodes)),
        np.empty(len(nodes) - len(passes), EDGE),
        np.flatnonzero(is_junction).astype(np.int32),
    )
    edges = graph.edges[: _split(graph, offsets, passes | network.passes & NO_STOP, vertex_of, network.planar)]
    if len(network.weights):
        edges["weight"] = _shared_out(network.weights, edges)
    # Each edge that ends at a barrier gets a vertex of its own there, so one can walk up to it from either side.
    vertex_nodes = graph.vertex_nodes
    for end in ("tail", "head") if barred.any() else ():
        blocked = np.flatnonzero(barred[vertex_nodes[edges[end]]])
        copies = vertex_nodes[edges[end][blocked]]
        edges[end][blocked] = len(vertex_nodes) + np.arange(len(blocked))
        vertex_nodes = np.concatenate([vertex_nodes, copies])
    return graph._replace(edges=edges, vertex_nodes=vertex_nodes)


def _shared_out(weights: Array, edges: Array) -> Array:
    """The weight of each edge. A line's edges share its weight by their lengths, or evenly if it has no length."""
    lines, lengths = edges["line"], edges["length"]
    totals = np.bincount(lines, lengths)[lines]
    shares = np.divide(lengths, totals, out=1.0 / np.bincount(lines)[lines], where=totals > 0)
    return np.where(np.isnan(weights[lines]), lengths, weights[lines] * shares)


@inlined
def straight(space: Array, node: int, x: float, y: float, z: float) -> float:
    dx, dy, dz = space[node, 0] - x, space[node, 1] - y, space[node, 2] - z
    return math.sqrt(dx * dx + dy * dy + dz * dz)


@kernel
def _split(graph: Graph, offsets: Array, passes: Array, vertex_of: Array, planar: bool) -> int:
    """Cut the lines into edges at the junctions, and return how many there are."""
    space, nodes, count = graph.space, graph.nodes, 0
    for line in range(len(passes)):
        start, length = offsets[line], 0.0
        for point in range(start + 1, offsets[line + 1] if passes[line] & BOTH else 0):
            node = nodes[point]
            chord = straight(space, nodes[point - 1], space[node, 0], space[node, 1], space[node, 2])
            length += chord if planar else 2 * EARTH_RADIUS * math.asin(min(1.0, chord / (2 * EARTH_RADIUS)))
            graph.along[point] = length
            graph.edge_of[point] = -1 if passes[line] & NO_STOP else count
            if vertex_of[node] >= 0:
                edge = graph.edges[count]
                edge.length = edge.weight = length
                edge.tail, edge.head, edge.start, edge.stop = vertex_of[nodes[start]], vertex_of[node], start, point
                edge.line, edge.passes = line, passes[line] & BOTH
                start, length, count = point, 0.0, count + 1
    return count


def build_arcs(graph: Graph) -> Arcs:
    edges = graph.edges
    offsets, order = grouped(np.stack([edges["tail"], edges["head"]], axis=1).ravel(), len(graph.vertex_nodes))
    arcs = Arcs(offsets, np.empty(len(order), ARC), order, np.empty(len(order), np.uint8))
    _fill(arcs, edges)
    return arcs


@kernel
def _fill(arcs: Arcs, edges: Array) -> None:
    for number in range(len(arcs.edges)):
        arc, edge, against = arcs.arcs[number], edges[arcs.edges[number] >> 1], arcs.edges[number] & 1
        arc.weight, arc.line, arc.vertex = edge.weight, edge.line, edge.tail if against else edge.head
        arcs.ways[number] = BOTH - edge.passes if against and edge.passes != BOTH else edge.passes


def grouped(keys: Array, count: int) -> tuple[Array, Array]:
    """Where each key's indices begin, and the indices by key. Negative keys are left out."""
    offsets, order = np.zeros(count + 2, np.int32), np.empty(len(keys), np.int32)
    _count_sort(frozen(keys), offsets, order)
    return offsets[:-1], order[: offsets[-1]]


@kernel
def _count_sort(keys: Array, offsets: Array, order: Array) -> None:
    for index in range(len(keys)):
        if keys[index] >= 0:
            offsets[keys[index] + 2] += 1
    for key in range(2, len(offsets)):
        offsets[key] += offsets[key - 1]
    for index in range(len(keys)):
        if keys[index] >= 0:
            order[offsets[keys[index] + 1]] = index
            offsets[keys[index] + 1] += 1
