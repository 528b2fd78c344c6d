"""Seeded property tests: every combination of parts gives the costs that the definitions give."""

import dataclasses
import random

import pytest

import oracle
from optimality import DISTANCES, check, close
from oracle import Oracle, assignment, every_cost, random_case
from recoskq.search import collect


@pytest.mark.parametrize("solver", ["exact", "brute-force"])
@pytest.mark.parametrize("index", ["irtree", "rtree"])
@pytest.mark.parametrize("name", DISTANCES)
def test_every_combination_follows_the_definitions(name, index, solver):
    spec, distance, centre = DISTANCES[name]
    for seed in range(20 if solver == "exact" else 6):
        case = random_case(f"{name} {index} {seed}", centre=centre)
        engine = case.engine(index=index, distance=spec, solver=solver)
        for number, options in enumerate(every_cost(seed, 400.0 if centre else 1.0)):
            check(case, engine, distance, options, top=(1, 1, 2, 5)[(seed + number) % 4])


@pytest.mark.parametrize(
    ("name", "index"), [("manhattan", "irtree"), ("one-way, bounded", "irtree"), ("continents", "rtree")]
)
def test_collecting_around_the_rarest_keyword_loses_no_group(name, index, monkeypatch):
    (spec, distance, centre), used, around = DISTANCES[name], [], collect._around_rarest
    monkeypatch.setattr(collect, "_MANY", 0)
    monkeypatch.setattr(collect, "_RARE", 2)
    monkeypatch.setattr(collect, "_around_rarest", lambda *given: used.append(around(*given)) or used[-1])
    for seed in range(8):
        case = random_case(f"around {name} {seed}", centre=centre)
        case = dataclasses.replace(case, origin=(case.origin[0] + 9 * (seed % 4), case.origin[1]))
        engine = case.engine(index=index, distance=spec)
        for number, options in enumerate(every_cost(seed, 400_000.0 if centre else 1.0)):
            check(case, engine, distance, options, top=(1, 1, 3)[(seed + number) % 3])
    assert sum(found is not None for found in used) >= 5


@pytest.mark.parametrize("name", ["euclidean", "manhattan", "haversine", "one-way, bounded"])
@pytest.mark.parametrize(
    "shape",
    [
        {"places": (60, 90), "keywords": (2, 2), "terms": 4, "most_terms": 1},
        {"places": (40, 60), "keywords": (3, 3), "terms": 9, "most_terms": 1},
        {"places": (8, 12), "keywords": (5, 7), "terms": 12, "most_terms": 2},
    ],
    ids=["deep trees", "three keywords", "many keywords"],
)
def test_exact_equals_brute_force_on_larger_cases(name, shape):
    spec, distance, centre = DISTANCES[name]
    for seed in range(4):
        case = random_case(f"{name} {shape} {seed}", centre=centre, **shape)
        exact, brute = (case.engine(distance=spec, solver=solver) for solver in ("exact", "brute-force"))
        for number, options in enumerate(every_cost(seed, 400.0 if centre else 1.0)):
            top = (1, 1, 4)[(seed + number) % 3]
            found, expected = (case.search(engine, options, top=top) for engine in (exact, brute))
            costs = [[group.cost for group in (answer, *answer.alternatives)] for answer in (found, expected)]
            assert costs[0] == close(costs[1])
            if found.matches:
                assert Oracle(case, distance, options).better_move(assignment(found)) is None


def test_sum_costs_with_more_linked_keywords_than_one_table_holds():
    for seed in range(6):
        rng = random.Random(seed)
        words = [f"k{number}" for number in range(13)]
        terms = [[] for _ in range(7)]
        for word in words:
            for place, suffix in zip(rng.sample(range(7), 2), ("", "ish"), strict=True):
                terms[place].append(word + suffix)
        scores = {(word, word + end): rng.choice([1.0, 0.7]) for word in words for end in ("", "ish")}
        positions = [(rng.uniform(5, 9), rng.uniform(5, 9)) for _ in terms]
        case = oracle.Case(positions, terms, scores, words, (0, 0), planar=True)
        options = {"cost": "type4:phi1=1,phi2=1", "weights": (1, seed % 2, 9), "scale": 8, "semantic": "mean"}
        check(case, case.engine(), oracle.euclidean, options, top=1 + seed % 3)


@pytest.mark.parametrize("index", ["irtree", "rtree"])
@pytest.mark.parametrize("name", ["euclidean", "one-way"])
def test_diverse_groups_are_the_best_that_avoid_what_was_shown(name, index):
    spec, distance, _ = DISTANCES[name]
    further = 0
    for seed in range(12):
        case = random_case(seed, keywords=(1, 3))
        engine = case.engine(index=index, distance=spec)
        for options in every_cost(seed):
            truth, answer = Oracle(case, distance, options), case.search(engine, options, top=3, diverse=True)
            shown = set()
            for group in [answer, *answer.alternatives] if answer.matches else []:
                allowed = {
                    word: {place: gap for place, gap in gaps.items() if place not in shown} or gaps
                    for word, gaps in truth.gaps.items()
                }
                assert group.cost == close(truth.ranking(allowed)[0])
                assert all(place in allowed[word] for word, place in assignment(group).items())
                assert set(assignment(group).values()) - shown
                shown |= set(assignment(group).values())
            further += len(answer.alternatives)
    assert further > 100


def test_the_order_of_keywords_never_changes_the_answer():
    for seed in range(15):
        case = random_case(seed, places=(30, 60), keywords=(3, 6))
        engine = case.engine()
        for options in every_cost(seed):
            shuffled = random.Random(seed).sample(case.keywords, len(case.keywords))
            first, second = case.search(engine, options), case.search(engine, options, shuffled)
            assert assignment(first) == assignment(second)
            assert [match.keyword for match in second.matches] == [
                word for word in shuffled if word in assignment(first)
            ]
