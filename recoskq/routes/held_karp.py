"""Held and Karp's dynamic programme over subsets of the stops, which skips the states that a bound rules out."""

import math

import numpy as np

from recoskq.kernels.jit import kernel, step
from recoskq.kernels.layout import Array, frozen

# The limit on a path's length grows by this factor until some path keeps to it.
_GROWTH = 1.07


def order_by_subsets(lengths: Array) -> list[int]:
    stops = len(lengths) - 1
    onward, so_far = lengths[:, 1:].copy(), np.empty((1 << stops, stops))
    # A long way to the first stop is the same for every path, and would make the limit loose.
    onward[0] -= onward[0].min()
    scratch = np.empty(1 << stops, bool), np.empty(stops, np.int64), np.empty(stops)
    _fill(frozen(onward), frozen(np.minimum(onward[1:], onward[1:].T)), so_far, *scratch)
    left = (1 << stops) - 1
    order = [int(so_far[left].argmin())]
    while left := left ^ (1 << order[-1]):
        order.append(int((so_far[left] + onward[1:, order[-1]]).argmin()))
    return [stop + 1 for stop in reversed(order)]


@kernel
def _fill(onward: Array, shorter: Array, so_far: Array, is_reached: Array, rest: Array, gaps: Array) -> None:
    """`so_far[subset, last]` becomes the shortest path through the subset that ends at `last`, if that can matter.

    A path is dropped if it passes a limit with the least that it must add: a leg to one of the other stops, and a
    tree that spans them. Once a whole path is within the limit, nothing that was dropped could have been shorter.
    """
    stops, limit = len(rest), 0.0
    while True:
        for subset in range(len(is_reached)):
            is_reached[subset] = subset == 0
        least_dropped = math.inf
        for subset in range(len(is_reached) - 1):
            if not is_reached[subset]:
                continue
            count = 0
            for stop in range(stops):
                if not subset >> stop & 1:
                    rest[count] = stop
                    count += 1
            tree = _spanning_tree(shorter, rest, count, gaps)
            # A `last` of -1 stands for the start, where only the path through no stops ends.
            for last in range(stops) if subset else range(-1, 0):
                length = so_far[subset, last] if subset else 0.0
                for which in range(count if length < math.inf else 0):
                    stop = rest[which]
                    further, larger = length + onward[last + 1, stop], subset | 1 << stop
                    if further + tree > limit:
                        least_dropped = min(least_dropped, further + tree)
                        continue
                    for other in range(0 if is_reached[larger] else stops):
                        so_far[larger, other] = math.inf
                    is_reached[larger], so_far[larger, stop] = True, min(so_far[larger, stop], further)
        if is_reached[len(is_reached) - 1]:
            return
        limit = _GROWTH * least_dropped


@step
def _spanning_tree(lengths: Array, stops: Array, count: int, gaps: Array) -> float:
    """Prim's algorithm. It reorders the stops."""
    total = 0.0
    for which in range(count):
        gaps[which] = math.inf
    for outside in range(count - 1, 0, -1):
        nearest = 0
        for which in range(outside):
            gaps[which] = min(gaps[which], lengths[stops[outside], stops[which]])
            nearest = which if gaps[which] < gaps[nearest] else nearest
        total += gaps[nearest]
        stops[nearest], stops[outside - 1] = stops[outside - 1], stops[nearest]
        gaps[nearest] = gaps[outside - 1]
    return total
