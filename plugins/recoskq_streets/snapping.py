"""Where a position joins the streets: at the nearest point of an open edge, by way of a tree of the segments."""

import math
import threading
from typing import NamedTuple

import numpy as np

from recoskq.kernels import Record, inlined, kernel, record
from recoskq_streets.components import Components
from recoskq_streets.graph import Arcs, Graph, grouped, straight
from recoskq_streets.network import BACKWARD, FORWARD, Array

SNAP = record(
    first="f8",  # the position itself
    second="f8",
    x="f8",  # the point of the edge
    y="f8",
    z="f8",
    gap="f8",  # from the position to that point; infinite if there is no edge near
    fraction="f8",  # of the edge, from its tail
    forward="f8",  # the cost of the whole edge; infinite against a one-way street
    backward="f8",
    tail="i4",
    head="i4",
    edge="i4",
    is_set="?",
    curve="i4",  # the edge, or -1 if it is straight, and so lies on any other straight edge between its ends
)

_LEAF = 8
# A point this close to a node, as a share of the segment, is at the node. That matters on one-way streets.
_HAIR = 1e-9

_REMEMBERED_BITS = 13
_MIXER = np.uint64(0x9E3779B97F4A7C15)


class Tree(NamedTuple):
    """A binary tree of boxes around the street segments.

    Box 1 is the root, and box `i` holds boxes `2i` and `2i + 1`. The second half of the boxes are the leaves.
    """

    points: Array  # the end of each segment, in the order of the nodes, which keeps near ones together
    boxes: Array  # the least and the greatest of each coordinate


class Rules(NamedTuple):
    farthest: float  # how far a position may be from its edge
    fragment: float  # a component with less length than this is a fragment
    margin: float  # how much farther a position goes to avoid one
    walls: bool  # whether a position on a node is shut in once that node's edges are closed


class Memory(threading.local):
    """A thread's recent snaps, by a hash of the position. A query asks about the same places several times."""

    def __init__(self) -> None:
        self.stack, self.snaps = np.empty(64, np.int64), np.zeros(1 << _REMEMBERED_BITS, SNAP)


