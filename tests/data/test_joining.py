"""Records of one place in several sources become one place, which answers to all their ids."""

import csv
import itertools
import pickle
import random

import numpy as np
import pytest

import recoskq
from recoskq import Wish
from recoskq.data.twins.rivals import shares

METRE = 1 / 111_195


def record(id_, name, terms, metres=0, **attributes):
    return id_, name, terms.split(";"), metres, attributes


def source(*records):
    ids, names, terms, metres, attributes = zip(*records, strict=True)
    positions = [(48 + each * METRE, 11) for each in metres]
    return recoskq.Places(positions, terms, ids=ids, names=names, attributes=attributes)


def groups(*sources, **options):
    """The sets of ids that resolve to one place."""
    whole, found = recoskq.load(*sources, **options), {}
    for id_, row in whole.rows_of([id_ for each in sources for id_ in each.ids]).items():
        found.setdefault(row, set()).add(id_)
    assert len(found) == len(whole)
    return sorted(sorted(ids) for ids in found.values() if len(ids) > 1)


@pytest.mark.parametrize(
    ("first", "second", "metres", "is_one"),
    [
        (("Scent Museum", "tourism=museum"), ("SCENT MUSEUM", "Musées"), 3, True),
        (("Musée du Parfum", "tourism=museum"), ("Parfum Museum", "museum"), 20, True),
        (("Ateneum", "tourism=museum"), ("Ateneum Art Museum", "sight"), 30, True),
        (("Römerhaus", "amenity=restaurant"), ("Roemer-Haus", "Gaststätte"), 10, True),
        (("Saint John", "amenity=place_of_worship"), ("St. John", "attraction"), 40, True),
        (("Kappeli", "amenity=cafe"), ("Kapeli Oy", "ravintola"), 10, True),
        (("Linden Park", "leisure=park"), ("Linden Park", "park"), 400, True),
        ((None, "amenity=toilets"), ("Market toilets", "toilets"), 8, True),
        ((None, "amenity=toilets"), (None, "toilets"), 8, True),
        ((None, "amenity=toilets"), (None, "toilets"), 60, False),
        ((None, "amenity=toilets"), (None, "bench"), 1, False),
        (("Espresso House", "amenity=cafe"), ("Espresso House", "cafe"), 90, False),
        (("Havis Amanda", "highway=bus_stop"), ("Havis Amanda", "statue"), 5, False),
        (("Havis Amanda", "highway=bus_stop"), ("Havis Amanda", "patsas"), 5, False),
        (("Kamppi", "highway=bus_stop"), ("Kamppi", "amenity=bicycle_rental"), 5, False),
        (("Kämp", "tourism=hotel"), ("Kämp", "restaurant"), 5, False),
        (("Ateneum", "tourism=museum"), ("Ateneum Café", "muu"), 5, False),
        (("Terminal 1", "aeroway=terminal"), ("Terminal 2", "aeroway=terminal"), 5, False),
        (("Exhibition Hall A", "tourism=gallery"), ("Exhibition Hall B", "gallery"), 5, False),
        (("Harbour Café North", "amenity=cafe"), ("Harbour Café South", "cafe"), 5, False),
        (("Café Sol", "amenity=cafe"), ("Café Luna", "cafe"), 2, False),
    ],
)
def test_which_records_are_one_place(first, second, metres, is_one):
    assert groups(source(record("a", *first)), source(record("b", *second, metres))) == [["a", "b"]] * is_one


def test_each_branch_of_a_chain_joins_its_own_record():
    branches = source(*(record(f"a{at}", "R-Kioski", "shop=kiosk", at) for at in (0, 45, 300)))
    sheet = source(*(record(f"b{at}", "R-kioski", "kiosk", at) for at in (6, 40, 360)))
    assert groups(branches, sheet) == [["a0", "b6"], ["a45", "b40"]]


def test_neighbouring_extracts_keep_their_benches_and_stops():
    def extract(first, metres):
        kinds = (None, "amenity=bench"), ("Market", "highway=bus_stop"), ("Sol", "amenity=cafe")
        return source(*(record(f"node/{first + row}", *kind, metres) for row, kind in enumerate(kinds)))

    assert groups(extract(1, 0), extract(4, 8)) == [["node/3", "node/6"]]


def test_records_of_one_source_are_never_joined():
    twice = source(record("a", "Sol", "cafe"), record("b", "Sol", "cafe", 1))
    assert groups(twice, source(record("c", "Luna", "bar", 900))) == []


