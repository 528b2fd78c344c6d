"""Nearest and range searches in one tree of a block."""

from collections.abc import Sequence

import numpy as np

from recoskq.kernels.jit import kernel
from recoskq.kernels.layout import (
    LARGEST,
    NO_BLOCK,
    NO_ROWS,
    NOTHING_HIDDEN,
    PIECE,
    QUERY,
    RUN,
    WALK_SIZE,
    Array,
    Block,
    View,
    frozen,
    query_bytes,
    run_bytes,
)
from recoskq.kernels.pieces import open_run, split

_NO_SPACE = frozen(np.empty((0, 3)))


def nearest(block: Block, root: int, point: Sequence[float], count: int) -> Array:
    """The `count` places of a tree that are nearest to a point, nearest first."""
    places, distances = _find(block, root, point, np.inf, count)
    return places[distances.argsort(kind="stable")]


def within(block: Block, root: int, point: Sequence[float], radius: float) -> Array:
    """The places of a tree that are at most `radius` from a point."""
    return _find(block, root, point, radius, len(block.points))[0]


def _find(block: Block, root: int, point: Sequence[float], radius: float, most: int) -> tuple[Array, Array]:
    query = np.frombuffer(query_bytes(*point, 0.0, 0.0, 0.0, 1.0, 1, LARGEST, False, False, False, False), QUERY)
    run = np.frombuffer(run_bytes(0.0, 0.0, 0, root, False, 0), RUN)
    view = View(query, run, _NO_SPACE, *block, *NO_BLOCK, NOTHING_HIDDEN, *NO_ROWS)
    node = block.nodes[root]
    most = min(most, node["stop"] - node["start"])
    places, distances = np.empty(most, np.int32), np.empty(most)
    found = most and _collect(view, float(radius), places, distances, np.empty(WALK_SIZE, PIECE))
    return places[:found], distances[:found]


@kernel
def _collect(view: View, radius: float, places: Array, distances: Array, stack: Array) -> int:
    """Fill `places` with the nearest ones within the radius. Once full, it is a heap, farthest first."""
    found, room, depth = 0, len(places), 1
    open_run(view, found, stack[0])
    while depth > 0:
        depth -= 1
        piece = stack[depth]
        if piece.line > radius or (found == room and piece.line >= distances[0]):
            continue
        if piece.place < 0:
            depth = split(view, piece, stack, depth)
            continue
        if found < room:
            slot = found
            found += 1
            while slot > 0 and distances[(slot - 1) // 2] < piece.line:
                parent = (slot - 1) // 2
                places[slot], distances[slot] = places[parent], distances[parent]
                slot = parent
        else:
            slot = 0
            while 2 * slot + 1 < room:
                child = 2 * slot + 1
                if child + 1 < room and distances[child + 1] > distances[child]:
                    child += 1
                if distances[child] <= piece.line:
                    break
                places[slot], distances[slot] = places[child], distances[child]
                slot = child
        places[slot], distances[slot] = piece.place, piece.line
    return found
