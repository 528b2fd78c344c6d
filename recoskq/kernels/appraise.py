"""Prices a solver's group and applies the tie rule to it."""

import math

from recoskq.kernels.formula import add_gap, add_reach, combine, parts, reach_and_semantic, spread_of
from recoskq.kernels.jit import inlined, small_kernel, step
from recoskq.kernels.layout import NODE, Array, Record, View, record
from recoskq.kernels.pieces import apart, gap_of, open_point, open_run, place_at, split
from recoskq.kernels.rivals import has_clash, is_taken, serves
from recoskq.kernels.uncompiled import record_at

# Costs within this relative difference tie.
TIE = 1e-9

# What one keyword got. The caller fills in `place`.
STOP = record(place="i4", run="i4", distance="f8", gap="f8")

# The outcomes of `appraise`.
PRICED, MOVED, NO_MATCH, CLASH = 0, 1, 2, 3


@small_kernel(lambda *_: True)
def appraise(
    view: View, stops: Array, settle: bool, floor: float, unnamed: Array, scratch: Array
) -> tuple[int, float, float, float, float, float]:
    """`appraise_group`, for a call from Python."""
    return appraise_group(view, stops, settle, floor, unnamed, scratch)


@step
def appraise_group(
    view: View, stops: Array, settle: bool, floor: float, unnamed: Array, scratch: Array
) -> tuple[int, float, float, float, float, float]:
    """Price a group, and fill in its stops.

    Returns an outcome, the cost before any move, the final cost, the reach, the spread and the semantic part.

    With `settle`, keywords first move to better places for as long as the cost neither rises nor falls below `floor`.
    Each move lowers one keyword's (gap, lack of a name, distance), so this ends. With a lazy distance it pauses after
    each move, as MOVED, since that may have rested on a lower bound. `unnamed` has a flag for each place, or is empty.
    """
    query = view.query[0]
    count = query.keywords
    group, stack = scratch[:count], scratch[count:]
    if not _find_runs(view, stops, group, stack):
        return NO_MATCH, 0.0, 0.0, 0.0, 0.0, 0.0
    if has_clash(view, group):
        return CLASH, math.inf, math.inf, 0.0, 0.0, 0.0
    reach, spread, semantic = parts(view, group, count)
    first = cost = least = combine(query, reach, spread, semantic)
    # The keywords take turns, until each has had one since the last move.
    outcome, keyword, waiting = PRICED, 0, count if settle else 0
    while waiting and outcome == PRICED:
        waiting -= 1
        if _move(view, group, keyword, spread, floor, least * (1.0 + TIE), unnamed, stack):
            reach, spread, semantic = parts(view, group, count)
            cost, waiting = combine(query, reach, spread, semantic), count - 1
            outcome = MOVED if query.lazy else PRICED
        keyword = (keyword + 1) % count
        least = min(least, cost) if keyword == 0 else least
    for keyword in range(count):
        stop, piece = stops[keyword], group[keyword]
        stop.place, stop.run, stop.distance, stop.gap = piece.place, piece.run, piece.reach, gap_of(view, piece)
    return outcome, first, cost, reach, spread, semantic / count if query.mean else semantic


@step
def _find_runs(view: View, stops: Array, group: Array, stack: Array) -> bool:
    """Find each stop's place in the best run of its keyword. False if one does not match."""
    first = 0
    for keyword in range(view.query[0].keywords):
        place = stops[keyword].place
        if not 0 <= place < len(view.space):
            return False
        while not serves(view.runs[first], keyword):
            first += 1
        run = first
        while not _find_place(view, run, place, stack):
            run += 1
            if run == len(view.runs) or not serves(view.runs[run], keyword):
                return False
        group[keyword] = stack[0]
        group[keyword].keyword = keyword
    return True


