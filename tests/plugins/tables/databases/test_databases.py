"""What holds for every database."""

import re

import pytest

import recoskq
from recoskq.testing import ReaderKit
from sample_databases import PLACES, duckdb_file, sqlite_file

EXPECTED = [
    recoskq.Place("007", "Café", ["cafe", "ice cream"], 40.5, -3.75, attributes={"seats": "12"}),
    recoskq.Place("8", None, ["park"], 40.25, -3.5),
]
FLAWED = PLACES + "INSERT INTO places (id, keywords) VALUES ('9', 'zoo')"
OTHERS = """
CREATE TABLE staff (name text, "position" text); INSERT INTO staff VALUES ('Ana', 'guide');
CREATE TABLE drafts (name text, lat real, lon real);
CREATE TABLE prices (place text, price integer);
"""
HOTELS = """
CREATE TABLE "Our ""hotels""; --" (id text, nombre text, latitud real, longitud real, tipo text);
INSERT INTO "Our ""hotels""; --" VALUES ('h', 'Sol', 40.1, -3.1, 'hotel');
"""


@pytest.fixture(params=["sqlite", "duckdb", "postgis"])
def database(request, tmp_path):
    if request.param == "postgis":
        return request.getfixturevalue("postgis").holding
    make = sqlite_file if request.param == "sqlite" else duckdb_file
    return lambda sql: make(tmp_path / "board #1?.db", sql)


def test_the_one_table_of_places_needs_no_flag(database):
    places = recoskq.load(database(PLACES + OTHERS + "CREATE VIEW cafes AS SELECT * FROM places WHERE seats > 0"))
    assert list(places) == EXPECTED
    assert places.reports[0].source.endswith(", places")
    assert "views were not read: 'cafes'" in places.reports[0].notes[0]


def test_tables_are_chosen_by_name(database):
    source = database(PLACES + OTHERS + HOTELS)
    with pytest.raises(recoskq.DataError, match=r"several tables of places.*--table: 'Our \"hotels\"; --', 'places'\."):
        recoskq.load(source)
    with pytest.raises(recoskq.DataError, match=r"no table 'plaecs'.*'places', 'prices'"):
        recoskq.load(source, table="plaecs")
    assert list(recoskq.load(source, table="PLACES")) == EXPECTED
    (hotel,) = recoskq.load(source, table='Our "hotels"; --')
    assert (hotel.name, hotel.lat) == ("Sol", 40.1)
    assert list(recoskq.load(source, table="*").ids) == ["h", "007", "8"]


def test_a_database_with_no_places_lists_its_tables(database):
    with pytest.raises(recoskq.DataError, match=r"no table with positions.*'drafts', 'prices', 'staff'\."):
        recoskq.load(database(OTHERS))


def test_a_query_from_the_command_line_to_an_answer(database, cli, tmp_path):
    sql = "SELECT id, name, lat, lon, keywords AS k FROM places WHERE name LIKE 'C%' OR name = '?'; -- only cafés"
    index = tmp_path / "board.recoskq"
    assert cli("build", database(PLACES), "--sql", sql, "--keywords-column", "k", "-o", index)[0] == 0
    status, out, _ = cli("search", "cafe", "park", "--data", index, "--at", "40.5,-3.7", "--similarity", "exact")
    assert (status, "Café" in out, list(recoskq.load(index).ids)) == (0, True, ["007"])


def test_nothing_is_written(database, tmp_path):
    source, copy = database(PLACES), tmp_path / "copy"
    for sql in (
        "DELETE FROM places RETURNING *",
        "WITH gone AS (DELETE FROM places RETURNING *) SELECT * FROM gone",
        "SELECT * FROM places; COMMIT; DROP TABLE places",
        f"VACUUM INTO '{copy}'",
        f"ATTACH '{copy}' AS other",
        f"COPY places TO '{copy}'",
        "-- nothing",
    ):
        with pytest.raises(recoskq.DataError, match="single SELECT"):
            recoskq.load(source, sql=sql)
    assert (list(recoskq.load(source)), copy.exists()) == (EXPECTED, False)


