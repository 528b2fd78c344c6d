import bz2
import gzip
import re

import numpy as np
import osmium
import pytest

import recoskq
from conftest import EXAMPLES, python
from recoskq.data import annexes_ahead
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


def test_xml_is_read_only_once(tmp_path):
    (tmp_path / "town.osm").write_bytes(TOWN.read_bytes())
    places = recoskq.load(tmp_path / "town.osm")
    (tmp_path / "town.osm").unlink()
    np.testing.assert_equal(*([annex.arrays for annex in each.annexes] for each in (places, recoskq.load(TOWN))))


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


def test_the_bundled_city_opens_with_its_trees():
    """If this fails after DERIVATION was raised, remake the city as docs/openstreetmap.md says."""
    assert recoskq.load("helsinki").trees is not None


def test_any_character_in_a_tag_is_kept(tmp_path):
    name = "第20号 a=b,c%20% @😀\n\x85end"
    with osmium.SimpleWriter(tmp_path / "town.osm.pbf") as writer:
        writer.add_node(osmium.osm.mutable.Node(id=1, location=(0, 0), tags={"amenity": "pub", "name": name}))
    assert read(tmp_path / "town.osm.pbf")["node/1"].name == name


def test_a_node_off_the_earth_is_as_one_that_the_file_lacks(tmp_path):
    park = "n1 x0 y0\nn2 x0.01 y0\nn3 x0.01 y0.01\n{}w1 Tleisure=park,highway=path Nn1,n2,n4,n3,n1\n"
    (tmp_path / "lacking.opl").write_text(park.format(""))
    with osmium.SimpleWriter(tmp_path / "off.osm.pbf") as writer:
        osmium.apply(tmp_path / "lacking.opl", writer)
        writer.add_node(osmium.osm.mutable.Node(id=4, location=(0, 95)))
    lacking, off = (recoskq.load(tmp_path / name) for name in ("lacking.opl", "off.osm.pbf"))
    assert off.positions.tolist() == lacking.positions.tolist()
    np.testing.assert_equal(*([annex.arrays for annex in places.annexes] for places in (off, lacking)))


def test_a_tag_that_is_not_utf8_is_an_error_and_no_crash(tmp_path):
    path = tmp_path / "town.osm.pbf"
    with osmium.SimpleWriter(osmium.io.File(str(path), "pbf,pbf_compression=none")) as writer:
        writer.add_node(osmium.osm.mutable.Node(id=1, location=(0, 0), tags={"amenity": "pub", "name": "Crown"}))
    path.write_bytes(path.read_bytes().replace(b"Crown", b"Cr\xffwn"))
    result = python("-m", "recoskq", "build", path, "--output", tmp_path / "town.recoskq")
    assert result.returncode > 0
    assert "cannot be read as OpenStreetMap data" in result.stderr


def test_an_index_is_the_same_when_a_second_process_makes_annexes(tmp_path, monkeypatch):
    recoskq.load(TOWN).save(tmp_path / "alone.recoskq")
    monkeypatch.setattr("recoskq_osm.extract._LARGE", 0)
    monkeypatch.setattr(annexes_ahead, "_cores", lambda: 2)
    with annexes_ahead.needing_annexes():
        places = recoskq.load(TOWN)
        (helper,) = annexes_ahead._helpers.get()
        assert helper._process.wait() == 0
        places.save(tmp_path / "helped.recoskq")
    assert (tmp_path / "helped.recoskq").read_bytes() == (tmp_path / "alone.recoskq").read_bytes()
