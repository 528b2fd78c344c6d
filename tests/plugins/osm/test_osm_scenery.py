"""The scenery and the date of an extract. Positions are (east, north), in steps of 0.0001 degrees."""

import re

import osmium
import pytest

import recoskq
from drawn import backdrop_of, painted
from recoskq.maps.backdrop import coverage

BOUNDS = '<bounds minlat="0" minlon="0" maxlat="0.01" maxlon="0.01"/>'
BENCH = '<node id="1" lat="0" lon="0"><tag k="amenity" v="bench"/></node>'


def square(west, south, side):
    return [(west, south), (west + side, south), (west + side, south + side), (west, south + side), (west, south)]


def text_of(ways, relations=()):
    """A way is its tags and its points, where a string is a node that the file lacks. Ways count from 1."""

    def written(tags):
        return "".join('<tag k="{}" v="{}"/>'.format(*tag.split("=")) for tag in tags.split())

    ids = {point: number for number, point in enumerate(dict.fromkeys(each for _, line in ways for each in line), 2)}
    placed = [(id_, *point) for point, id_ in ids.items() if not isinstance(point, str)]
    parts = [f'<node id="{id_}" lon="{east / 1e4}" lat="{north / 1e4}"/>' for id_, east, north in placed]
    for id_, (tags, line) in enumerate(ways, 1):
        parts += [f'<way id="{id_}">', *(f'<nd ref="{ids[point]}"/>' for point in line), written(tags), "</way>"]
    for id_, (tags, members) in enumerate(relations, 1):
        parts += [f'<relation id="{id_}">', *(f'<member type="way" ref="{way}" role=""/>' for way in members)]
        parts += [written(f"type=multipolygon {tags}"), "</relation>"]
    return f'<osm version="0.6">{BOUNDS}{BENCH}{"".join(parts)}</osm>'


@pytest.fixture
def shapes_of(tmp_path):
    def read(text):
        (tmp_path / "town.osm").write_text(text, encoding="utf-8")
        return backdrop_of(tmp_path / "town.osm", -0.001, -0.001, 0.011, 0.011)["shapes"]

    return read


def at(shapes, *points):
    return [" ".join(sorted(painted(shapes, north / 1e4, east / 1e4))) for east, north in points]


TOWN = text_of(
    [
        ("leisure=park name=Green", square(0, 0, 20)),
        ("landuse=grass", square(10, 10, 20)[::-1]),
        ("building=yes", square(2, 2, 3)),
        ("", square(40, 0, 30)[:3]),
        ("", square(40, 0, 30)[:1:-1]),
        ("", square(50, 10, 10)),
        ("natural=wood", square(0, 40, 10)),
        ("building=yes location=underground", square(20, 40, 10)),
        ("building=no", square(40, 40, 10)),
        ("man_made=pier", square(60, 40, 10)[:4]),
        ("waterway=river name=Aa,ö", [(0, 80), (50, 85), (100, 80)]),
        ("railway=rail tunnel=yes", [(0, 90), (100, 90)]),
    ],
    [("natural=water name=Lake", [4, 5, 6])],
)


def test_what_is_drawn(shapes_of):
    shapes = shapes_of(TOWN)
    assert at(shapes, (3, 3), (15, 15), (25, 25), (5, 45)) == ["building park", "park", "park", "wood"]
    assert at(shapes, (45, 5), (55, 15), (25, 45), (45, 45), (65, 45)) == ["water", "", "", "", ""]
    assert [(shape["kind"], shape["name"]) for shape in shapes if shape["name"]] == [("river", "Aa,ö")]
    assert "rail" not in {shape["kind"] for shape in shapes}


def test_every_way_of_saving_gives_the_same_scenery(shapes_of, tmp_path):
    expected, nodes = shapes_of(TOWN), re.findall(r"<node [^>]*/>", TOWN)
    with osmium.SimpleWriter(tmp_path / "town.osm.pbf") as writer:
        for item in osmium.FileProcessor(tmp_path / "town.osm"):
            writer.add(item)
    recoskq.load(tmp_path / "town.osm.pbf").save(tmp_path / "town.recoskq")
    assert backdrop_of(tmp_path / "town.recoskq", -0.001, -0.001, 0.011, 0.011)["shapes"] == expected
    assert shapes_of(re.sub(r"<node [^>]*/>", "", TOWN).replace("</osm>", "".join(nodes) + "</osm>")) == expected
    assert shapes_of(re.sub(r'\b(id|ref)="', r'\1="-', TOWN)) == expected
    assert at(shapes_of(TOWN.replace('<way id="3"', '<way id="3" action="delete"')), (3, 3)) == ["park"]


