"""Prices a solver's group and applies the tie rule to it."""

import math

from recoskq.kernels.formula import add_gap, add_reach, combine, parts
from recoskq.kernels.jit import kernel, step
from recoskq.kernels.layout import Array, View, record
from recoskq.kernels.pieces import apart, open_run, split, straight

# Costs within this relative difference tie.
TIE = 1e-9

# What one keyword got. The caller fills in `place`.
STOP = record(place="i4", run="i4", distance="f8")

# The outcomes of `appraise`.
PRICED, MOVED, NO_MATCH = 0, 1, 2


@kernel
def appraise(view: View, stops: Array, settle: bool, scratch: Array) -> tuple[int, float, float, float, float, float]:
    """Complete the stops. Returns an outcome, the cost at first, the cost, the reach, the spread and the semantic part.

    With `settle`, keywords first move to better places for as long as the cost does not rise. Each move
    lowers one keyword's (gap, distance), so this ends. With a lazy distance it pauses after each
    move, as MOVED, since that may have rested on a lower bound.
    """
    query = view.query[0]
    count = query.keywords
    group, stack = scratch[:count], scratch[count:]
    if not _find_runs(view, stops, group, stack):
        return NO_MATCH, 0.0, 0.0, 0.0, 0.0, 0.0
    outcome, least, moved = PRICED, math.inf, True
    reach = spread = semantic = cost = 0.0
    first = -1.0
    while moved:
        reach, spread, semantic = parts(view, group, count)
        cost = combine(query, reach, spread, semantic)
        least, first, moved = min(least, cost), cost if first < 0.0 else first, False
        for keyword in range(count if settle and outcome == PRICED else 0):
            if _move(view, group, keyword, least * (1.0 + TIE), stack):
                moved = True
                if query.lazy:
                    outcome = MOVED
                    break
    for keyword in range(count):
        stop, piece = stops[keyword], group[keyword]
        stop.place, stop.run, stop.distance = piece.place, piece.run, piece.reach
    return outcome, first, cost, reach, spread, semantic / count if query.mean else semantic


@step
def _find_runs(view: View, stops: Array, group: Array, stack: Array) -> bool:
    """Find each stop's place in the best run of its keyword. False if one does not match."""
    query, found = view.query[0], 0
    for run in range(len(view.runs)):
        if view.runs[run].keyword != found:
            continue
        place = stops[found].place
        if not 0 <= place < len(view.space):
            return False
        x, y, z = view.space[place, 0], view.space[place, 1], view.space[place, 2]
        open_run(view, run, stack[0])
        depth = 1
        while depth > 0:
            depth -= 1
            piece = stack[depth]
            if piece.place == place:
                group[found] = piece
                found += 1
                break
            if piece.place < 0 and straight(query, x, y, z, piece) == 0.0:
                depth = split(view, piece, stack, depth)
    return bool(found == query.keywords)


@step
def _move(view: View, group: Array, keyword: int, ceiling: float, stack: Array) -> bool:
    """Give the keyword the best-matching, then nearest, place that keeps the cost within the ceiling."""
    query, current = view.query[0], group[keyword]
    reach, spread, semantic = parts(view, group, keyword)
    moved = False
    for run in range(len(view.runs)):
        gap = view.runs[run].gap
        if view.runs[run].keyword != keyword or gap > view.runs[current.run].gap:
            continue
        open_run(view, run, stack[0])
        depth = 1
        while depth > 0:
            depth -= 1
            piece = stack[depth]
            if gap == view.runs[current.run].gap and piece.reach >= current.reach:
                continue
            far, joined = spread, False
            for other in range(query.keywords):
                if other != keyword:
                    distance = apart(query, view.row_of, view.rows, group[other], piece)
                    far = max(far, distance)
                    # A subtree around a place of the group may hold that very place.
                    joined |= piece.place == group[other].place or (piece.place < 0 and distance == 0.0)
            new_reach = add_reach(query, reach, piece.reach, joined)
            if combine(query, new_reach, far, add_gap(query, semantic, piece.charge)) > ceiling:
                continue
            if piece.place < 0:
                depth = split(view, piece, stack, depth)
            else:
                group[keyword] = piece
                moved = True
    return moved
