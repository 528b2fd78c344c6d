import dataclasses
import itertools
import json
import random
from collections import Counter

import pytest

import oracle
import recoskq
from conftest import EXAMPLES, planar_engine
from oracle import INF, Oracle, every_cost, random_case
from recoskq import Person
from recoskq.people import choosing
from recoskq.people.party_costs import PartyCosts
from recoskq.people.party_pruning import PartyPruner


def oracle_of(case, distance, options, party, aggregate):
    """The oracle for some people's pooled keywords, with their aggregated distances."""
    pooled = list(dict.fromkeys(word for words, _ in party for word in words))
    each = [Oracle(dataclasses.replace(case, keywords=pooled, origin=at), distance, options) for _, at in party]
    truth = each[0]
    columns = list(zip(*(one.reach for one in each), strict=True))
    truth.reach = [max(column) if aggregate == "max" else sum(column) / len(column) for column in columns]
    usable = {
        word: {place: gap for place, gap in gaps.items() if all(place in one.gaps.get(word, ()) for one in each)}
        for word, gaps in truth.gaps.items()
    }
    truth.gaps = {word: gaps for word, gaps in usable.items() if gaps}
    return truth


def random_people(case, seed, count):
    rng, others = random.Random(seed), random_case(f"people {seed}", places=(count, count), centre=None)
    origins = (
        others.positions if case.planar else [(lat + 0.001, lon) for lat, lon in rng.choices(case.positions, k=count)]
    )
    party = [(rng.sample(case.keywords, rng.randint(1, min(2, len(case.keywords)))), at) for at in origins]
    axes = ("x", "y") if case.planar else ("lat", "lon")
    return party, [Person(words, **dict(zip(axes, at, strict=True))) for words, at in party]


CONFIGURATIONS = {
    "euclidean": ({}, oracle.euclidean, None),
    "haversine": ({}, oracle.haversine, (60.17, 24.94, 0.008)),
    "rtree": ({"index": "rtree"}, oracle.haversine, (10.0, 0.0, 50.0)),
    "one-way": ({"distance": oracle.vectorised(oracle.one_way, lower_bound=0.5)}, oracle.one_way, None),
}


@pytest.mark.parametrize("name", CONFIGURATIONS)
def test_a_joint_visit_follows_the_definitions(name):
    parts, distance, centre = CONFIGURATIONS[name]
    for seed in range(10):
        case = random_case(f"joint {name} {seed}", places=(4, 22), keywords=(1, 3), centre=centre)
        (party, people), engine = random_people(case, seed, 2 + seed % 3), case.engine(**parts)
        for number, options in enumerate(every_cost(seed, 400.0 if centre else 1.0)):
            aggregate = ("max", "mean")[(seed + number) % 2]
            truth = oracle_of(case, distance, options, party, aggregate)
            answer = engine.search_group(people, aggregate=aggregate, min_similarity=0.3, top=2, **options)
            costs = [group.cost for group in (answer, *answer.alternatives) if group.matches]
            assert costs == pytest.approx(truth.ranking()[:2], rel=1e-8, abs=1e-10)
            for visit, (words, at) in zip(answer.people, party, strict=True) if costs else ():
                assert [match.keyword for match in visit.matches] == [word for word in words if word in truth.gaps]
                own = [distance(at, case.positions[int(place.id)]) for place in answer.places]
                assert visit.distance == pytest.approx(max(own), abs=1e-6)


@pytest.mark.parametrize("name", ["euclidean", "one-way"])
def test_at_least_serves_the_cheapest_of_those_with_the_fewest_wishes_unmatched(name):
    parts, distance, _ = CONFIGURATIONS[name]
    for seed in range(8):
        case = random_case(f"choose {name} {seed}", places=(6, 12), keywords=(2, 4))
        (party, people), engine = random_people(case, seed, 4), case.engine(**parts)
        for number, options in enumerate(every_cost(seed)):
            size, aggregate, costs = 1 + number % 3, ("max", "mean")[seed % 2], {}
            for chosen in itertools.combinations(range(4), size):
                truth = oracle_of(case, distance, options, [party[person] for person in chosen], aggregate)
                if all(truth.gaps.keys() & party[person][0] for person in chosen):
                    unmatched = sum(len(set(party[person][0]) - truth.gaps.keys()) for person in chosen)
                    costs |= {chosen: (unmatched, truth.ranking()[0])} if truth.ranking() else {}
            answer = engine.search_group(people, at_least=size, aggregate=aggregate, min_similarity=0.3, **options)
            if costs:
                served = tuple(person for person, visit in enumerate(answer.people) if visit.served)
                assert answer.status == "optimal"
                assert costs[served] == pytest.approx(min(costs.values()), rel=1e-8, abs=1e-10)
                assert answer.cost == pytest.approx(costs[served][1], rel=1e-8, abs=1e-10)


