"""Makes a level's children, one at a time."""

import math

from recoskq.kernels import LARGEST, TOTAL, Record, View, has_rival, inlined, step
from recoskq_solvers.bounds import anchor_is_open, has_earlier_open, is_open, open_keywords, semantic_with
from recoskq_solvers.heap import pop
from recoskq_solvers.narrow import has_room, surface
from recoskq_solvers.state import ANCHOR, HALVES, Workspace


@step
def next_child(view: View, workspace: Workspace, level: Record, child: Record) -> bool:
    """Make `child` from the level's next branch. False if none is left."""
    search = workspace.search[0]
    search.pieces_end, search.entries_end = level.pieces_end, level.entries_end
    search.levels[search.depth + 1] = level
    level.tried += 1
    if level.slot == HALVES:
        # A little short of the spread needed, so that the near half also loses that place's neighbours.
        middle = level.spread + 0.9 * (level.needed - level.spread)
        child.spread, child.cap = (level.spread, middle) if level.tried == 1 else (middle, level.cap)
        return bool(level.tried <= 2)
    state = level.slots[level.slot]
    if search.greedy and level.pivoted and level.tried > 1 and level.slot != ANCHOR and search.cutoff < math.inf:
        if state.begin < state.end:
            search.skipped = min(search.skipped, workspace.entries[state.begin].bound)
        return False
    while surface(view, workspace, level, level.slot):
        first = workspace.entries[state.begin]
        bound, far, index, joined = first.bound, first.far, first.piece, first.joined
        piece = workspace.pieces[index]
        run = view.runs[piece.run]
        needed = 1 if level.slot == ANCHOR else open_keywords(level, run)
        _pop_first(workspace, level, needed > 1)
        if level.slot == ANCHOR and is_open(level, piece.keyword) and has_earlier_open(level, run, piece.keyword):
            # The same place, as the anchor for that earlier keyword, gives the same groups.
            continue
        if joined and level.slot != ANCHOR and not has_rival(view, piece):
            # Any place that is in the group already gives the same group, so only a better match can help.
            if piece.charge >= level.tried_charge:
                continue
            level.tried_charge = piece.charge
        if not has_rival(view, piece) or not (view.query[0].distinct or level.slot == ANCHOR):
            _pop_twins(workspace, level, piece, needed > 1)
        if needed > 1 and level.places_passed < needed:
            continue
        level.pieces_end, search.entries_end = search.pieces_end, state.end
        child.bound, child.spread = max(bound, level.bound), max(level.spread, far)
        _add_place(view.query[0], workspace, level, child, piece, joined)
        if needed > 1:
            _hand_down(workspace, level, child, run)
        if anchor_is_open(child):
            _admit_anchor(workspace, child, index, far)
        return True
    return False


@inlined
def _pop_first(workspace: Workspace, level: Record, wants_several: bool) -> None:
    """Take the first candidate off the level's heap. A wish for several places keeps it among those passed."""
    state = level.slots[level.slot]
    if wants_several:
        piece = workspace.entries[state.begin].piece
        workspace.passed[piece] = workspace.entries[state.begin]
        workspace.passed[piece].piece, level.last_passed = level.last_passed, piece
        level.passed, level.places_passed = level.passed + 1, level.places_passed + workspace.pieces[piece].size
    state.end = pop(workspace.entries, workspace.pieces, state.begin, state.end)


@step
def _hand_down(workspace: Workspace, level: Record, child: Record, run: Record) -> None:
    """Give the other open keywords of a wish for several places only the candidates that this one has passed.

    They are interchangeable, so this one may as well take the last of their places. That one is the dearest, so it
    raises the bounds the most.
    """
    search, entries, pieces = workspace.search[0], workspace.entries, workspace.pieces
    size = level.passed
    for keyword in range(run.keyword, run.keyword + run.count):
        begin, first_piece, passed = search.entries_end, search.pieces_end, level.last_passed
        if not (is_open(child, keyword) and has_room(workspace, begin + size, first_piece + size)):
            continue
        for offset in range(size):
            entries[begin + offset], pieces[first_piece + offset] = workspace.passed[passed], pieces[passed]
            entries[begin + offset].piece, pieces[first_piece + offset].keyword = first_piece + offset, keyword
            passed = workspace.passed[passed].piece
        child.slots[keyword].begin, child.slots[keyword].end = begin, begin + size
        search.entries_end, search.pieces_end, search.work = begin + size, first_piece + size, search.work + size


@step
def _pop_twins(workspace: Workspace, level: Record, piece: Record, wants_several: bool) -> None:
    """Take off the level's heap the next candidates that could only repeat the piece's cost."""
    search, state = workspace.search[0], level.slots[level.slot]
    while search.top == 1 and search.twins and state.begin < state.end:
        first = workspace.entries[state.begin]
        if first.shared or first.joined or not _is_twin(piece, workspace.pieces[first.piece]):
            break
        _pop_first(workspace, level, wants_several)


@inlined
def _is_twin(piece: Record, other: Record) -> bool:
    """Whether all of `other` is at the piece's position, and matches its keyword no better."""
    if other.keyword != piece.keyword or other.charge < piece.charge:
        return False
    low = other.x0 == piece.x0 and other.y0 == piece.y0 and other.z0 == piece.z0
    return bool(low and other.x1 == piece.x0 and other.y1 == piece.y0 and other.z1 == piece.z0)


@step
def _add_place(query: Record, workspace: Workspace, level: Record, child: Record, piece: Record, joined: bool) -> None:
    search = workspace.search[0]
    child.semantic = semantic_with(query, level, piece.keyword, piece.charge)
    child.slots[piece.keyword].charge = piece.charge
    child.nearest = min(level.nearest, piece.reach)
    child.pivoted |= level.slots[level.slot].size > 1
    if search.phi1 == TOTAL:
        child.reach += 0.0 if joined else piece.reach
    elif search.phi1 == LARGEST or level.slot == ANCHOR:
        child.reach = max(level.reach, piece.reach)
    child.open &= ~((1 << level.slot) | (1 << piece.keyword))
    workspace.group[piece.keyword] = search.chosen[level.chosen] = piece
    child.chosen, child.news = level.chosen + 1, 1


@step
def _admit_anchor(workspace: Workspace, level: Record, piece: int, far: float) -> None:
    """Among the anchor's candidates, let the place just chosen replace all others of its keyword."""
    search, entries, pieces, state = workspace.search[0], workspace.entries, workspace.pieces, level.slots[ANCHOR]
    begin = end = search.entries_end
    if not has_room(workspace, end + state.end - state.begin + 1, search.pieces_end):
        return
    for index in range(state.begin, state.end):
        if pieces[entries[index].piece].keyword != pieces[piece].keyword:
            entries[end] = entries[index]
            end += 1
    entry = entries[end]
    entry.bound, entry.far, entry.piece, entry.joined, entry.shared = level.bound, far, piece, True, False
    state.begin, state.end, search.entries_end = begin, end + 1, end + 1