def test_a_faulty_query_gets_one_line(database, cli):
    source = database(PLACES)
    status, _, err = cli("info", source, "--sql", "SELECT nmae FROM places")
    assert (status, "nmae" in err, err.count("\n")) == (2, True, 1)
    assert "the query gives no rows" in cli("info", source, "--sql", "SELECT * FROM places WHERE lat > 99")[2]
    assert "either --table or --sql" in cli("info", source, "--sql", "SELECT 1", "--table", "places")[2]


def test_the_primary_key_gives_the_ids_and_json_gives_columns(database):
    (place,) = recoskq.load(
        database("""
        CREATE TABLE sights (slug text PRIMARY KEY, name text, spot json, tags json, more json);
        INSERT INTO sights VALUES
            ('prado', 'Prado', '{"lat": 40.5, "lon": -3.5}', '["art, old", "museum"]', '{"version": 1.10}');
        """)
    )
    assert place == recoskq.Place(
        "prado", "Prado", ["art, old", "museum"], 40.5, -3.5, attributes={"more.version": "1.10"}
    )


def test_a_query_or_a_view_says_how_to_keep_the_primary_key(database):
    source = database("""
        CREATE TABLE sights (slug text PRIMARY KEY, name text, keywords text, lat real, lon real);
        INSERT INTO sights VALUES ('prado', 'Prado', 'museum', 40.5, -3.5);
        CREATE VIEW seen AS SELECT * FROM sights;
        CREATE VIEW unseen AS SELECT * FROM sights WHERE lat > 99;
        """)
    for rows in ({"sql": "SELECT * FROM sights"}, {"table": "seen"}):
        (note,) = recoskq.load(source, **rows).reports[0].notes
        assert re.search("ids are row numbers.*--id-column 'slug'", note)
        places = recoskq.load(source, **rows, id_column="slug")
        assert (list(places.ids), places.reports[0].notes) == (["prado"], [])
    with pytest.raises(recoskq.DataError, match="the view has no rows"):
        recoskq.load(source, table="unseen")


def test_many_rows_keep_their_order_and_bad_ones_are_reported_by_number(database):
    sql = """
    WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 139), m AS (
        SELECT a.i * 140 + b.i + 1 AS i FROM n a, n b
    ) SELECT i AS id, CASE WHEN i <> 17000 THEN 40 + i / 32768.0 END AS lat, CASE WHEN i <> 17000 THEN 3 END AS lon,
    'cafe' AS keywords FROM m ORDER BY i"""
    places = recoskq.load(database(PLACES), sql=sql)
    rows = [row for row in range(1, 19_601) if row != 17_000]
    assert list(places.ids) == list(map(str, rows))
    assert places.positions[:, 0].tolist() == pytest.approx([40 + row / 32768 for row in rows], abs=1e-9)
    assert places.reports[0].skipped["no position"].where == [17_000]


class TestSqliteReader(ReaderKit):
    part, count = "sqlite", 2

    @pytest.fixture(autouse=True)
    def _samples(self, tmp_path):
        self.source, self.flawed = sqlite_file(tmp_path / "a.sqlite", PLACES), sqlite_file(tmp_path / "b.db", FLAWED)


class TestDuckdbReader(ReaderKit):
    part, count = "duckdb", 2

    @pytest.fixture(autouse=True)
    def _samples(self, tmp_path):
        self.source, self.flawed = duckdb_file(tmp_path / "a.duckdb", PLACES), duckdb_file(tmp_path / "b.db", FLAWED)


class TestPostgisReader(ReaderKit):
    part, count = "postgis", 2

    @pytest.fixture(autouse=True)
    def _samples(self, postgis):
        self.source = postgis.holding(PLACES)
