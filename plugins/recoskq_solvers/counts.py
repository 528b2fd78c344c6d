"""Bounds for a wish that still needs several places.

The other bounds let each of its slots take the cheapest candidate. But m slots need m different places, so the group
pays at least the m-th smallest of each measure that counts by its largest, and the sum of the m smallest of each
that adds up. The open slots of a wish are interchangeable, so the candidates of the first stand for all.
"""

import math

from recoskq.kernels import LARGEST, TOTAL, Record, View, apart, combine, inlined, step
from recoskq_solvers.bounds import has_earlier_open, is_open, open_keywords
from recoskq_solvers.narrow import has_room, unfold
from recoskq_solvers.state import MEASURES, Workspace

# The rows of `search.smallest`.
_BOUND, _FAR, _CHARGE, _DISTANCE = range(MEASURES)

# A slot's subtrees are split into places if they hold at most this many for each place that is needed.
_FEW = 32


@step
def bound_counts(view: View, workspace: Workspace, level: Record) -> None:
    """Raise the bounds of the level, and of the candidates of the wish that needs the most places."""
    query, search = view.query[0], workspace.search[0]
    most, largest, total, last_distance, excess = 1, -1, 0.0, 0.0, 0.0
    for keyword in range(query.keywords):
        needed = _needed(view, workspace, level, keyword)
        if needed < 2:
            continue
        if not _rank_places(view, workspace, level, keyword, needed):
            level.bound = level.bound if search.full else math.inf
            return
        if _too_far_apart(view, workspace, level, level.slots[keyword], needed):
            level.bound = math.inf
            return
        last = needed - 1
        level.bound = max(level.bound, search.smallest[_BOUND, last])
        level.spread = max(level.spread, search.smallest[_FAR, last])
        if search.phi1 == LARGEST:
            level.reach = max(level.reach, search.smallest[_DISTANCE, last])
        if query.mean:
            excess += max(0.0, _sum(search, _CHARGE, needed) - _charged(view, workspace, level, keyword))
        else:
            level.semantic = max(level.semantic, search.smallest[_CHARGE, last])
        if needed > most:
            most, largest = needed, keyword
            total, last_distance = _sum(search, _DISTANCE, needed), search.smallest[_DISTANCE, last]
    if largest < 0:
        return
    reach, semantic, others = level.reach, level.semantic + excess, 0.0
    if search.phi1 == TOTAL:
        others = _distance_of_others(view, workspace, level, largest, last_distance)
        reach += total + others
    level.bound = max(level.bound, combine(query, reach, level.spread, semantic))
    for keyword in range(largest, _end_of_wish(view, workspace, level, largest)):
        for index in range(level.slots[keyword].begin, level.slots[keyword].end if is_open(level, keyword) else 0):
            entry, own = workspace.entries[index], reach
            distance = workspace.pieces[entry.piece].reach
            if search.phi1 == LARGEST:
                own = max(reach, distance)
            elif search.phi1 == TOTAL and not entry.joined:
                # The other wishes may have been charged for this very place.
                own += max(0.0, distance - last_distance - (others if entry.shared else 0.0))
            entry.bound = max(entry.bound, level.bound, combine(query, own, max(level.spread, entry.far), semantic))


@inlined
def _run_of(view: View, workspace: Workspace, level: Record, keyword: int) -> Record:
    """A run of an open keyword's wish."""
    return view.runs[workspace.pieces[workspace.entries[level.slots[keyword].begin].piece].run]


@inlined
def _end_of_wish(view: View, workspace: Workspace, level: Record, keyword: int) -> int:
    run = _run_of(view, workspace, level, keyword)
    return int(run.keyword + run.count)


@step
def _needed(view: View, workspace: Workspace, level: Record, keyword: int) -> int:
    """How many places the keyword's wish still needs, if this is its first open keyword. Otherwise 0."""
    if not is_open(level, keyword):
        return 0
    run = _run_of(view, workspace, level, keyword)
    return 0 if has_earlier_open(level, run, keyword) else open_keywords(level, run)


@inlined
def _charged(view: View, workspace: Workspace, level: Record, first: int) -> float:
    """What the level's semantic part already holds for the open keywords of a wish."""
    charged = 0.0
    for keyword in range(first, _end_of_wish(view, workspace, level, first)):
        charged += level.slots[keyword].charge if is_open(level, keyword) else 0.0
    return charged


@inlined
def _sum(search: Record, measure: int, count: int) -> float:
    total = 0.0
    for rank in range(count):
        total += search.smallest[measure, rank]
    return total


