"""The shortest open path from node 0 through all others. The solver of the cost `route` finds it."""

import math
from functools import cache, lru_cache
from itertools import permutations
from typing import Any, NamedTuple

import numpy as np

from recoskq.kernels.layout import Array
from recoskq.parts.registry import Registry

# Up to this many stops, pricing every order at once is quicker than a search, and spares a plain query its compiling.
_FEW = 7


class Order(NamedTuple):
    """Nodes in visiting order, and whether no other order is shorter."""

    nodes: list[int]
    is_proved: bool = True


def shortest_order(parts: Registry, lengths: Array, seconds: float = math.inf) -> Order:
    """The nodes from 1, in visiting order. `lengths[a, b]` is the way from a to b, or infinity if there is none.

    If no order has a way for every leg, it is the shortest of those with the fewest such gaps.
    Once the seconds are spent, it is a short order with no proof.
    """
    stops = len(lengths) - 1
    if stops == 1:
        return Order([1])
    if lengths.item(lengths.argmax()) == math.inf:
        passable = lengths < np.inf
        lengths = np.where(passable, lengths, (stops + 1) * lengths.max(where=passable, initial=0.0) or 1.0)
    if stops > _FEW:
        return Order(*_route_cost(parts).order(lengths, seconds))
    orders, cells = _all_orders(stops)
    return Order(orders[np.add.reduce(lengths.take(cells)).argmin()].tolist())


@lru_cache(maxsize=8)
def _route_cost(parts: Registry) -> Any:
    """Making it takes as long as ordering a dozen stops."""
    return parts.create("cost", "route")


@cache
def _all_orders(stops: int) -> tuple[Array, Array]:
    """Every order as a row, and its legs' cells in the flattened lengths as a column."""
    ends = np.array(list(permutations(range(1, stops + 1))))
    starts = np.pad(ends[:, :-1], ((0, 0), (1, 0)))
    return ends, (starts * (stops + 1) + ends).T.copy()
