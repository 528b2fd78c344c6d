import math
import re

import numpy as np
import pytest

import recoskq
from recoskq import StreetChange, toolkit
from recoskq_osm.access import passes

INF = math.inf
# Positions are in steps of 0.0001 degrees from (0, 0).
STEP = toolkit.EARTH_RADIUS * math.radians(1e-4)


def tags(text):
    return dict(tag.split("=") for tag in text.split())


def extract(path, nodes, ways, more=""):
    """`nodes` gives each id (east, north) and tags, and `ways` each id its nodes and tags."""

    def written(text=""):
        return "".join(f'<tag k="{key}" v="{value}"/>' for key, value in tags(text).items())

    parts = ['<node id="999" lat="1" lon="1"><tag k="amenity" v="bench"/></node>']
    parts += [f'<node id="{n}" lon="{x / 1e4}" lat="{y / 1e4}">{written(*t)}</node>' for n, (x, y, *t) in nodes.items()]
    for way, (refs, text) in ways.items():
        parts += [f'<way id="{way}">', *(f'<nd ref="{ref}"/>' for ref in refs), written(text), "</way>"]
    path.write_text(f'<osm version="0.6">{"".join(parts)}{more}</osm>', encoding="utf-8")
    return path


def streets(*files, spec="network"):
    return recoskq.Registry().create("distance", spec).prepare(recoskq.load(*files))


def steps(distance, origin, target):
    return round(distance(np.array([origin[::-1]]) / 1e4, np.array([target[::-1]]) / 1e4)[0] / STEP, 2)


@pytest.mark.parametrize(
    ("text", "ways"),
    [
        ("highway=residential", "==="),
        ("highway=residential oneway=yes", "=>>"),
        ("highway=residential oneway=-1", "=<<"),
        ("highway=residential oneway=reversible", "=.."),
        ("highway=primary junction=roundabout", "=>>"),
        ("highway=primary junction=roundabout oneway=no", "==="),
        ("highway=motorway", "..>"),
        ("highway=motorway vehicle=yes", "..>"),
        ("highway=trunk motorroad=yes", "..="),
        ("highway=residential oneway=yes oneway:bicycle=no", "==>"),
        ("highway=residential oneway=yes cycleway=opposite_lane", "==>"),
        ("highway=residential oneway=yes cycleway:left=lane cycleway:left:oneway=-1", "==>"),
        ("highway=residential oneway=yes bicycle:backward=yes", "==>"),
        ("highway=residential vehicle:forward=no", "=<<"),
        ("highway=footway oneway:foot=yes", ">.."),
        ("highway=footway access=yes", "=.."),
        ("highway=footway bicycle=yes", "==."),
        ("highway=steps conveying=backward", "<.."),
        ("highway=pedestrian area=yes motor_vehicle=destination", "=.="),
        ("highway=cycleway foot=no", ".=."),
        ("highway=service access=private", "..."),
        ("highway=service access=no foot=yes", "=.."),
        ("highway=service vehicle=no bicycle=yes", "==."),
        ("highway=service motor_vehicle=no motorcar=yes", "==="),
        ("highway=primary bicycle=use_sidepath", "=.="),
        ("highway=primary bicycle=optional_sidepath", "==="),
        ("highway=trunk motorroad=yes vehicle=yes", "..="),
        ("highway=residential oneway=yes motor_vehicle:backward=destination", "=>="),
        ("highway=construction foot=yes", "..."),
        ("route=ferry", "==="),
        ("route=ferry foot=yes", "==."),
        ("route=ferry foot=yes motorcar=yes oneway=yes", ">>>"),
        ("highway=service service=emergency_access", "==."),
        ("highway=track", "==."),
        ("highway=track access=permissive", "==="),
        ("highway=trunk motorroad=yes sidewalk=right", "=.="),
        ("highway=trunk motorroad=yes sidewalk=separate", "..="),
        ("highway=steps oneway=yes motor_vehicle=yes", ">.."),
        ("highway=pedestrian oneway=yes", "=.."),
        ("highway=residential oneway=yes bicycle=dismount", "==>"),
        ("highway=residential oneway=yes cycleway:both=lane", "==>"),
        ("highway=residential oneway=yes cycleway:both=no", "=>>"),
        ("highway=residential status=impassable", "..."),
        ("highway=busway", "..."),
        ("highway=trail foot=yes", "=.."),
    ],
)
def test_who_may_go_which_way(text, ways):
    assert "".join(".><="[passes(tags(text)) >> 2 * mode & 3] for mode in range(3)) == ways


SQUARE = {1: (0, 0), 2: (100, 0), 3: (100, 100), 4: (0, 100)}
ROAD = "highway=residential"


