import pytest

import recoskq

# The Puerta del Sol, also in ETRS89 / UTM zone 30N.
SOL, SOL_UTM = (40.4168, -3.7038), "POINT(440290.458 4474257.382)"


@pytest.fixture(autouse=True)
def _projections():
    pytest.importorskip("pyproj")


def position(source, **reading):
    place = recoskq.load(source, **reading)[0]
    return pytest.approx((place.lat, place.lon), abs=1e-5)


@pytest.mark.parametrize(
    ("kind", "shape"),
    [
        ("geometry(Point, 4326)", "SRID=4326;POINT(-3.7038 40.4168)"),
        ("geography", "POINT(-3.7038 40.4168)"),
        ("geometry", "POINT(-3.7038 40.4168)"),
        ("geometry(Point, 25830)", f"SRID=25830;{SOL_UTM}"),
        ("geometry", f"SRID=25830;{SOL_UTM}"),
        ("geometry", "SRID=4326;POINT ZM(-3.7038 40.4168 650 1)"),
        ("geometry", "SRID=4326;MULTIPOLYGON(((-3.7048 40.4158, -3.7028 40.4158, -3.7038 40.4188, -3.7048 40.4158)))"),
        ("geometry", "SRID=4326;CURVEPOLYGON(CIRCULARSTRING(-3.7048 40.4168, -3.7028 40.4168, -3.7048 40.4168))"),
    ],
)
def test_shapes(postgis, kind, shape):
    source = postgis.holding(f"CREATE TABLE t (name text, spot {kind}); INSERT INTO t VALUES ('Sol', '{shape}')")
    assert position(source) == SOL
    assert position(source, sql="SELECT name, spot::geometry AS here FROM t") == SOL


def test_a_system_that_only_the_database_knows(postgis):
    postgis.connection.execute(f"""RESET ROLE;
        INSERT INTO spatial_ref_sys SELECT 990001, 'us', 1, srtext, proj4text FROM spatial_ref_sys WHERE srid = 25830;
        SET ROLE {postgis.name}""")
    assert (
        position(postgis.holding(f"CREATE TABLE t AS SELECT 'Sol' AS name, 'SRID=990001;{SOL_UTM}'::geometry")) == SOL
    )


def test_shapes_in_several_systems_stop_the_load(postgis):
    source = postgis.holding(f"""CREATE TABLE t (name text, geom geometry);
        INSERT INTO t SELECT 'Sol', 'SRID=25830;{SOL_UTM}' FROM generate_series(1, 11000);
        INSERT INTO t VALUES ('Sol', 'SRID=4326;POINT(-3.7038 40.4168)')""")
    with pytest.raises(recoskq.DataError, match=r"SRID 4326, 25830.*ST_Transform"):
        recoskq.load(source)


def test_the_choice_among_columns_of_positions(postgis):
    source = postgis.holding(f"""CREATE TABLE t AS SELECT 'Sol' AS name, 40.0 AS lat, -3.0 AS lon,
        'SRID=25830;{SOL_UTM}'::geometry AS door, 'SRID=4326;POINT(-4 41)'::geometry AS parking,
        NULL::geometry(Point, 25830) AS geom""")
    with pytest.raises(recoskq.DataError, match=r"'door', 'parking'.*--position-column"):
        recoskq.load(source)
    assert position(source, position_column="door") == SOL
    assert position(source, position_column="parking") == (41, -4)
    assert position(source, lat_column="lat", lon_column="lon") == (40, -3)
    assert position(source, sql="SELECT name, lat, lon, geom FROM t") == (40, -3)
    assert position(source, sql="SELECT name, parking, door AS geom FROM t") == SOL


def test_shapes_that_begin_after_many_rows_keep_their_system(postgis):
    source = postgis.holding(f"""CREATE TABLE t (name text, geom geometry(Point, 25830));
        INSERT INTO t SELECT 'Nowhere' FROM generate_series(1, 11000);
        INSERT INTO t VALUES ('Sol', 'SRID=25830;{SOL_UTM}')""")
    assert position(source) == SOL


def test_values_read_as_the_server_shows_them(postgis):
    source = postgis.holding("""CREATE TYPE kind AS ENUM ('ice cream', 'cafe');
        CREATE TABLE t AS SELECT '00000000-0000-0000-0000-00000000000a'::uuid AS id, point(140.5, 35.5) AS location,
        '{ice cream,cafe}'::kind[] AS category, ARRAY['tea, green', NULL] AS keywords, 1.10 AS price,
        4.1::real AS stars, 'infinity'::date AS until, true AS wheelchair,
        'wifi=>free'::hstore AS more, '{"a": {"b": 1}}'::jsonb AS j""")
    (place,) = recoskq.load(source)
    assert (place.id, place.lat, place.terms) == (
        f"00000000-0000-0000-0000-{10:012x}",
        35.5,
        ["ice cream", "cafe", "tea, green"],
    )
    assert place.attributes == {
        **{"price": "1.10", "stars": "4.1", "until": "infinity"},
        **{"wheelchair": "yes", "more.wifi": "free", "j.a.b": "1"},
    }


def test_schemas_and_partitions(postgis):
    source = postgis.holding("""CREATE TABLE t (name text, lat real, lon real) PARTITION BY RANGE (lat);
        CREATE TABLE north PARTITION OF t DEFAULT; INSERT INTO t VALUES ('New', 1, 2)""")
    assert recoskq.load(source)[0].name == recoskq.load(source, table=f"{postgis.name}.t")[0].name == "New"
    postgis.connection.execute("CREATE SCHEMA old; CREATE TABLE old.t AS SELECT 'Old' AS name, 1 AS lat, 2 AS lon")
    with pytest.raises(recoskq.DataError, match=f"'{postgis.name}.t', 'old.t'"):
        recoskq.load(source)
    assert recoskq.load(source, table="old.t")[0].name == "Old"


def test_a_function_cannot_write(postgis):
    source = postgis.holding("CREATE SEQUENCE s")
    with pytest.raises(recoskq.DataError, match="read-only transaction"):
        recoskq.load(source, sql="SELECT nextval('s') AS id, 1 AS lat, 2 AS lon, 'zoo' AS keywords")