@step
def _find_place(view: View, run: int, place: int, stack: Array) -> bool:
    """Whether the place is visible in the run. If so, its piece is left in `stack[0]`."""
    x, y, z = view.space[place, 0], view.space[place, 1], view.space[place, 2]
    stack[0].node, depth = view.runs[run].root, 1
    while depth > 0:
        depth -= 1
        node = record_at(view.runs[run].nodes, stack[depth].node, NODE)
        if not _holds(node, x, y, z):
            continue
        if node.child >= 0:
            stack[depth].node, stack[depth + 1].node = node.child, node.child + 1
            depth += 2
            continue
        for index in range(node.start, node.stop):
            if place_at(view, run, index) == place:
                return open_point(view, run, view.runs[run].keyword, index, stack[0])
    return False


@inlined
def _holds(box: Record, x: float, y: float, z: float) -> bool:
    return bool(box.x0 <= x <= box.x1 and box.y0 <= y <= box.y1 and box.z0 <= z <= box.z1)


@inlined
def _may_be_better(view: View, unnamed: Array, piece: Record, current: Record) -> bool:
    """Whether the piece may hold a place that matches better, or as well and has a name, or else is nearer."""
    gap, current_gap = gap_of(view, piece), gap_of(view, current)
    if gap != current_gap:
        return gap < current_gap
    if len(unnamed):
        lacks_name = piece.place >= 0 and unnamed[piece.place]
        if lacks_name != unnamed[current.place]:
            return not lacks_name
    return bool(piece.reach < current.reach)


@step
def _move(
    view: View, group: Array, keyword: int, spread: float, floor: float, ceiling: float, unnamed: Array, stack: Array
) -> bool:
    """Give the keyword the best place by the tie rule that keeps the cost between the floor and the ceiling.

    `spread` is that of the whole group.
    """
    query, current = view.query[0], group[keyword]
    reach, semantic = reach_and_semantic(query, group, keyword)
    # The other keywords alone have the same spread, unless this one is in the widest pair.
    for other in range(query.keywords):
        if other != keyword and apart(query, view.row_of, view.rows, group[other], current) >= spread:
            spread = spread_of(view, group, keyword)
            break
    moved = False
    for run in range(len(view.runs)):
        if not serves(view.runs[run], keyword) or view.runs[run].gap > gap_of(view, current):
            continue
        open_run(view, run, stack[0])
        stack[0].keyword, depth = keyword, 1
        while depth > 0:
            depth -= 1
            piece = stack[depth]
            if not _may_be_better(view, unnamed, piece, current):
                continue
            cost, joined = -math.inf, False
            # No bound can rule out a subtree around the keyword's own place.
            if piece.place >= 0 or not _holds(piece, current.x0, current.y0, current.z0):
                cost, joined = _cost_with(view, group, piece, reach, spread, semantic, ceiling)
            if cost > ceiling:
                continue
            if piece.place < 0:
                depth = split(view, piece, stack, depth)
            elif cost >= floor and not (joined and is_taken(view, group, piece, query.keywords)):
                group[keyword] = piece
                moved = True
    return moved


@inlined
def _cost_with(
    view: View, group: Array, piece: Record, reach: float, spread: float, semantic: float, ceiling: float
) -> tuple[float, bool]:
    """The least cost if the piece's keyword takes it, and whether it may be a place of the group already.

    The parts are those of the other keywords. It stops measuring once the cost is past the ceiling.
    """
    query, joined = view.query[0], False
    semantic, least_reach = add_gap(query, semantic, piece.charge), add_reach(query, reach, piece.reach, True)
    for other in range(query.keywords):
        if other != piece.keyword:
            distance = apart(query, view.row_of, view.rows, group[other], piece)
            spread = max(spread, distance)
            # A subtree around a place of the group may hold that very place.
            joined |= piece.place == group[other].place or (piece.place < 0 and distance == 0.0)
            if combine(query, least_reach, spread, semantic) > ceiling:
                return math.inf, joined
    return combine(query, add_reach(query, reach, piece.reach, joined), spread, semantic), joined
