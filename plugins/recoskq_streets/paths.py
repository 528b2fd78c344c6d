"""Shortest ways between snapped positions. A search goes only as far as its targets need, and clears nothing.

One search finds the ways there and the ways back. A label belongs to a lane, which says what its path is good for:
BOTH while it has kept to two-way streets, and FORWARD or BACKWARD once it has taken a one-way street. A label that
is no cheaper than the vertex's label for BOTH is dropped, so where one-way streets are rare the way back costs little.
"""

import math
from typing import NamedTuple

import numpy as np

from recoskq.kernels import Record, inlined, kernel, record
from recoskq_streets.components import Components, may_reach
from recoskq_streets.graph import Arcs, Graph, straight
from recoskq_streets.network import BACKWARD, BOTH, FORWARD, Array

# Each search has a new stamp, so marks need no clearing. A vertex is seen if its `stamp` is the search's own, and
# settled if it is one more. Otherwise its `cost` and `via` are left over from an earlier search.
_MARK = record(cost="f8", stamp="i8", via="i8")
_QUEUED = record(key="f8", label="i8")  # four times the vertex, plus the lane

# In `via`, the first two say that the way came straight from the origin, to the tail or the head of its edge. As a
# search's ending, they say by which end it enters the target's edge. DIRECT means that it never leaves one edge.
BY_TAIL, BY_HEAD, DIRECT = -1, -2, -3
NO_BUDGET = 1 << 62

_ONE = np.uint64(1)
# The labels to settle between two looks at the target, and the most targets that are worth aiming at one by one.
_STRIDE, _FEW = 8, 32


class Workspace(NamedTuple):
    marks: Array  # a row for each lane
    heap: Array
    stamp: Array


def allocate(arcs: Arcs) -> Workspace:
    """Memory for a search. The heap has room for each arc once in each lane, which is the most that is queued.

    The system provides the pages only as searches touch them.
    """
    marks = np.zeros((3, len(arcs.offsets)), _MARK)
    return Workspace(marks, np.empty(3 * len(arcs.arcs) + 4, _QUEUED), np.zeros(1, np.int64))


def forward_marks(work: Workspace) -> Array:
    """The marks that lead from the target back to the origin, after a search that left out the ways back."""
    marks: Array = work.marks[FORWARD - 1]
    return marks


@inlined
def _part(share: float, cost: float) -> float:
    return share * cost if share else 0.0


@inlined
def _to_ends(snap: Record, arriving: bool | np.bool) -> tuple[float, float]:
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
def _push(heap: Array, size: int, key: float, label: int) -> None:
    # An unsigned index spares Numba's test for a negative one.
    hole = np.uint64(size)
    while hole:
        parent = (hole - _ONE) >> _ONE
        if heap[parent].key <= key:
            break
        heap[hole].key, heap[hole].label = heap[parent].key, heap[parent].label
        hole = parent
    heap[hole].key, heap[hole].label = key, label


@inlined
def _pop(heap: Array, size: int) -> None:
    """Drop the least entry, which leaves `size`. The hole sinks to a leaf, since that needs no branch to guess."""
    hole, child = np.uint64(0), _ONE
    while child < np.uint64(size):
        child += np.uint64(heap[child + _ONE].key < heap[child].key)
        heap[hole].key, heap[hole].label = heap[child].key, heap[child].label
        hole, child = child, child + child + _ONE
    _push(heap, np.int64(hole), heap[size].key, heap[size].label)  # type: ignore[arg-type]


@inlined
def _cost(marks: Array, lane: int, vertex: int, seen: int) -> float:
    """The least cost found so far that serves this lane."""
    own, shared = marks[np.uint64(lane - 1), np.uint64(vertex)], marks[BOTH - 1, np.uint64(vertex)]
    cost: float = own.cost if own.stamp >= seen else math.inf
    return shared.cost if shared.stamp >= seen and shared.cost < cost else cost


@inlined
def _is_possible(components: Components, origin: Record, target: Record) -> bool:
    exits, entries, is_possible = _to_ends(origin, np.False_), _to_ends(target, np.True_), False
    for pair in range(4):
        if exits[pair & 1] + entries[pair >> 1] < math.inf:
            one, other = origin.head if pair & 1 else origin.tail, target.head if pair & 2 else target.tail
            is_possible |= may_reach(components, one, other)
    return is_possible


