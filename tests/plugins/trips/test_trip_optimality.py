"""Seeded trips of every kind equal those of an independent brute force."""

import datetime
import functools
import math
import os
import random

import numpy as np
import pytest

import recoskq
from recoskq import Person, Wish
from recoskq_trips import search, tables
from trip_oracle import Case, Spot, Want, best_trips, matches, price, timetable

SEEDS = range(int(os.environ.get("RECOSKQ_TRIP_SEEDS", "24")))
MIDNIGHT = datetime.datetime(2027, 1, 5)
KINDS = "abcd"


def graded(keyword, term):
    """A keyword matches its own term fully, and the one with a 2 added less well."""
    return {keyword: 1.0, keyword + "2": 0.875}.get(str(term), 0.0)


class Uphill:
    """A metric in which going east costs three times as much."""

    lower_bound, triangle = 1.0, True

    def __call__(self, origins, targets):
        east, north = (targets - origins).T
        return np.where(east > 0, 3 * east, -east) + np.abs(north)


class Slow(Uphill):
    """Its legs have times of their own, at speeds that differ from leg to leg."""

    speeds = 20.0, 100.0

    def minutes(self, start, end):
        return self(np.array([start]), np.array([end]))[0] / (20 + (start[0] + 2 * end[1]) % 80)

    def legs(self, origins, targets):
        pairs = zip(self(origins, targets), origins, targets, strict=True)
        return [(length, 60 * self.minutes(start, end), np.array([start, end])) for length, start, end in pairs]


def erratic(origins, targets):
    """It declares nothing, and has short cuts and pairs of places with no way."""
    lines, mixed = np.hypot(*(targets - origins).T), (origins @ (1, 3) + targets @ (7, 2)) // 100
    is_place = (origins % 100 == 0).all(axis=1) & (targets % 100 == 0).all(axis=1)
    return np.where(is_place & (mixed % 11 == 0) & (lines > 0), np.inf, lines * (1 + mixed % 4) ** 2 / 4)


DISTANCES = {"straight": "euclidean", "grid": "manhattan", "one-way": Uphill(), "own times": Slow(), "erratic": erratic}


def make_case(seed, kind, people=1):
    rng, distance = random.Random(seed), DISTANCES[kind]
    formulas = {"straight": math.dist, "grid": lambda a, b: abs(a[0] - b[0]) + abs(a[1] - b[1])}
    known = {}

    def length(start, end):
        if (start, end) not in known:
            formula = formulas.get(kind, lambda a, b: float(distance(np.array([a]), np.array([b]))[0]))
            known[start, end] = formula(start, end)
        return known[start, end]

    def position(offset=0.0):
        return rng.randrange(7) * 100 + offset, rng.randrange(7) * 100 + offset

    def hours():
        opens = rng.choice([6, 9, 11, 18, 22]) * 60
        spans = [(opens, opens + rng.choice([1, 2, 5, 9]) * 60)]
        return rng.choice([None, spans, spans, [(9 * 60, 11 * 60), (12 * 60, 13 * 60), (21 * 60, 25 * 60)]])

    def gap(want, spot):
        return 0.0 if want.keyword in spot.terms else 0.125 if want.keyword + "2" in spot.terms else None

    terms = [*KINDS, *KINDS, "a2", "b2"]
    spots = [
        Spot(f"p{n}", position(), sorted({term, rng.choice([term, term, *terms])}), hours())
        for n, term in enumerate(terms)
    ]
    wants = [Want(rng.choice(KINDS), 10 * rng.randrange(7) + n) for n in range(rng.randint(1, 4))]
    wants[0].count += len(wants) < 4 and rng.random() < 0.4
    for number, want in enumerate(wants):
        if number and rng.random() < 0.3:
            keyword = rng.choice(wants[:number]).keyword
            want.after = [other for other in range(number) if wants[other].keyword == keyword]
    minutes = distance.minutes if kind == "own times" else lambda start, end: length(start, end) / 40
    case = Case(spots, wants, [position(50.0) for _ in range(people)], length, functools.cache(minutes), gap)
    case.end, case.distinct = rng.choice([None, "start", position(50.0)]), rng.random() < 0.4
    case.semantic, case.aggregate = rng.choice(["mean", "mean", "max"]), rng.choice(["max", "mean"])
    case.per_metre, case.per_gap = rng.choice([(0.5 / 4000, 0.5), (0.5 / 4000, 0.5), (1 / 4000, 0.0)])
    if kind == "own times" or rng.random() < 0.75:
        case.depart = rng.choice([8, 10, 17, 22, 23]) * 60 + rng.randrange(60)
        case.until = rng.choice([None, *(case.depart + minutes for minutes in (60, 120, 200, 600))])
        case.minute_cost = rng.choice([0.0, 0.0, 10.0])
    return case


