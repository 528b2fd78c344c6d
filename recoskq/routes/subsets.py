"""Held and Karp's dynamic programme over subsets of the stops."""

import math

import numpy as np

from recoskq.kernels.jit import kernel
from recoskq.kernels.layout import Array, frozen


def order_by_subsets(lengths: Array) -> list[int]:
    stops = len(lengths) - 1
    onward, ahead = frozen(np.ascontiguousarray(lengths[:, 1:])), np.empty((1 << stops, stops))
    _fill(onward, ahead, np.empty(stops, np.int64))
    order, left = [0], (1 << stops) - 1
    while left:
        choices = [stop for stop in range(stops) if left >> stop & 1]
        stop = choices[(onward[order[-1], choices] + ahead[left, choices]).argmin()]
        order.append(stop + 1)
        left ^= 1 << stop
    return order[1:]


@kernel
def _fill(onward: Array, ahead: Array, members: Array) -> None:
    """`ahead[subset, first]` becomes the shortest path through the subset that begins at its member `first`."""
    for subset in range(1, len(ahead)):
        size = 0
        for stop in range(len(members)):
            members[size] = stop
            size += subset >> stop & 1
        for which in range(size):
            first = members[which]
            rest, best = subset ^ (1 << first), math.inf if size > 1 else 0.0
            for other in range(size):
                if other != which:
                    best = min(best, onward[first + 1, members[other]] + ahead[rest, members[other]])
            ahead[subset, first] = best
