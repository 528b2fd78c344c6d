"""Gives the places of a tree gaps of their own, and each node the least gap below it."""

import math
from typing import NamedTuple

import numpy as np

from recoskq.kernels.jit import SMALL, small_kernel
from recoskq.kernels.layout import SCORE, Array, Block
from recoskq.kernels.pieces import middle_of


class Scores(NamedTuple):
    """The gaps of one tree's places, and the `least` of them.

    `address` goes into a RUN, and is valid for as long as this object is kept.
    """

    records: Array
    address: int
    least: float


def places_in(block: Block, root: int) -> Array:
    """The rows of a tree's places, in the tree's order."""
    *_, start, stop, _ = block.nodes[root].item()
    places: Array = block.points["place"][start:stop]
    return places


def score_tree(block: Block, root: int, gaps: Array) -> Scores:
    """Make the scores of a tree from `gaps`, which are in the order of `places_in`. An infinite gap hides the place.

    The tree itself is neither copied nor changed, so this takes one pass over the places.
    """
    records = np.empty(len(gaps), SCORE)
    records["gap"] = gaps
    start, least = _fill_least(block.nodes, root, records, np.empty(len(gaps), np.int32))
    # Kernels index it as they do the block's points, of which this tree has only a slice.
    return Scores(records, records.ctypes.data - start * SCORE.itemsize, least)


@small_kernel(lambda nodes, root, scores, order: len(scores) <= SMALL)
def _fill_least(nodes: Array, root: int, scores: Array, order: Array) -> tuple[int, float]:
    """List the nodes from the top down, then fill them from the bottom up. Returns the first point and least gap."""
    start, count, position = nodes[root].start, 1, 0
    order[0] = root
    while position < count:
        child = nodes[order[position]].child
        if child >= 0:
            order[count], order[count + 1] = child, child + 1
            count += 2
        position += 1
    least = math.inf
    for position in range(count - 1, -1, -1):
        node, least = nodes[order[position]], math.inf
        if node.child >= 0:
            for half in range(node.child, node.child + 2):
                least = min(least, scores[middle_of(nodes[half]) - start].least_below)
        else:
            for index in range(node.start, node.stop):
                least = min(least, scores[index - start].gap)
        scores[middle_of(node) - start].least_below = least
    return start, least
