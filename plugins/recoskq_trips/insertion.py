"""The exact search for a trip: branch and bound by insertion.

A node is a partial trip: some visits, in order. Since no detour is a short cut, adding a visit never makes a trip
shorter or earlier. So a candidate's cheapest insertion that keeps to the hours and the order bounds every trip that
grows from the node and has it, and a candidate whose bound reaches the cutoff is dropped for good.

Each wish must get some candidate, so the wish whose best insertion is dearest gives the node's bound. The search
branches on that wish, over its candidates and their slots, cheapest first. Each trip is reached in just one way.
"""

import math

from recoskq.kernels import Array, Direct, Record, inlined, kernel, line_length, step
from recoskq_trips.layout import BOUND, GAP, OPTIONS, STAY, Field, Memory
from recoskq_trips.steps import SLACK, earliest_begin, latest_begin, way

# Why `advance` returned.
DONE, PAUSED, FOUND, NEEDS_ROW = range(4)


@kernel
def advance(
    field: Field, memory: Memory, visits: int, cutoff: float, budget: int, order: Array
) -> tuple[int, float, int]:
    """Search on for trips of exactly that many visits that cost less than the cutoff, which may only fall.

    Returns why it stopped, a value, and the budget that is left, which counts insertions weighed. With FOUND, `order`
    holds the trip's candidates and the value is its cost. With NEEDS_ROW, `order[0]` is the candidate whose row of the
    table is missing. Otherwise no trip that is still to come costs less than the value.
    """
    progress, levels = memory.progress[0], memory.levels
    if progress.nodes == 0:
        _make_root(field, memory, order)
    while progress.depth >= 0:
        depth = progress.depth
        level = levels[depth]
        if not level.is_open:
            for index in range(level.size if field.rules[0].is_tabled else 0):
                order[0] = memory.slots[depth, index].candidate
                if field.row_of[field.candidates[order[0]].site] < 0:
                    return NEEDS_ROW, _least_unseen(memory), budget
            if budget <= 0 and depth > 0:
                return PAUSED, _least_unseen(memory), budget
            budget -= _open(field, memory, depth, visits, cutoff)
            progress.nodes += 1
        has_option = level.heap_stop > level.stop and memory.options[level.stop].bound < cutoff
        if level.bound >= cutoff or not (has_option or level.may_skip):
            progress.depth -= 1
            continue
        _copy_level(memory, depth)
        if level.may_skip:
            level.may_skip = False
            memory.needs[depth + 1, level.wish].left = 0
        else:
            cost = _insert_best(field, memory, depth)
            if level.size + 1 == visits:
                for index in range(visits):
                    order[index] = memory.slots[depth + 1, index].candidate
                return FOUND, cost, budget
        progress.depth += 1
    return DONE, cutoff, budget


resume = Direct(advance)


@step
def _make_root(field: Field, memory: Memory, order: Array) -> None:
    """The trip of the visits that are kept, if any, with every candidate as an option."""
    root, least = memory.levels[0], memory.least[0]
    root.length, root.gaps, root.bound, root.size, root.is_open = 0.0, 0.0, 0.0, 0, False
    memory.progress[0].depth, memory.progress[0].nodes = 0, 1
    for wish in range(len(field.wishes)):
        memory.needs[0, wish].left, memory.needs[0, wish].newest = 0, -1
        least[GAP, wish] = least[STAY, wish] = math.inf
    for index in range(len(field.candidates)):
        candidate = field.candidates[index]
        wish = candidate.wish
        memory.options[index].candidate, memory.needs[0, wish].left = index, field.wishes[wish].count
        least[GAP, wish], least[STAY, wish] = (
            min(least[GAP, wish], candidate.gap),
            min(least[STAY, wish], candidate.stay),
        )
    for index in range(memory.progress[0].kept):
        visit, root.size = field.candidates[order[index]], index + 1
        memory.slots[0, index].candidate = order[index]
        memory.needs[0, visit.wish].left -= 1
        root.gaps = root.gaps + visit.gap if field.rules[0].is_mean else max(root.gaps, visit.gap)


@step
def _least_unseen(memory: Memory) -> float:
    """The least bound among the branches that have not been searched. The deepest level has not been opened."""
    depth = memory.progress[0].depth
    least: float = memory.levels[depth].bound
    for above in range(depth):
        level = memory.levels[above]
        if level.may_skip:
            least = min(least, level.bound)
        elif level.heap_stop > level.stop:
            least = min(least, max(level.bound, memory.options[level.stop].bound))
    return least