def hours_text(spans):
    return ",".join("-".join(f"{minute // 60 % 24:02}:00" for minute in span) for span in spans)


def engine_for(case, kind, spots=None, **parts):
    spots = spots or case.spots
    attributes = [{"opening_hours": hours_text(spot.hours)} if spot.hours else {} for spot in spots]
    positions, terms, ids = ([getattr(spot, name) for spot in spots] for name in ("position", "terms", "id"))
    places = recoskq.Places(positions, terms, ids=ids, attributes=attributes, planar=True)
    return recoskq.Engine(places, similarity=graded, distance=DISTANCES[kind], **parts)


def ask(engine, case, kind, **options):
    wishes = [
        Wish(want.keyword, stay=want.stay, count=want.count, after=[case.wants[n].keyword for n in want.after[:1]])
        for want in case.wants
    ]
    times = {name: getattr(case, name) for name in ("depart", "until")}
    options |= {name: MIDNIGHT + datetime.timedelta(minutes=time) for name, time in times.items() if time is not None}
    options |= {"end": case.end, "distinct": case.distinct, "semantic": case.semantic, "scale": 4000, "time_limit": 60}
    options["minute_cost"] = case.minute_cost
    options |= {"weights": (1, 5, 1 if case.per_gap else 0), "speed": None if kind == "own times" else 40}
    if len(case.starts) == 1:
        return engine.search(wishes, x=case.starts[0][0], y=case.starts[0][1], **options)
    people = [Person(wishes, x=x, y=y) for x, y in case.starts]
    return engine.search_group(people, aggregate=case.aggregate, **options)


def check(answer, case, top=1):
    visits, costs = best_trips(case)
    if any(unmatched.reason == "too_few" for unmatched in answer.unmatched) and case.distinct:
        # Which wish goes without is then settled before the search, as for every cost.
        return
    assert (len(answer.matches), answer.status) == (visits, "optimal" if visits else "no_match")
    groups = [answer, *answer.alternatives] if visits else []
    assert [group.cost for group in groups] == pytest.approx(costs[:top], rel=1e-9, abs=1e-12)
    for group in groups:
        assert sum(unmatched.missing for unmatched in group.unmatched) == sum(w.count for w in case.wants) - visits
        orders = [order for order in visits_shown(group, case) if price(case, order) == pytest.approx(group.cost)]
        assert any(has_those_times(group.route, case, order) for order in orders)
        if len(case.starts) == 1:
            assert group.route.length == pytest.approx(group.parts.reach)


def visits_shown(answer, case):
    """Every way of reading the timetable as (want, spot) pairs. Two wants may have one keyword."""
    spots, orders = {spot.id: spot for spot in case.spots}, [[]]
    for entry in answer.route.timetable:
        for keyword in entry.keywords:
            wants = [number for number, want in enumerate(case.wants) if want.keyword == keyword]
            orders = [[*order, (want, spots[entry.place.id])] for order in orders for want in wants]
    return orders