def test_one_way_streets_and_the_way_to_the_street(tmp_path):
    file = extract(tmp_path / "a.osm", SQUARE, {1: ([1, 2, 3, 4, 1], f"{ROAD} oneway=yes")})
    walk, drive = streets(file), streets(file, spec="network:mode=drive")
    assert [steps(each, (20, 3), (50, -2)) for each in (walk, drive)] == [35, 35]
    assert [steps(each, (50, -2), (20, 3)) for each in (walk, drive)] == [35, 375]
    assert (steps(drive, (20, 3), (20, 3)), steps(drive, (20, 3), (20, -2))) == (0, 5)
    assert steps(walk, (20, 3), (20, -60)) == INF
    assert steps(streets(file, spec="network:snap=1000"), (20, 3), (20, -60)) == 63


@pytest.mark.parametrize(
    ("barrier", "expected"),
    [
        *((barrier, [20, 20]) for barrier in ("barrier=gate", "barrier=bollard access=yes", "entrance=main")),
        *((barrier, [20, 380]) for barrier in ("barrier=bollard", "barrier=stone", "barrier=gate vehicle=no")),
        *(
            (barrier, [380, 380])
            for barrier in ("barrier=gate access=private", "barrier=yes", "entrance=yes access=no")
        ),
    ],
)
def test_barriers(tmp_path, barrier, expected):
    file = extract(tmp_path / "a.osm", SQUARE | {5: (50, 0, barrier)}, {1: ([1, 5, 2, 3, 4, 1], ROAD)})
    assert [steps(streets(file, spec=f"network:mode={m}"), (40, 0), (60, 0)) for m in ("walk", "drive")] == expected


@pytest.mark.parametrize(
    ("text", "mode", "expected"),
    [
        ("highway=service service=emergency_access", "drive", 300),
        ("highway=motorway sidewalk:left=yes", "walk", 100),
        (f"{ROAD} status=impassable", "walk", 300),
    ],
)
def test_the_rules_get_their_tags_from_the_file(tmp_path, text, mode, expected):
    file = extract(tmp_path / "a.osm", SQUARE, {1: ([1, 2], text), 2: ([2, 3, 4, 1], ROAD)})
    assert steps(streets(file, spec=f"network:mode={mode}"), (0, 0), (100, 0)) == expected


def test_what_an_editor_deleted_is_gone(tmp_path):
    ways = {1: ([1, 2], ROAD), 2: ([2, 3, 4, 1], ROAD), 3: ([1, 2, 3, 1], "leisure=park")}
    file = extract(tmp_path / "a.osm", SQUARE | {5: (0, 0, "amenity=cafe"), 6: (0, 0, "amenity=bar")}, ways)
    text = re.sub('(way id="[13]"|node id="5")', r"\1 action='delete'", file.read_text())
    text = text.replace('node id="999"', 'node id="999" visible="false"')
    file.write_text(text.replace('node id="6"', 'node id="6" action="modify"'))
    assert [place.id for place in recoskq.load(file)] == ["node/6"]
    assert steps(streets(file), (0, 0), (100, 0)) == 300


def test_a_way_is_cut_at_a_missing_node(tmp_path):
    file = extract(tmp_path / "a.osm", SQUARE, {1: ([1, 2, 77, 3, 4, 78], ROAD), 2: ([77, 78], ROAD)})
    assert [steps(streets(file), (0, 0), end) for end in ((100, 0), (100, 100))] == [100, INF]


def test_a_fragment_is_avoided_but_an_island_is_not(tmp_path):
    nodes = SQUARE | {5: (40, 3), 6: (45, 3), 7: (40, -30), 8: (45, -30)}
    ways = {1: ([1, 2, 3, 4, 1], ROAD), 2: ([5, 6], "highway=footway"), 3: ([7, 8], "highway=footway")}
    walk = streets(extract(tmp_path / "a.osm", nodes, ways))
    assert (steps(walk, (0, 0), (42, 4)), steps(walk, (0, 0), (42, -29))) == (46, INF)
    assert steps(walk, (41, -30), (44, -30)) == 3
    walk = streets(extract(tmp_path / "b.osm", nodes, ways | {4: ([1, 7], "route=ferry")}))
    # Nobody boards a ferry at sea.
    assert (steps(walk, (0, 0), (42, -29)), steps(walk, (0, 0), (8, -6))) == (53, 14)


def test_a_long_one_way_stub_is_no_island(tmp_path):
    ways = {1: ([1, 2, 3, 4, 1], ROAD), 2: ([1, 5], f"{ROAD} oneway=yes")}
    drive = streets(extract(tmp_path / "a.osm", SQUARE | {5: (0, -30)}, ways), spec="network:mode=drive")
    assert steps(drive, (0, -25), (10, 0)) == 35


