"""The mean gap's bound: better matches lie farther off, so a group cannot have both at their best.

A group's cost is its extent, the part that only its outermost places decide, plus each keyword's charge. The
range of extents is cut into steps. A group on a step pays at least the step's start, and for each keyword the
least charge among the candidates up to the step's end.
"""

import math

from recoskq.kernels import LARGEST, Array, Record, inlined, step
from recoskq_solvers.bounds import is_open
from recoskq_solvers.state import STEPS, Workspace


@inlined
def _step_of(query: Record, level: Record, entry: Record, piece: Record, largest: bool, width: float) -> int:
    """The lowest step that a group with the entry can be on."""
    beyond = query.beta * max(0.0, entry.far - level.spread) if query.beta > 0.0 else 0.0
    if largest:
        beyond += query.alpha * max(0.0, piece.reach - level.reach)
    return int(min(beyond / width, STEPS - 1.0))


@step
def trade(query: Record, workspace: Workspace, steps: Array, level: Record) -> None:
    """Raise the bounds of the level and of its entries. `steps` has a row for each keyword, and one for their total."""
    search, entries, pieces = workspace.search[0], workspace.entries, workspace.pieces
    base = query.alpha * level.reach + query.beta * level.spread + query.omega * level.semantic
    width, largest = (search.cutoff - base) / STEPS, search.phi1 == LARGEST
    if not 0.0 < width < math.inf:
        return
    totals = query.keywords
    for rung in range(STEPS):
        steps[totals, rung] = base + rung * width
    for keyword in range(query.keywords):
        if not is_open(level, keyword):
            continue
        state = level.slots[keyword]
        for rung in range(STEPS):
            steps[keyword, rung] = search.cutoff
        for index in range(state.begin, state.end):
            piece = pieces[entries[index].piece]
            rung = _step_of(query, level, entries[index], piece, largest, width)
            steps[keyword, rung] = min(steps[keyword, rung], query.omega * max(0.0, piece.charge - state.charge))
        for rung in range(STEPS):
            steps[keyword, rung] = min(steps[keyword, rung], steps[keyword, max(0, rung - 1)])
            steps[totals, rung] += steps[keyword, rung]
    least = math.inf
    for rung in range(STEPS):
        least = min(least, steps[totals, rung])
    level.bound = max(level.bound, least)
    if level.bound >= search.cutoff:
        return
    for keyword in range(query.keywords):
        if not is_open(level, keyword):
            continue
        state, others = level.slots[keyword], math.inf
        for rung in range(STEPS - 1, -1, -1):
            others = min(others, steps[totals, rung] - steps[keyword, rung])
            steps[keyword, rung] = others
        search.work += 2 * (state.end - state.begin) + STEPS
        for index in range(state.begin, state.end):
            entry, piece = entries[index], pieces[entries[index].piece]
            others = steps[keyword, _step_of(query, level, entry, piece, largest, width)]
            entry.bound = max(entry.bound, others + query.omega * max(0.0, piece.charge - state.charge))
