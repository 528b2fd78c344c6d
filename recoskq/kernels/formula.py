"""The cost formula."""

import math

from recoskq.kernels.jit import inlined, step
from recoskq.kernels.layout import LARGEST, SMALLEST, TOTAL, Array, Record, View
from recoskq.kernels.pieces import apart


@inlined
def combine(query: Record, reach: float, spread: float, semantic: float) -> float:
    """The sum or the largest of α·reach, β·spread and ω·semantic. It never falls when a part grows."""
    near: float = query.alpha * reach
    # A part with weight 0 contributes 0, even if two places cannot reach each other.
    close: float = query.beta * spread if query.beta > 0.0 else 0.0
    apt: float = query.omega * semantic
    return near + close + apt if query.adds else max(near, max(close, apt))


@inlined
def add_reach(query: Record, reach: float, distance: float, joined: bool) -> float:
    """The reach with one more place. `joined` says that the place is in the group already."""
    if query.phi1 == TOTAL:
        return reach if joined else reach + distance
    return max(reach, distance) if query.phi1 == LARGEST else min(reach, distance)


@inlined
def add_gap(query: Record, semantic: float, gap: float) -> float:
    """The semantic part with one more keyword. For the mean it is the sum: `omega` holds the divisor."""
    return semantic + gap if query.mean else max(semantic, gap)


@step
def parts(view: View, group: Array, without: int) -> tuple[float, float, float]:
    """The reach, spread and semantic part of `group`, a piece for each keyword, less keyword `without`."""
    reach, semantic = reach_and_semantic(view.query[0], group, without)
    return reach, spread_of(view, group, without), semantic


@step
def reach_and_semantic(query: Record, group: Array, without: int) -> tuple[float, float]:
    reach, semantic = math.inf if query.phi1 == SMALLEST else 0.0, 0.0
    for keyword in range(query.keywords):
        if keyword == without:
            continue
        piece, joined = group[keyword], False
        for earlier in range(keyword if query.phi1 == TOTAL else 0):
            joined |= earlier != without and group[earlier].place == piece.place
        reach = add_reach(query, reach, piece.reach, joined)
        semantic = add_gap(query, semantic, piece.charge)
    return reach, semantic


@step
def spread_of(view: View, group: Array, without: int) -> float:
    query, spread = view.query[0], 0.0
    for keyword in range(query.keywords):
        for earlier in range(0 if keyword == without else keyword):
            if earlier != without:
                spread = max(spread, apart(query, view.row_of, view.rows, group[earlier], group[keyword]))
    return spread
