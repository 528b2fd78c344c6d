import csv
import io
import json
import sys
from xml.etree import ElementTree

import pytest
import shapely

import recoskq
from conftest import EXAMPLES, planar_engine, python

NAMES = ['=HYPERLINK("x")', "<b>Café</b> & ]]>", "a\x1b[2J\a\n\uffffb", " @SUM(1)", "-2+3", "+1"]
SEARCH = ("search", "--data", EXAMPLES / "places.csv", "--similarity", "exact", "--at", "Toy Museum")


def answer_at(*positions, start, names=None):
    terms = [f"t{number}" for number in range(len(positions))]
    ids = range(-1, -1 - len(terms), -1)
    places = recoskq.Places(positions, [[term] for term in terms], ids=ids, names=names, credit="© A & B")
    return recoskq.Engine(places, similarity="exact").search(terms, lat=start[0], lon=start[1])


@pytest.fixture(scope="module")
def odd():
    return answer_at(*[(-1e-5 * n, -58.0) for n in range(1, 7)], start=(0, -58), names=NAMES)


@pytest.fixture(scope="module")
def ranked(helsinki):
    return helsinki.search(["sushi", "museum", "cafe"], lat=60.1699, lon=24.9384, top=2, diverse=True)


@pytest.fixture
def gdal(tmp_path):
    """Reads a text as a file. Returns its columns, and its shapes."""
    raw = pytest.importorskip("pyogrio.raw")

    def read(text, suffix, layer=None):
        path = tmp_path / f"answer.{suffix}"
        path.write_text(text, encoding="utf-8")
        about, _, shapes, columns = raw.read(path, layer=layer)
        return dict(zip(about["fields"], map(list, columns), strict=True)), list(shapely.from_wkb(shapes))

    return read


def test_geojson_in_gdal(ranked, gdal):
    columns, shapes = gdal(json.dumps(ranked.to_geojson(), allow_nan=False), "geojson")
    route, other = ranked.route, ranked.alternatives[0].route
    assert columns["kind"] == ["stop"] * len(route.stops) + ["route"] + ["stop"] * len(other.stops) + ["route"]
    assert [id_ for id_ in columns["id"] if id_] == [stop.id for stop in route.stops + other.stops]
    assert (columns["alternative"][-1], columns["length"][-1]) == (1, other.length)
    assert set(columns["credit"]) == {ranked.credit}
    assert list(shapes[-1].coords) == [(24.9384, 60.1699), *((stop.lon, stop.lat) for stop in other.stops)]


def test_gpx_in_gdal(ranked, gdal):
    stops = ranked.route.stops + ranked.alternatives[0].route.stops
    columns, points = gdal(ranked.to_gpx(), "gpx", "waypoints")
    assert [(point.y, point.x) for point in points] == [(stop.lat, stop.lon) for stop in stops]
    assert (columns["cmt"], set(columns["src"])) == ([stop.id for stop in stops], {ranked.credit})
    columns, routes = gdal(ranked.to_gpx(), "gpx", "routes")
    assert (columns["name"], routes[0].coords[0]) == (["Route", "Alternative 1"], (24.9384, 60.1699))
    _, tracks = gdal(ranked.to_gpx(), "gpx", "tracks")
    assert [[xy[::-1] for xy in way.coords] for way in tracks[0].geoms] == [leg.geometry for leg in ranked.route.legs]


@pytest.mark.parametrize("east", [1, -1])
def test_geojson_is_cut_at_the_antimeridian(east):
    route = answer_at((-16, -179.5 * east), start=(-18, 179.5 * east)).to_geojson()["features"][-1]
    assert route["geometry"] == {
        "type": "MultiLineString",
        "coordinates": [[[179.5 * east, -18], [180 * east, -17]], [[-180 * east, -17], [-179.5 * east, -16]]],
    }


def test_on_the_antimeridian():
    answer = answer_at((1, -180), start=(0, 180))
    assert answer.to_geojson()["features"][-1]["geometry"]["coordinates"] == [[-180, 0], [-180, 1]]
    assert 'lon="180' not in answer.to_gpx()


