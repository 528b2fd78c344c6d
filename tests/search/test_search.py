"""`Engine.search` on cases small enough to work out on paper."""

import json
import math
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import recoskq
from conftest import ids, planar_engine
from recoskq import toolkit

CENTRE = {"lat": 60.1699, "lon": 24.9384}


@pytest.mark.parametrize(
    ("cost", "expected"),
    [
        ("type1", (4 + 5) / 2),
        ("type2", 5 / 2),
        ("type3", (3 + 5) / 2),
        ("type4:phi1=1,phi2=1", (7 + 5) / 2),
        ("type4:phi1=1,phi2=inf", 7 / 2),
        ("type4:phi1=-inf,phi2=inf", 5 / 2),
    ],
)
def test_costs_of_a_right_triangle(cost, expected):
    engine = planar_engine((3, 0, "a", "c"), (0, 4, "b"))
    assert engine.search(["a", "b", "c"], x=0, y=0, cost=cost, weights=(2, 2, 0)).cost == pytest.approx(expected)


@pytest.mark.parametrize(("semantic", "expected"), [("mean", 0.25), ("max", 0.4), ("pairwise", 0.8)])
def test_semantic_parts(semantic, expected):
    scores = {("p", "a"): 0.9, ("q", "b"): 0.6, ("p", "b"): 0.2, ("q", "a"): 0.3}
    engine = planar_engine((0, 0, "a"), (0, 0, "b"), similarity=lambda *pair: scores.get(pair, 0.0))
    answer = engine.search(["p", "q", "unheard"], x=0, y=0, semantic=semantic)
    assert (answer.parts.semantic, answer.cost) == pytest.approx((expected, expected / 3))


def test_by_default_only_terms_near_the_best_are_accepted():
    scores = {"best": 0.9, "close": 0.75, "weak": 0.7, "opposite": -0.4}
    places = [(3 - step, 0, term) for step, term in enumerate(scores)]
    engine = planar_engine(*places, similarity=lambda keyword, label: scores[label] * (keyword == "k" or 0.5))
    assert engine.search(["k"], x=0, y=0).matches[0].term == "close"
    assert engine.search(["k"], x=0, y=0, min_similarity=0).matches[0].term == "weak"
    assert engine.search(["k"], x=0, y=0, min_similarity=0.9).matches[0].term == "best"
    assert engine.search(["other"], x=0, y=0).unmatched == [
        recoskq.Unmatched("other", "absent", ["best", "close", "weak"])
    ]


def test_a_similarity_sees_labels_and_can_ask_for_terms():
    seen = {}
    terms = [
        "amenity=ice_cream",
        "http://example.org/o#IceCream",
        "diet:vegan=yes",
        "diet:vegan=no",
        "open-air",
    ]
    engine = planar_engine((0, 0, *terms), similarity=lambda _, label: seen.update({label.term: label}) or 1.0)
    engine.search(["x"], x=0, y=0)
    assert seen == dict(zip(terms, ["ice cream", "ice cream", "vegan", "no vegan", "open-air"], strict=True))


@pytest.mark.parametrize("keyword", ["amenity=ice_cream", "ice cream", " ICE\u00a0 Créam ", "ice-cream", "ice_cream"])
def test_exact_similarity_folds(keyword):
    match = planar_engine((0, 0, "amenity=ice_cream"), (0, 0, "ice")).search([keyword], x=0, y=0).matches[0]
    assert (match.term, match.similarity, match.how) == ("amenity=ice_cream", 1.0, "label")


def test_folding_keeps_marks_that_make_another_letter():
    assert recoskq.fold("バス") != recoskq.fold("パス")
    assert recoskq.fold("Straße Łódź") == "strasse lodz"


def test_equal_keywords_count_once_and_unmatched_ones_are_free():
    answer = planar_engine((3, 0, "museum")).search(["Museum", "MUSEUM", "musem"], x=0, y=0)
    assert [match.keyword for match in answer.matches] == ["Museum"]
    assert answer.unmatched == [recoskq.Unmatched("musem", "unknown", ["museum"])]
    assert (answer.status, answer.cost) == ("optimal", pytest.approx(1.0))


