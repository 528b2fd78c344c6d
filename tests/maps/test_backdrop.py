"""What the map gets to draw: shapes, landmarks, towns, and the area that the data covers."""

import json

import numpy as np
import pytest
import shapely

import recoskq
from drawn import backdrop_of, painted
from recoskq.maps.backdrop import MOST_SHAPE_POINTS, coverage
from recoskq.toolkit import Gazetteer, Scenery

CENTRE = 60.16, 24.93, 60.18, 24.96
TOURS, BLOIS, AMBOISE = (47.394, 0.689), (47.588, 1.33), (47.412, 0.984)


def places_at(*positions, towns=None, scenery=None, **options):
    annexes = [recoskq.Annex("scenery", scenery.to_arrays())] if scenery else []
    if towns:
        kinds, centres = zip(*towns.values(), strict=True)
        annexes.append(recoskq.Annex("towns", Gazetteer.of(towns, kinds, centres).to_arrays()))
    return recoskq.Places(positions, [["a"]] * len(positions), annexes=annexes, **options)


def names(spots):
    return [spot["name"] for spot in spots]


def test_helsinki_has_bearings(helsinki):
    found = backdrop_of(helsinki, *CENTRE)
    spots = {"water": (60.1767, 24.9466), "park": (60.1745, 24.9450), "building": (60.1704, 24.9522)}
    assert {kind: kind in painted(found["shapes"], *spot) for kind, spot in spots.items()} == dict.fromkeys(spots, True)
    # The Senate Square is neither built on nor under water.
    assert painted(found["shapes"], 60.1693, 24.9518) == set()
    assert {"Helsingin tuomiokirkko", "Helsingin päärautatieasema"} <= set(names(found["landmarks"][:10]))
    assert (found["towns"][0]["name"], names(found["towns"]).count("Helsinki"), found["towns"][0]["credit"]) == (
        "Helsinki",
        1,
        None,
    )
    assert coverage(helsinki.places) == {"area": "Helsinki", "date": "2019-04-21"}


@pytest.mark.parametrize("box", [(0, 0, 0, 0), (-1e15, -1e15, 1e15, 1e15), (60, -700, 61, 700), (95, 0, 99, 1)])
@pytest.mark.filterwarnings("error")
def test_any_box_can_be_drawn(helsinki, box):
    found = backdrop_of(helsinki, *box)
    assert bool(found["landmarks"]) == (box[0] < 60.17 < box[2])
    json.dumps(found, allow_nan=False)


def test_a_close_view_names_the_shops(helsinki):
    assert backdrop_of(helsinki, *CENTRE)["names"] == []
    assert "Ateneum" in names(backdrop_of(helsinki, 60.1695, 24.943, 60.1705, 24.945)["names"])


def test_labels_follow_changes(helsinki):
    engine = recoskq.Engine(helsinki.places, similarity="exact")
    gone = ["Kiasma", "Esplanadinpuisto"]
    assert set(gone) < set(names(backdrop_of(engine, *CENTRE)["landmarks"]))
    with engine.changes() as changes:
        for row in (row for name in gone for row in helsinki.places.named(name)):
            changes.remove(helsinki.places.ids[row])
        changes.add("new", ["historic=castle"], lat=60.171, lon=24.94, name="New Castle")
    found = backdrop_of(engine, *CENTRE)
    assert {"kind": "sight", "name": "New Castle", "position": [60.171, 24.94]} in found["landmarks"]
    page = engine.search(["castle"], lat=60.17, lon=24.94).to_html()
    assert [name for name in gone if repr(name) in repr(found) or f'"{name}"' in page] == []


def test_landmarks_in_any_vocabulary():
    rows = [
        ("Inn", "tourism=hotel", {}),
        ("Famous Inn", "tourism=hotel", {"wikidata": "Q1"}),
        ("Chain", "amenity=cafe", {"brand:wikidata": "Q2"}),
        ("Lot", "amenity=parking", {}),
        ("", "leisure=park", {}),
        ("Green", "Park", {}),
        ("Gare", "Train station", {"name:en": "Station"}),
        ("Chambord", "https://example.org/core#Castle", {}),
    ]
    titles, terms, attributes = zip(*rows, strict=True)
    places = recoskq.Places([(1, 1)] * len(rows), [[term] for term in terms], names=titles, attributes=attributes)
    assert [(each["name"], each["kind"]) for each in backdrop_of(places, 0, 0, 2, 2)["landmarks"]] == [
        ("Chambord", "sight"),
        ("Gare", "station"),
        ("Green", "park"),
        ("Famous Inn", "sight"),
    ]


def test_many_landmarks_are_spread_over_the_view():
    positions = [*np.random.default_rng(0).random((2_000, 2)), (9, 9)]
    terms = [*[["castle"]] * 2_000, ["church"]]
    places = recoskq.Places(positions, terms, names=range(2_001), planar=True)
    found = names(backdrop_of(places, 0, 0, 10, 10)["landmarks"])
    assert (len(found), found[-1]) == (5, "2000")


