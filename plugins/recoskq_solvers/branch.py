"""The branch and bound, for every cost and distance.

Each level decides one slot, trying its candidates cheapest first. After each choice, `narrow` drops
what cannot beat the best groups so far, and the cheapest candidates of the open slots make a new group
to beat. The levels are an explicit stack, so the search can stop after any amount of work and go on.
"""

import math

from recoskq.kernels import LARGEST, SMALLEST, TOTAL, Record, View, inlined, kernel, merged, open_run, step
from recoskq_solvers.best import offer
from recoskq_solvers.bounds import is_open, semantic_with
from recoskq_solvers.cover import tighten
from recoskq_solvers.heap import heapify, pop
from recoskq_solvers.narrow import has_room, narrow, surface
from recoskq_solvers.state import ANCHOR, Tables, Workspace

# Why `advance` returned.
DONE, PAUSED, FULL = 0, 1, 2


@kernel
def advance(
    view: View,
    workspace: Workspace,
    tables: Tables | None,
    resume: bool,
    top: int,
    cutoff: float,
    twins: bool,
    budget: int,
) -> tuple[int, int, float]:
    """Search for the `top` cheapest groups below the cutoff, until `budget` units of work are spent.

    Returns why it stopped, how many groups it has, and a lower bound on any that it has yet to find.
    """
    search, levels = workspace.search[0], workspace.levels
    search.work = 0
    if not resume:
        search.top, search.cutoff, search.twins = top, cutoff, twins
        _start(view, workspace)
    while not search.full:
        if resume:
            if search.depth < 0:
                return DONE, search.found, math.inf
            if search.work > budget:
                return PAUSED, search.found, _least_unexplored(workspace)
            if not _choose(view, workspace, levels[search.depth], levels[search.depth + 1]):
                search.depth -= 1
                continue
        resume = True
        level = levels[search.depth + 1]
        if _explore(view, workspace, tables, level):
            _prepare_branches(workspace, level)
            search.depth += 1
    return FULL, search.found, levels[0].bound


@merged
def _start(view: View, workspace: Workspace) -> None:
    """Make the first level, where each run is one candidate of its keyword and of the anchor."""
    query, search, level = view.query[0], workspace.search[0], workspace.levels[0]
    runs = len(view.runs)
    search.depth, search.found, search.full = -1, 0, False
    # With no weight on the reach, the simplest kind serves.
    search.phi1 = query.phi1 if query.alpha > 0.0 else LARGEST
    search.entries_end = search.pieces_end = runs
    level.bound = level.reach = level.spread = level.semantic = 0.0
    if not has_room(workspace, runs, runs):
        return
    level.nearest, level.chosen, level.open, search.slots = math.inf, 0, 0, 0
    for run in range(runs):
        open_run(view, run, workspace.pieces[run])
        entry = workspace.entries[run]
        entry.bound, entry.far, entry.piece, entry.joined, entry.shared = 0.0, 0.0, run, False, False
        keyword = view.runs[run].keyword
        if not is_open(level, keyword):
            _open_slot(search, level, keyword, run)
        level.end[keyword] = run + 1
    if search.phi1 == SMALLEST:
        _open_slot(search, level, ANCHOR, 0)
        level.end[ANCHOR] = runs


@inlined
def _open_slot(search: Record, level: Record, slot: int, begin: int) -> None:
    level.open |= 1 << slot
    level.begin[slot], level.charges[slot] = begin, 0.0
    search.order[search.slots], search.failures[slot] = slot, 1.0
    search.slots += 1


@merged
def _explore(view: View, workspace: Workspace, tables: Tables | None, level: Record) -> bool:
    """Narrow a new level for as long as that pays. True if it may still hold a better group."""
    query, search = view.query[0], workspace.search[0]
    news = min(1, level.chosen)
    # The first pass of all only finds a group to beat. Without one, nothing could be dropped.
    scouting = search.depth < 0
    search.work += 20
    while True:
        if not narrow(view, workspace, level, news, tables is not None and not scouting):
            return False
        for keyword in range(query.keywords):
            if is_open(level, keyword):
                workspace.group[keyword] = workspace.pieces[workspace.entries[level.begin[keyword]].piece]
        offer(view, workspace)
        if level.open & ~(1 << ANCHOR) == 0 or level.bound >= search.cutoff:
            return False
        if not scouting:
            if tables is None:
                return True
            size = _total_size(search, level)
            if not tighten(query, workspace, tables, level):
                return False
            # Dropped candidates raise the other bounds, which in turn drop more.
            if _total_size(search, level) >= 0.9 * size:
                return True
        news, scouting = 0, False