@pytest.mark.parametrize(
    ("sentence", "keywords"),
    [
        ("I'd like sushi, ice cream and a museum.", ["sushi", "ice cream", "museum"]),
        ("bed and breakfast", ["bed and breakfast"]),
        ("sushi and no museum, but ice cream", ["sushi", "ice cream"]),
        ("a sushi", ["a", "sushi"]),
    ],
)
def test_one_string_is_a_sentence(sentence, keywords):
    engine = planar_engine(
        (0, 0, "sushi", "ice cream", "ice", "museum", "bed and breakfast", "a" if "a" in keywords else "b")
    )
    answer = engine.search(sentence, x=0, y=0)
    assert ([match.keyword for match in answer.matches], answer.unmatched) == (keywords, [])


def test_a_keyword_with_no_way_back_is_unreachable():
    def downhill(origins, targets):
        return np.where(origins[:, 0] == 9, np.inf, np.abs(origins - targets).sum(axis=1))

    answer = planar_engine((9, 0, "a"), (1, 0, "b"), distance=downhill).search(["a", "b"], x=0, y=0)
    assert (ids(answer), answer.unmatched) == (["2"], [recoskq.Unmatched("a", "unreachable", [])])


def test_a_lazy_distance_is_asked_for_few_rows():
    pairs = []

    def counted(origins, targets):
        pairs.append(len(origins))
        return np.abs(origins - targets).sum(axis=1)

    positions = np.random.default_rng(0).uniform(0, 100, (3000, 2))
    places = [(x, y, "abc"[row % 3]) for row, (x, y) in enumerate(positions)]
    answer = planar_engine(*places, distance=counted).search(["a", "b", "c"], x=50, y=50)
    assert answer.cost == pytest.approx(planar_engine(*places, distance="manhattan").search("a b c", x=50, y=50).cost)
    assert sum(pairs) < 3 * len(places)


DEGREE = 111_195.08


@pytest.mark.parametrize(
    ("distance", "origin", "target", "metres"),
    [
        ("haversine", (0, 179.5), (0, -179.5), DEGREE),
        ("haversine", (89.5, 0), (89.5, 180), DEGREE),
        ("haversine", (0, 0), (0, 90), 90 * DEGREE),
        ("euclidean", (0, 0), (0, 90), math.sqrt(2) * toolkit.EARTH_RADIUS),
        ("euclidean", (60, 179.995), (60, -179.995), 0.005 * DEGREE),
        ("manhattan", (59.5, 179.5), (60.5, -179.5), 1.5 * DEGREE),
        ("manhattan", (90, 0), (90, 120), 0),
    ],
)
def test_distances_are_metres_anywhere(distance, origin, target, metres):
    engine = recoskq.Engine(recoskq.Places([target], [["a"]]), similarity="exact", distance=distance)
    match = engine.search(["a"], lat=origin[0], lon=origin[1]).matches[0]
    assert match.distance == pytest.approx(metres, rel=1e-6, abs=1e-6)


def test_a_distant_keyword_gets_a_warning():
    engine = recoskq.Engine(recoskq.Places([(50, 8), (50.2, 8), (50.19, 8)], [["a"], ["b"], ["a"]]), similarity="exact")
    (warning,) = engine.search(["a", "b"], lat=50, lon=8).warnings
    assert '"b" is 22.2 km' in warning
    assert engine.search(["a", "b"], lat=50, lon=8, scale=5000).warnings == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"keywords": []}, "no keywords"),
        ({"keywords": " "}, "no keywords"),
        ({"keywords": None}, "None must be a list"),
        ({"keywords": ["cafe", 3]}, "3 is not a string"),
        ({"keywords": [f"k{number}" for number in range(33)]}, "33 keywords, past the limit of 32"),
        ({"keywords": ["x" * 201]}, "201 characters"),
        ({"keywords": "cafe " * 2000}, "10000 characters"),
        ({"keywords": "no museum"}, "asks for nothing"),
        ({"lat": 95}, "latitude 95 is not a number from -90 to 90"),
        ({"lon": math.nan}, "longitude nan"),
        ({"lon": None}, r"\(60.1699, None\) is not two numbers"),
        ({"x": 3, "y": 4}, "which is geographic"),
        ({"at": "Ateneum"}, "given twice"),
        ({"lat": 24.9384, "lon": 60.1699}, "Give 60.1699,24.9384.*allow_far"),
        ({"keywords": ["xqzv"], "lat": 24.9384, "lon": 60.1699}, "swapped"),
        ({"weights": (1, -1, 1)}, r"\(1, -1, 1\) must be three numbers"),
        ({"weights": (0, 0, 0)}, "not all zero"),
        ({"weights": [1, 1]}, "three numbers"),
        ({"weights": 1}, "three numbers"),
        ({"weights": (1, math.nan, 1)}, "nan"),
        ({"scale": 0}, "scale=0"),
        ({"semantic": "sum"}, "'sum'. Choose from: mean, max, pairwise"),
        ({"cost": "type5"}, "'type5'. Choose from"),
        ({"cost": "type4:phi1=2"}, "phi1=2.*inf, 1, -inf"),
        ({"cost": "type1:phi1=1"}, "'type1' has no option"),
        ({"min_similarity": 1.5}, "min_similarity=1.5"),
        ({"top": 0}, "top=0"),
        ({"top": [2]}, r"top=\[2\]"),
        ({"top": 1001}, "from 1 to 1000"),
        ({"time_limit": -1}, "time_limit=-1"),
    ],
)
def test_bad_queries_are_named(helsinki, arguments, message):
    with pytest.raises(recoskq.RecoskqError, match=message):
        helsinki.search(**{"keywords": ["cafe"], **CENTRE, **arguments})


