import copy
import dataclasses
import json
import math
import pickle
from itertools import pairwise, permutations

import numpy as np
import pytest

import recoskq
from conftest import planar_engine
from recoskq import Visit
from recoskq.routes.order import shortest_order as proved_order
from recoskq_trips import fixed_stops

PARTS = recoskq.Registry()
KINDS = ("plane", "one-way", "twins", "far", "tiny")


def table(kind, stops, seed):
    random = np.random.default_rng(seed)
    points = random.integers(0, 3, (stops + 1, 2)) if kind == "twins" else random.random((stops + 1, 2))
    points[0] += 10_000 * (kind == "far")
    lengths = np.linalg.norm(points[:, None] - points, axis=2) * (1e-9 if kind == "tiny" else 1)
    return lengths * random.uniform(1, 4, lengths.shape) if kind == "one-way" else lengths


def walked(lengths, order):
    """The legs with no way, and the length of the others."""
    assert sorted(order) == list(range(1, len(lengths)))
    legs = [lengths[pair] for pair in pairwise([0, *order])]
    return legs.count(math.inf), sum(leg for leg in legs if leg < math.inf)


def shortest_order(lengths):
    nodes, is_proved = proved_order(PARTS, lengths)
    assert is_proved
    return nodes


def searched_order(lengths):
    nodes, is_proved = fixed_stops.order_stops(lengths, math.inf)
    assert is_proved
    return nodes


def shortest(lengths):
    return min(walked(lengths, order) for order in permutations(range(1, len(lengths))))


def shortest_by_subsets(lengths):
    """Held and Karp's dynamic programme."""
    stops = len(lengths) - 1
    best, each = np.full((1 << stops, stops), math.inf), np.arange(stops)
    best[1 << each, each] = lengths[0, 1:]
    for subset in range(1, 1 << stops):
        new = each[subset >> each & 1 == 0]
        best[subset | 1 << new, new] = (best[subset, :, None] + lengths[1:, 1 + new]).min(axis=0)
    return 0, best[-1].min()


@pytest.mark.parametrize("method", [shortest_order, searched_order])
@pytest.mark.parametrize("kind", KINDS)
def test_the_order_equals_trying_every_one(method, kind):
    for seed in range(12):
        lengths = table(kind, 1 + seed % 6, seed)
        assert walked(lengths, method(lengths)) == pytest.approx(shortest(lengths), rel=1e-10, abs=0)


@pytest.mark.parametrize("kind", KINDS)
def test_large_groups_equal_a_dynamic_programme(kind):
    for seed in range(3):
        lengths = table(kind, 12, seed)
        assert walked(lengths, shortest_order(lengths)) == pytest.approx(shortest_by_subsets(lengths), rel=1e-10, abs=0)


def test_an_order_that_is_not_proved_in_time_says_so(monkeypatch):
    monkeypatch.setattr(fixed_stops, "_MOST_SLICES", 1)
    points = np.random.default_rng(0).random((32, 2))
    engine = planar_engine(*[(x, y, f"t{number}") for number, (x, y) in enumerate(points)])
    route = engine.search([f"t{number}" for number in range(32)], x=0.5, y=0.2).to_dict()["route"]
    assert (len(set(route["stops"])), route["status"]) == (32, "approximate")


@pytest.mark.parametrize("share", [0.3, 0.8, 1])
def test_the_fewest_legs_lack_a_way(share):
    for seed in range(20):
        lengths = table("one-way", 2 + seed % 5, seed)
        lengths[np.random.default_rng(seed).random(lengths.shape) < share] = math.inf
        assert walked(lengths, shortest_order(lengths)) == pytest.approx(shortest(lengths))


def test_32_stops_where_the_nearest_first_is_wrong():
    xs = [-3, *range(1, 32)]
    engine = planar_engine(*[(x, 0, f"t{number}") for number, x in enumerate(xs)])
    route = engine.search([f"t{number}" for number in range(32)], x=0, y=0).route
    assert ([stop.x for stop in route.stops], route.length, route.seconds) == (xs, 37, None)


def test_legs_on_the_globe(helsinki):
    answer = helsinki.search(["sushi", "museum", "playground", "cafe"], lat=60.1699, lon=24.9384, top=2)
    haversine, route = recoskq.Registry().create("distance", "haversine"), answer.route

    def lengths(stops):
        positions = np.array([(60.1699, 24.9384), *((stop.lat, stop.lon) for stop in stops)])
        return haversine(positions[:-1], positions[1:])

    assert [leg.length for leg in route.legs] == pytest.approx(lengths(route.stops))
    assert route.length == pytest.approx(min(lengths(order).sum() for order in permutations(answer.places)))
    assert route.seconds == pytest.approx(route.length / 5000 * 3600)
    assert route.legs[0].geometry == [(60.1699, 24.9384), (route.stops[0].lat, route.stops[0].lon)]
    assert [(leg.start, leg.end) for leg in route.legs] == list(pairwise([None, *route.stops]))
    other = answer.alternatives[0]
    assert set(answer.to_dict()["alternatives"][0]["route"]["stops"]) == {place.id for place in other.places}