@inlined
def _total_size(search: Record, level: Record) -> int:
    size = 0
    for position in range(search.slots):
        if is_open(level, search.order[position]):
            size += level.size[search.order[position]]
    return size


@merged
def _prepare_branches(workspace: Workspace, level: Record) -> None:
    """Pick the slot with the fewest candidates for its failures, and heap them at the end."""
    search, entries = workspace.search[0], workspace.entries
    least = math.inf
    for position in range(search.slots):
        slot = search.order[position]
        if is_open(level, slot) and level.size[slot] / search.failures[slot] < least:
            least, level.slot = level.size[slot] / search.failures[slot], slot
    slot, begin = level.slot, search.entries_end
    end = begin + level.end[slot] - level.begin[slot]
    if has_room(workspace, end, search.pieces_end):
        for offset in range(end - begin):
            entries[begin + offset] = entries[level.begin[slot] + offset]
        heapify(entries, workspace.pieces, begin, end)
        level.begin[slot], level.end[slot] = begin, end
        level.pieces_end, level.joined_charge = search.pieces_end, math.inf


@merged
def _choose(view: View, workspace: Workspace, level: Record, child: Record) -> bool:
    """Make `child` from the level's next candidate. False if none is left."""
    search, entries, pieces = workspace.search[0], workspace.entries, workspace.pieces
    slot, begin = level.slot, level.begin[level.slot]
    search.pieces_end = level.pieces_end
    while True:
        if not surface(view, workspace, level, slot):
            return False
        first = entries[begin]
        bound, far, index, joined = first.bound, first.far, first.piece, first.joined
        piece = pieces[index]
        level.end[slot] = pop(entries, pieces, begin, level.end[slot])
        if not joined or slot == ANCHOR:
            break
        # Any place that is in the group already gives the same group, so only a better match is news.
        if piece.charge < level.joined_charge:
            level.joined_charge = piece.charge
            break
    while search.top == 1 and search.twins and begin < level.end[slot]:
        if entries[begin].shared or entries[begin].joined or not _is_twin(piece, pieces[entries[begin].piece]):
            break
        level.end[slot] = pop(entries, pieces, begin, level.end[slot])
    level.pieces_end, search.entries_end = search.pieces_end, level.end[slot]

    workspace.levels[search.depth + 1] = level
    child.bound, child.spread = bound, max(level.spread, far)
    child.semantic = semantic_with(view.query[0], level, piece.keyword, piece.charge)
    child.charges[piece.keyword] = piece.charge
    child.nearest = min(level.nearest, piece.reach)
    if search.phi1 == TOTAL:
        child.reach += 0.0 if joined else piece.reach
    elif search.phi1 == LARGEST or slot == ANCHOR:
        child.reach = max(level.reach, piece.reach)
    child.open &= ~((1 << slot) | (1 << piece.keyword))
    workspace.group[piece.keyword] = piece
    workspace.chosen[level.chosen] = piece
    child.chosen += 1
    if is_open(child, ANCHOR):
        _admit_anchor(workspace, child, index, bound, far)
    return True


@inlined
def _is_twin(piece: Record, other: Record) -> bool:
    """Whether all of `other` is at the piece's position, and matches its keyword no better."""
    if other.keyword != piece.keyword or other.charge < piece.charge:
        return False
    low = other.x0 == piece.x0 and other.y0 == piece.y0 and other.z0 == piece.z0
    return bool(low and other.x1 == piece.x0 and other.y1 == piece.y0 and other.z1 == piece.z0)


@step
def _admit_anchor(workspace: Workspace, level: Record, piece: int, bound: float, far: float) -> None:
    """Among the anchor's candidates, let the place just chosen replace all others of its keyword."""
    search, entries, pieces = workspace.search[0], workspace.entries, workspace.pieces
    begin = end = search.entries_end
    if not has_room(workspace, end + level.end[ANCHOR] - level.begin[ANCHOR] + 1, search.pieces_end):
        return
    for index in range(level.begin[ANCHOR], level.end[ANCHOR]):
        if pieces[entries[index].piece].keyword != pieces[piece].keyword:
            entries[end] = entries[index]
            end += 1
    entry = entries[end]
    entry.bound, entry.far, entry.piece, entry.joined, entry.shared = bound, far, piece, True, False
    level.begin[ANCHOR], level.end[ANCHOR], search.entries_end = begin, end + 1, end + 1


@merged
def _least_unexplored(workspace: Workspace) -> float:
    """Every group yet to be seen extends a candidate that still waits in some level's heap."""
    least = math.inf
    for depth in range(workspace.search[0].depth + 1):
        level = workspace.levels[depth]
        if level.begin[level.slot] < level.end[level.slot]:
            least = min(least, workspace.entries[level.begin[level.slot]].bound)
    return least
