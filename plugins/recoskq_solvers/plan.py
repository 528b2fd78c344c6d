"""Decides what a level branches on: a slot, or the two halves of its spread."""

import math

from recoskq.kernels import Record, View, apart, combine, step
from recoskq_solvers.bounds import anchor_is_open, is_open
from recoskq_solvers.heap import heapify
from recoskq_solvers.narrow import has_room
from recoskq_solvers.state import ANCHOR, HALVES, MOST_HALVINGS, UNPLANNED, Workspace

# While the anchor is open the bounds are weak, so after the first place only a slot this small goes before it.
_FEW = 64


@step
def plan_branches(view: View, workspace: Workspace, level: Record) -> None:
    """Choose `level.slot`, and copy its candidates into a heap at the end of the entries."""
    query, search, entries = view.query[0], workspace.search[0], workspace.entries
    level.tried, level.tried_charge, level.passed, level.places_passed = 0, math.inf, 0, 0
    level.entries_end, level.pieces_end = search.entries_end, search.pieces_end
    if _should_halve(query, search, level):
        level.slot = HALVES
        return
    if level.slot == UNPLANNED:
        _blame_widest_pair(view, workspace, level)
        level.slot = _tightest_slot(search, level)
    state, begin = level.slots[level.slot], search.entries_end
    end, level.unbranched = begin + state.end - state.begin, state
    if has_room(workspace, end, search.pieces_end):
        for offset in range(end - begin):
            entries[begin + offset] = entries[state.begin + offset]
        heapify(entries, workspace.pieces, begin, end)
        state.begin, state.end = begin, end


@step
def outlier(query: Record, workspace: Workspace, level: Record) -> int:
    """For the sum costs: a keyword that is best decided before the survey, or UNPLANNED if there is none.

    Its places are so few and distant that a survey after each costs less than one before. Its place takes a share of
    the distance that is left, and the area to survey shrinks by the square of that.
    """
    slack = workspace.search[0].cutoff / query.alpha - level.reach
    for keyword in range(query.keywords):
        if is_open(level, keyword):
            state = level.slots[keyword]
            left = max(0.2, 1.0 - workspace.pieces[workspace.entries[state.begin].piece].reach / slack)
            if state.size * left * left <= 1.0:
                return keyword
    return UNPLANNED


@step
def _should_halve(query: Record, search: Record, level: Record) -> bool:
    """Whether to branch on the spread, because the bound on a sum relies on places whose spread it does not count.

    One branch then bars those places, and the other pays for that spread.
    """
    if not (level.surveyed and query.adds and query.beta > 0.0) or search.greedy:
        return False
    slack = (search.cutoff - combine(query, level.total, level.spread, level.semantic)) / query.beta
    is_large = level.needed - level.spread > 0.15 * slack > 1e-6 * level.spread
    return bool(is_large and search.depth - level.chosen < MOST_HALVINGS)


@step
def _blame_widest_pair(view: View, workspace: Workspace, level: Record) -> None:
    """Count a failure for the two keywords whose cheapest candidates lie farthest apart, so they are decided sooner.

    That pair is why the cheapest candidates together cost more than the bound.
    """
    query, group = view.query[0], workspace.group
    widest, one, other = level.spread, -1, -1
    for keyword in range(query.keywords):
        for earlier in range(keyword):
            distance = apart(query, view.row_of, view.rows, group[earlier], group[keyword])
            if distance > widest:
                widest, one, other = distance, keyword, earlier
    if one >= 0:
        failures = workspace.search[0].failures
        failures[one] += 1.0
        failures[other] += 1.0


@step
def _tightest_slot(search: Record, level: Record) -> int:
    """The slot with the least ratio of candidates to past failures, unless the anchor must be decided now."""
    least, tightest = math.inf, ANCHOR
    for position in range(search.slots):
        slot = search.order[position]
        if is_open(level, slot) and level.slots[slot].size / search.failures[slot] < least:
            least, tightest = level.slots[slot].size / search.failures[slot], slot
    may_wait = level.chosen == 0 or (level.chosen == 1 and level.slots[tightest].size <= _FEW and not search.greedy)
    return ANCHOR if anchor_is_open(level) and not may_wait else tightest
