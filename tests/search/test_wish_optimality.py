"""Seeded property tests: counts, `distinct`, conditions, preferences, pins and users' costs follow the definitions."""

import dataclasses
import json
import math
import random

import pytest

import oracle
import recoskq
from conftest import planar_engine
from optimality import DISTANCES, close
from oracle import INF, every_cost
from recoskq.costs import stacked
from recoskq.people import choosing
from recoskq.search import collect
from wish_oracle import FUNCTIONS, WishOracle, random_rich_case, stops_of


def costs_for(case, seed, unit=1.0, functions=True):
    prefers = any("prefer" in wish for wish in case.wishes)
    formulas = [options for options in every_cost(seed, unit) if not (prefers and options["semantic"] == "pairwise")]
    return random.Random(seed).sample(formulas, 7) + [{"cost": function} for function in FUNCTIONS if functions]


def check(answer, truth, top, is_exact=True):
    wanted, served = sum(wish["count"] for wish in truth.case.wishes), truth.most_served()
    if answer.status == "no_match":
        if served and not truth.case.distinct:
            counts = {
                wish["keyword"]: min(wish["count"], len(truth.by_wish[wish["keyword"]])) for wish in truth.case.wishes
            }
            truth.serve([(word, number) for word, count in counts.items() for number in range(count)])
            assert truth.ranking() == []
        assert not served or answer.warnings
        return
    assert len(answer.matches) == served
    assert sum(entry.missing for entry in answer.unmatched) == wanted - served
    assert all(entry.reason == "too_few" or not truth.by_wish[entry.keyword] for entry in answer.unmatched)
    truth.serve(stops_of(answer))
    ranking, groups = truth.ranking()[:top], [answer, *answer.alternatives]
    assert [truth.cost(stops_of(group)) for group in groups] == close([group.cost for group in groups])
    assert len({frozenset(stops_of(group).values()) for group in groups}) == len(groups)
    assert truth.better_move(stops_of(answer)) is None
    for match in answer.matches:
        assert 1 - match.similarity * (match.merit or 1) == close(truth.by_wish[match.keyword][int(match.place.id)])
    if is_exact or answer.status == "optimal":
        assert answer.status == "optimal"
        assert [group.cost for group in groups] == close(ranking)
    else:
        assert answer.lower_bound is None or answer.lower_bound <= ranking[0] + 1e-9 <= answer.cost + 2e-9


@pytest.mark.parametrize("solver", ["exact", "greedy", "brute-force", "milp"])
@pytest.mark.parametrize("index", ["irtree", "rtree"])
@pytest.mark.parametrize("name", ["euclidean", "manhattan", "haversine", "one-way", "one-way, bounded"])
def test_every_combination_follows_the_definitions(name, index, solver):
    spec, distance, centre = DISTANCES[name]
    for seed in range({"exact": 12, "greedy": 4}.get(solver, 2)):
        case = random_rich_case(f"{name} {index} {solver} {seed}", (4, 9), centre=centre)
        engine = case.engine(index=index, distance=spec, solver=solver)
        for number, options in enumerate(costs_for(case, seed, 400.0 if centre else 1.0, solver != "milp")):
            top = (1, 1, 2, 5)[(seed + number) % 4]
            options |= {"radius": 800 if centre else 4} if number % 5 == 4 else {}
            check(case.search(engine, options, top=top), WishOracle(case, distance, options), top, solver != "greedy")


@pytest.mark.slow
@pytest.mark.parametrize("name", ["euclidean", "manhattan"])
def test_trees_of_several_levels_prune_by_their_least_gaps_and_lose_nothing(name, monkeypatch):
    monkeypatch.setattr(collect, "_MANY", 0)
    monkeypatch.setattr(collect, "_RARE", 2)
    monkeypatch.setattr(stacked, "_FEWEST", 2)
    for seed in range(10):
        case = random_rich_case(f"deep {name} {seed}", (50, 70), most_places=2)
        engine = case.engine(distance=name)
        for number, options in enumerate(costs_for(case, seed)):
            top = (1, 1, 3)[number % 3]
            check(case.search(engine, options, top=top), WishOracle(case, DISTANCES[name][1], options), top)