def test_names_stay_text(odd):
    assert [feature["properties"]["name"] for feature in odd.to_geojson()["features"][:-1]] == NAMES
    shown = [*NAMES[:2], r"a\x1b[2J\x07\n\uffffb", *NAMES[3:]]
    gpx = ElementTree.fromstring(odd.to_gpx())
    assert [name.text for name in gpx.iterfind("{*}wpt/{*}name")] == shown
    assert gpx.find("{*}wpt").get("lat") == "-0.00001"
    rows = list(csv.DictReader(io.StringIO(odd.to_csv())))
    assert [row["name"].startswith("'") for row in rows] == [True, False, False, True, True, True]
    assert (rows[0]["id"], rows[0]["lon"], rows[2]["name"][:-2]) == ("-1", "-58.0", r"a\x1b[2J\x07\n")


@pytest.mark.parametrize("delimiter", ";,\t")
def test_no_cell_is_a_formula_wherever_a_spreadsheet_splits(delimiter):
    names = ["x;=3+3;", "x,=3+3,", "x\t=3+3\t", 'x;"=3+3";', "x; @SUM(1);-2;+1", "x\r=1", "Fish; chips, half-price"]
    text = answer_at(*[(1e-5 * n, 58.0) for n in range(1, 8)], start=(0, 58), names=names).to_csv()
    cells = [cell.strip() for row in csv.reader(io.StringIO(text), delimiter=delimiter) for cell in row]
    assert [cell for cell in cells if cell.startswith(("=", "+", "-", "@")) and not cell[1:].isdigit()] == []
    written = [row["name"] for row in csv.DictReader(io.StringIO(text))]
    assert (written[0], written[-1]) == ("x;'=3+3;", names[-1])


def test_the_frame_keeps_the_text(odd):
    pytest.importorskip("pandas")
    frame = odd.to_frame()
    assert (list(frame["name"]), list(frame)) == (NAMES, odd.to_csv().splitlines()[0].split(","))
    assert frame["leg_length"].sum() == pytest.approx(odd.route.length)


def test_a_missing_pandas_names_the_command(odd, monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(recoskq.RecoskqError, match="pip install pandas"):
        odd.to_frame()


def test_planar_data():
    engine = planar_engine((300, 400, "a", "b"))
    answer = engine.search(["a", "b"], x=0, y=0)
    assert answer.to_geojson()["features"][1]["geometry"]["coordinates"] == [[0, 0], [300, 400]]
    rows = [(row["x"], row["leg_length"], row["leg_seconds"]) for row in csv.DictReader(io.StringIO(answer.to_csv()))]
    assert rows == [("300.0", "500.0", ""), ("300.0", "", "")]
    for refused in (answer, engine.search("none", x=0, y=0)):
        with pytest.raises(recoskq.QueryError, match="planar"):
            refused.to_gpx()


def test_gdal_opens_planar_and_odd_answers(odd, gdal):
    planar = planar_engine((300, 400, "a")).search("a", x=0, y=0)
    assert gdal(json.dumps(planar.to_geojson()), "geojson")[1][0] == shapely.Point(300, 400)
    assert gdal(odd.to_gpx(), "gpx", "waypoints")[0]["name"][:2] == NAMES[:2]


@pytest.mark.parametrize("kind", ["geojson", "gpx", "csv"])
def test_what_a_file_does_not_show_goes_to_standard_error(cli, kind):
    status, out, err = cli(*SEARCH, "toys", "zoo", "--format", kind)
    assert (status, "Toy Museum" in out, err) == (0, True, 'Unmatched: "zoo" (word not recognised).\n')


@pytest.mark.parametrize(("kind", "layer"), [("geojson", None), ("gpx", "waypoints")])
def test_no_match_is_an_empty_file(cli, gdal, kind, layer):
    status, out, err = cli(*SEARCH, "zoo", "--format", kind)
    assert (status, gdal(out, kind, layer)[1], err.splitlines()[0]) == (1, [], "No group of places was found.")


def test_files_are_utf_8_in_any_locale():
    search = ("search", "cafe", "--data", "helsinki", "--similarity", "exact", "--at", "Ateneum", "--format", "gpx")
    assert "© OpenStreetMap" in python("-m", "recoskq", *search, PYTHONIOENCODING="ascii").stdout