def test_a_far_position_is_answered_unless_it_looks_swapped(helsinki):
    assert helsinki.search(["cafe"], lat=24.9384, lon=60.1699, allow_far=True).status == "optimal"
    assert helsinki.search(["cafe"], lat=48.85, lon=2.35).status == "optimal"


def test_an_answer_is_plain_data(helsinki):
    answer = helsinki.search(["sushi", "museum", "xqzv"], **CENTRE, top=2)
    fields = json.loads(json.dumps(answer.to_dict(), allow_nan=False))
    assert fields == answer.to_dict()
    assert fields["parts"] == {"reach": answer.parts.reach, "spread": answer.parts.spread, "semantic": 0.0}
    assert fields["matches"][0]["place"].keys() >= {"id", "name", "lat", "lon", "terms"}
    assert fields["alternatives"][0].keys() == fields.keys()
    assert "OpenStreetMap" in fields["credit"]
    assert pickle.loads(pickle.dumps(answer)) == answer
    assert answer.matches[0].place.name in repr(answer)


def test_changing_an_answer_changes_no_later_one(helsinki):
    first = helsinki.search(["sushi", "musem"], **CENTRE)
    expected = first.to_dict()
    for mutable in (
        first.matches[0].place.terms,
        first.matches[0].place.attributes,
        first.unmatched[0].suggestions,
    ):
        mutable.clear()
    assert helsinki.search(["sushi", "musem"], **CENTRE).to_dict() == expected


def test_threads_share_an_engine(helsinki):
    rng, terms = np.random.default_rng(0), helsinki.places.vocabulary.terms
    queries = [rng.choice(terms, 8).tolist() for _ in range(200)]
    with ThreadPoolExecutor(8) as pool:
        found = list(pool.map(lambda keywords: helsinki.search(keywords, **CENTRE), queries))
    assert found == [helsinki.search(keywords, **CENTRE) for keywords in queries]


def test_the_answer_says_how_doubtful_input_was_read(helsinki):
    answer = helsinki.search("a hotel without parking and a pharmacy", **CENTRE)
    assert [match.keyword for match in answer.matches] == ["hotel", "pharmacy"]
    assert "amenity=parking" in answer.query.options.exclude_terms
    assert "one keyword" in helsinki.search(["museum, park"], **CENTRE).warnings[0]


def test_places_with_no_way_between_them():
    def river(origins, targets):
        return np.where(origins[:, 0] * targets[:, 0] < 0, np.inf, np.hypot(*(origins - targets).T))

    engine = planar_engine((-1, 0, "a"), (1, 0, "b"), distance=river)
    apart, together = (engine.search(["a", "b"], x=0, y=0, weights=(1, beta, 0)) for beta in (1, 0))
    assert (apart.status, together.cost, together.to_dict()["parts"]["spread"]) == ("no_match", 1, None)
    assert "cannot reach each other" in apart.warnings[0]


def test_the_time_limit_covers_all_diverse_groups(helsinki):
    answer = helsinki.search(["cafe"], **CENTRE, top=50, diverse=True, time_limit=0)
    assert (answer.alternatives, len(answer.warnings)) == ([], 1)


def test_a_data_frames_missing_values_and_numbers():
    attributes = [{"stars": np.int64(3), "phone": math.nan}]
    places = recoskq.Places([(0, 0)], [["a"]], names=np.array([math.nan]), attributes=attributes)
    assert (places[0].name, places[0].attributes) == (None, {"stars": "3"})
    with pytest.raises(recoskq.DataError, match="not nan"):
        recoskq.Places([(0, 0)], [math.nan])