@pytest.mark.slow
def test_large_counts_equal_the_integer_programme():
    for seed in range(12):
        case = random_rich_case(f"many {seed}", (25, 35), most_places=7)
        exact, milp = case.engine(), case.engine(solver="milp")
        for options in costs_for(case, seed, functions=False)[:4]:
            found, expected = (case.search(engine, options, time_limit=60) for engine in (exact, milp))
            assert (found.status, found.cost) == (expected.status, expected.cost and pytest.approx(expected.cost, 1e-7))


@pytest.mark.parametrize("index", ["irtree", "rtree"])
def test_they_hold_after_changes(index):
    for seed in range(15):
        case, rng = random_rich_case(f"changed {index} {seed}", (7, 11)), random.Random(seed)
        first = dataclasses.replace(
            case, **{name: getattr(case, name)[:4] for name in ("positions", "terms", "names", "attributes")}
        )
        engine, pinned = first.engine(index=index), {int(wish.get("place", 0)) for wish in case.wishes} | {0}
        for row in range(4, len(case.terms)):
            with engine.changes() as changes:
                x, y = case.positions[row]
                changes.add(str(row), case.terms[row], x=x, y=y, name=case.names[row], attributes=case.attributes[row])
        gone = {row for row in range(len(case.terms)) if row not in pinned and rng.random() < 0.25}
        with engine.changes() as changes:
            for row in gone:
                changes.remove(str(row))
        for number, options in enumerate(costs_for(case, seed)):
            top = 1 + number % 2
            check(case.search(engine, options, top=top), WishOracle(case, oracle.euclidean, options, gone), top)


@pytest.mark.parametrize("name", ["euclidean", "one-way, bounded"])
def test_they_hold_for_several_people(name):
    spec, distance, _ = DISTANCES[name]
    for seed in range(10):
        case = random_rich_case(f"people {name} {seed}")
        origins = [case.origin, *[(4.5, seed % 5), (0.5, 3)][: len(case.wishes) - 1]]
        people = [recoskq.Person([wish], x=x, y=y) for wish, (x, y) in zip(case.wishes, origins, strict=True)]
        engine = case.engine(distance=spec)
        for options in costs_for(case, seed):
            answer = engine.search_group(people, **options, min_similarity=0.3, distinct=case.distinct)
            check(answer, WishOracle(case, distance, options, origins=origins), 1)
            assert [match.place.id for person in answer.people for match in person.matches] == [
                match.place.id for match in answer.matches
            ]


@pytest.mark.parametrize("name", ["euclidean", "manhattan"])
def test_at_least_serves_the_most_wishes_and_then_the_cheapest(name, monkeypatch):
    monkeypatch.setattr(choosing, "_WORTH_PRUNING", 0)
    for seed in range(25):
        case, rng = random_rich_case(f"party {seed}", (8, 14), most_places=3 + seed % 2), random.Random(seed)
        people = [
            recoskq.Person(rng.sample([*case.wishes, "nothing"], 2), x=rng.uniform(0, 5), y=rng.uniform(0, 5))
            for _ in range(4)
        ]
        engine = case.engine(distance=name)
        for options in costs_for(case, seed)[4:8]:
            options |= {"min_similarity": 0.3, "radius": rng.choice([3, 4, INF])}
            pairs = [
                engine.search_group([one, other], **options) for n, one in enumerate(people) for other in people[:n]
            ]
            if ranks := [rank(pair) for pair in pairs if all(person.matches for person in pair.people)]:
                assert rank(engine.search_group(people, at_least=2, **options)) == close(min(ranks))


