"""Arrow's streams and files."""

import pytest
import shapely

import recoskq

arrow = pytest.importorskip("pyarrow", reason='needs the extra: pip install ".[parquet]"')

COLUMNS = {
    "id": ["007", "8"],
    "lat": [40.5, 40.25],
    "lon": [-3.75, -3.5],
    "keywords": [["cafe", "ice cream"], ["park"]],
}
EXPECTED = [
    recoskq.Place("007", None, ["cafe", "ice cream"], 40.5, -3.75),
    recoskq.Place("8", None, ["park"], 40.25, -3.5),
]


class DataFrame:
    """Of a library that offers nothing but the stream."""

    def __arrow_c_stream__(self, requested_schema=None):
        return arrow.table(COLUMNS).__arrow_c_stream__(requested_schema)


def test_any_stream_is_read():
    table = arrow.table(COLUMNS)
    for stream in (table, table.to_reader(), table.to_batches()[0], DataFrame()):
        assert list(recoskq.load(stream)) == EXPECTED


def test_a_relation_of_duckdb():
    with pytest.importorskip("duckdb").connect() as connection:
        connection.register("t", arrow.table(COLUMNS))
        assert list(recoskq.Engine(connection.sql("FROM t"), similarity="exact").places) == EXPECTED


@pytest.mark.parametrize("size", [1, 700, 5_000])
def test_the_size_of_the_parts_changes_nothing(size):
    names = [None] * 100 + ["Zoo"] * 4_900
    table = arrow.table({"lat": [row / 100 for row in range(1, 5_001)], "lon": [1.5] * 5_000, "name": names})
    places = recoskq.load(table.to_reader(size))
    assert [(place.lat, place.name) for place in places] == list(zip(table["lat"].to_pylist(), names, strict=True))


def test_a_stream_that_breaks_gives_no_places():
    def parts():
        yield arrow.record_batch(COLUMNS)
        raise ConnectionError("the line went dead")

    with pytest.raises(recoskq.DataError, match="the line went dead"):
        recoskq.load(arrow.RecordBatchReader.from_batches(arrow.table(COLUMNS).schema, parts()))


@pytest.mark.parametrize("writer", ["new_file", "new_stream"])
def test_files(writer, tmp_path):
    table, file = arrow.table(COLUMNS), tmp_path / "places.arrow"
    with getattr(arrow.ipc, writer)(str(file), table.schema) as opened:
        opened.write(table)
    assert list(recoskq.load(file)) == EXPECTED
    file.write_bytes(file.read_bytes()[:-40])
    with pytest.raises(recoskq.DataError, match="file is whole"):
        recoskq.load(file)


@pytest.mark.parametrize("shape", [shapely.Point(-3.75, 40.5), shapely.Point(-3.75, 40.5).buffer(0.001)])
def test_geoarrow_keeps_its_system(shape, tmp_path):
    frame = pytest.importorskip("geopandas").GeoDataFrame({"name": ["Zoo", "Lost"]}, geometry=[shape, None], crs=4326)
    frame = frame.to_crs(25830)
    frame.to_feather(feather := tmp_path / "a.feather")
    frame.to_parquet(parquet := tmp_path / "a.parquet", geometry_encoding="geoarrow")
    nested = [frame.to_arrow(geometry_encoding="geoarrow", interleaved=each) for each in (True, False)]
    for source in (frame.to_arrow(), *nested, feather, parquet):
        assert recoskq.load(source).positions.tolist() == [pytest.approx([40.5, -3.75])]
