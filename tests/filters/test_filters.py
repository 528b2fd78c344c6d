import json
import random

import pytest
import shapely

import oracle
import recoskq
from conftest import ids
from oracle import Oracle, every_cost, random_case

FRIDAY_NOON = "2027-01-08T12:00"


def street(*described, **parts):
    """Cafés in a row, a hundred metres apart and numbered from the west, each with these attributes."""
    positions = [(60.17, 24.94 + 0.0018 * number) for number in range(1, len(described) + 1)]
    terms = [["cafe", *place.pop("terms", [])] for place in described]
    names = [place.pop("name", None) for place in described]
    places = recoskq.Places(positions, terms, names=names, attributes=described)
    engine = recoskq.Engine(places, similarity="exact", **parts)
    return lambda **filters: engine.search(["cafe"], lat=60.17, lon=24.94, **{"top": 9, **filters})


def taken(answer):
    return [id_ for group in (answer, *answer.alternatives) for id_ in ids(group)]


@pytest.mark.parametrize("index", ["irtree", "rtree"])
@pytest.mark.parametrize("distance", [oracle.euclidean, oracle.one_way])
def test_a_filtered_answer_is_the_optimum_over_the_places_left(index, distance):
    spec, reasons = "euclidean" if distance is oracle.euclidean else oracle.vectorised(distance, lower_bound=0.5), set()
    for seed in range(12):
        case, rng = random_case(f"filter {seed}", places=(10, 30), keywords=(1, 3)), random.Random(seed)
        engine = case.engine(index=index, distance=spec)
        for options in every_cost(seed):
            excluded = rng.sample(range(len(case.terms)), rng.randint(0, 6))
            radius, east, term = rng.choice([None, 2.1, 3.3]), rng.choice([3, 9]), rng.choice(["t0", "t9"])
            truth = Oracle(case, distance, options)
            left = {
                place
                for place, (x, _) in enumerate(case.positions)
                if place not in excluded and x <= east and term not in case.terms[place]
                if truth.reach[place] <= (radius or 99)
            }
            gaps = {word: {place: gaps[place] for place in left & gaps.keys()} for word, gaps in truth.gaps.items()}
            truth.gaps = {word: of_word for word, of_word in gaps.items() if of_word}
            filters = {"radius": radius, "exclude": excluded, "area": (-1, -1, east, 9), "exclude_terms": [term]}
            answer = case.search(engine, options, top=2, **filters)
            costs = [group.cost for group in (answer, *answer.alternatives) if group.matches]
            assert costs == pytest.approx(truth.ranking()[:2], rel=1e-8, abs=1e-10)
            if answer.matches:
                assert {match.keyword for match in answer.matches} == truth.gaps.keys()
                assert truth.better_move(oracle.assignment(answer)) is None
            if distance is oracle.euclidean:
                lost = {entry.keyword for entry in answer.unmatched if entry.reason == "filtered"}
                assert lost == gaps.keys() - truth.gaps.keys()
            reasons |= {entry.reason for entry in answer.unmatched}
    assert "filtered" in reasons


def test_attribute_values():
    search = street(
        {"wheelchair": "no"}, {}, {"Wheelchair": "Limited"}, {"wheelchair": True}, {"terms": ["wheelchair=yes"]}
    )
    assert taken(search(where={"wheelchair": "yes"})) == taken(search(where={"wheelchair": True})) == ["4", "5"]
    assert taken(search(where=["wheelchair=yes,limited"])) == ["3", "4", "5"]
    assert taken(search(where="wheelchair=*")) == ["1", "3", "4", "5"]
    answer = search(where={"wheelchiar": "yes"})
    assert (answer.status, answer.unmatched[0].reason) == ("no_match", "filtered")
    assert "'wheelchiar'" in answer.warnings[0]
    assert "wheelchair" in answer.warnings[0]
    assert "'no', 'Limited'" in search(where="wheelchair=oui").warnings[0]


def test_numbers_keep_their_signs_and_decimals():
    search = street({"level": "-1"}, {"level": "1"}, {"level": "1.0"}, {"level": "0;1"}, {"level": "10"})
    assert taken(search(where={"level": 1})) == ["2", "3", "4"]
    assert taken(search(where="level=-1")) == ["1"]


def test_places_are_excluded_by_id_name_brand_or_term():
    search = street({"name": "Café Über"}, {"brand": "Beans"}, {"terms": ["amenity=fast_food"]}, {}, {})
    assert taken(search(exclude=["cafe uber", "beans", 4], exclude_terms="fast food")) == ["5"]
    assert len(search(exclude="Nowhere", exclude_terms=["fast fod"]).warnings) == 2


def test_every_form_of_an_area(tmp_path):
    search, box = street({}, {}, {}, {}), shapely.box(24.943, 60.1, 24.946, 60.2)
    feature = {"type": "Feature", "properties": {}, "geometry": box.__geo_interface__}
    file = tmp_path / "old town (2).geojson"
    file.write_text(json.dumps({"type": "FeatureCollection", "features": [feature]}), encoding="utf-8-sig")
    corners = ["60.1,24.943,60.2,24.946", (60.2, 24.946, 60.1, 24.943), [(60.1, 24.943), (60.2, 24.946)]]
    for area in [*corners, box, box.wkt, feature, json.dumps(feature), file, str(file)]:
        assert taken(search(area=area)) == ["2", "3"]
    assert "latitudes first" in search(area="24.943,60.1,24.946,60.2").warnings[0]


def test_an_area_across_the_antimeridian():
    engine = recoskq.Engine(recoskq.Places([(0, 179.5), (0, -179.4), (0, 170)], [["a"]] * 3), similarity="exact")
    for area in ((-1, 179, 1, -179), shapely.box(179, -1, 181, 1)):
        assert taken(engine.search(["a"], lat=0, lon=180, area=area, top=3)) == ["1", "2"]


@pytest.mark.parametrize(
    ("filters", "message"),
    [
        ({"radius": -1}, "radius=-1"),
        ({"radius": 10**400}, "must be a distance"),
        ({"area": "~nobody here/x"}, "No such file"),
        ({"area": "1,2,3"}, "four numbers"),
        ({"area": "POINT (1 2)"}, "no polygon"),
        ({"area": {"type": "Polygon"}}, "cannot be used"),
        ({"area": "missing.geojson"}, "No such file"),
        ({"area": (385000, 6672000, 386000, 6673000)}, "not in degrees"),
        ({"where": "wheelchair"}, "wheelchair=yes"),
        ({"where": {"wheelchair": None}}, "one or more values"),
        ({"exclude": [None]}, "exclude holds None"),
        ({"open_at": "2027-01-08"}, "date with a time"),
        ({"open_at": "2027-13-08 10:00"}, "date with a time"),
        ({"unknown_hours": "drop"}, "needs a time"),
    ],
)
def test_a_bad_filter_is_named(filters, message):
    with pytest.raises(recoskq.QueryError, match=message):
        street({})(**filters)


def test_filters_on_the_command_line(cli):
    query = ["search", "cafe", "museum", "--data", "helsinki", "--similarity", "exact", "--at", "60.1699,24.9384"]
    flags = ["--where", "wheelchair=yes", "--open-at", FRIDAY_NOON, "--unknown-hours", "drop", "--radius", 900]
    status, out, _ = cli(*query, *flags, "--format", "json")
    matches = json.loads(out)["matches"]
    assert (status, len(matches)) == (0, 2)
    assert {(match["place"]["attributes"]["wheelchair"], match["hours"]) for match in matches} == {("yes", "open")}
    assert cli(*query, "--radius", 1)[0] == 1
