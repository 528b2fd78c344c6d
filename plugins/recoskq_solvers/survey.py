"""For the sum costs: finds the places that may serve several keywords.

Only those need an entry each. The others stay in their subtrees, which then count as serving one keyword.
"""

import math

from recoskq.kernels import Record, View, first_point, inlined, open_point, open_run, place_at, split, step
from recoskq_solvers.bounds import is_open
from recoskq_solvers.narrow import has_room, is_marked_shared, rate
from recoskq_solvers.state import SCANNED, SEVERAL, Tables, Workspace


@step
def is_crowded(view: View, workspace: Workspace, tables: Tables, level: Record) -> bool:
    """Whether a survey would take longer than making a `Shortlist`, which reads 32 matches in the time of one here."""
    search, stack = workspace.search[0], tables.stack
    allowed = search.crowd
    if level.size <= allowed or not has_room(workspace, search.entries_end, search.pieces_end):
        return False
    # A shortlist knows nothing of the spread, so it would be long where that is much of the cost.
    if view.query[0].beta * _likely_spread(view, workspace, level) > 0.1 * level.bound:
        return False
    for run in range(len(view.runs)):
        open_run(view, run, stack[0])
        allowed += stack[0].size // 32
    entry = workspace.entries[search.entries_end]
    for keyword in range(view.query[0].keywords):
        state = level.slots[keyword]
        for index in range(state.begin, state.end if is_open(level, keyword) else 0):
            stack[0], depth = workspace.pieces[workspace.entries[index].piece], 1
            while depth > 0 and allowed >= 0:
                depth -= 1
                entry.bound, entry.far, entry.joined, entry.shared = 0.0, 0.0, False, True
                if not rate(view, search, level, keyword, stack[depth], entry, level.chosen):
                    continue
                if stack[depth].size > 2 * SCANNED:
                    depth = split(view, stack[depth], stack, depth)
                else:
                    allowed -= stack[depth].size
    return bool(allowed < 0)


@inlined
def _likely_spread(view: View, workspace: Workspace, level: Record) -> float:
    """Guess the group's spread: if one keyword's place is near the query and another's far, they are far apart."""
    nearest, farthest = math.inf, 0.0
    for keyword in range(view.query[0].keywords):
        if is_open(level, keyword):
            reach = workspace.pieces[workspace.entries[level.slots[keyword].begin].piece].reach
            nearest, farthest = min(nearest, reach), max(farthest, reach)
    spread: float = max(level.spread, farthest - nearest)
    return spread


@step
def survey(view: View, workspace: Workspace, tables: Tables, level: Record) -> None:
    """Walk the useful places twice: to mark which keywords each may serve, then to separate the shared ones.

    Marks are hashed, so a place may be marked SEVERAL by chance. That costs only time.
    """
    search, keywords = workspace.search[0], view.query[0].keywords
    search.marks, level.surveyed = 64, True
    while search.marks < min(32 * level.size, len(view.space), len(workspace.marks)):
        search.marks *= 2
    for cell in range(search.marks):
        workspace.marks[cell] = 0
    for index in range(level.chosen):
        workspace.marks[search.chosen[index].place & (search.marks - 1)] = SEVERAL
    for turn in range(2 * keywords):
        keyword, sorting = turn % keywords, turn >= keywords
        if is_open(level, keyword):
            state, begin = level.slots[keyword], search.entries_end
            for index in range(state.begin, state.end):
                _walk(view, workspace, tables, level, keyword, workspace.entries[index], sorting)
            if sorting:
                state.begin, state.end = begin, search.entries_end


@inlined
def _mark(workspace: Workspace, place: int, wish: int) -> None:
    cell = place & (workspace.search[0].marks - 1)
    mark = workspace.marks[cell]
    workspace.marks[cell] = wish + 1 if mark == 0 or mark == wish + 1 else SEVERAL


@step
def _walk(
    view: View, workspace: Workspace, tables: Tables, level: Record, keyword: int, whole: Record, sorting: bool
) -> None:
    """Walk one entry's places, and mark them.

    With `sorting`, write instead an entry for each shared place, and one for all the rest.
    """
    search, entries, pieces, stack = workspace.search[0], workspace.entries, workspace.pieces, tables.stack
    stack[0], depth = pieces[whole.piece], 1
    singles, reach, far = 0, math.inf, math.inf
    # Rivals cannot share a place, so they leave the same mark.
    wish = 0 if view.query[0].distinct else view.runs[stack[0].run].keyword
    while depth > 0 and has_room(workspace, search.entries_end + 2, search.pieces_end + 2):
        depth -= 1
        search.work += 1
        piece, entry = stack[depth], entries[search.entries_end]
        if piece.place >= 0 and not sorting:
            _mark(workspace, piece.place, wish)
            continue
        entry.bound, entry.far, entry.joined, entry.shared = whole.bound, 0.0, False, True
        if not rate(view, search, level, keyword, piece, entry, level.chosen):
            continue
        if piece.place >= 0 and is_marked_shared(workspace, piece.place):
            pieces[search.pieces_end], entry.piece = piece, search.pieces_end
            search.entries_end, search.pieces_end = search.entries_end + 1, search.pieces_end + 1
        elif piece.place >= 0:
            singles, reach, far = singles + 1, min(reach, piece.reach), min(far, entry.far)
        elif piece.size > SCANNED or (sorting and (piece.reach < reach or entry.far < far)):
            depth = split(view, piece, stack, depth)
        else:
            # Its places cannot lower those bounds, so only the shared ones need measuring.
            run, start = piece.run, first_point(view, piece)
            for index in range(start, start + piece.size):
                if not sorting:
                    _mark(workspace, place_at(view, run, index), wish)
                elif is_marked_shared(workspace, place_at(view, run, index)):
                    depth += open_point(view, run, keyword, index, stack[depth])
                else:
                    singles += 1
    if singles and not search.full:
        pieces[search.pieces_end] = pieces[whole.piece]
        rest, entry = pieces[search.pieces_end], entries[search.entries_end]
        rest.size, rest.reach = singles, reach
        entry.bound, entry.far, entry.piece = whole.bound, far, search.pieces_end
        entry.joined = entry.shared = False
        search.entries_end, search.pieces_end = search.entries_end + 1, search.pieces_end + 1