def test_other_names_and_addresses_count():
    church = source(record("a", "Tuomiokirkko", "amenity=place_of_worship", **{"name:en": "Helsinki Cathedral"}))
    assert groups(church, source(record("b", "Helsinki Cathedral", "church", 20))) == [["a", "b"]]
    cafe = source(record("a", "Regatta", "cafe", **{"addr:housenumber": "10-14"}))
    assert groups(cafe, source(record("b", "Regatta", "cafe", 120, Address="12 Quay"))) == [["a", "b"]]
    assert groups(cafe, source(record("b", "Regatta", "cafe", 60, Address="31 Quay"))) == []


@pytest.mark.parametrize(
    "link", [{"osm_id": "5"}, {"OSM": "https://www.openstreetmap.org/way/5"}, {"Wikidata": "Q77"}, {"osm": "W5"}]
)
def test_a_link_joins_whatever_the_names(link):
    extract = source(record("way/5", "Suomenlinna", "historic=fort", wikidata="Q77"))
    assert groups(extract, source(record("b", "Sea Fortress", "day trip", 700, **link))) == [["b", "way/5"]]
    assert groups(extract, source(record("b", "Sea Fortress", "day trip", 9000, **link))) == []


def test_a_link_that_a_chain_shares_or_that_differs_joins_nothing():
    chain = source(record("a", "Hesburger", "fast food", wikidata="Q1"), record("c", "Hese", "bar", 50, wikidata="Q1"))
    assert groups(chain, source(record("b", "Hesburger", "fast food", 800, wikidata="Q1"))) == []
    assert groups(chain, source(record("b", "Hesburger", "fast food", wikidata="Q2"))) == []


def test_one_id_joins_versions_of_a_place_and_refuses_different_places():
    old = source(record("node/1", "Sol", "amenity=cafe;diet:vegan=yes"), record("7", "Luna", "bar", 500))
    new = source(record("node/1", "Bistro", "amenity=restaurant", 80), record("7", "Luna Bar", "bar", 700))
    for join in (True, False):
        whole = recoskq.load(old, new, join=join)
        assert [(place.id, place.name, place.terms) for place in whole] == [
            ("node/1", "Bistro", ["diet:vegan=yes", "amenity=restaurant"]),
            ("7", "Luna Bar", ["bar"]),
        ]
    other = source(record("7", "Sol", "cafe"))
    with pytest.raises(recoskq.DataError, match=r"'7'.*--prefix-ids"):
        recoskq.load(old, other)
    assert recoskq.load(old, other, prefix_ids=True).rows_of(["source2:7"]) == {"source2:7": 0}


@pytest.fixture(scope="module")
def town():
    extract = source(
        record("node/1", "Scent Museum", "tourism=museum", wheelchair="yes", Fee="no", alt_name="Perfumery"),
        record("node/2", "Valley Gallery", "tourism=museum", 600),
    )
    sheet = source(record("m;1%3B", "The Scent Musuem", "museum;family", 3, opening_hours="Tu-Su 10:00-18:00", fee="5"))
    return recoskq.load(extract, sheet)


SHEET_ID = "m;1%3B"


def test_the_later_source_wins_and_nothing_else_is_lost(town):
    museum = town[0]
    assert (len(town), museum.id, museum.name, museum.lat) == (2, "node/1", "The Scent Musuem", 48 + 3 * METRE)
    assert museum.terms == ["tourism=museum", "museum", "family"]
    assert museum.attributes == {
        "wheelchair": "yes",
        "opening_hours": "Tu-Su 10:00-18:00",
        "fee": "5",
        "joined_ids": "m%3B1%253B",
        "alt_name": "Perfumery;Scent Museum",
    }


def test_words_of_a_name_give_way_to_a_category():
    names_only = recoskq.load([{"name": "Park Hotel", "lat": 48, "lon": 11}])
    hotel = source(record("a", "Park Hotel", "tourism=hotel"))
    for sources in itertools.permutations((names_only, hotel)):
        (place,) = recoskq.load(*sources)
        assert (place.terms, list(place.attributes)) == (["tourism=hotel"], ["joined_ids"])


def reopened(places, tmp_path, derived=True):
    recoskq.toolkit.save_index(places, tmp_path / "town.recoskq", derived)
    return recoskq.load(tmp_path / "town.recoskq")


@pytest.mark.parametrize("id_", ["node/1", SHEET_ID])
@pytest.mark.parametrize("way", ["fresh", "saved", "saved bare", "pickled", "changed"])
def test_both_ids_resolve_in_a_search(town, tmp_path, id_, way):
    places = reopened(town, tmp_path, way == "saved") if "saved" in way else town
    engine = recoskq.Engine(pickle.loads(pickle.dumps(places)) if way == "pickled" else places, similarity="exact")
    if way == "changed":
        with engine.changes() as changes:
            changes.retag(id_, ["museum"])

    def first(wish="museum", at=id_, **options):
        return engine.search([wish], at=at, **options).places[0].id

    assert first() == first(at="Scent Museum") == first(Wish("museum", place=id_), at="node/2") == "node/1"
    assert first(exclude=[id_]) == first(Wish("museum", exclude=[id_])) == "node/2"
    assert first(open_at="2027-01-04 12:00") == "node/2"