@inlined
def _copy_level(memory: Memory, depth: int) -> None:
    """Make the next level the same partial trip, not yet opened."""
    memory.levels[depth + 1] = memory.levels[depth]
    memory.levels[depth + 1].is_open = False
    for index in range(memory.levels[depth].size):
        memory.slots[depth + 1, index].candidate = memory.slots[depth, index].candidate
    for wish in range(memory.needs.shape[1]):
        memory.needs[depth + 1, wish] = memory.needs[depth, wish]
        memory.least[depth + 1, GAP, wish] = memory.least[depth, GAP, wish]
        memory.least[depth + 1, STAY, wish] = memory.least[depth, STAY, wish]


@inlined
def _insert_best(field: Field, memory: Memory, depth: int) -> float:
    """Put the level's best option into the next level, and return its bound. Its next slot takes its place."""
    rules, level, child, slots = field.rules[0], memory.levels[depth], memory.levels[depth + 1], memory.slots[depth + 1]
    best = memory.options[level.stop]
    bound, candidate, need = best.bound, field.candidates[best.candidate], memory.needs[depth + 1, level.wish]
    for index in range(level.size, best.slot, -1):
        slots[index].candidate = slots[index - 1].candidate
    slots[best.slot].candidate = best.candidate
    child.size, child.bound = level.size + 1, max(level.bound, bound)
    child.gaps = level.gaps + candidate.gap if rules.is_mean else max(level.gaps, candidate.gap)
    need.left, need.newest = need.left - 1, best.candidate
    detour, slot = _best_slot(field, level, memory.slots[depth], need, candidate, best.detour, best.slot, math.inf)
    if slot >= 0:
        best.bound, best.detour, best.slot = bound + rules.per_metre * (detour - best.detour), detour, slot
    else:
        level.heap_stop -= 1
        memory.options[level.stop] = memory.options[level.heap_stop]
    _sift(memory.options, level.stop, level.heap_stop, level.stop)
    return float(bound)


@inlined
def _open(field: Field, memory: Memory, depth: int, visits: int, cutoff: float) -> int:
    """Work out a level's options from those of the level above, its bound and its branching wish. Returns the work."""
    rules, level, options = field.rules[0], memory.levels[depth], memory.options
    slots, needs, least = memory.slots[depth], memory.needs[depth], memory.least[depth]
    wanted, size = visits - level.size, level.size
    start, stop, level.start = 0, len(field.candidates), len(field.candidates)
    if depth:
        above = memory.levels[depth - 1]
        start, stop, level.start = above.start, above.stop, above.heap_stop
    _lay_out(field, level, slots, needs)
    if rules.minute_cost:
        _note_other_stays(field.wishes, needs, wanted)
    spare = rules.until - rules.depart - level.travel - level.stays
    # Whichever wishes get the remaining visits, they add at least the smallest of their least gaps and stays.
    gaps, last_gap = _smallest(least[GAP], needs, wanted)
    stays, last_stay = _smallest(least[STAY], needs, wanted)
    per_gap, end = rules.per_gap / visits if rules.is_mean else rules.per_gap, level.start
    least_gap = least_stay = 0.0
    current = -1
    for wish in range(len(needs)):
        least[BOUND, wish], least[OPTIONS, wish] = math.inf, 0.0
    for index in range(start, stop if gaps < math.inf else start):
        number = options[index].candidate
        candidate = field.candidates[number]
        wish = candidate.wish
        need = needs[wish]
        if wish != current:
            current, least_gap, least_stay = wish, min(least[GAP, wish], last_gap), min(least[STAY, wish], last_stay)
            least[GAP, wish] = least[STAY, wish] = math.inf
        if need.left == 0 or _is_barred(field, slots, size, need.newest, number):
            continue
        semantic = level.gaps + gaps + (candidate.gap - least_gap)
        if not rules.is_mean:
            semantic = max(level.gaps, max(candidate.gap, last_gap))
        base = rules.per_metre * level.length + per_gap * semantic
        if base >= cutoff:
            continue
        minutes = spare - stays - (candidate.stay - least_stay) + SLACK
        detour, slot = _best_slot(field, level, slots, need, candidate, -math.inf, -1, minutes)
        bound = base + rules.per_metre * detour
        if slot >= 0 and bound < cutoff:
            option = options[end]
            option.bound, option.detour, option.candidate, option.slot = bound, detour, number, slot
            least[GAP, wish] = min(least[GAP, wish], candidate.gap)
            least[STAY, wish] = min(least[STAY, wish], candidate.stay)
            least[BOUND, wish], least[OPTIONS, wish] = min(least[BOUND, wish], bound), least[OPTIONS, wish] + 1.0
            end += 1
    level.stop = end
    _branch(field, memory, depth, wanted, cutoff)
    return int((stop - start + 8) * (size + 1))


