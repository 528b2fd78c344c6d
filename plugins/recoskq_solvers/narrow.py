"""Forward checking: drops the candidates that cannot beat the cutoff, and raises a level's bounds.

A slot's candidates are pieces of k-d trees. A subtree is split only when it might hold the slot's
cheapest place, so the work follows what lies near the group, not the size of the data.
"""

import math

from recoskq.kernels import LARGEST, LEAF_SIZE, Record, View, apart, has_rival, inlined, is_rival, split, step
from recoskq_solvers.bounds import anchor_is_open, bound_with, is_open, semantic_with
from recoskq_solvers.heap import heapify, pop, precedes, push, sink
from recoskq_solvers.state import ANCHOR, SEVERAL, Workspace


@inlined
def has_room(workspace: Workspace, entries_end: int, pieces_end: int) -> bool:
    """Whether these ends, and a heap's scratch, fit. If not, the search is marked as full."""
    if entries_end + 2 > len(workspace.entries) or pieces_end > len(workspace.pieces):
        workspace.search[0].full = True
    return not workspace.search[0].full


@inlined
def is_marked_shared(workspace: Workspace, place: int) -> bool:
    return bool(workspace.marks[place & (workspace.search[0].marks - 1)] == SEVERAL)


@inlined
def rate(view: View, search: Record, level: Record, slot: int, piece: Record, entry: Record, news: int) -> bool:
    """Update a piece's entry for the last `news` places chosen. True if it can still beat the cutoff."""
    query, state = view.query[0], level.slots[slot]
    for index in range(level.chosen - news, level.chosen):
        place = search.chosen[index]
        distance = apart(query, view.row_of, view.rows, place, piece)
        entry.far = max(entry.far, distance)
        if place.place == piece.place:
            if is_rival(view, piece, place.keyword):
                return False
            entry.joined = True
            # A keyword with a rival may have to leave this place to that one.
            if not has_rival(view, piece):
                state.joined_charge = min(state.joined_charge, piece.charge)
        # For a sum, a subtree around a place of the group may hold that very place.
        entry.joined |= entry.shared and piece.place < 0 and distance == 0.0
    # A place that is in the group already, and matches as well, cannot be beaten.
    if piece.charge >= state.joined_charge and not entry.joined and search.top == 1 and not anchor_is_open(level):
        return False
    entry.bound = max(entry.bound, bound_with(query, search, level, slot, piece, entry))
    return bool(entry.bound < search.cutoff and entry.far <= level.cap)


@inlined
def unfold(view: View, workspace: Workspace, level: Record, slot: int, index: int, end: int) -> int:
    """Split the subtree of entry `index`, and write entries for its useful pieces from `end`."""
    search, entries, pieces = workspace.search[0], workspace.entries, workspace.pieces
    first = search.pieces_end
    if not has_room(workspace, end + LEAF_SIZE, first + LEAF_SIZE):
        return end
    bound, shared = entries[index].bound, entries[index].shared
    search.pieces_end = split(view, pieces[entries[index].piece], pieces, first)
    for piece in range(first, search.pieces_end):
        place = pieces[piece].place
        # A survey gave the shared places entries of their own.
        if level.surveyed and place >= 0 and is_marked_shared(workspace, place):
            continue
        entry = entries[end]
        entry.bound, entry.far, entry.piece, entry.joined, entry.shared = bound, 0.0, piece, False, shared
        if rate(view, search, level, slot, pieces[piece], entry, level.chosen):
            end += 1
    search.work += (search.pieces_end - first) * (1 + level.chosen)
    return end


@inlined
def surface(view: View, workspace: Workspace, level: Record, slot: int) -> bool:
    """Split subtrees until the first of the slot's heap is a place. False if none beats the cutoff.

    The heap must be the last thing among the entries, since it grows.
    """
    search, entries, pieces = workspace.search[0], workspace.entries, workspace.pieces
    begin, end = level.slots[slot].begin, level.slots[slot].end
    found = False
    while begin < end and entries[begin].bound < search.cutoff and not search.full:
        if pieces[entries[begin].piece].place >= 0:
            found = True
            break
        # The new entries wait past the end, clear of the heap's scratch.
        waiting = end + 2
        last = unfold(view, workspace, level, slot, begin, waiting)
        if last == waiting:
            end = pop(entries, pieces, begin, end)
            continue
        # The nearer half comes last. It takes its parent's place at the top, and mostly stays there.
        entries[end] = entries[last - 1]
        sink(entries, pieces, begin, end, begin)
        for index in range(waiting, last - 1):
            entries[end] = entries[index]
            push(entries, pieces, begin, end)
            end += 1
    level.slots[slot].end = search.entries_end = end
    return found


@inlined
def _sift(view: View, workspace: Workspace, level: Record, slot: int) -> bool:
    """Copy the slot's useful entries to the end, a cheapest place first. False if there is none."""
    search, entries, pieces, state = workspace.search[0], workspace.entries, workspace.pieces, level.slots[slot]
    begin = end = first = search.entries_end
    if not has_room(workspace, end + state.end - state.begin + 1, search.pieces_end):
        return False
    search.work += state.end - state.begin
    for index in range(state.begin, state.end):
        if entries[index].bound < search.cutoff:
            entries[end] = entries[index]
            if rate(view, search, level, slot, pieces[entries[index].piece], entries[end], level.news):
                if precedes(pieces, entries[end], entries[first]):
                    first = end
                end += 1
    state.begin, state.end, search.entries_end = begin, end, end
    if begin == end:
        return False
    if pieces[entries[first].piece].place < 0:
        heapify(entries, pieces, begin, end)
        return surface(view, workspace, level, slot)
    entries[end] = entries[first]
    entries[first] = entries[begin]
    entries[begin] = entries[end]
    return True


@inlined
def _raise_bounds(view: View, workspace: Workspace, level: Record, slot: int) -> None:
    """One of the slot's candidates will be in the group, so the least of each of their parts is a bound."""
    search, entries, pieces, state = workspace.search[0], workspace.entries, workspace.pieces, level.slots[slot]
    reach = far = charge = math.inf
    size = 0
    for index in range(state.begin, state.end):
        piece = pieces[entries[index].piece]
        reach, far, charge = min(reach, piece.reach), min(far, entries[index].far), min(charge, piece.charge)
        size += piece.size
    first = entries[state.begin]
    level.bound, level.spread = max(level.bound, first.bound), max(level.spread, far)
    if search.phi1 == LARGEST or slot == ANCHOR:
        level.reach = max(level.reach, reach)
    if slot != ANCHOR:
        level.semantic = semantic_with(view.query[0], level, slot, charge)
        state.charge = max(state.charge, charge)
        workspace.group[slot] = pieces[first.piece]
        unbeatable = first.joined and pieces[first.piece].charge <= charge and not has_rival(view, pieces[first.piece])
        if unbeatable and search.top == 1 and not anchor_is_open(level):
            state.end, size = state.begin + 1, 0
    state.size = size
    level.size += size


@step
def narrow(view: View, workspace: Workspace, level: Record) -> bool:
    """Check every open slot against the newest place, and put its cheapest in the group. False if one runs out."""
    search, level.size = workspace.search[0], 0
    for position in range(search.slots):
        slot = search.order[position]
        if not is_open(level, slot):
            continue
        if not _sift(view, workspace, level, slot):
            for later in range(position, 0, -1):
                search.order[later] = search.order[later - 1]
            search.order[0] = slot
            search.failures[slot] += 1.0
            return False
        _raise_bounds(view, workspace, level, slot)
    level.news = 0
    return True