def test_both_ids_resolve_in_changes(town, tmp_path):
    engine = recoskq.Engine(town, similarity="exact")
    with engine.changes() as changes:
        changes.move(SHEET_ID, lat=48.001, lon=11)
        changes.retag("node/1", ["shop"])
    places = reopened(engine.places, tmp_path)
    museum = places[places.rows_of([SHEET_ID])[SHEET_ID]]
    assert (len(places), museum.id, museum.lat, museum.terms) == (2, "node/1", 48.001, ["shop"])
    with pytest.raises(recoskq.DataError, match="there is one already"), engine.changes() as changes:
        changes.add(SHEET_ID, ["museum"], lat=48, lon=11)
    with engine.changes() as changes:
        changes.remove(SHEET_ID)
    assert engine.places.rows_of(["node/1", SHEET_ID]) == {}
    with pytest.raises(recoskq.QueryError, match="m;1"):
        engine.search(["museum"], at=SHEET_ID)


@pytest.mark.parametrize("added", [["node/1"], [SHEET_ID], ["node/1", SHEET_ID]])
def test_a_place_that_is_added_again_keeps_its_ids_or_is_split(town, added):
    engine = recoskq.Engine(town, similarity="exact")
    with engine.changes() as changes:
        changes.remove(SHEET_ID)
        for id_ in added:
            changes.add(id_, ["museum"], lat=48, lon=11, name="New")
    rows = engine.places.rows_of(["node/1", SHEET_ID])
    assert len(rows) == 2
    assert {engine.places[row].id for row in rows.values()} == set(added)


def test_a_joined_index_joins_again(town):
    update = source(record(SHEET_ID, "Scent Museum", "museum", 300, opening_hours="24/7"))
    third = source(record("c", "Scent Museum", "museo", 5))
    whole = recoskq.load(town, update, third)
    assert whole.rows_of(["node/1", SHEET_ID, "c"]) == {"node/1": 0, SHEET_ID: 0, "c": 0}
    assert (len(whole), whole[0].attributes["opening_hours"]) == (2, "24/7")
    assert whole[0].attributes["alt_name"] == "Perfumery;The Scent Musuem"
    assert recoskq.load(town, third, prefix_ids=True).rows_of([f"source1:{SHEET_ID}", SHEET_ID]) == {
        f"source1:{SHEET_ID}": 0
    }


@pytest.mark.parametrize("position", [(0, 179.99999), (89.99999, 10), (-90, 0)])
def test_twins_across_the_antimeridian_and_the_poles(position):
    first = recoskq.Places([position], [["hut"]], ids=["a"], names=["Last Hut"])
    second = recoskq.Places([(position[0], -position[1])], [["hut"]], ids=["b"], names=["Last Hut"])
    assert groups(first, second) == [["a", "b"]]


def test_planar_records_join_only_by_name_at_one_position():
    def plane(prefix, last):
        ids = [f"{prefix}{row}" for row in range(3)]
        return recoskq.Places([(0, 0), (1, 1), last], [["a"]] * 3, ids=ids, names=["One", None, "Far"], planar=True)

    assert groups(plane("a", (2, 2)), plane("b", (2, 2.001))) == [["a0", "b0"]]


@pytest.mark.parametrize("seed", range(3))
def test_scattered_copies_in_three_sources_are_all_found(seed):
    chance = random.Random(seed)
    spots = [(chance.uniform(-60, 60), chance.uniform(-180, 180)) for _ in range(5)]
    centres = [np.add(chance.choice(spots), [chance.uniform(0, 0.004) for _ in "xy"]) for _ in range(300)]
    names = ["".join(chance.choices("bcdfghklmnprstv", k=9)) for _ in centres]
    samples = [chance.sample(range(300), 200) for _ in "abc"]
    sources = [
        recoskq.Places(
            [np.clip(centres[row] + [chance.uniform(-15, 15) * METRE for _ in "xy"], -180, 180) for row in rows],
            [["cafe"]] * len(rows),
            ids=[f"{row}{letter}" for row in rows],
            names=[names[row] for row in rows],
        )
        for letter, rows in zip("abc", samples, strict=True)
    ]
    everyone = (
        [f"{row}{letter}" for letter, rows in zip("abc", samples, strict=True) if row in rows] for row in range(300)
    )
    assert groups(*sources) == sorted(ids for ids in everyone if len(ids) > 1)


