"""Packs lists of places into a block: one k-d tree for each list, in flat arrays."""

import numpy as np

from recoskq.kernels.jit import SMALL, inlined, small_kernel, step
from recoskq.kernels.layout import LEAF_SIZE, NODE, POINT, Array, Block, Record, frozen


def pack(space: Array, places: Array, offsets: Array, sites: Array | None = None) -> Block:
    """Build a block of k-d trees, in which tree `i` holds `places[offsets[i]:offsets[i + 1]]`."""
    # One spare point serves as the temporary of a swap.
    points = np.zeros(len(places) + 1, POINT)
    filled = points[:-1]
    for axis, name in enumerate("xyz"):
        filled[name] = space[places, axis]
    filled["place"] = places
    if sites is not None:
        filled["site"] = sites
    roots = len(offsets) - 1
    nodes = np.zeros(roots + 2 * len(places) // (LEAF_SIZE // 2), NODE)
    nodes["start"][:roots], nodes["stop"][:roots] = offsets[:-1], offsets[1:]
    used = _grow_trees(points, nodes, roots)
    return Block(frozen(filled), frozen(nodes[:used]))


@small_kernel(lambda points, *_: len(points) <= SMALL)
def _grow_trees(points: Array, nodes: Array, roots: int) -> int:
    """Halve each node along its widest axis until it is a leaf. Returns the number of nodes."""
    used = roots
    for root in range(roots):
        current, following = root, used
        while current < used:
            node = nodes[current]
            axis = _fit_box(points, node)
            node.child = -1
            if node.stop - node.start > LEAF_SIZE:
                middle = node.start + (node.stop - node.start) // 2
                _select(points, node.start, node.stop - 1, middle, axis)
                node.child = used
                left, right = nodes[used], nodes[used + 1]
                left.start, left.stop, right.start, right.stop = node.start, middle, middle, node.stop
                used += 2
            current = following
            following += 1
    return used


@step
def _fit_box(points: Array, node: Record) -> int:
    """Set the node's bounding box, and return its widest axis."""
    x0 = y0 = z0 = np.inf
    x1 = y1 = z1 = -np.inf
    for index in range(node.start, node.stop):
        point = points[index]
        x0, y0, z0 = min(x0, point.x), min(y0, point.y), min(z0, point.z)
        x1, y1, z1 = max(x1, point.x), max(y1, point.y), max(z1, point.z)
    node.x0, node.y0, node.z0, node.x1, node.y1, node.z1 = x0, y0, z0, x1, y1, z1
    if x1 - x0 >= max(y1 - y0, z1 - z0):
        return 0
    return 1 if y1 - y0 >= z1 - z0 else 2


@inlined
def _along(point: Record, axis: int) -> float:
    coordinate: float = point.x if axis == 0 else point.y if axis == 1 else point.z
    return coordinate


@step
def _select(points: Array, low: int, high: int, rank: int, axis: int) -> None:
    """Hoare's selection: put at `rank` the point that sorting `low..high` by `axis` would."""
    spare = len(points) - 1
    while low < high:
        # A scattered choice of pivot, since files often come sorted or mirrored.
        pivot = _along(points[low + (low * 40503 + high * 2654435761) % (high - low + 1)], axis)
        left, right = low, high
        while left <= right:
            while _along(points[left], axis) < pivot:
                left += 1
            while _along(points[right], axis) > pivot:
                right -= 1
            if left <= right:
                points[spare] = points[left]
                points[left] = points[right]
                points[right] = points[spare]
                left += 1
                right -= 1
        if right < rank:
            low = left
        if rank < left:
            high = right