def build_tree(graph: Graph) -> Tree:
    _, points = grouped(np.where(graph.edge_of >= 0, graph.nodes, -1), len(graph.space))
    tree = Tree(points, np.empty((2 << (len(points) // _LEAF).bit_length(), 6)))
    _bound(tree, graph.space, graph.nodes)
    return tree


@kernel
def _bound(tree: Tree, space: Array, nodes: Array) -> None:
    points, boxes = tree
    leaves = len(boxes) // 2
    for box in range(len(boxes) - 1, 0, -1):
        for axis in range(3):
            least, greatest = math.inf, -math.inf
            if box < leaves:
                least = min(boxes[2 * box, axis], boxes[2 * box + 1, axis])
                greatest = max(boxes[2 * box, axis + 3], boxes[2 * box + 1, axis + 3])
            else:
                for index in range((box - leaves) * _LEAF, min((box - leaves + 1) * _LEAF, len(points))):
                    one, other = space[nodes[points[index] - 1], axis], space[nodes[points[index]], axis]
                    least, greatest = min(least, min(one, other)), max(greatest, max(one, other))
            boxes[box, axis], boxes[box, axis + 3] = least, greatest


@inlined
def _square_to_box(boxes: Array, box: int, x: float, y: float, z: float) -> float:
    dx = max(max(boxes[box, 0] - x, x - boxes[box, 3]), 0.0)
    dy = max(max(boxes[box, 1] - y, y - boxes[box, 4]), 0.0)
    dz = max(max(boxes[box, 2] - z, z - boxes[box, 5]), 0.0)
    return dx * dx + dy * dy + dz * dz


@inlined
def _foot(space: Array, tail: int, head: int, x: float, y: float, z: float) -> tuple[float, float, float]:
    """A segment's point that is nearest to a position: its share of the segment, its gap, and its rank.

    The rank is the gap, but a hair more between the nodes, so that a node wins against an edge that passes over it.
    """
    ux, uy, uz = space[head, 0] - space[tail, 0], space[head, 1] - space[tail, 1], space[head, 2] - space[tail, 2]
    px, py, pz = x - space[tail, 0], y - space[tail, 1], z - space[tail, 2]
    square, dot = ux * ux + uy * uy + uz * uz, px * ux + py * uy + pz * uz
    if not _HAIR * square < dot < (1.0 - _HAIR) * square:
        at_tail = dot <= _HAIR * square
        gap = straight(space, tail if at_tail else head, x, y, z)
        return 0.0 if at_tail else 1.0, gap, gap
    share = dot / square
    px, py, pz = px - share * ux, py - share * uy, pz - share * uz
    gap = math.sqrt(px * px + py * py + pz * pz)
    return share, gap, gap + _HAIR * math.sqrt(square)


@inlined
def _nearest(
    graph: Graph, tree: Tree, factors: Array, components: Components, rules: Rules, snap: Record, stack: Array
) -> int:
    """The end of the segment to join, or -1. Of equally near segments it is the first in the network."""
    x, y, z, leaves = snap.x, snap.y, snap.z, len(tree.boxes) // 2
    any_point, any_rank, sound_point, sound_rank = -1, rules.farthest, -1, rules.farthest
    stack[0], depth, radius, is_walled = 1, 1, rules.farthest, False
    while depth:
        depth -= 1
        box = stack[depth]
        if _square_to_box(tree.boxes, box, x, y, z) > radius * radius * (1.0 + _HAIR):
            continue
        if box < leaves:
            is_right = _square_to_box(tree.boxes, 2 * box + 1, x, y, z) < _square_to_box(tree.boxes, 2 * box, x, y, z)
            stack[depth], stack[depth + 1] = 2 * box + 1 - is_right, 2 * box + is_right
            depth += 2
            continue
        for index in range((box - leaves) * _LEAF, min((box - leaves + 1) * _LEAF, len(tree.points))):
            point = tree.points[index]
            rank = _foot(graph.space, graph.nodes[point - 1], graph.nodes[point], x, y, z)[2]
            if rank > radius:
                continue
            edge = graph.edges[graph.edge_of[point]]
            if factors[edge.line] == math.inf:
                is_walled |= rules.walls and rank == 0.0
                continue
            if rank < any_rank or (rank == any_rank and not 0 <= any_point < point):
                any_point, any_rank = point, rank
            component = components.of_vertex[edge.tail]
            is_sound = component == components.of_vertex[edge.head] and components.lengths[component] >= rules.fragment
            if is_sound and (rank < sound_rank or not 0 <= sound_point < point):
                sound_point, sound_rank = point, rank
            radius = sound_rank if rules.fragment else any_rank
    if is_walled and any_rank > 0.0:
        return -1
    if sound_point < 0 or sound_rank <= any_rank + rules.margin:
        return sound_point if sound_point >= 0 else any_point
    # A one-way stub of the same streets, as at an extract's border, is no island however long it is.
    stranded, sound = graph.edges[graph.edge_of[any_point]].tail, graph.edges[graph.edge_of[sound_point]].tail
    is_stub = components.islands[components.of_vertex[stranded]] == components.islands[components.of_vertex[sound]]
    return sound_point if is_stub and rules.fragment else any_point


@inlined
def _cheapest_straight(edges: Array, out: Arcs, factors: Array, origin: int, target: int) -> float:
    cost = math.inf
    for number in range(out.offsets[origin], out.offsets[origin + 1]):
        arc = out.arcs[number]
        if arc.vertex == target and out.ways[number] & FORWARD and factors[arc.line] < math.inf:
            edge = edges[out.edges[number] >> 1]
            if edge.stop == edge.start + 1:
                cost = min(cost, arc.weight * factors[arc.line])
    return cost


@inlined
def _join(graph: Graph, out: Arcs, factors: Array, point: int, snap: Record) -> None:
    """Move the snap onto the segment that ends at this point."""
    space = graph.space
    tail, head, edge = graph.nodes[point - 1], graph.nodes[point], graph.edges[graph.edge_of[point]]
    share, snap.gap, _ = _foot(space, tail, head, snap.x, snap.y, snap.z)
    snap.x = space[tail, 0] + share * (space[head, 0] - space[tail, 0])
    snap.y = space[tail, 1] + share * (space[head, 1] - space[tail, 1])
    snap.z = space[tail, 2] + share * (space[head, 2] - space[tail, 2])
    before = graph.along[point - 1] if point - 1 > edge.start else 0.0
    along = (1.0 - share) * before + share * graph.along[point]
    snap.fraction = min(along / edge.length, 1.0) if along else 0.0
    snap.tail, snap.head, snap.edge = edge.tail, edge.head, graph.edge_of[point]
    if edge.stop == edge.start + 1:
        snap.curve = -1
        snap.forward = _cheapest_straight(graph.edges, out, factors, edge.tail, edge.head)
        snap.backward = _cheapest_straight(graph.edges, out, factors, edge.head, edge.tail)
    else:
        snap.curve, cost = snap.edge, edge.weight * factors[edge.line]
        snap.forward = cost if edge.passes & FORWARD else math.inf
        snap.backward = cost if edge.passes & BACKWARD else math.inf


@kernel
def snap_all(
    graph: Graph,
    tree: Tree,
    out: Arcs,
    factors: Array,
    components: Components,
    rules: Rules,
    positions: Array,
    bits: Array,
    points: Array,
    stack: Array,
    remembered: Array,
    snaps: Array,
) -> None:
    """Fill in a SNAP for each position. `bits` are the positions as integers, and `points` are them in space."""
    for row in range(len(snaps)):
        slot = ((bits[row, 0] * _MIXER >> np.uint64(32) ^ bits[row, 1]) * _MIXER) >> np.uint64(64 - _REMEMBERED_BITS)
        snap = remembered[slot]
        if snap.is_set and snap.first == positions[row, 0] and snap.second == positions[row, 1]:
            snaps[row] = snap
            continue
        snap.first, snap.second, snap.gap, snap.is_set = positions[row, 0], positions[row, 1], math.inf, True
        snap.x, snap.y, snap.z = points[row, 0], points[row, 1], points[row, 2]
        point = _nearest(graph, tree, factors, components, rules, snap, stack)
        if point >= 0:
            _join(graph, out, factors, point, snap)
        snaps[row] = snap