def test_records_heaped_on_one_spot_find_their_names():
    first, second = (source(*(record(f"{row}{side}", f"Stall {row}", "shop") for row in range(2000))) for side in "ab")
    assert groups(first, second) == sorted([f"{row}a", f"{row}b"] for row in range(2000))


def test_the_chances_of_rivals_against_all_matchings():
    first, second, odds = np.array([0, 0, 1, 2]), np.array([0, 1, 1, 2]), np.array([30.0, 50, 40, 0.1])
    # The matchings that hold each pair: the first and the third fit together.
    weights = np.array([30 + 30 * 40, 50, 40 + 30 * 40])
    expected = [weights[0] / (weights[0] + 50), 50 / (50 + weights[2]), weights[2] / (weights[2] + 50), 1]
    assert shares(first, second, odds) == pytest.approx(expected)


@pytest.fixture
def files(tmp_path):
    (tmp_path / "a.csv").write_text("id,name,lat,lon,keywords\na1,=Sol,48,11,cafe\na2,Kämp,48.01,11,hotel\n", "utf-8")
    (tmp_path / "b.csv").write_text(
        "id,name,lat,lon,keywords\nb1,Sol,48.00003,11,cafe\nb2,Kämp,48.01,11,bar\n", "utf-8"
    )
    return tmp_path / "a.csv", tmp_path / "b.csv", "--output", tmp_path / "both.recoskq"


def test_the_build_reports_joins_and_doubts(cli, files, tmp_path, caplog):
    status, out, _ = cli("build", *files, "--join-report", tmp_path / "joins.csv")
    assert (status, "3 places" in out) == (0, True)
    for text in (caplog.text, cli("info", files[-1])[1]):
        assert "'=Sol' (a1) and 'Sol' (b1): 3 m, near and alike" in text
        assert "'Kämp' (a2) and 'Kämp' (b2): 0 m, the kinds differ" in text
    rows = list(csv.reader((tmp_path / "joins.csv").read_text("utf-8-sig").splitlines()))
    assert rows[1:] == [
        ["doubtful", "the kinds differ", "0", "a2", "Kämp", "a.csv", "b2", "Kämp", "b.csv"],
        ["joined", "near and alike", "3", "a1", "'=Sol", "a.csv", "b1", "Sol", "b.csv"],
    ]
    assert "4 places" in cli("build", *files, "--no-join", "--join-report", tmp_path / "joins.csv")[1]


def test_the_report_overwrites_no_other_file(cli, files, tmp_path):
    before = files[0].read_bytes()
    for target in (files[0], tmp_path, tmp_path / "missing" / "joins.csv"):
        status, _, err = cli("build", *files, "--join-report", target)
        assert (status, "join report" in err) == (2, True)
    assert "two or more sources" in cli("build", *files[1:], "--join-report", tmp_path / "joins.csv")[2]
    assert files[0].read_bytes() == before


def test_towns_and_addresses_pass_through_a_join(tmp_path):
    (tmp_path / "region.osm").write_text(
        """<osm version="0.6">
        <node id="1" lat="48.02" lon="11"><tag k="place" v="village"/><tag k="name" v="Ordino"/></node>
        <node id="2" lat="48" lon="11"><tag k="tourism" v="museum"/><tag k="name" v="Scent Museum"/>
        <tag k="addr:street" v="Mill Lane"/><tag k="addr:housenumber" v="4"/></node></osm>"""
    )
    sheet = source(record("b", "Scent Museum", "museum", 3))
    engine = recoskq.Engine(reopened(recoskq.load(tmp_path / "region.osm", sheet), tmp_path), similarity="exact")
    distances = [engine.search(["museum"], at=at).matches[0].distance for at in ("Ordino", "Mill Lane 4", "b")]
    assert distances == pytest.approx([2221, 0, 0], abs=4)


def test_two_churches_side_by_side_under_other_names_are_doubtful(tmp_path):
    mapped = {"id": "a", "name": "Notre-Dame-Immaculée", "category": ["amenity=place_of_worship", "religion=christian"]}
    listed = {"id": "b", "name": "Cathédrale de Monaco", "category": "Église"}
    sources = [mapped | {"lat": 43.73035, "lon": 7.4227}], [listed | {"lat": 43.73055, "lon": 7.4227}]
    assert len(recoskq.load(*sources, join_report=tmp_path / "joins.csv")) == 2
    assert "Cathédrale de Monaco" in (tmp_path / "joins.csv").read_text("utf-8")
