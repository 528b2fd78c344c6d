"""Trips by trying every choice of places in every order. It shares no code with the product."""

import functools
import itertools
import math
from dataclasses import dataclass, field

DAY = 24 * 60


@dataclass(eq=False)
class Spot:
    id: str
    position: tuple
    terms: list
    hours: list | None  # each day's (opening, closing) minutes, of which the second may pass midnight


@dataclass
class Want:
    keyword: str
    stay: float
    count: int = 1
    after: list = field(default_factory=list)  # numbers of other wants


@dataclass(eq=False)
class Case:
    spots: list
    wants: list
    starts: list
    length: object  # of two positions
    minutes: object
    gap: object  # of a want and a spot; None if it does not match
    end: object = None  # None, "start" or a position
    depart: float | None = None
    until: float | None = None
    distinct: bool = False
    per_metre: float = 0.5
    per_gap: float = 0.5
    minute_cost: float = 0.0
    semantic: str = "mean"
    aggregate: str = "max"


@functools.cache
def open_spans(case, spot):
    """With no deadline, nobody waits for a door that opens after five on the next morning."""
    if spot.hours is None:
        return [(-math.inf, math.inf)]
    spans = []
    for opens, closes in sorted((day * DAY + a, day * DAY + b) for day in range(-1, 4) for a, b in spot.hours):
        if spans and opens <= spans[-1][1]:
            spans[-1] = spans[-1][0], max(closes, spans[-1][1])
        else:
            spans.append((opens, closes))
    return [span for span in spans if case.until is not None or span[0] <= DAY + 5 * 60]


@functools.cache
def comes_before(case, first, second):
    return any(other == first or comes_before(case, first, other) for other in case.wants[second].after)


def legs(case, visits):
    """Each leg as the pairs of positions that someone walks."""
    stops = [spot.position for _, spot in visits]
    ends = [] if case.end is None else case.starts if case.end == "start" else [case.end]
    middle = [[pair] for pair in itertools.pairwise(stops)]
    return [[(start, stops[0]) for start in case.starts], *middle, [(stops[-1], end) for end in ends]]


def timetable(case, visits):
    """Each visit's arrival, beginning and departure, and the end of the trip. None if the times do not work out."""
    taken = [max((case.minutes(*pair) for pair in leg), default=0.0) for leg in legs(case, visits)]
    time, rows = case.depart, []
    for (want, spot), minutes in zip(visits, taken, strict=False):
        arrive, stay = time + minutes, case.wants[want].stay
        begins = [max(arrive, a) for a, b in open_spans(case, spot) if max(arrive, a) + stay <= b + 1e-7]
        if not begins:
            return None
        rows.append((arrive, begins[0], time := begins[0] + stay))
    return (rows, time + taken[-1]) if case.until is None or time + taken[-1] <= case.until + 1e-7 else None


def price(case, visits):
    """The cost of (want, spot) pairs in that order, or infinity if they break a rule."""
    for (want, spot), (later, other) in itertools.combinations(visits, 2):
        if (spot is other and (case.distinct or want == later)) or comes_before(case, later, want):
            return math.inf
    if case.depart is not None and (times := timetable(case, visits)) is None:
        return math.inf
    together = max if case.aggregate == "max" else lambda each: sum(each) / len(each)
    length = sum(together([case.length(*pair) for pair in leg]) for leg in legs(case, visits) if leg)
    if case.depart is not None:
        length += case.minute_cost * (times[1] - case.depart - sum(case.wants[want].stay for want, _ in visits))
    gaps = [case.gap(case.wants[want], spot) for want, spot in visits]
    semantic = sum(gaps) / len(gaps) if case.semantic == "mean" else max(gaps)
    return math.inf if length == math.inf else case.per_metre * length + case.per_gap * semantic


def matches(case, want):
    return [spot for spot in case.spots if case.gap(case.wants[want], spot) is not None]


def best_trips(case):
    """The most visits that fit, and the costs of the groups that make that many, cheapest first."""
    wanted = [number for number, want in enumerate(case.wants) for _ in range(want.count)]
    for size in range(len(wanted), 0, -1):
        groups = {}
        for order in set(itertools.permutations(wanted, size)):
            for spots in itertools.product(*(matches(case, want) for want in order)):
                if (cost := price(case, list(zip(order, spots, strict=True)))) < math.inf:
                    group = frozenset(spot.id for spot in spots)
                    groups[group] = min(cost, groups.get(group, math.inf))
        if groups:
            return size, sorted(groups.values())
    return 0, []
