import gzip

import pytest

import recoskq
from conftest import EXAMPLES

CLEAN = "id,name,lat,lon,keywords\n007,Café Øst,60.5,24.25,cafe;ice cream\n8,,-1.5,-2,park\n"
EXPECTED = [
    recoskq.Place("007", "Café Øst", ["cafe", "ice cream"], 60.5, 24.25),
    recoskq.Place("8", None, ["park"], -1.5, -2.0),
]


def read(tmp_path, content, name="places.csv", **options):
    (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    places = recoskq.Engine(tmp_path / name, similarity="exact", **options).places
    return [places[row] for row in range(len(places))]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , ").replace(";", " ; "),
        "Our places\n\n" + CLEAN.replace("\n", ",,\n,,,,\n"),
        CLEAN.replace("id,name,lat,lon,keywords", "ID,Name,Latitude,LONGITUDE,Keywords"),
        'sep=;\nid;name;lat;lon;keywords\n007;Café Øst;60,5;24,25;"cafe;ice cream"\n8;;-1,5;-2;park',
        "id;name;lat;lon;keywords\n007;Café Øst;60,5;24,25;cafe;ice cream\n8;;−1,5;-2;park;;",
    ],
)
def test_tables_as_people_save_them(tmp_path, content):
    assert read(tmp_path, content) == EXPECTED


def test_compressed_and_windows_files(tmp_path):
    assert read(tmp_path, gzip.compress(CLEAN.encode()), "places.csv.gz") == EXPECTED
    assert read(tmp_path, CLEAN.encode("cp1252"), reader="table:encoding=cp1252") == EXPECTED


def test_other_columns_are_attributes():
    assert recoskq.Engine(EXAMPLES / "places.csv", similarity="exact").places[1].attributes == {"wheelchair": "limited"}


def test_planar_tables(tmp_path):
    assert read(tmp_path, "x,y,keywords\n300,4,a\n", planar=True) == [recoskq.Place("1", None, ["a"], x=300, y=4)]
    assert read(tmp_path, CLEAN, planar=True)[0].position == {"x": 24.25, "y": 60.5}


def test_a_row_with_no_position_is_reported(tmp_path, caplog):
    assert read(tmp_path, CLEAN + "9,Online,,,shop\n") == EXPECTED
    assert "line(s) 4" in caplog.text


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("lat,lon,keywords\n", "no places"),
        ("lat,lon,keywords\n1,2,\n", "nothing to search by"),
        ("lat,lon,tags\n1,2,a\n", "begins with 'lat,lon,tags'.*keywords"),
        ("x,y,keywords\n1,2,a\n", "add --planar"),
        ("lat,latitude,lon,keywords\n1,1,2,a\n", "'lat', 'latitude'"),
        (CLEAN + "9,,95,0,a\n", "line 4: the latitude 95"),
        (CLEAN + "9,,NaN,0,a\n", "line 4: the latitude nan"),
        (CLEAN + "9,,north,0,a\n", "line 4: the latitude 'north'"),
        (CLEAN + "9,,1,0,a,b\n", "line 4: it has 6 cells"),
        (CLEAN + '9,"Open,1,0,a\n10,,1,0,b\n', "line 4.*quotation marks"),
        (CLEAN + "8,,1,0,a\n", "same id: '8'"),
        (CLEAN.encode("cp1252"), "not UTF-8.*encoding=cp1252"),
    ],
)
def test_bad_tables_are_named(tmp_path, content, message):
    with pytest.raises(recoskq.DataError, match=f"places.csv.*{message}"):
        read(tmp_path, content)


def test_a_comma_that_may_mark_thousands_is_not_guessed(tmp_path):
    with pytest.raises(recoskq.DataError, match=r"Write 1234 or 1\.234"):
        read(tmp_path, 'x,y,keywords\n"1,234",0,a\n', planar=True)


def test_a_truncated_archive_is_named(tmp_path):
    with pytest.raises(recoskq.DataError, match="whole"):
        read(tmp_path, gzip.compress(CLEAN.encode())[:-12], "places.csv.gz")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([], []), "no places"),
        (([(1, 2, 3)], [["a"]]), "shape"),
        (([(1, 2)], ["cafe"]), "must be a list"),
        (([(1, 2)], [["a"], ["b"]]), "1 positions but 2 terms"),
        (([(1, 200)], [["a"]]), "longitude 200"),
        (([(1, 2)], [[7]]), "7 is not a word"),
    ],
)
def test_bad_columns_are_named(arguments, message):
    with pytest.raises(recoskq.DataError, match=message):
        recoskq.Places(*arguments)