def test_equal_routes_do_not_depend_on_the_order_of_keywords():
    engine = planar_engine((1, 0, "a", "c"), (-1, 0, "b"))
    routes = [engine.search(list(keywords), x=0, y=0).route for keywords in ("abc", "bca")]
    assert (routes[0], len(routes[0].stops)) == (routes[1], 2)


class Uphill:
    """Going east costs ten times as much. A leg goes along x, then along y."""

    asked = 0

    def __call__(self, origins, targets):
        east, north = (targets - origins).T
        return np.where(east > 0, 10 * east, -east) + np.abs(north)

    def legs(self, origins, targets):
        self.asked += 1
        lengths = self(origins, targets)
        return [(n, 2 * n, np.array([a, (b[0], a[1]), b])) for n, a, b in zip(lengths, origins, targets, strict=True)]


def test_a_distance_gives_its_own_legs_once_and_only_when_asked():
    distance = Uphill()
    answer = planar_engine((-1, 1, "a"), (2, 0, "b"), distance=distance).search(["a", "b"], x=0, y=0)
    assert distance.asked == 0
    assert answer.to_dict()["route"] == {
        "status": "optimal",
        "stops": ["2", "1"],
        "length": 24,
        "seconds": 48,
        "legs": [
            {"start": None, "end": "2", "length": 20, "seconds": 40, "geometry": [[0, 0], [2, 0], [2, 0]]},
            {"start": "2", "end": "1", "length": 4, "seconds": 8, "geometry": [[2, 0], [-1, 0], [-1, 1]]},
        ],
    }
    assert ("Route: unnamed, 2 > unnamed, 1 (24, 1 min)" in repr(answer), distance.asked) == (True, 1)


def test_faulty_legs_are_named():
    distance = Uphill()
    distance.legs = lambda origins, targets: []
    with pytest.raises(recoskq.PartError, match="The legs of the distance"):
        planar_engine((1, 0, "a"), distance=distance).search("a", x=0, y=0).to_dict()


def test_a_leg_with_no_way_is_never_a_straight_line():
    def walled(origins, targets):
        return np.where(origins[:, 0] * targets[:, 0] < 0, np.inf, np.abs(origins - targets)[:, 0])

    answer = planar_engine((-2, 0, "a"), (1, 0, "b"), distance=walled).search(["a", "b"], x=0, y=0, weights=(1, 0, 0))
    route = json.loads(json.dumps(answer.to_dict(), allow_nan=False))["route"]
    assert (route["length"], route["legs"][1]["length"], route["legs"][1]["geometry"]) == (None, None, [])
    assert "(no way on to unnamed, 1)" in repr(answer)
    assert answer.to_geojson()["features"][-1]["geometry"]["coordinates"] == [[0, 0], [1, 0]]


@pytest.mark.parametrize(("side", "xs"), [(-9, [1, 2, 5]), (9, [5, 2, 1])])
def test_several_people_meet_at_the_nearer_end(side, xs):
    answer = planar_engine((2, 0, "a"), (1, 0, "b"), (5, 0, "c")).search(["a", "b", "c"], x=0, y=0)
    route = dataclasses.replace(answer, origins=((side, 1), (side, -1))).route
    assert ([stop.x for stop in route.stops], len(route.legs), route.length) == (xs, 2, 4)


def test_people_are_shown():
    answer = planar_engine((3, 4, "a")).search("a", x=0, y=0)
    answer.origins *= 2
    answer.people = [
        Visit("Ana", {"x": 0, "y": 0}, True, 5.0, answer.matches, [recoskq.Unmatched("zoo", "absent", [])]),
        Visit("Bo\x1b", {"x": 9, "y": 9}, False, None, [], []),
    ]
    assert repr(answer).splitlines()[3:8] == [
        "Person  Distance  Matches",
        "Ana            5  a: unnamed, 1; zoo: absent",
        "Bo\\x1b            not served",
        "",
        "Route: unnamed, 1 (0)",
    ]
    ana, bo = answer.to_dict()["people"]
    assert (ana["matches"][0]["place"]["id"], ana["distance"], bo["served"]) == ("1", 5, False)
    assert answer.to_csv().splitlines()[1].startswith("0,1,a,Ana,1,")
    assert [feature["properties"]["kind"] for feature in answer.to_geojson()["features"]] == ["stop", "way_there"]


@pytest.mark.parametrize("keywords", [["a", "b"], ["none"]])
@pytest.mark.parametrize("twin", [lambda answer: pickle.loads(pickle.dumps(answer)), copy.deepcopy])
def test_an_answer_pickles_with_its_route_and_without_its_distance(keywords, twin):
    engine = planar_engine((1, 0, "a"), (2, 0, "b"), (3, 0, "b"), distance=lambda a, b: np.abs(a - b).sum(axis=1))
    answer = engine.search(keywords, x=0, y=0, top=2)
    again = twin(twin(answer))
    assert (again, again.to_dict(), again.to_csv()) == (answer, answer.to_dict(), answer.to_csv())
    assert (again.route is None) == (keywords == ["none"])
