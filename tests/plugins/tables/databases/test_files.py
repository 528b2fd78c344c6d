"""What is particular to the files of SQLite and DuckDB."""

import json
import sqlite3
import struct
import sys
from contextlib import closing

import pytest
import shapely

import recoskq
from sample_databases import PLACES, duckdb_file, sqlite_file

# As SpatiaLite 5 writes them. The middle of each is at 60.25, 24.5.
SPATIALITE = {
    "point": (
        "0001E610000000000000008038400000000000204E4000000000008038400000000000204E407C010000000000000000803840000000"
        "0000204E40FE"
    ),
    "tiny point with a height": ("0081E61000000200000000008038400000000000204E400000000000002240FE"),
    "compressed line with heights and measures": (
        "0001E610000000000000000038400000000000004E4000000000000039400000000000404E407CFA4D0F000400000000000000000038"
        "400000000000004E40000000000000F03F000000000000F03F0000803E0000000000000000000000000000F03F0000003F0000003F00"
        "000000000000000000F03F00000000000039400000000000404E40000000000000F03F000000000000F03FFE"
    ),
    "compressed multipolygon": (
        "0001E610000000000000000038400000000000004E4000000000000039400000000000404E407C06000000010000006943420F000100"
        "00000500000000000000000038400000000000004E400000803F00000000000000000000003F000080BF000000000000000000003840"
        "0000000000004E40FE"
    ),
    "collection with measures": (
        "0001E610000000000000000038400000000000204E4000000000000039400000000000204E407CD70700000300000069D10700000000"
        "0000000038400000000000204E40000000000000084069D107000000000000008038400000000000204E40000000000000084069D107"
        "000000000000000039400000000000204E400000000000000840FE"
    ),
}


def table_of_blobs(*blobs):
    return "CREATE TABLE t (name, g);" + "".join(f"INSERT INTO t VALUES ('Park', x'{blob}');" for blob in blobs)


@pytest.mark.parametrize("kind", SPATIALITE)
def test_spatialite_shapes(kind, tmp_path):
    blob = SPATIALITE[kind]
    places = recoskq.load(
        sqlite_file(tmp_path / "a.sqlite", table_of_blobs(blob, blob[: 30 if "tiny" in kind else 100] + "FE"))
    )
    assert places.positions.tolist() == [pytest.approx([60.25, 24.5])]
    assert places.reports[0].skipped["unreadable position"].where == [2]


def test_a_column_of_spatialite_points_keeps_each_position_and_system(tmp_path):
    point = SPATIALITE["point"]
    moved = point[:86] + struct.pack("<dd", 3, 4).hex() + "FE"
    places = recoskq.load(sqlite_file(tmp_path / "a.db", table_of_blobs(point, moved)))
    assert places.positions.tolist() == [[60.25, 24.5], [4, 3]]
    with pytest.raises(recoskq.DataError, match="SRID 3067, 4326"):
        recoskq.load(sqlite_file(tmp_path / "b.db", table_of_blobs(point, point.replace("E610", "FB0B", 1))))


def test_a_shape_with_arcs_is_reported(tmp_path):
    arc = struct.pack("<BII6d", 1, 8, 3, 0, 0, 1, 1, 2, 0).hex()
    places = recoskq.load(sqlite_file(tmp_path / "a.db", table_of_blobs(arc, shapely.Point(3, 4).wkb_hex, arc)))
    assert (places[0].lat, places.reports[0].skipped["unreadable position"].where) == (4, [1, 3])


@pytest.mark.parametrize("driver", ["SQLite", "GPKG"])
def test_projected_shapes_as_gdal_writes_them(driver, tmp_path):
    geopandas, _ = pytest.importorskip("geopandas"), pytest.importorskip("pyogrio")
    shapes = [shapely.Point(-3.75, 40.5), shapely.Point(-3.5, 40.25).buffer(0.001)]
    frame = geopandas.GeoDataFrame({"name": ["Café", "Park"]}, geometry=shapes, crs=4326).to_crs(25830)
    frame.to_file(file := tmp_path / ("a.gpkg" if driver == "GPKG" else "a.sqlite"), driver=driver, layer="t")
    for reading in ({}, {"sql": "SELECT * FROM t"}):
        places = recoskq.load(file, reader="sqlite", **reading)
        assert places.positions.ravel().tolist() == pytest.approx([40.5, -3.75, 40.25, -3.5])


def test_sqlite_columns_may_mix_types_and_encodings_are_named(tmp_path):
    file = sqlite_file(
        tmp_path / "a.sqlite",
        "CREATE TABLE t (name, lat, lon);"
        "INSERT INTO t VALUES (CAST(x'436166E9' AS text), 40, '3,5'), ('Zoo', '41.5', 3)",
    )
    with pytest.raises(recoskq.DataError, match="--encoding cp1252"):
        recoskq.load(file)
    found = [(place.name, place.lat, place.lon) for place in recoskq.load(file, encoding="cp1252")]
    assert found == [("Café", 40, 3.5), ("Zoo", 41.5, 3)]


def test_sqlite_is_read_while_another_program_writes(tmp_path):
    with closing(sqlite3.connect(file := tmp_path / "a.sqlite3")) as writer:
        writer.executescript(f"PRAGMA journal_mode = WAL; {PLACES} BEGIN; DELETE FROM places")
        assert len(recoskq.load(file)) == 2


def test_duckdb_types(tmp_path):
    system = json.dumps(pytest.importorskip("pyproj").CRS(25830).to_json_dict()).replace("'", "''")
    file = duckdb_file(
        tmp_path / "a.duckdb",
        f"""CREATE TABLE t AS SELECT 'POINT(440290.458 4474257.382)'::GEOMETRY('{system}') AS spot,
        ['tea, green', 'cafe'] AS keywords, {{'city': 'Madrid'}} AS address, MAP {{'wifi': 'free'}} AS more,
        1.10 AS price, 4.1::FLOAT AS stars, 'infinity'::DATE AS until, 'a'::ENUM('a', 'b') AS grade""",
    )
    (place,) = recoskq.load(file)
    assert ((place.lat, place.lon), place.terms) == (pytest.approx((40.4168, -3.7038)), ["tea, green", "cafe"])
    assert place.attributes == {
        **{"address.city": "Madrid", "more.wifi": "free", "price": "1.10"},
        **{"stars": "4.1", "until": "infinity", "grade": "a"},
    }


def test_a_view_of_duckdb_cannot_read_other_files(tmp_path):
    (other := tmp_path / "private.csv").write_text("name,lat,lon\nHome,1,2\n")
    file = duckdb_file(tmp_path / "a.duckdb", f"CREATE VIEW places AS FROM read_csv('{other}')")
    with pytest.raises(recoskq.DataError, match="Only the database itself is read"):
        recoskq.load(file)


@pytest.mark.parametrize(("module", "reader"), [("duckdb", "duckdb"), ("psycopg", "postgis")])
def test_a_missing_driver_is_named(module, reader, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, module, None)
    (file := tmp_path / "a.duckdb").touch()
    with pytest.raises(recoskq.DataError, match=f"pip install .?{module}"):
        recoskq.load(file if reader == "duckdb" else f"postgresql:///db?host={tmp_path}")
