"""Checks a block from a file or from another index. Kernels check no array index, so a faulty one could crash them."""

import numpy as np

from recoskq.chunks import in_chunks
from recoskq.kernels.layout import LEAF_SIZE, NODE, POINT, Array, Block

_AT_ONCE = 1 << 16


def is_sound(block: Block, places: int, roots: int) -> bool:
    """Whether no walk of the block's trees can leave the block, the places or a kernel's stack."""
    points, nodes = block
    for array, kind in ((points, POINT), (nodes, NODE)):
        if not (isinstance(array, np.ndarray) and array.dtype == kind and array.ndim == 1 and array.flags.c_contiguous):
            return False
    rows = points["place"].view(np.uint32)
    return (
        len(nodes) >= roots
        and all(in_chunks(lambda part: rows[part].max() < places, len(rows), 16 * _AT_ONCE))
        and all(in_chunks(lambda part: _halve(nodes[part], block), len(nodes), _AT_ONCE))
    )


def _halve(nodes: Array, block: Block) -> bool:
    """Whether these nodes lie within the block and their children halve them, which bounds the depth."""
    start, stop, child = (nodes[name].astype(np.int64) for name in ("start", "stop", "child"))
    size, inner = stop - start, child >= 0
    if start.min() < 0 or size.min() < 0 or stop.max() > len(block.points) or child.max() + 1 >= len(block.nodes):
        return False
    child, start, stop = child[inner], start[inner], stop[inner]
    starts, stops = block.nodes["start"], block.nodes["stop"]
    middle = stops[child]
    parted = (starts[child] == start) & (starts[child + 1] == middle) & (stops[child + 1] == stop)
    halved = bool((parted & (np.abs(2 * middle - start - stop) <= 1)).all())
    return halved and bool((inner == (size > LEAF_SIZE)).all())