def has_those_times(route, case, order):
    if case.depart is None:
        return route.finish is None
    (rows, finish), expected, shown = timetable(case, order), [], []
    for entry in route.timetable:
        own, rows = rows[: len(entry.keywords)], rows[len(entry.keywords) :]
        expected += own[0][0], own[0][1], own[-1][2]
        shown += minute_of(entry.arrive), minute_of(entry.arrive) + entry.wait, minute_of(entry.leave)
    return [*shown, minute_of(route.finish)] == pytest.approx([*expected, finish], abs=0.01)


def minute_of(time):
    return (time - MIDNIGHT).total_seconds() / 60


@pytest.mark.parametrize("kind", DISTANCES)
def test_the_best_trips_are_those_of_brute_force(kind):
    seen = set()
    for seed in SEEDS:
        case, top = make_case(seed, kind), (1, 1, 4)[seed % 3]
        answer = ask(engine_for(case, kind, index=("irtree", "rtree")[seed % 4 == 0]), case, kind, top=top)
        check(answer, case, top)
        seen |= {unmatched.reason for unmatched in answer.unmatched}
        for entry in answer.route.timetable if answer.matches and case.depart else ():
            seen |= {"wait" * bool(entry.wait), "night" * (entry.leave.day > MIDNIGHT.day)}
    assert seen >= {"no_time", "wait", "night"}


@pytest.mark.parametrize("kind", DISTANCES)
def test_several_people(kind):
    for seed in SEEDS[::3]:
        case = make_case(1000 + seed, kind, people=3)
        check(ask(engine_for(case, kind), case, kind, top=2), case, 2)


@pytest.mark.parametrize("kind", ["straight", "one-way"])
def test_a_search_that_is_cut_into_tiny_slices_and_rebuilds_its_trips(kind, monkeypatch):
    for name, value in {"SLICE": 60, "_ALONE": 0, "_FEWEST": 1}.items():
        monkeypatch.setattr(search, name, value)
    for seed in SEEDS[::3]:
        case = make_case(4000 + seed, kind)
        check(ask(engine_for(case, kind), case, kind), case)


def test_places_beyond_every_short_cut_are_left_out_of_the_table(monkeypatch):
    monkeypatch.setattr(tables, "MOST_TABLED", 10)
    for seed in SEEDS[::2]:
        case = make_case(5000 + seed, "erratic")
        check(ask(engine_for(case, "erratic"), case, "erratic"), case)


def test_after_changes():
    for seed in SEEDS[::2]:
        case = make_case(2000 + seed, "straight")
        engine = engine_for(case, "straight", [*case.spots[::2], Spot("gone", case.starts[0], list(KINDS), None)])
        with engine.changes() as changes:
            changes.remove("gone")
            for spot in case.spots[1::2]:
                hours = {"opening_hours": hours_text(spot.hours)} if spot.hours else {}
                changes.add(spot.id, spot.terms, x=spot.position[0], y=spot.position[1], attributes=hours)
        check(ask(engine, case, "straight"), case)


@pytest.mark.parametrize("kind", ["straight", "grid"])
def test_no_visit_can_move_to_a_better_or_nearer_place_for_free(kind):
    for seed in SEEDS:
        case = make_case(3000 + seed, kind)
        case.per_metre, case.per_gap = 1 / 4000, 0.0
        for want, keyword in zip(case.wants, KINDS, strict=False):
            want.keyword = keyword
        answer = ask(engine_for(case, kind), case, kind) if not any(len(w.after) > 1 for w in case.wants) else None
        for order in visits_shown(answer, case) if answer and answer.matches else ():
            for index, (want, spot) in enumerate(order):
                ranks = {
                    s.id: (case.gap(case.wants[want], s), case.length(case.starts[0], s.position))
                    for s in matches(case, want)
                }
                for other in (other for other in matches(case, want) if ranks[other.id] < ranks[spot.id]):
                    assert price(case, [*order[:index], (want, other), *order[index + 1 :]]) > answer.cost * (1 + 1e-10)