def test_an_extract_with_no_scenery(shapes_of):
    assert shapes_of(text_of([], [("natural=water", [7])])) == []


def test_a_clipped_line_is_cut_and_a_clipped_ring_is_closed(shapes_of):
    rail = ("railway=rail", [(0, 0), (10, 0), "gap", (30, 0), (40, 0), "gap", (60, 0)])
    shapes = shapes_of(text_of([rail, ("leisure=park", ["far", *square(0, 10, 10)[:4], "far"])]))
    rails = [sorted(lon for _, lon in shape["points"]) for shape in shapes if shape["kind"] == "rail"]
    assert (sorted(rails), at(shapes, (5, 15))) == ([[0, 0.001], [0.003, 0.004]], ["park"])


def test_a_clipped_river_is_filled_between_its_banks(shapes_of):
    banks = [("", [(0, 40), (50, 60), (100, 40)]), ("", [(0, 50), (50, 70), (100, 50)])]
    shapes = shapes_of(text_of(banks, [("natural=water", [1, 2, 98, 99])]))
    assert at(shapes, (50, 65), (50, 55), (50, 45), (50, 75)) == ["water", "", "", ""]


@pytest.mark.parametrize(
    "coasts",
    [
        [[(-10, 50), (50, 60), (110, 50)]],
        [[(50, 60), (110, 50)], [(-10, 50), (50, 60)]],
        [["west", (2, 50), (50, 60), (97, 50), "east"]],
        [[(-10, 50), (48, 60)], [(52, 60), (110, 50)]],
    ],
    ids=["whole", "two ways", "clipped", "gap"],
)
def test_the_sea_is_to_the_right_of_the_coast(shapes_of, coasts):
    points = (50, 55), (5, 5), (50, 65), (95, 95), (25, 25)
    island = ("natural=coastline", square(20, 20, 10))
    south = shapes_of(text_of([island, *(("natural=coastline", coast) for coast in coasts)]))
    assert at(south, *points) == ["water", "water", "", "", ""]
    north = shapes_of(text_of([("natural=coastline", coast[::-1]) for coast in coasts]))
    assert at(north, *points) == ["", "", "water", "water", ""]


def test_a_sea_that_would_flood_a_town_is_not_drawn(shapes_of):
    coast, houses = (
        ("natural=coastline", [(-10, 50), (110, 50)]),
        [("building=yes", square(5 * n, 5, 3)) for n in range(15)],
    )
    assert at(shapes_of(text_of([coast, *houses[:3]])), (50, 30)) == ["water"]
    assert at(shapes_of(text_of([coast, *houses])), (50, 30)) == [""]


def test_scenery_is_read_only_when_it_is_needed(tmp_path, monkeypatch):
    (tmp_path / "town.osm").write_text(TOWN, encoding="utf-8")
    monkeypatch.setattr("recoskq_osm.extract.read_scenery", lambda file: pytest.fail("read"))
    answer = recoskq.Engine(tmp_path / "town.osm", similarity="exact").search(["park"], lat=0, lon=0)
    assert answer.to_dict()["route"]["stops"] == ["way/1"]


def test_the_date_is_the_extracts_or_else_its_last_edit(tmp_path):
    def date_of(*names):
        return coverage(recoskq.load(*(tmp_path / name for name in names)))["date"]

    edited = TOWN.replace('<node id="1"', '<node id="1" timestamp="2019-04-21T23:00:00Z"')
    (tmp_path / "edited.osm").write_text(
        edited.replace('<way id="1"', '<way id="1" timestamp="2011-01-01T00:00:00Z"'), "utf-8"
    )
    (tmp_path / "undated.osm").write_text(TOWN, "utf-8")
    header = osmium.io.Header()
    header.set("osmosis_replication_timestamp", "2023-12-26T21:21:22Z")
    with osmium.SimpleWriter(tmp_path / "stamped.osm.pbf", header=header) as writer:
        for item in osmium.FileProcessor(tmp_path / "edited.osm"):
            writer.add(item)
    assert [date_of(name) for name in ("edited.osm", "undated.osm", "stamped.osm.pbf")] == [
        "2019-04-21",
        None,
        "2023-12-26",
    ]
    assert date_of("stamped.osm.pbf", "edited.osm") == "2019-04-21"