@inlined
def _branch(field: Field, memory: Memory, depth: int, wanted: int, cutoff: float) -> None:
    """Choose the branching wish, and make the heap of its options."""
    level, needs, least, options = memory.levels[depth], memory.needs[depth], memory.least[depth], memory.options
    level.is_open, level.may_skip, level.heap_stop, level.wish = True, False, level.stop, -1
    left = 0
    for wish in range(len(needs)):
        needs[wish].left = min(needs[wish].left, int(least[OPTIONS, wish]))
        left += needs[wish].left
    level.bound = max(level.bound, _smallest(least[BOUND], needs, wanted)[1])
    if level.bound >= cutoff:
        return
    for wish in range(len(needs)):
        if needs[wish].left and (level.wish < 0 or _is_harder(least, wish, level.wish)):
            level.wish = wish
    level.may_skip = left - needs[level.wish].left >= wanted
    for index in range(level.start, level.stop):
        if field.candidates[options[index].candidate].wish == level.wish:
            options[level.heap_stop] = options[index]
            level.heap_stop += 1
    for index in range((level.stop + level.heap_stop) // 2, level.stop - 1, -1):
        _sift(options, level.stop, level.heap_stop, index)


@inlined
def _is_harder(least: Array, wish: int, other: int) -> bool:
    if least[BOUND, wish] != least[BOUND, other]:
        return bool(least[BOUND, wish] > least[BOUND, other])
    return bool(least[OPTIONS, wish] < least[OPTIONS, other])


@inlined
def _is_barred(field: Field, slots: Array, size: int, newest: int, number: int) -> bool:
    """Whether a rival has the candidate's place.

    A wish for several places takes them from the farthest to the nearest, so that it tries each set of them once.
    """
    candidate = field.candidates[number]
    if newest >= 0:
        farther = field.candidates[newest].first
        if candidate.first > farther or (candidate.first == farther and number <= newest):
            return True
    rivals = field.wishes[candidate.wish].rivals
    for index in range(size if rivals else 0):
        other = field.candidates[slots[index].candidate]
        if other.place == candidate.place and rivals >> other.wish & 1:
            return True
    return False


@inlined
def _lay_out(field: Field, level: Record, slots: Array, needs: Array) -> None:
    """Fill in a partial trip's totals and its slots, and which of those each wish may take."""
    rules, candidates, wishes, size = field.rules[0], field.candidates, field.wishes, level.size
    slots[size].length, slots[size].minutes, slots[0].leave, slots[size].latest = 0.0, 0.0, rules.depart, rules.until
    level.length = level.travel = level.stays = 0.0
    for wish in range(len(needs)):
        needs[wish].first_slot, needs[wish].last_slot = 0, size
    for index in range(size):
        slot = slots[index]
        visit = candidates[slot.candidate]
        slot.x, slot.y, slot.z = visit.x, visit.y, visit.z
        slot.row = field.row_of[visit.site] if rules.is_tabled else 0
        slot.length, slot.minutes = visit.first, visit.first_minutes
        if index:
            slot.length, slot.minutes = way(field, candidates[slots[index - 1].candidate], visit)
        slots[size].length, slots[size].minutes = visit.last, visit.last_minutes
        level.length += slot.length
        if rules.is_timed:
            slots[index + 1].leave = earliest_begin(wishes, field.spans, visit, slot.leave + slot.minutes) + visit.stay
            level.travel, level.stays = level.travel + slot.minutes, level.stays + visit.stay
        for wish in range(len(needs)):
            if wishes[wish].earlier >> visit.wish & 1:
                needs[wish].first_slot = index + 1
            if wishes[visit.wish].earlier >> wish & 1:
                needs[wish].last_slot = min(needs[wish].last_slot, index)
    for index in range(size - 1 if rules.is_timed else -1, -1, -1):
        departure = slots[index + 1].latest - slots[index + 1].minutes
        slots[index].latest = latest_begin(wishes, field.spans, candidates[slots[index].candidate], departure)
    level.length, level.travel = level.length + slots[size].length, level.travel + slots[size].minutes


@step
def _note_other_stays(wishes: Array, needs: Array, wanted: int) -> None:
    total = longest = 0.0
    for wish in range(len(needs)):
        if needs[wish].left:
            total += needs[wish].left * wishes[wish].longest_stay
            longest = max(longest, wishes[wish].longest_stay)
    for wish in range(len(needs)):
        needs[wish].other_stays = min(total - wishes[wish].longest_stay, (wanted - 1) * longest)


@step
def _finish(field: Field, slots: Array, size: int, index: int, arrival: float) -> float:
    """When a partial trip ends, if it comes to the end of that slot at that time."""
    for later in range(index, size):
        visit = field.candidates[slots[later].candidate]
        arrival = earliest_begin(field.wishes, field.spans, visit, arrival) + visit.stay + slots[later + 1].minutes
    return arrival


@inlined
def _best_slot(
    field: Field, level: Record, slots: Array, need: Record, visit: Record, tried: float, tried_slot: int, spare: float
) -> tuple[float, int]:
    """The visit's least detour and its slot, or -1, among those that come after the one that was tried last.

    The detour must keep to all hours, and take at most the `spare` minutes.
    """
    rules, size, best, best_slot = field.rules[0], level.size, math.inf, -1
    inward, inward_minutes = visit.first, visit.first_minutes
    if need.first_slot > 0:
        inward, inward_minutes, _, _ = _ways(field, slots[need.first_slot - 1], visit)
    for index in range(need.first_slot, need.last_slot + 1):
        slot = slots[index]
        following, following_minutes, onward, onward_minutes = 0.0, 0.0, visit.last, visit.last_minutes
        if index < size:
            following, following_minutes, onward, onward_minutes = _ways(field, slot, visit)
        detour = inward + onward - slot.length
        extra, is_possible = inward_minutes + onward_minutes - slot.minutes, detour < best
        if is_possible and rules.is_timed:
            leave = earliest_begin(field.wishes, field.spans, visit, slot.leave + inward_minutes) + visit.stay
            is_possible = extra <= spare and leave < math.inf and leave + onward_minutes <= slot.latest + SLACK
            if is_possible and rules.minute_cost:
                # Visits that are still to come may fill the waits, but the trip cannot end earlier.
                taken = _finish(field, slots, size, index, leave + onward_minutes) - rules.depart
                idle = max(level.travel + extra, taken - level.stays - visit.stay - need.other_stays)
                detour += rules.minute_cost * idle
        if is_possible and detour < best and (detour > tried or (detour == tried and index > tried_slot)):
            best, best_slot = detour, index
        inward, inward_minutes = following, following_minutes
    return best, best_slot


@inlined
def _ways(field: Field, slot: Record, visit: Record) -> tuple[float, float, float, float]:
    """The length and the minutes from the slot's visit to another, and then those back."""
    rules = field.rules[0]
    if rules.is_tabled:
        cell = field.table[slot.row, visit.site]
        return cell.there, cell.there_minutes, cell.back, cell.back_minutes
    length = line_length(slot.x - visit.x, slot.y - visit.y, slot.z - visit.z, rules.is_arc)
    return length, length * rules.pace, length, length * rules.pace


@step
def _smallest(values: Array, needs: Array, count: int) -> tuple[float, float]:
    """The sum and the largest of that many of the smallest values, counting each once for each visit left."""
    total, largest, left = 0.0, 0.0, 0
    for wish in range(len(needs)):
        if needs[wish].left:
            total, largest = total + values[wish] * needs[wish].left, max(largest, values[wish])
            left += needs[wish].left
    if left <= count:
        return (total, largest) if left == count else (math.inf, math.inf)
    total, taken = 0.0, 0
    while count:
        least = -1
        for wish in range(len(needs)):
            if needs[wish].left and not taken >> wish & 1 and (least < 0 or values[wish] < values[least]):
                least = wish
        times = min(count, needs[least].left)
        total, largest, count, taken = total + times * values[least], values[least], count - times, taken | 1 << least
    return total, largest


@step
def _sift(heap: Array, start: int, stop: int, index: int) -> None:
    """Let an option sink to its place in the heap `heap[start:stop]`. The entry at `stop` is used as scratch."""
    if index >= stop:
        return
    heap[stop] = heap[index]
    while 2 * index - start + 1 < stop:
        child = 2 * index - start + 1
        if child + 1 < stop and heap[child + 1].bound < heap[child].bound:
            child += 1
        if heap[child].bound >= heap[stop].bound:
            break
        heap[index] = heap[child]
        index = child
    heap[index] = heap[stop]
