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
    query = view.query[0]
    reach = math.inf if query.phi1 == SMALLEST else 0.0
    spread = semantic = 0.0
    for keyword in range(query.keywords):
        if keyword == without:
            continue
        piece, joined = group[keyword], False
        for earlier in range(keyword):
            if earlier != without:
                joined |= group[earlier].place == piece.place
                spread = max(spread, apart(query, view.row_of, view.rows, group[earlier], piece))
        reach = add_reach(query, reach, piece.reach, joined)
        semantic = add_gap(query, semantic, piece.charge)
    return reach, spread, semantic
