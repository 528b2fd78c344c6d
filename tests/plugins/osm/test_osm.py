import bz2
import gzip
import re

import osmium
import pytest

import recoskq
from conftest import EXAMPLES
from recoskq_cities.make import make

TOWN = EXAMPLES / "town.osm"
TEXT = TOWN.read_text(encoding="utf-8")


def read(path):
    places = recoskq.Engine(path, similarity="exact").places
    return {places.ids[row]: places[row] for row in range(len(places))}


def test_places_are_what_a_visitor_can_use(caplog):
    assert {id_: place.terms for id_, place in read(TOWN).items()} == {
        "node/1": [
            "amenity=restaurant",
            "cuisine=sushi",
            "cuisine=ramen",
            "diet:halal=yes",
            "internet_access=wlan",
        ],
        "node/2": ["amenity=bench"],
        "node/7": ["highway=bus_stop"],
        "node/9": ["natural=peak"],
        "way/1": ["leisure=park"],
        "way/2": ["natural=beach"],
        "way/7": ["historic=citywalls"],
        "relation/1": ["tourism=museum", "museum=art"],
    }
    for skipped in (
        "1 (no nodes in the file): way/3",
        "1 (private): node/3",
        "3 (disused or closed): node/4, node/5, node/6",
    ):
        assert f"skipped {skipped}" in caplog.text


def test_names_and_useful_attributes_are_kept():
    place = read(TOWN)["node/1"]
    assert (place.name, place.lat, place.lon) == ("Kaksi", 10.0, 20.0)
    assert place.attributes == {
        "name:sv": "Två",
        "alt_name": "Two;Deux",
        "opening_hours": "Mo-Fr 11:00-22:00",
    }


def test_a_shape_is_placed_inside_itself():
    def inside(place, south, west, north, east):
        return south < place.lat < north and west < place.lon < east

    places = read(TOWN)
    park, museum, beach, wall = (places[id_] for id_ in ("way/1", "relation/1", "way/2", "way/7"))
    assert inside(park, 10.01, 20.01, 10.04, 20.04) and not inside(park, 10.02, 20.02, 10.03, 20.05)
    assert inside(museum, 10.10, 20.10, 10.14, 20.14) and not inside(museum, 10.11, 20.11, 10.13, 20.13)
    assert inside(beach, 10.10, 20.10, 10.14, 20.14) and beach.lat - 10 < beach.lon - 20
    assert (wall.lat, wall.lon) == (10.01, 20.025)


def test_every_format_gives_the_same_places(tmp_path):
    (tmp_path / "town.osm.gz").write_bytes(gzip.compress(TOWN.read_bytes()))
    (tmp_path / "town.osm.bz2").write_bytes(bz2.compress(TOWN.read_bytes()))
    (tmp_path / "TOWN.XML").write_bytes(TOWN.read_bytes())
    with osmium.SimpleWriter(tmp_path / "town.osm.pbf") as writer:
        for item in osmium.FileProcessor(TOWN):
            writer.add(item)
    assert [read(file) for file in tmp_path.iterdir()] == [read(TOWN)] * 4


def test_overpass_order_and_an_editors_negative_ids(tmp_path):
    nodes = re.findall(r"<node [^>]*/>", TEXT)
    ways_first = re.sub(r"<node [^>]*/>", "", TEXT).replace("</osm>", "".join(reversed(nodes)) + "</osm>")
    (tmp_path / "overpass.osm").write_text(ways_first, encoding="utf-8")
    (tmp_path / "edited.osm").write_text(re.sub(r'\b(id|ref)="', r'\1="-', TEXT), encoding="utf-8")
    expected = read(TOWN)
    assert read(tmp_path / "overpass.osm") == expected
    edited = read(tmp_path / "edited.osm")
    assert {id_.replace("-", ""): place.position for id_, place in edited.items()} == {
        id_: place.position for id_, place in expected.items()
    }


def test_ways_that_carry_their_own_positions(tmp_path):
    way = '<nd ref="1" lat="1" lon="2"/><nd ref="2" lat="1" lon="4"/><tag k="leisure" v="track"/>'
    (tmp_path / "geom.osm").write_text(f'<osm version="0.6"><way id="5">{way}</way></osm>')
    assert read(tmp_path / "geom.osm")["way/5"].position == {"lat": 1.0, "lon": 3.0}


@pytest.mark.parametrize(("content", "message"), [(TEXT[:900], "is whole"), ('<osm version="0.6"/>', "no places")])
def test_bad_files_are_named(tmp_path, content, message):
    (tmp_path / "bad.osm").write_text(content, encoding="utf-8")
    with pytest.raises(recoskq.DataError, match=f"bad.osm.*{message}"):
        read(tmp_path / "bad.osm")


def test_a_city_made_by_the_script_holds_its_extract(tmp_path, monkeypatch):
    make(TOWN, tmp_path / "town.recoskq")
    monkeypatch.setattr("recoskq_cities.CITIES", {"town": tmp_path / "town.recoskq"})
    assert read("town") == read(TOWN)
    make(TOWN, tmp_path / "again.recoskq")
    content = (tmp_path / "town.recoskq").read_bytes()
    assert content == (tmp_path / "again.recoskq").read_bytes()
    assert TOWN.parent.name.encode() not in content