def test_closing_equals_an_extract_without_the_street(tmp_path):
    nodes = SQUARE | {5: (50, 0), 6: (50, 5), 7: (60, 5)}
    ways = {1: ([1, 5, 2], f"{ROAD} name=Pääkatu"), 2: ([2, 3, 4, 1], ROAD), 3: ([5, 6], ROAD), 4: ([6, 7], ROAD)}
    walk, positions = (
        streets(extract(tmp_path / "a.osm", nodes, ways)),
        np.mgrid[0:20:4, 0:100:7].reshape(2, -1).T / 1e4,
    )
    for way, street in ((1, "paakatu"), (2, "way/2"), (3, "way/3")):
        fresh = streets(extract(tmp_path / "b.osm", nodes, {n: ways[n] for n in ways if n != way}))
        closed = walk.changed([StreetChange(street, INF)])
        assert closed.table(positions, positions)[0] == pytest.approx(fresh.table(positions, positions)[0])


def test_extracts_are_joined_by_node_id(tmp_path):
    shared = {2: ([2, 3], ROAD)}
    one = extract(tmp_path / "a.osm", SQUARE, {1: ([1, 2], ROAD)} | shared)
    # Node 5 lies on node 1, as on a bridge.
    other = extract(tmp_path / "b.osm", SQUARE | {5: (0, 0)}, {3: ([3, 4, 5], ROAD)} | shared)
    walk = streets(one, other)
    assert steps(walk, (10, 0), (0, 10)) == 380
    assert steps(walk.changed([StreetChange("way/2", 2)]), (10, 0), (0, 10)) == 480


def test_streets_of_another_file_in_any_form(tmp_path):
    ring = '<member type="way" ref="1" role="outer"/><tag k="type" v="multipolygon"/><tag k="highway" v="pedestrian"/>'
    square = extract(tmp_path / "square.osm", SQUARE, {1: ([1, 2, 3, 4, 1], "")}, f'<relation id="1">{ring}</relation>')
    plain = extract(tmp_path / "a.osm", SQUARE, {1: ([1, 2, 3], ROAD)})
    (tmp_path / "edited.osm").write_text(re.sub(r'\b(id|ref)="', r'\1="-', plain.read_text()))
    nodes = "".join(f'<nd ref="{n}" lon="{x / 1e4}" lat="{y / 1e4}"/>' for n, (x, y) in SQUARE.items())
    (tmp_path / "geom.osm").write_text(f'<osm version="0.6"><way id="5">{nodes}<tag k="highway" v="path"/></way></osm>')
    recoskq.load(plain).save(tmp_path / "a.recoskq")
    bare = extract(tmp_path / "bare.osm", {}, {})
    for file in (square, *(tmp_path / name for name in ("edited.osm", "geom.osm", "a.recoskq"))):
        assert steps(streets(bare, spec=f"network:file={file}"), (10, 0), (100, 10)) == 100
    with pytest.raises(recoskq.PartError, match="has no streets"):
        streets(bare)
    with pytest.raises(recoskq.PartError, match="no street to drive on"):
        streets(square, spec="network:mode=drive")


CAFE = "amenity=cafe"


@pytest.mark.parametrize(
    ("outline", "nodes", "left"),
    [
        (f"{CAFE} name=Éka", [f"{CAFE} name=eka"], ["node/5"]),
        (CAFE, [f"{CAFE} name=Eka"], ["node/5"]),
        (f"{CAFE} name=Eka", [f"{CAFE} name=Toka", f"{CAFE} name=Eka"], ["node/5", "node/6"]),
        (f"{CAFE} name=Eka", [f"{CAFE} name=Toka"], ["node/5", "way/1"]),
        (CAFE, [f"{CAFE} name=Eka", f"{CAFE} name=Toka"], ["node/5", "node/6", "way/1"]),
        (f"{CAFE} name=Eka", ["shop=books name=Eka"], ["node/5", "way/1"]),
        (f"{CAFE} level=0", [f"{CAFE} level=2"], ["node/5", "way/1"]),
    ],
)
def test_a_place_drawn_twice_is_one(tmp_path, outline, nodes, left):
    inside = {5 + number: (50 + number, 50, text) for number, text in enumerate(nodes)}
    places = recoskq.load(extract(tmp_path / "a.osm", SQUARE | inside, {1: ([1, 2, 3, 4, 1], outline)}))
    assert list(places.ids)[1:] == left


def test_a_merge_keeps_both_sets_of_tags_and_is_reported(tmp_path, caplog):
    nodes = SQUARE | {5: (50, -0.1, f"{CAFE} cuisine=cake"), 6: (50, -2, CAFE)}
    ways = {1: ([1, 2, 3, 4, 1], f"{CAFE} name=Eka wheelchair=yes outdoor_seating=yes")}
    _, place, outside = recoskq.load(extract(tmp_path / "a.osm", nodes, ways))
    assert (place.name, place.attributes, outside.id) == ("Eka", {"wheelchair": "yes"}, "node/6")
    assert place.terms == [CAFE, "cuisine=cake", "outdoor_seating=yes"]
    assert "way/1 into node/5" in caplog.text
