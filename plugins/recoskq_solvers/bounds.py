"""Lower bounds on the cost of any group that extends a level by one candidate."""

import math

from recoskq.kernels import LARGEST, TOTAL, Record, combine, inlined
from recoskq_solvers.state import ANCHOR


@inlined
def is_open(level: Record, slot: int) -> bool:
    return bool((level.open >> slot) & 1)


@inlined
def open_keywords(level: Record, run: Record) -> int:
    """How many places the run's wish still needs."""
    needed = 0
    for keyword in range(run.keyword, run.keyword + run.count):
        needed += is_open(level, keyword)
    return needed


@inlined
def has_earlier_open(level: Record, run: Record, keyword: int) -> bool:
    """Whether a keyword of the run's wish is open, and comes before this one."""
    return bool(level.open & ((1 << keyword) - (1 << run.keyword)))


@inlined
def anchor_is_open(level: Record) -> bool:
    return bool(level.open >> ANCHOR)


@inlined
def semantic_with(query: Record, level: Record, keyword: int, charge: float) -> float:
    """The level's semantic part if the keyword is charged that much instead of its least."""
    least: float = level.semantic
    return least + max(0.0, float(charge - level.slots[keyword].charge)) if query.mean else max(least, charge)


@inlined
def bound_with(query: Record, search: Record, level: Record, slot: int, piece: Record, entry: Record) -> float:
    """The least cost if the piece fills the slot.

    The cost never falls when a part grows, so bounds on the parts bound it. The spread and the semantic
    part only grow with the group, and so does the reach unless it is the smallest distance. That one
    is the anchor's distance, which no other place of the group undercuts. A place that serves
    only this keyword adds its whole distance to a sum, on top of what the other keywords need.
    """
    reach, spread = level.reach, max(level.spread, entry.far)
    semantic = semantic_with(query, level, piece.keyword, piece.charge)
    if search.phi1 == LARGEST:
        reach = max(reach, piece.reach)
    elif search.phi1 == TOTAL:
        if not entry.shared:
            reach = max(reach, level.slots[slot].others + search.rate * (piece.charge - semantic))
        reach += 0.0 if entry.joined else piece.reach
    elif slot == ANCHOR:
        if piece.reach > level.nearest:
            return math.inf
        reach = max(reach, piece.reach)
    elif anchor_is_open(level):
        # By the triangle inequality, reach + spread >= piece.line. Take the cheapest such pair.
        if not query.adds:
            reach = max(reach, piece.line * query.beta / (query.alpha + query.beta))
        elif query.alpha < query.beta:
            reach = max(reach, piece.line - spread)
        spread = max(spread, piece.line - reach)
    elif piece.place >= 0 and piece.reach < reach:
        return math.inf
    bound: float = max(level.bound, combine(query, reach, spread, semantic))
    return bound
