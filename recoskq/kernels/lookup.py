"""Nearest and range searches, in the runs of a view or in one tree of a block."""

from collections.abc import Sequence

import numpy as np

from recoskq.kernels.jit import SMALL, small_kernel, step
from recoskq.kernels.layout import PIECE, WALK_SIZE, Array, Block, View, record, tree_view
from recoskq.kernels.pieces import open_run, split

# A place of a run, its distance from the query as the view has it, and what the cost charges for it.
FOUND = record(place="i4", run="i4", reach="f8", charge="f8")

EVERY = 0
_ROOM = 1 << 11


def nearest(block: Block, root: int, point: Sequence[float], count: int) -> Array:
    """The `count` places of a tree that are nearest to a point, nearest first."""
    found = collect(tree_view(block, root, point), count)
    places: Array = found["place"][found["reach"].argsort(kind="stable")][:count]
    return places


def within(block: Block, root: int, point: Sequence[float], radius: float) -> Array:
    """The places of a tree that are at most `radius` from a point."""
    return collect(tree_view(block, root, point), EVERY, np.array([radius], np.float64))["place"]


def collect(view: View, most: int, radii: Array | None = None) -> Array:
    """FOUND records of the `most` nearest visible places of each run, or of EVERY one, within that run's radius."""
    radii = np.full(len(view.runs), np.inf) if radii is None else np.array(radii, np.float64)
    stack, room = np.empty(WALK_SIZE, PIECE), min(most * len(radii) + 1, _ROOM) if most else _ROOM
    while (count := _collect(view, int(most), radii, found := np.empty(room, FOUND), stack)) < 0:
        room *= 16
    return found[:count]


@small_kernel(lambda view, *_: len(view.space) <= SMALL)
def _collect(view: View, most: int, radii: Array, found: Array, stack: Array) -> int:
    """Write the places found and return their count, or -1 if there was no room.

    While a run is searched, its places are kept as a heap with the farthest first.
    """
    end = 0
    for run in range(len(view.runs)):
        begin, depth = end, 1 if view.runs[run].nodes else 0
        if depth:
            open_run(view, run, stack[0])
        while depth > 0:
            depth -= 1
            piece, is_full = stack[depth], most > 0 and end - begin == most
            if piece.reach > radii[run] or (is_full and piece.reach >= found[begin].reach):
                continue
            if piece.place < 0:
                depth = split(view, piece, stack, depth)
                continue
            if end == len(found):
                return -1
            slot = end if most == 0 else _make_room(found, begin, end, is_full, piece.reach)
            new = found[slot]
            new.place, new.run, new.reach, new.charge = piece.place, run, piece.reach, piece.charge
            end += not is_full
    return end


@step
def _make_room(heap: Array, begin: int, end: int, replace: bool, reach: float) -> int:
    """The slot for a new place, which is added to the heap or replaces its farthest."""
    slot = begin if replace else end
    while slot > begin and heap[(slot + begin - 1) // 2].reach < reach:
        heap[slot] = heap[(slot + begin - 1) // 2]
        slot = (slot + begin - 1) // 2
    while replace and 2 * slot - begin + 1 < end:
        child = 2 * slot - begin + 1
        if child + 1 < end and heap[child + 1].reach > heap[child].reach:
            child += 1
        if heap[child].reach <= reach:
            break
        heap[slot] = heap[child]
        slot = child
    return slot