@inlined
def _relax(
    graph: Graph,
    out: Arcs,
    factors: Array,
    work: Workspace,
    size: int,
    vertex: int,
    lane: int,
    pull: float,
    goal: Record,
) -> int:
    """Label what a settled label leads to, and return the heap's new size.

    Only a vertex with a choice of ways is queued. One with two arcs is passed through, and a dead end leads nowhere.
    """
    (offsets, arcs, edges, ways), marks, seen, at = out, work.marks, work.stamp[0], np.uint64(vertex)
    so_far = marks[np.uint64(lane - 1), at].cost
    for first in range(np.uint64(offsets[at]), np.uint64(offsets[at + _ONE])):
        number, onward, cost = np.uint64(first), lane, so_far
        while onward := onward & ways[number]:
            arc = arcs[number]
            # A closed arc costs infinity, or NaN if it has no weight.
            cost, head = cost + arc.weight * factors[np.uint32(arc.line)], np.uint64(arc.vertex)
            mark = marks[np.uint64(onward - 1), head]
            if not cost < _cost(marks, onward, arc.vertex, seen) or mark.stamp > seen:
                break
            mark.cost, mark.stamp, mark.via = cost, seen, number
            begin, degree = np.uint64(offsets[head]), offsets[head + _ONE] - offsets[head]
            if degree > 2:
                if pull:
                    cost += pull * straight(graph.space, graph.vertex_nodes[head], goal.x, goal.y, goal.z)
                _push(work.heap, size, cost, 4 * arc.vertex + onward)
                size += 1
            if degree != 2:
                break
            number = begin + np.uint64(edges[begin] == edges[number] ^ 1)
    return size


@kernel
def measure(
    graph: Graph,
    out: Arcs,
    factors: Array,
    components: Components,
    work: Workspace,
    origins: Array,
    targets: Array,
    spans: Array,
    lower_bound: float,
    budget: int,
    distances: Array,
) -> int:
    """Write, one after another, the distances from each origin to the targets in its span. Return how the last ended.

    If `distances` has a second row, that takes the ways back. One search serves all of an origin's targets: it goes on
    until no queued label is nearer than the target at hand. For a few targets it is A*, since no way is shorter than
    `lower_bound` times the straight line: the queue is ordered afresh toward each, and what is settled stays so. After
    settling `budget` labels it gives up.
    """
    marks, heap, _ = work
    written, ending, lanes = 0, DIRECT, len(distances)
    for row in range(len(origins)):
        origin, start, stop = origins[row], spans[row, 0], spans[row, 1]
        work.stamp[0] += 2
        seen, size, left = work.stamp[0], 0, budget
        pull = lower_bound if stop - start <= _FEW else 0.0
        leaving, arriving = _to_ends(origin, np.False_), _to_ends(origin, np.True_)
        for seed in range(2 * lanes if origin.gap < math.inf else 0):
            side, lane = seed & 1, FORWARD + (seed >> 1)
            vertex, cost = origin.head if side else origin.tail, leaving[side] if lane == FORWARD else arriving[side]
            lane = BOTH if lanes == 2 and leaving[side] == arriving[side] else lane
            if cost < _cost(marks, lane, vertex, seen):
                mark = marks[lane - 1, vertex]
                mark.cost, mark.stamp, mark.via = cost, seen, BY_HEAD if side else BY_TAIL
                _push(heap, size, cost, 4 * vertex + lane)
                size += 1
        for column in range(start, stop):
            target = targets[column]
            is_same = origin.first == target.first and origin.second == target.second
            gaps = 0.0 if is_same else origin.gap + target.gap
            for index in range(size if pull and gaps < math.inf and not is_same else 0):
                label = heap[index].label
                line = straight(graph.space, graph.vertex_nodes[label >> 2], target.x, target.y, target.z)
                _push(heap, index, marks[(label & BOTH) - 1, label >> 2].cost + pull * line, label)
            for wanted in range(FORWARD, FORWARD + lanes):
                first, last = (target, origin) if wanted == BACKWARD else (origin, target)
                best, ending = 0.0 if is_same else _along_edge(first, last), DIRECT
                entries = _to_ends(target, wanted == FORWARD)
                is_open = gaps < math.inf and not is_same and _is_possible(components, first, last)
                while is_open:
                    by_tail = _cost(marks, wanted, target.tail, seen) + entries[0]
                    by_head = _cost(marks, wanted, target.head, seen) + entries[1]
                    if min(by_tail, by_head) < best:
                        best, ending = min(by_tail, by_head), BY_TAIL if by_tail <= by_head else BY_HEAD
                    is_open = size > 0 and left > 0 and heap[0].key < best
                    for _ in range(_STRIDE if is_open else 0):
                        if size == 0:
                            break
                        vertex, lane = heap[0].label >> 2, heap[0].label & BOTH
                        size -= 1
                        _pop(heap, size)
                        mark = marks[np.uint64(lane - 1), np.uint64(vertex)]
                        if mark.stamp != seen or (lane != BOTH and _cost(marks, lane, vertex, seen) < mark.cost):
                            continue
                        mark.stamp, left = seen + 1, left - 1
                        size = _relax(graph, out, factors, work, size, vertex, lane, pull, target)
                distances[wanted - 1, written] = best + gaps
            written += 1
    return ending