def rank(answer):
    return sum(entry.missing for person in answer.people if person.served for entry in person.unmatched), answer.cost


def test_diverse_groups_are_valid_and_new():
    for seed in range(40):
        case = random_rich_case(f"diverse {seed}", (8, 14))
        options = costs_for(case, seed)[seed % 9]
        answer, truth = (
            case.search(case.engine(), options, top=4, diverse=True),
            WishOracle(case, oracle.euclidean, options),
        )
        truth.serve(stops_of(answer))
        shown = set()
        for group in (answer, *answer.alternatives) if answer.matches else ():
            assert truth.cost(stops_of(group)) == close(group.cost)
            assert set(stops_of(group).values()) - shown
            shown |= set(stops_of(group).values())


def test_the_query_can_be_sent_back_in_any_order():
    for seed in range(30):
        case = random_rich_case(f"again {seed}")
        engine = case.engine()
        answer = case.search(engine, costs_for(case, seed)[0])
        query = json.loads(json.dumps(answer.query.to_dict()))
        assert engine.parse(**query) == answer.query
        query["keywords"].reverse()
        assert stops_of(engine.search(**query, x=case.origin[0], y=case.origin[1])) == stops_of(answer)


def test_with_no_time_the_group_is_still_valid():
    for seed in range(30):
        case = random_rich_case(f"hurried {seed}")
        for options in costs_for(case, seed)[5:10]:
            answer = case.search(case.engine(), options, time_limit=0)
            check(answer, WishOracle(case, oracle.euclidean, options), 1, is_exact=False)


@pytest.mark.parametrize("cost", ["type1", "type2", "type3", "type4:phi1=1"])
def test_a_count_can_take_many_places_at_one_position(cost):
    """They fill whole subtrees of the index."""
    crowd = [(5, 0, "cafe")] * 40
    scattered = [(4 * math.cos(turn), 4 * math.sin(turn), "cafe") for turn in range(1, 6)]
    answer = planar_engine(*crowd, *scattered).search(
        [recoskq.Wish("cafe", count=12)], x=0, y=0, cost=cost, weights=(1, 9, 0)
    )
    assert (answer.status, answer.parts.spread, len(answer.places)) == ("optimal", 0, 12)


@pytest.mark.parametrize("cost", ["type1", "type2", "type3", "type4:phi1=1"])
def test_a_large_count_is_proved_without_trying_its_subsets(cost):
    rng = random.Random(0)
    places = [(rng.uniform(-50, 50), rng.uniform(-50, 50), rng.choice(["cafe", "park", "zoo"])) for _ in range(3000)]
    answer = planar_engine(*places).search(
        [recoskq.Wish("cafe", count=16), "park", "zoo"], x=0, y=0, cost=cost, time_limit=60
    )
    assert answer.status == "optimal" and answer.statistics.nodes < 5_000


@pytest.mark.slow
def test_counts_among_clusters_and_shared_places_equal_the_integer_programme():
    for seed in range(30):
        rng = random.Random(seed)
        spots = [(rng.uniform(0, 9), rng.uniform(0, 9)) for _ in range(rng.choice([3, 12]))]
        places = [(*rng.choice(spots), "cafe", *rng.sample(["park", "zoo", "a", "b", "c", "d"], 1)) for _ in range(10)]
        places += [(*rng.choice(spots), term) for term in ("park", "zoo", "park")]
        exact, milp = planar_engine(*places), planar_engine(*places, solver="milp")
        wishes = [recoskq.Wish("cafe", count=rng.choice([3, 7, 8])), recoskq.Wish("park", count=2), "zoo"]
        for options in rng.sample(list(every_cost(seed)), 3):
            options |= {"x": 2, "y": 3, "distinct": seed % 4 == 0, "time_limit": 60}
            assert exact.search(wishes, **options).cost == pytest.approx(milp.search(wishes, **options).cost, 1e-7)
