"""Forward checking: drops the candidates that cannot beat the cutoff, and raises a level's bounds.

A slot's candidates are pieces of k-d trees. A subtree is split only when it might hold the slot's
cheapest place, so the work follows what lies near the group, not the size of the data.
"""

import math

from recoskq.kernels import LARGEST, LEAF_SIZE, Array, Record, View, apart, inlined, merged, split, step
from recoskq_solvers.bounds import bound_with, is_open, semantic_with
from recoskq_solvers.heap import heapify, pop, precedes, push
from recoskq_solvers.state import ANCHOR, Workspace


@inlined
def has_room(workspace: Workspace, entries_end: int, pieces_end: int) -> bool:
    """Whether these ends, and a heap's scratch, fit. If not, the search is marked as full."""
    if entries_end + 2 > len(workspace.entries) or pieces_end > len(workspace.pieces):
        workspace.search[0].full = True
    return not workspace.search[0].full


@inlined
def _rate(view: View, workspace: Workspace, level: Record, slot: int, entry: Record, news: int) -> bool:
    """Update an entry for the last `news` places chosen. True if it can still beat the cutoff."""
    query, search, piece = view.query[0], workspace.search[0], workspace.pieces[entry.piece]
    for index in range(level.chosen - news, level.chosen):
        place = workspace.chosen[index]
        entry.far = max(entry.far, apart(query, view.row_of, view.rows, place, piece))
        entry.joined |= place.place == piece.place
    entry.bound = max(entry.bound, bound_with(query, search.phi1, level, slot, piece, entry))
    return bool(entry.bound < search.cutoff)


@merged
def _unfold(view: View, workspace: Workspace, level: Record, slot: int, index: int, end: int) -> int:
    """Split the subtree of entry `index`, and write entries for its useful pieces from `end`."""
    search, entries = workspace.search[0], workspace.entries
    first = search.pieces_end
    if not has_room(workspace, end + LEAF_SIZE, first + LEAF_SIZE):
        return end
    bound = entries[index].bound
    search.pieces_end = split(view, workspace.pieces[entries[index].piece], workspace.pieces, first)
    for piece in range(first, search.pieces_end):
        entry = entries[end]
        entry.bound, entry.far, entry.piece, entry.joined, entry.shared = bound, 0.0, piece, False, False
        if _rate(view, workspace, level, slot, entry, level.chosen):
            end += 1
    search.work += (search.pieces_end - first) * (1 + level.chosen)
    return end


@step
def surface(view: View, workspace: Workspace, level: Record, slot: int) -> bool:
    """Split subtrees until the first of the slot's heap is a place. False if none beats the cutoff.

    The heap must be the last thing among the entries, since it grows.
    """
    search, entries, pieces = workspace.search[0], workspace.entries, workspace.pieces
    begin, end = level.begin[slot], level.end[slot]
    found = False
    while begin < end and entries[begin].bound < search.cutoff and not search.full:
        if pieces[entries[begin].piece].place >= 0:
            found = True
            break
        # The new entries wait one slot past the end, clear of the heap's scratch.
        waiting = end + 1
        last = _unfold(view, workspace, level, slot, begin, waiting)
        end = pop(entries, pieces, begin, end)
        for index in range(waiting, last):
            entries[end] = entries[index]
            push(entries, pieces, begin, end)
            end += 1
    level.end[slot] = search.entries_end = end
    return found


@step
def _sift(view: View, workspace: Workspace, level: Record, slot: int, news: int, whole: bool) -> bool:
    """Copy the slot's useful entries to the end, a cheapest place first. False if there is none.

    With `whole`, every subtree is split down to its places.
    """
    search, entries, pieces = workspace.search[0], workspace.entries, workspace.pieces
    begin = end = first = search.entries_end
    if not has_room(workspace, end + level.end[slot] - level.begin[slot] + 1, search.pieces_end):
        return False
    search.work += level.end[slot] - level.begin[slot]
    for index in range(level.begin[slot], level.end[slot]):
        if entries[index].bound >= search.cutoff:
            continue
        entries[end] = entries[index]
        if _rate(view, workspace, level, slot, entries[end], news):
            if precedes(pieces, entries[end], entries[first]):
                first = end
            end += 1
    if whole:
        index = first = begin
        while index < end and not search.full:
            if pieces[entries[index].piece].place >= 0:
                if precedes(pieces, entries[index], entries[first]):
                    first = index
                index += 1
            else:
                end = _unfold(view, workspace, level, slot, index, end) - 1
                entries[index] = entries[end]
    level.begin[slot], level.end[slot], search.entries_end = begin, end, end
    if begin == end or search.full:
        return False
    if pieces[entries[first].piece].place < 0:
        heapify(entries, pieces, begin, end)
        return surface(view, workspace, level, slot)
    entries[end] = entries[first]
    entries[first] = entries[begin]
    entries[begin] = entries[end]
    return True


@step
def _raise_bounds(query: Record, search: Record, entries: Array, pieces: Array, level: Record, slot: int) -> None:
    """One of the slot's candidates will be in the group, so the least of each of their parts is a bound."""
    reach = far = charge = math.inf
    size = 0
    for index in range(level.begin[slot], level.end[slot]):
        piece = pieces[entries[index].piece]
        reach, far, charge = min(reach, piece.reach), min(far, entries[index].far), min(charge, piece.charge)
        size += piece.size
    first = entries[level.begin[slot]]
    level.bound, level.spread = max(level.bound, first.bound), max(level.spread, far)
    if search.phi1 == LARGEST or slot == ANCHOR:
        level.reach = max(level.reach, reach)
    if slot != ANCHOR:
        level.semantic = semantic_with(query, level, slot, charge)
        level.charges[slot] = max(level.charges[slot], charge)
        # A place that is in the group already, and matches as well as any, cannot be beaten.
        unbeatable = first.joined and pieces[first.piece].charge <= charge
        if unbeatable and search.top == 1 and not is_open(level, ANCHOR):
            level.end[slot], size = level.begin[slot] + 1, 0
    level.size[slot] = size


@merged
def narrow(view: View, workspace: Workspace, level: Record, news: int, whole: bool) -> bool:
    """Check every open slot against the last `news` places chosen. False if one runs out."""
    search = workspace.search[0]
    for position in range(search.slots):
        slot = search.order[position]
        if not is_open(level, slot):
            continue
        if not _sift(view, workspace, level, slot, news, whole):
            for later in range(position, 0, -1):
                search.order[later] = search.order[later - 1]
            search.order[0] = slot
            search.failures[slot] += 1.0
            return False
        _raise_bounds(view.query[0], search, workspace.entries, workspace.pieces, level, slot)
    return True