def test_pruning_the_parties_changes_no_cost(monkeypatch):
    verdicts, rules_out = [], PartyPruner.rules_out
    monkeypatch.setattr(PartyPruner, "rules_out", lambda *given: verdicts.append(rules_out(*given)) or verdicts[-1])
    for seed, index in enumerate(["rtree", "irtree", "irtree", "irtree"]):
        case = random_case(f"screen {index} {seed}", places=(15, 40), keywords=(3, 5))
        people, engine = random_people(case, seed, 5)[1], case.engine(index=index, **CONFIGURATIONS["one-way"][0])
        for number, options in enumerate(every_cost(seed)):
            options |= {"at_least": 2 + number % 2, "aggregate": ("max", "mean")[seed % 2], "min_similarity": 0.3}
            options |= {"top": 1 + seed // 2, "radius": (None, 4, 7, None, None)[number % 5]}
            costs = []
            for worth in (1, INF):
                monkeypatch.setattr("recoskq.people.choosing._WORTH_PRUNING", worth)
                answer = engine.search_group(people, **options)
                costs.append([group.cost or 0.0 for group in (answer, *answer.alternatives)])
            assert costs[0] == pytest.approx(costs[1], rel=1e-8, abs=1e-10)
    assert 0.2 < sum(verdicts) / len(verdicts) < 1


@pytest.mark.parametrize("parts", [{}, {"index": "rtree"}], ids=["many at once", "one by one"])
def test_raising_the_bounds_of_the_parties_changes_no_cost_and_spares_searches(parts, monkeypatch):
    searches, best_groups = Counter(), choosing.best_groups
    for seed in range(2 if parts else 4):
        case = random_case(f"pairs {seed}", places=(15, 40), keywords=(3, 5))
        people, engine = random_people(case, seed, 7)[1], case.engine(**parts)
        for number, options in enumerate(every_cost(seed)):
            options |= {"at_least": 3 + number % 2, "min_similarity": 0.3, "top": 1 + seed // 2}
            options |= {
                "radius": (None, 4, 7, None, None)[number % 5],
                "aggregate": ("max", "mean")[number % 7 == seed],
            }
            costs = []
            for way, in_order in enumerate([PartyCosts.in_order, lambda self, parties: parties]):
                with monkeypatch.context() as patch:
                    patch.setattr(PartyCosts, "in_order", in_order)
                    patch.setattr(
                        choosing, "best_groups", lambda *given, way=way: searches.update([way]) or best_groups(*given)
                    )
                    answer = engine.search_group(people, **options)
                costs.append([group.cost or 0.0 for group in (answer, *answer.alternatives)])
            assert costs[0] == pytest.approx(costs[1], rel=1e-8, abs=1e-10)
    assert searches[0] < (1.0 if parts else 0.5) * searches[1]


def test_one_person_gets_what_search_gives(helsinki):
    for options in ({}, {"top": 3}, {"top": 3, "diverse": True}, {"cost": "type3", "radius": 300}):
        alone = helsinki.search("sushi, museum and a xyzzy", at="Ateneum", **options).to_dict()
        joint = helsinki.search_group([{"keywords": "sushi, museum and a xyzzy", "at": "Ateneum"}], **options).to_dict()
        for group in (joint, *joint["alternatives"]):
            assert group["people"].pop()["matches"] == group["matches"]
        assert joint == alone


def test_someone_with_no_match_is_not_counted_as_served():
    engine = planar_engine((0, 0, "zoo"), (9, 0, "park"))
    people = [Person(["zoo"], x=0, y=0), Person(["opera"], x=0, y=0, name="Bo"), Person(["park"], x=9, y=0)]
    answer = engine.search_group(people, at_least=2)
    assert [visit.served for visit in answer.people] == [True, False, True]
    assert [entry.keyword for entry in answer.people[1].unmatched] == ["opera"]
    assert "Only 2 of the people" in engine.search_group(people, at_least=3).warnings[0]
    far = engine.search_group([people[0], Person(["park"], x=99, y=0, name="Cy")], at_least=2, radius=5)
    assert [entry.reason for entry in far.people[1].unmatched] == ["filtered"]
    assert "Cy (filtered)" in far.warnings[0]


def test_under_the_mean_one_person_may_be_beyond_the_radius():
    people = [Person(["zoo"], x=0, y=0), Person(["zoo"], x=10, y=0)]
    answer = planar_engine((10, 0, "zoo")).search_group(people, aggregate="mean", radius=6, at_least=2)
    assert ([visit.served for visit in answer.people], answer.warnings) == ([True, True], [])


@pytest.mark.parametrize("aggregate", ["max", "mean"])
def test_if_no_party_of_that_size_can_be_served_the_largest_one_is(aggregate):
    smaller = 0
    for seed in range(12):
        case = random_case(f"fewer {seed}", places=(8, 16), keywords=(2, 4))
        people, engine = random_people(case, seed, 5)[1], case.engine()
        options = {"aggregate": aggregate, "radius": 1 + seed % 4, "min_similarity": 0.3}
        ranks = []
        for size in range(1, 5):
            for party in itertools.combinations(people, size):
                own = engine.search_group(party, **options)
                if all(visit.matches for visit in own.people):
                    ranks.append((-size, sum(len(visit.unmatched) for visit in own.people), own.cost))
        answer = engine.search_group(people, at_least=4, **options)
        served = [visit for visit in answer.people if visit.served]
        rank = -len(served), sum(len(visit.unmatched) for visit in served), answer.cost
        assert rank == pytest.approx(min(ranks)) if ranks else answer.status == "no_match"
        assert any(f"Only {len(served)} of the people" in warning for warning in answer.warnings) == (len(served) < 4)
        smaller += 0 < len(served) < 4
    assert smaller > 3


def test_one_person_is_served_with_no_proof_if_the_time_ends_before_a_party_is_found():
    engine = planar_engine((0, 0, "zoo"), (9, 0, "zoo"), (20, 0, "zoo"))
    people = [Person(["zoo"], x=x, y=1) for x in (0, 9, 20)]
    answer = engine.search_group(people, at_least=3, radius=2, time_limit=0)
    assert (answer.status, sum(visit.served for visit in answer.people)) == ("approximate", 1)


def test_a_choice_cut_short_says_so():
    engine = planar_engine((9, 0, "zoo"), (0, 1, "park"))
    answer = engine.search_group([Person(["zoo"], x=0, y=0), Person(["park"], x=0, y=0)], at_least=1, time_limit=0)
    assert (answer.status, answer.cost, answer.lower_bound) == ("approximate", 3.0, 0.0)


@pytest.mark.parametrize(
    ("people", "options", "message"),
    [
        ([], {}, "list of 1 to 100"),
        (["zoo"], {}, "is not a person"),
        ([{"keywords": "zoo", "x": 0, "y": 0, "age": 3}], {}, "is not a person"),
        ([Person("zoo", x=0, name="Bo")], {}, "For 'Bo'"),
        ([Person("zoo", x=0, y=0)], {"at_least": 2}, "at_least=2"),
        ([Person("zoo", x=0, y=0)] * 13, {"at_least": 2}, "up to 12 people"),
        ([Person("zoo", x=0, y=0)], {"aggregate": "sum"}, "max, mean"),
        ([Person("zoo", x=0, y=0)], {"lat": 3}, "no option 'lat'"),
        ([Person([f"w{n}", f"v{n}"], x=0, y=0) for n in range(17)], {}, "34 keywords"),
    ],
)
def test_bad_people_are_named(people, options, message):
    with pytest.raises(recoskq.QueryError, match=message):
        planar_engine((0, 0, "zoo")).search_group(people, **options)


def test_the_command_takes_a_table_and_flags(cli):
    data = ["--data", "helsinki", "--similarity", "exact"]
    status, out, _ = cli(
        "group", EXAMPLES / "people.csv", "--person", "Dee: cinema @ Ateneum", *data, "--format", "json"
    )
    people = json.loads(out)["people"]
    assert (status, [person["name"] for person in people]) == (0, ["Ana", "Ben", "Cam", "Dee"])
    assert people[3]["matches"][0]["term"] == "amenity=cinema"
    assert cli("group", "--person", "cinema", *data)[0] == cli("group", *data)[0] == 2