@step
def _rank_places(view: View, workspace: Workspace, level: Record, slot: int, needed: int) -> bool:
    """Rank the slot's candidates, splitting the subtrees that weaken the bounds. False if too few, or out of room."""
    search, state = workspace.search[0], level.slots[slot]
    within = math.inf if state.size <= _FEW * needed and search.cutoff < math.inf else -1.0
    while True:
        was_split = within >= 0.0 and _split(view, workspace, level, slot, within)
        if search.full or _rank(workspace, state, needed, 0.0, 1.0) < needed:
            return False
        # A sum needs its nearest places even among many, since a place may take nearly all of a long way.
        if search.phi1 != TOTAL or (within >= 0.0 and not was_split) or within == math.inf:
            return True
        within = search.smallest[_DISTANCE, needed - 1]


@step
def _split(view: View, workspace: Workspace, level: Record, slot: int, within: float) -> bool:
    """Copy the slot's entries to the end, splitting the subtrees that are within that distance. True if any was.

    The first entry is a place, and stays first.
    """
    search, entries, state = workspace.search[0], workspace.entries, level.slots[slot]
    begin = kept = search.entries_end
    end = begin + state.end - state.begin
    if not has_room(workspace, end, search.pieces_end):
        return False
    for offset in range(end - begin):
        entries[begin + offset] = entries[state.begin + offset]
    index, state.size = begin, 0
    while index < end:
        piece = workspace.pieces[entries[index].piece]
        if piece.place < 0 and piece.reach <= within:
            end = unfold(view, workspace, level, slot, index, end)
        else:
            entries[kept] = entries[index]
            kept, state.size = kept + 1, state.size + piece.size
        index += 1
    state.begin, state.end, search.entries_end = begin, kept, kept
    return bool(kept < end)


@step
def _rank(workspace: Workspace, state: Record, count: int, discount: float, share: float) -> int:
    """Fill `search.smallest` with the `count` smallest values of each measure. Returns how many places there are.

    A subtree counts once for each of its places. Of a place that may serve another wish too, only a share of the
    distance counts, after a discount.
    """
    search, size = workspace.search[0], 0
    smallest = search.smallest
    for measure in range(MEASURES):
        for rank in range(count):
            smallest[measure, rank] = math.inf
    for index in range(state.begin, state.end):
        entry = workspace.entries[index]
        piece = workspace.pieces[entry.piece]
        if entry.bound >= search.cutoff:
            continue
        distance = max(0.0, piece.reach - discount) * share if entry.shared else piece.reach
        values = entry.bound, entry.far, piece.charge, 0.0 if entry.joined and search.phi1 == TOTAL else distance
        size += piece.size
        for measure in range(MEASURES):
            for _ in range(piece.size):
                rank = count - 1
                if values[measure] >= smallest[measure, rank]:
                    break
                while rank and smallest[measure, rank - 1] > values[measure]:
                    smallest[measure, rank] = smallest[measure, rank - 1]
                    rank -= 1
                smallest[measure, rank] = values[measure]
    search.work += (state.end - state.begin) * MEASURES
    return size


@step
def _too_far_apart(view: View, workspace: Workspace, level: Record, state: Record, needed: int) -> bool:
    """Whether too few candidates are left if each of some separate pairs that are too far apart loses one."""
    query, search, entries, pieces = view.query[0], workspace.search[0], workspace.entries, workspace.pieces
    size, paired = state.end - state.begin, 0
    if size >= 2 * needed:
        return False
    for index in range(state.begin, state.end):
        if pieces[entries[index].piece].place < 0:
            return False
    left = size
    for one in range(size):
        first = pieces[entries[state.begin + one].piece]
        if paired >> one & 1:
            continue
        # The partner that only just fails is taken, since the others are more likely to pair up with someone else.
        least, partner = math.inf, -1
        for other in range(one + 1, size):
            second = pieces[entries[state.begin + other].piece]
            if paired >> other & 1:
                continue
            reach = max(level.reach, first.reach, second.reach) if search.phi1 == LARGEST else level.reach
            cost = combine(query, reach, apart(query, view.row_of, view.rows, first, second), level.semantic)
            if cost >= search.cutoff and (partner < 0 or cost < least):
                least, partner = cost, other
        if partner >= 0:
            paired, left = paired | 1 << partner, left - 1
    search.work += size * size // 2
    return bool(left < needed)


@step
def _distance_of_others(view: View, workspace: Workspace, level: Record, first: int, last_distance: float) -> float:
    """For the sum costs: what the other wishes add to the nearest places of the wish with that first open keyword.

    If that wish shares a place with them, it adds only what it exceeds the last of those by. They may all share it.
    """
    query, wishes, total = view.query[0], 0, 0.0
    for keyword in range(query.keywords):
        wishes += _needed(view, workspace, level, keyword) > 0
    discount, share = (0.0, 1.0) if query.distinct else (last_distance, 1.0 / max(1, wishes - 1))
    for keyword in range(query.keywords):
        needed = _needed(view, workspace, level, keyword)
        if needed and keyword != first:
            _rank(workspace, level.slots[keyword], needed, discount, share)
            total += _sum(workspace.search[0], _DISTANCE, needed)
    return total