def test_data_with_no_towns_gets_the_worlds():
    found = backdrop_of(places_at(TOURS), 47.2, 0.5, 47.7, 1.5)
    assert (names(found["towns"][:2]), found["towns"][0]["credit"]) == (["Tours", "Blois"], "Towns © GeoNames")
    assert found["towns"][0]["position"] == pytest.approx(TOURS, abs=0.02)
    assert backdrop_of(places_at(TOURS, planar=True), 47.2, 0.5, 47.7, 1.5)["towns"] == []


def test_the_datas_towns_replace_the_worlds_around_them():
    own = places_at(TOURS, towns={"Caesarodunum\nTours": ("city", TOURS)})
    found = names(backdrop_of(own, 47.2, 0.5, 47.7, 1.5)["towns"])
    assert (found[:2], "Tours" in found) == (["Caesarodunum", "Blois"], False)


@pytest.mark.parametrize(
    ("places", "area"),
    [
        (places_at(*[TOURS] * 50, *[BLOIS] * 30, *[AMBOISE] * 19, (48.85, 2.35)), "Tours, Blois, Amboise"),
        (places_at(*[AMBOISE] * 99, (-40, 170)), "Amboise"),
        (places_at((-16.43, 179.38), (-16.8, -179.99)), "Labasa"),
        (places_at((0, -140)), None),
        (places_at(TOURS, planar=True), None),
        (places_at(TOURS, towns={"Old Town": ("district", TOURS)}), "Tours"),
        (places_at((0, -140), towns={"Far": ("city", (0, -140.1)), "Near": ("city", (0, -139.99))}), "Near"),
    ],
)
def test_the_area(places, area):
    assert coverage(places) == {"area": area, "date": None}


@pytest.mark.parametrize("seed", range(10))
def test_a_view_paints_what_the_whole_shape_would(seed):
    random = np.random.default_rng(seed)
    angles = np.linspace(0, 2 * np.pi, 20_000)
    radii = 0.5 + 0.1 * np.sin(angles * random.integers(5, 60))
    shore = np.column_stack([np.sin(angles), np.cos(angles)]) * radii[:, None]
    rings = [shore[:: random.choice([1, -1])], shore[:: random.choice([1, -1])] * 0.9]
    scenery = Scenery.of(["water"] * 2, [20_000] * 2, np.concatenate(rings), holes=[False, True])
    middle, reach = shore[random.integers(20_000)], random.choice([0.03, 0.2, 1])
    shapes = backdrop_of(places_at((0, 0), scenery=scenery), *(middle - reach), *(middle + reach))["shapes"]
    assert sum(len(shape["points"]) for shape in shapes) <= MOST_SHAPE_POINTS
    lake, spots = shapely.Polygon(rings[0], rings[1:]), middle + random.uniform(-reach, reach, (25, 2))
    spots = spots[shapely.distance(lake.boundary, shapely.points(spots)) > reach / 200]
    assert [bool(painted(shapes, *spot)) for spot in spots] == shapely.contains_xy(lake, spots).tolist()


def test_a_wide_view_keeps_the_largest_shapes_and_a_close_one_has_all():
    corners = np.mgrid[:150, :150].reshape(2, -1).T * 2e-4
    rings = [
        *(corners[:, None] + np.array([(0, 0), (0, 1), (1, 1), (1, 0)]) * 1e-4),
        [(0, 0), (0, 0.1), (0.1, 0), (0, 0)],
    ]
    places = places_at((0, 0), scenery=Scenery.of([*["building"] * len(corners), "park"], [4] * len(rings), rings))
    whole = backdrop_of(places, 0, 0, 0.03, 0.03)["shapes"]
    assert (whole[0]["kind"], sum(len(shape["points"]) for shape in whole)) == ("park", MOST_SHAPE_POINTS)
    assert len(backdrop_of(places, -1e-5, -1e-5, 195e-5, 195e-5)["shapes"]) == 101
    assert [shape["kind"] for shape in backdrop_of(places, -1, -1, 1, 1)["shapes"]] == ["park"]
    assert backdrop_of(places, 5, 5, 5, 5)["shapes"] == []


def test_shapes_and_towns_cross_the_antimeridian():
    scenery = Scenery.of(["park"], [3], [(-14, -172), (-14, -171), (-13, -171)])
    found = backdrop_of(places_at((0, 0), scenery=scenery), -19, 178, -13, 190)
    assert painted(found["shapes"], -13.9, 188.9) == {"park"}
    assert {town["name"]: round(town["position"][1]) for town in found["towns"]}.items() >= {
        ("Suva", 178),
        ("Apia", 188),
    }


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ((["lawn"], [2], [(0, 0), (1, 1)]), "'lawn'.*water"),
        ((["rail"], [3], [(0, 0), (1, 1)]), "that many positions"),
        ((["rail"], [2], [(0, 0), (139, 35)]), "latitude first"),
    ],
)
def test_faulty_scenery_is_refused(arguments, named):
    with pytest.raises(recoskq.DataError, match=named):
        Scenery.of(*arguments)
