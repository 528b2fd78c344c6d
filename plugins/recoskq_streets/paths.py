"""Shortest ways between snapped positions. A search goes only as far as its targets need, and clears nothing."""

import math
from typing import NamedTuple

import numpy as np

from recoskq.kernels import Record, inlined, kernel, record
from recoskq_streets.components import Components, may_reach
from recoskq_streets.graph import Arcs, Graph, straight
from recoskq_streets.network import Array

# `cost` and `via` count only if `stamp` is the search's own, which makes the vertex seen, or one more: settled.
_MARK = record(cost="f8", stamp="i8", via="i8")
_QUEUED = record(key="f8", vertex="i8")

# The values of `via`, and of a search's ending, that are not an arc or nothing but the origin's own edge.
BY_TAIL, BY_HEAD, DIRECT = -1, -2, -3
NO_BUDGET = 1 << 62


class Workspace(NamedTuple):
    marks: Array
    heap: Array
    stamp: Array


def allocate(arcs: Arcs) -> Workspace:
    """The system provides the pages only as searches touch them. Each arc is queued at most once."""
    return Workspace(np.zeros(len(arcs.offsets), _MARK), np.empty(len(arcs.arcs) + 2, _QUEUED), np.zeros(1, np.int64))


@inlined
def _part(share: float, cost: float) -> float:
    return share * cost if share else 0.0


@inlined
def _to_ends(snap: Record, arriving: bool) -> tuple[float, float]:
    """The costs between a snapped point and its edge's tail and head."""
    tail, head = (snap.forward, snap.backward) if arriving else (snap.backward, snap.forward)
    return _part(snap.fraction, tail), _part(1.0 - snap.fraction, head)


@inlined
def _along_edge(origin: Record, target: Record) -> float:
    """The cost from one point to another without leaving their edge."""
    if origin.curve != target.curve:
        return math.inf
    if origin.tail == target.tail and origin.head == target.head:
        ahead = target.fraction - origin.fraction
    elif origin.tail == target.head and origin.head == target.tail:
        ahead = 1.0 - target.fraction - origin.fraction
    else:
        return math.inf
    # Two positions that join the edge at one point may differ by rounding, which must not cost a lap.
    if abs(ahead) < 1e-9:
        return _part(abs(ahead), min(origin.forward, origin.backward))
    return _part(abs(ahead), origin.forward if ahead > 0.0 else origin.backward)


@inlined
def _push(heap: Array, size: int, key: float, vertex: int) -> None:
    while size:
        parent = (size - 1) >> 1
        if heap[parent].key <= key:
            break
        heap[size].key, heap[size].vertex = heap[parent].key, heap[parent].vertex
        size = parent
    heap[size].key, heap[size].vertex = key, vertex


@inlined
def _pop(heap: Array, size: int) -> None:
    """Drop the least entry, which leaves `size`. The hole sinks to a leaf, since that needs no branch to guess."""
    hole, child = 0, 1
    while child < size:
        child += heap[child + 1].key < heap[child].key
        heap[hole].key, heap[hole].vertex = heap[child].key, heap[child].vertex
        hole, child = child, 2 * child + 1
    _push(heap, hole, heap[size].key, heap[size].vertex)


@kernel
def measure(
    graph: Graph,
    ways: Arcs,
    factors: Array,
    components: Components,
    work: Workspace,
    origins: Array,
    targets: Array,
    spans: Array,
    back: bool,
    lower_bound: float,
    budget: int,
    distances: Array,
) -> int:
    """Write, one after another, the distances from each origin to the targets in its span. Return how the last ended.

    With `back` they are the distances from the targets, and `ways` lead into each vertex. One search serves all of an
    origin's targets: it goes on until no queued vertex is nearer than the target at hand. For a lone target it is A*,
    since no way is shorter than `lower_bound` times the straight line. After settling `budget` vertices it gives up.
    """
    (offsets, arcs, _), (marks, heap, _) = ways, work
    written, ending = 0, DIRECT
    for row in range(len(origins)):
        origin, start, stop = origins[row], spans[row, 0], spans[row, 1]
        work.stamp[0] += 2
        seen, size, left = work.stamp[0], 0, budget
        pull, goal = lower_bound if stop == start + 1 else 0.0, targets[start]
        exits = _to_ends(origin, back) if origin.gap < math.inf else (math.inf, math.inf)
        for side in range(2):
            vertex, cost = origin.head if side else origin.tail, exits[side]
            if cost < math.inf and (marks[vertex].stamp < seen or cost < marks[vertex].cost):
                marks[vertex].cost, marks[vertex].stamp, marks[vertex].via = cost, seen, BY_HEAD if side else BY_TAIL
                key = cost + pull * straight(graph.space, graph.vertex_nodes[vertex], goal.x, goal.y, goal.z)
                _push(heap, size, key, vertex)
                size += 1
        for column in range(start, stop):
            target, best, ending = targets[column], math.inf, DIRECT
            if origin.first == target.first and origin.second == target.second:
                best = 0.0
            elif origin.gap + target.gap < math.inf:
                best = _along_edge(target if back else origin, origin if back else target)
                entries, is_possible = _to_ends(target, not back), False
                for pair in range(4):
                    one, other = origin.head if pair & 1 else origin.tail, target.head if pair & 2 else target.tail
                    if exits[pair & 1] + entries[pair >> 1] < math.inf:
                        is_possible |= may_reach(components, other if back else one, one if back else other)
                tail, head = marks[target.tail], marks[target.head]
                while is_possible:
                    if tail.stamp >= seen and tail.cost + entries[0] < best:
                        best, ending = tail.cost + entries[0], BY_TAIL
                    if head.stamp >= seen and head.cost + entries[1] < best:
                        best, ending = head.cost + entries[1], BY_HEAD
                    if size == 0 or left == 0 or heap[0].key >= best:
                        break
                    vertex = heap[0].vertex
                    size -= 1
                    _pop(heap, size)
                    if marks[vertex].stamp != seen:
                        continue
                    marks[vertex].stamp, left, so_far = seen + 1, left - 1, marks[vertex].cost
                    for number in range(offsets[vertex], offsets[vertex + 1]):
                        arc = arcs[number]
                        # A closed arc costs infinity, or NaN if it has no weight.
                        mark, cost = marks[arc.vertex], so_far + arc.weight * factors[arc.line]
                        if mark.stamp <= seen and cost < (mark.cost if mark.stamp == seen else math.inf):
                            mark.cost, mark.stamp, mark.via = cost, seen, number
                            if pull:
                                node = graph.vertex_nodes[arc.vertex]
                                cost += pull * straight(graph.space, node, goal.x, goal.y, goal.z)
                            _push(heap, size, cost, np.int64(arc.vertex))  # type: ignore[arg-type]
                            size += 1
                best += origin.gap + target.gap
            distances[written] = best
            written += 1
    return ending
