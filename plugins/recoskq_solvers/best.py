"""Keeps the `top` cheapest distinct groups."""

import math

from recoskq.kernels import Array, Record, View, combine, has_clash, inlined, is_taken, parts, step
from recoskq_solvers.bounds import is_open
from recoskq_solvers.heap import precedes
from recoskq_solvers.state import Workspace

# A group must be this much cheaper, relatively, to count as better. Otherwise rounding errors would
# make the search walk through every tie.
PROGRESS = 1e-11


@inlined
def _is_kept_at(search: Record, rank: int, group: Array, count: int) -> bool:
    for one in range(count):
        in_group = in_kept = False
        for other in range(count):
            in_group |= search.groups[rank, one] == group[other].place
            in_kept |= group[one].place == search.groups[rank, other]
        if not (in_group and in_kept):
            return False
    return True


@step
def offer(view: View, workspace: Workspace, level: Record) -> None:
    """Offer the level's cheapest candidates as a group.

    A cost depends on a group's extremes, so a group that differs by one place often costs the same. Where several
    groups are wanted, trying a few of those lowers the cutoff at once.
    """
    search, entries, pieces, group = workspace.search[0], workspace.entries, workspace.pieces, workspace.group
    if view.query[0].has_rivals:
        _part_rivals(view, workspace, level)
    cost = _keep(view, workspace)
    tries = 3 * (search.top - 1)
    for keyword in range(view.query[0].keywords if cost < search.cutoff else 0):
        if not is_open(level, keyword):
            continue
        state = level.slots[keyword]
        for index in range(state.begin + 1, state.end):
            piece = pieces[entries[index].piece]
            if tries and piece.place >= 0 and entries[index].bound <= cost < search.cutoff:
                group[keyword], tries = piece, tries - 1
                _keep(view, workspace)
        group[keyword] = pieces[entries[state.begin].piece]


@step
def _part_rivals(view: View, workspace: Workspace, level: Record) -> None:
    """Give each open keyword whose cheapest place a rival has taken the cheapest free place among its entries."""
    entries, pieces, group = workspace.entries, workspace.pieces, workspace.group
    for keyword in range(view.query[0].keywords):
        if not (is_open(level, keyword) and is_taken(view, group, group[keyword], keyword)):
            continue
        best = -1
        for index in range(level.slots[keyword].begin, level.slots[keyword].end):
            piece = pieces[entries[index].piece]
            is_cheaper = piece.place >= 0 and (best < 0 or precedes(pieces, entries[index], entries[best]))
            if is_cheaper and not is_taken(view, group, piece, keyword):
                best = index
        if best >= 0:
            group[keyword] = pieces[entries[best].piece]


@step
def _keep(view: View, workspace: Workspace) -> float:
    """Keep `workspace.group` if it is among the best so far, and lower the cutoff. Returns its cost if so."""
    query, search = view.query[0], workspace.search[0]
    count = query.keywords
    reach, spread, semantic = parts(view, workspace.group, count)
    cost = combine(query, reach, spread, semantic)
    search.work += count * count // 2
    if cost >= search.cutoff or has_clash(view, workspace.group):
        return math.inf
    search.work += search.found * count
    rank = search.found
    for kept in range(search.found):
        if _is_kept_at(search, kept, workspace.group, count):
            rank = kept
    if rank < search.found and cost >= search.costs[rank]:
        return math.inf
    search.found = min(search.top, max(search.found, rank + 1))
    while rank > 0 and search.costs[rank - 1] > cost:
        search.costs[rank] = search.costs[rank - 1]
        for keyword in range(count):
            search.groups[rank, keyword] = search.groups[rank - 1, keyword]
        rank -= 1
    search.costs[rank] = cost
    for keyword in range(count):
        search.groups[rank, keyword] = workspace.group[keyword].place
    if search.found == search.top:
        search.cutoff = search.costs[search.top - 1] * (1.0 - PROGRESS)
    return cost
