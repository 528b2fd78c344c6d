"""Kernels for whole trips: they gather the candidates, work out a timetable, and apply the tie rule."""

import math

from recoskq import TripCandidates
from recoskq.kernels import Array, kernel, step
from recoskq_trips.layout import Field
from recoskq_trips.steps import SLACK, earliest_begin, way

TIE = 1e-9


@kernel
def gather(given: TripCandidates, space: Array, stays: Array, pace: float, candidates: Array) -> None:
    """Fill in the candidates, apart from their sites and their spans."""
    for index in range(len(candidates)):
        new, place = candidates[index], given.place[index]
        new.x, new.y, new.z = space[place, 0], space[place, 1], space[place, 2]
        new.place, new.wish, new.term, new.gap = place, given.wish[index], given.term[index], given.gap[index]
        new.first, new.last, new.stay = given.first[index], given.last[index], stays[given.term[index]]
        new.first_minutes, new.last_minutes = given.longest_first[index] * pace, given.longest_last[index] * pace


@step
def _walk(field: Field, order: Array, minutes: Array, stretch: float, visits: Array) -> tuple[float, float]:
    """A trip's length and when it ends, with its `visits`. Both are infinite if it breaks the order or the hours.

    `minutes` is empty, or has the true time of each leg. Otherwise each takes `stretch` times the field's minutes.
    """
    rules, candidates, length, time, seen = field.rules[0], field.candidates, 0.0, field.rules[0].depart, 0
    for index in range(len(order)):
        visit = candidates[order[index]]
        leg, taken = way(field, candidates[order[index - 1]], visit) if index else (visit.first, visit.first_minutes)
        length, time = length + leg, time + (minutes[index] if len(minutes) else taken * stretch)
        visits[index].arrive = time
        visits[index].begin = earliest_begin(field.wishes, field.spans, visit, time) if rules.is_timed else time
        time = visits[index].leave = visits[index].begin + visit.stay
    for index in range(len(order) - 1, -1, -1):
        wish = candidates[order[index]].wish
        time = math.inf if field.wishes[wish].earlier & seen else time
        seen |= 1 << wish
    final = candidates[order[len(order) - 1]]
    time += minutes[len(order)] if len(minutes) else final.last_minutes * stretch
    return (length + final.last, time) if time < math.inf and time <= rules.until + 10 * SLACK else (math.inf, math.inf)


@kernel
def walk(field: Field, order: Array, minutes: Array, stretch: float, visits: Array) -> tuple[float, float]:
    """`_walk`, for Python."""
    return _walk(field, order, minutes, stretch, visits)


@kernel
def next_tie(field: Field, order: Array, start: int, minutes: Array, visits: Array) -> tuple[int, int]:
    """Find a visit that can move to a better match, or an equal and nearer one, without raising the trip's cost.

    Candidates are tried from `start` on. Returns the visit's position and the candidate, or -1 for both.
    """
    rules, candidates, size = field.rules[0], field.candidates, len(order)
    limit = _cost(field, order, minutes, visits) * (1.0 + TIE)
    for number in range(start, len(candidates)):
        new = candidates[number]
        for index in range(size if rules.per_metre * (new.first + new.last) <= limit else 0):
            kept = order[index]
            old = candidates[kept]
            if old.wish != new.wish or not (new.gap < old.gap or (new.gap == old.gap and new.first < old.first)):
                continue
            is_taken, rivals = False, field.wishes[new.wish].rivals
            for other in range(size):
                rival = candidates[order[other]]
                is_taken |= rival.place == new.place and rivals >> rival.wish & 1 == 1
            order[index] = number
            is_tie = not is_taken and _cost(field, order, minutes, visits) <= limit
            order[index] = kept
            if is_tie:
                return index, number
    return -1, -1


@step
def _cost(field: Field, order: Array, minutes: Array, visits: Array) -> float:
    rules, semantic = field.rules[0], 0.0
    length, finish = _walk(field, order, minutes, 1.0, visits)
    idle = finish - rules.depart
    for index in range(len(order)):
        gap, idle = field.candidates[order[index]].gap, idle - field.candidates[order[index]].stay
        semantic = semantic + gap / len(order) if rules.is_mean else max(semantic, gap)
    length += rules.minute_cost * idle if rules.minute_cost else 0.0
    return float(rules.per_metre * length + rules.per_gap * semantic)
