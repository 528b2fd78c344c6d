"""Every format gives the places of the clean table."""

import gzip
import json
import sys
import zipfile

import pytest
import shapely

import recoskq
from conftest import EXAMPLES
from recoskq.testing import ReaderKit

RECORDS = [
    {"id": "007", "name": "Café", "lat": 40.5, "lon": -3.75, "keywords": "cafe;ice cream", "seats": 12},
    {"id": "8", "name": None, "lat": 40.25, "lon": -3.5, "keywords": "park", "seats": None},
]
EXPECTED = [
    recoskq.Place("007", "Café", ["cafe", "ice cream"], 40.5, -3.75, attributes={"seats": "12"}),
    recoskq.Place("8", None, ["park"], 40.25, -3.5),
]
FEATURES = [
    {
        "type": "Feature",
        "id": number,
        "geometry": {"type": "Point", "coordinates": [record["lon"], record["lat"]]},
        "properties": {key: record[key] for key in ("id", "name", "keywords", "seats")},
    }
    for number, record in enumerate(RECORDS)
]
COLUMNS = {key: [record[key] for record in RECORDS] for key in RECORDS[0]}
COLLECTION = {"type": "FeatureCollection", "features": FEATURES}


def places(source, **reading):
    return list(recoskq.load(source, **reading))


def assert_expected(found):
    """To about a centimetre, which is what a projection keeps."""
    for place in found:
        place.lat, place.lon = round(place.lat, 7), round(place.lon, 7)
    assert found == EXPECTED


@pytest.fixture
def frame():
    return pytest.importorskip("geopandas").GeoDataFrame.from_features(COLLECTION, crs=4326).to_crs(25830)


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(RECORDS),
        json.dumps({"total": 2, "result": {"fields": [{"id": "name"}], "records": RECORDS}}, indent=1),
        json.dumps(COLUMNS),
        json.dumps({key: dict(enumerate(cells)) for key, cells in COLUMNS.items()}),
        json.dumps(COLLECTION),
        "\n\n".join(map(json.dumps, RECORDS)),
        "".join(f"\x1e{json.dumps(feature)}\n" for feature in FEATURES),
    ],
)
def test_json(tmp_path, text):
    (tmp_path / "p.json.gz").write_bytes(gzip.compress(text.encode("utf-8-sig")))
    assert places(tmp_path / "p.json.gz") == EXPECTED


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('\n[\n\n{"lat": 1},\n{"lat" 2}]', "line 5: this is not JSON"),
        ('{"lat": 1}\n{"lat": 1}\n\n{"lat', "line 4: this is not JSON"),
        ("[[1, 2]]", "must be an object"),
        (json.dumps({**COLLECTION, "features": []}), "no places"),
        (json.dumps([{**feature, "properties": {}} for feature in FEATURES]), "2 points, but nothing to search by"),
    ],
)
def test_bad_json(tmp_path, text, message):
    (tmp_path / "p.json").write_text(text)
    with pytest.raises(recoskq.DataError, match=message):
        places(tmp_path / "p.json")


def test_records_in_memory():
    assert places(RECORDS) == places(COLUMNS) == places(COLLECTION) == EXPECTED
    assert places([{"lat": 1, "lon": 2, "keywords": {"pub", "bar"}}])[0].terms == ["bar", "pub"]
    nested = [{"location": {"lat": 1, "lng": 2}, "categories": [{"title": "Bed, Breakfast"}], "Wheelchair": True}]
    assert places(nested) == [recoskq.Place("1", None, ["Bed, Breakfast"], 1, 2, attributes={"wheelchair": "yes"})]


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_frames(library):
    assert places(pytest.importorskip(library).DataFrame(COLUMNS)) == EXPECTED


def test_a_workbook(tmp_path):
    book, file = pytest.importorskip("openpyxl").Workbook(), tmp_path / "p.xlsx"
    book.active.append(["Read me", "first"])
    sheet = book.create_sheet("Sights")
    for row in (["Our sights"], [], COLUMNS, RECORDS[0].values(), [], {**RECORDS[1], "id": 8}.values(), ["Total"]):
        sheet.append([None, *row])
    book.save(file)
    assert places(file) == EXPECTED
    assert recoskq.load(file).reports[0].skipped["no position"].where == [7]
    book.copy_worksheet(sheet).merge_cells("F4:F6")
    book.save(file)
    with pytest.raises(recoskq.DataError, match="--sheet: 'Sights', 'Sights Copy'"):
        places(file)
    assert places(file, sheet="sights copy")[1].terms == ["cafe", "ice cream"]


def test_an_open_document_spreadsheet(tmp_path):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'.format
    rows = [COLUMNS, *([value or "" for value in record.values()] for record in RECORDS)]
    table = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    spaces = " ".join(f'xmlns:{x}="urn:oasis:names:tc:opendocument:xmlns:{x}:1.0"' for x in ("office", "table", "text"))

    def read(table):
        blank = '<table:table-row table:number-rows-repeated="2"><table:table-cell/></table:table-row>'
        with zipfile.ZipFile(tmp_path / "p.ods", "w") as archive:
            archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
            archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
            sheet = f'<table:table table:name="A">{blank}{table}</table:table>'
            archive.writestr("content.xml", f"<office:body {spaces}>{sheet}</office:body>")
        return places(tmp_path / "p.ods")

    assert read(table) == EXPECTED
    assert read(table.replace('"string"><text:p>007', '"float" office:value="7"><text:p>007')) == EXPECTED
    merged = table.replace("><text:p>cafe", ' table:number-rows-spanned="2"><text:p>cafe')
    assert read(merged.replace(cell("park"), "<table:covered-table-cell/>"))[1].terms == ["cafe", "ice cream"]


def workbook(file, **sheets):
    book = pytest.importorskip("openpyxl").Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return book


@pytest.mark.parametrize("flags", [["--sheet", "Museums", "--sheet", "hoja2"], ["--sheet", "*"]])
def test_a_sheet_for_each_category(tmp_path, cli, flags):
    museums, others = (
        [["Nr", "Name", "Lat", "Lon"], [1, "Prado", 40, -3]],
        [["Nr", "lng", "lat", "nom"], [1, -4, 41, "Zoo"]],
    )
    workbook(tmp_path / "p.xlsx", Notes=[["Read me"]], Museums=museums, Hoja2=others)
    assert cli("build", tmp_path / "p.xlsx", "-o", tmp_path / "i", *flags)[0] == 0
    assert [(place.lat, place.terms) for place in places(tmp_path / "i")] == [(40, ["prado", "museums"]), (41, ["zoo"])]


def test_a_sheet_as_it_is_shown(tmp_path):
    header = [["ID", "Name", "Type", "Coordinates"], [None, None, None, "Longitude", "Latitude"]]
    book = workbook(tmp_path / "p.xlsx", A=[*header, [7, "Total", "fuel", -3, 40], ["Total", None, None, -3, 40]])
    book["A"]["A3"].number_format = "00000"
    book.save(tmp_path / "p.xlsx")
    loaded = recoskq.load(tmp_path / "p.xlsx")
    assert list(loaded) == [recoskq.Place("00007", "Total", ["fuel"], 40, -3)]
    assert loaded.reports[0].skipped["a total"].where == [4]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", ["p.gpkg", "a!b.gpkg", "p.shp", "p.geojson", "p.parquet", "p.shp.zip"])
def test_projected_files(tmp_path, frame, name):
    pytest.importorskip("pyarrow" if name.endswith("parquet") else "pyogrio")
    written = tmp_path / name.replace("!", "")
    (frame.to_parquet if name.endswith("parquet") else frame.to_file)(written)
    assert_expected(places(written.rename(tmp_path / name)))


def test_projected_frames_and_columns(frame):
    assert_expected(places(frame))
    table = frame.assign(X=frame.geometry.x, Y=frame.geometry.y).drop(columns="geometry")
    assert_expected(places(table, crs="EPSG:25830"))
    with pytest.raises(recoskq.DataError, match="look like degrees"):
        places([{"x": -3.75, "y": 40.5, "keywords": "cafe"}], crs=25830)
    with pytest.raises(recoskq.DataError, match="not a known coordinate system"):
        places(table, crs="EPSG:1")


def test_crs_is_for_the_sources_that_need_it(tmp_path, frame, caplog):
    frame.to_file(tmp_path / "p.gpkg")
    cologne = [{"id": "dom", "Rechtswert": 356560, "Hochwert": 5645280, "type": "church"}]
    both = [{**record, "x": 441280, "y": 4473917} for record in RECORDS]
    for source in (tmp_path / "p.gpkg", RECORDS, COLLECTION, both):
        found = recoskq.load(source, cologne, crs="EPSG:25832")
        assert [round(place.lon, 2) for place in found] == [-3.75, -3.5, 6.96]
    assert "read in ETRS89 / UTM zone 30N, which it declares" in caplog.text
    assert places(tmp_path / "p.gpkg", crs=25832, force_crs=True)[0].lon == pytest.approx(8.25)


@pytest.mark.parametrize(
    "cells",
    ["441.280;4.473.917", "441,280;4,473,917", "441.280;4473917,0", "441280.000;4473917.000", "441 280;4 473 917"],
)
@pytest.mark.parametrize("row", ["x;y;type\n{};a", 'xy,type\n"{}",a'])
def test_a_pair_of_numbers_has_one_format(tmp_path, row, cells):
    pytest.importorskip("pyproj")
    (tmp_path / "p.csv").write_text(row.format(cells))
    (place,) = places(tmp_path / "p.csv", crs=25830)
    assert (place.lat, place.lon) == pytest.approx((40.4138, -3.6921), abs=1e-4)


@pytest.mark.parametrize(("x", "y"), [(441.28, 4473917), (4473917, 441280)])
def test_positions_beyond_the_area_of_their_system(x, y, caplog):
    pytest.importorskip("pyproj")
    stray, good = ({"x": x, "y": y, "type": "a"} for x, y in ((x, y), (441280, 4473917)))
    with pytest.raises(recoskq.DataError, match="beyond the area where ETRS89 / UTM zone 30N is used"):
        places([stray], crs=25830)
    places([good, good, stray], crs=25830)
    assert "beyond the area of ETRS89 / UTM zone 30N): record 3" in caplog.text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_shapefile_that_lacks_parts(tmp_path, frame, encoding):
    frame.to_file(tmp_path / "p.shp", encoding=encoding)
    (tmp_path / "p.cpg").unlink()
    assert_expected(places(tmp_path / "p.shp"))
    (tmp_path / "p.shx").unlink()
    with pytest.raises(recoskq.DataError, match=r"has no \.shx file"):
        places(tmp_path / "p.shp")


def test_layers(tmp_path, frame):
    for layer in ("old", "new"):
        frame[: 1 + (layer == "new")].to_file(tmp_path / "p.gpkg", layer=layer)
    with pytest.raises(recoskq.DataError, match=r"several layers.*--layer: 'old', 'new'"):
        places(tmp_path / "p.gpkg")
    assert_expected(places(tmp_path / "p.gpkg", layer="new"))
    frame.assign(id=["a", "b"]).to_crs(3857).to_file(tmp_path / "p.gpkg", layer="more")
    found = [(place.id, round(place.lat, 5)) for place in places(tmp_path / "p.gpkg", layer=["old", "more"])]
    assert found == [("007", 40.5), ("a", 40.5), ("b", 40.25)]


def test_a_geopackage_keeps_its_key_and_its_short_numbers(tmp_path, frame):
    frame.assign(id=[17, 42], stars=[4.1, 2]).astype({"stars": "float32"}).to_file(tmp_path / "p.gpkg", FID="id")
    found = places((tmp_path / "p.gpkg").rename(tmp_path / "bars; parks.gpkg"))
    assert [(place.id, place.attributes["stars"]) for place in found] == [("17", "4.1"), ("42", "2")]


def test_the_folders_of_a_kmz_file(tmp_path):
    point = "<Point><coordinates>24,60,0</coordinates></Point>"
    mark = ("<Folder><name>{}</name><Placemark><name>{}</name>" + point + "</Placemark></Folder>").format
    with zipfile.ZipFile(tmp_path / "map.kmz", "w") as archive:
        archive.writestr("doc.kml", f"<kml><Document>{mark('Bars', 'Anchor')}{mark('Parks', 'Green')}</Document></kml>")
    assert [(place.lat, place.terms) for place in places(tmp_path / "map.kmz")] == [
        (60, ["anchor", "bars"]),
        (60, ["green", "parks"]),
    ]


def test_a_map_with_categories_in_one_layer(tmp_path):
    mark = "<Folder><name>{}</name><Placemark><name>{}</name>{}<Point><coordinates>24,60</coordinates></Point>"
    kind = '<ExtendedData><Data name="Categoría"><value>Hotel</value></Data></ExtendedData>'
    folders = [("Museos.csv", "Prado", ""), ("Untitled layer", "Zoo", ""), ("Otros", "Ritz", kind)]
    text = "".join(mark.format(*folder) + "</Placemark></Folder>" for folder in folders)
    (tmp_path / "p.kml").write_text(f"<kml><Document>{text}</Document></kml>", encoding="utf-8")
    assert [place.terms for place in places(tmp_path / "p.kml")] == [["prado", "museos"], ["zoo"], ["Hotel"]]


@pytest.mark.parametrize(
    "shape",
    [
        "<Point><coordinates>\n 24, 60, 5 </coordinates></Point>",
        "<LineString><coordinates>23,60 25,60</coordinates></LineString>",
        "<MultiGeometry><Polygon><outerBoundaryIs><LinearRing><coordinates>23,59 25,59 25,61 23,61</coordinates>"
        "</LinearRing></outerBoundaryIs></Polygon><Point><coordinates>24,60</coordinates></Point></MultiGeometry>",
        "<gx:Track><gx:coord>23 60 0</gx:coord><gx:coord>25 60 0</gx:coord></gx:Track>",
    ],
)
def test_placemarks(tmp_path, shape):
    data = '<SimpleData name="NAME">Café</SimpleData><SimpleData name="type">bar</SimpleData>'
    mark = f'<Placemark id="a"><name>Café</name><ExtendedData><SchemaData>{data}</SchemaData></ExtendedData>{shape}'
    split = "<Placemark><name>B</name><Point><coordinates>24,5,60,5</coordinates></Point></Placemark>"
    folders = f"<Folder><name>Near</name>{mark}</Placemark><Folder><name>Far</name>{split}</Folder></Folder>"
    (tmp_path / "p.kml").write_text(f'<?xml version="1.0" encoding="latin1"?><kml>{folders}</kml>', encoding="latin1")
    assert places(tmp_path / "p.kml", layer="near") == [
        recoskq.Place("a", "Café", ["bar"], 60, 24, attributes={"folder": "Near"})
    ]
    (report,) = recoskq.load(tmp_path / "p.kml").reports
    assert (report.skipped["unreadable position"].where, "'24,5,60,5'" in report.notes[0]) == ([2], True)


def test_every_folder_around_a_place_gives_terms(tmp_path):
    text = "<Placemark><name>Lion</name><Point><coordinates>1,2</coordinates></Point></Placemark>"
    for name in ("Harbour", "Untitled folder", "Restaurants", "My Places"):
        text = f"<Folder><name>{name}</name>{text}</Folder>"
    (tmp_path / "p.kml").write_text(f"<kml><Document><name>Trip</name>{text}</Document></kml>")
    for layer in ((), "Restaurants"):
        assert places(tmp_path / "p.kml", layer=layer)[0].terms == ["lion", "restaurants", "harbour"]


def test_a_symbol_stands_in_for_a_category(tmp_path):
    fields = ["<sym>Restaurant</sym>", "<sym>Flag, Blue</sym>", "<sym>Restaurant</sym><type>pub</type>"]
    points = "".join(f'<wpt lat="1" lon="2"><name>Lion</name>{each}</wpt>' for each in fields)
    (tmp_path / "p.gpx").write_text(f"<gpx>{points}</gpx>")
    assert [place.terms for place in places(tmp_path / "p.gpx")] == [["lion", "restaurant"], ["lion"], ["pub"]]


@pytest.mark.parametrize(
    ("declared", "encoding", "name"),
    [
        ("UTF-8", "cp1252", "Chez Léa"),
        ("UTF-8", "utf-8-sig", "Chez Léa"),
        ("UTF-16", "utf-16", "Chez Léa"),
        ("Shift_JIS", "shift_jis", "東京"),
        ("ISO-8859-2", "iso-8859-2", "Łódź"),
    ],
)
def test_gpx_as_it_is_saved(tmp_path, declared, encoding, name):
    text = f'\n<?xml version="1.0" encoding="{declared}"?><gpx><wpt lat="1" lon="2"><name>{name}</name></wpt></gpx>'
    (tmp_path / "p.gpx.gz").write_bytes(gzip.compress(text.encode(encoding)))
    assert places(tmp_path / "p.gpx.gz")[0].name == name


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("p.gpx", "<gpx><trk/></gpx>", "no waypoints.*--layer tracks"),
        ("p.gpx", "\n<gpx>\n<wpt><name>B&B </name></wpt></gpx>", "line 3.*&amp;"),
        ("p.kml", "<kml><NetworkLink/></kml>", "only a NetworkLink"),
        ("p.csv", "name,lat,lon", "no rows below"),
    ],
)
def test_a_refusal_names_its_cause(tmp_path, name, text, cause):
    (tmp_path / name).write_text(text)
    with pytest.raises(recoskq.DataError, match=cause):
        places(tmp_path / name)


def test_the_layers_of_a_gpx_file(tmp_path, caplog):
    link, kind = '<link href="a.html"><type>text/html</type></link>', "<x:Categories><x:Category>inn</x:Category>"
    point = f'<wpt lat="1" lon="2"><name>A</name>{link}<extensions>{kind}</x:Categories></extensions></wpt>'
    track = '<trk><name>Walk</name><trkseg><trkpt lat="1" lon="2"/><trkpt lat="3" lon="2"/></trkseg></trk>'
    (tmp_path / "p.gpx").write_text(f"<gpx>{point}{track}</gpx>")
    assert places(tmp_path / "p.gpx") == [recoskq.Place("1", "A", ["inn"], 1, 2, attributes={"link": "a.html"})]
    assert "--layer tracks" in caplog.text
    walk = recoskq.Place("1", "Walk", ["walk"], 2, 2, attributes={"terms_from_name": "walk"})
    assert places(tmp_path / "p.gpx", layer="tracks") == [walk]
    (tmp_path / "p.gpx").write_text(f"<gpx>{point}")
    with pytest.raises(recoskq.DataError, match="whole"):
        places(tmp_path / "p.gpx")


def test_careless_waypoints(tmp_path):
    points = '<wpt lat="-21,5" lon="-64,5"><name>Valley</name></wpt><wpt lat="36" lon="243"><name>Ranch</name></wpt>'
    (tmp_path / "p.gpx").write_text(f'<gpx version="1.1">{points}</gpx>')
    assert [(place.lat, place.lon) for place in places(tmp_path / "p.gpx")] == [(-21.5, -64.5), (36, -117)]


@pytest.mark.parametrize("name", ["p.gpkg", "p.kml", "p.vrt"])
def test_gdal_is_not_led_to_another_file(tmp_path, frame, name):
    frame.to_file(tmp_path / "other.gpkg")
    layer = f'<OGRVRTLayer name="other"><SrcDataSource>{tmp_path / "other.gpkg"}</SrcDataSource></OGRVRTLayer>'
    (tmp_path / name).write_text(f"<OGRVRTDataSource>{layer}</OGRVRTDataSource>")
    with pytest.raises(recoskq.DataError, match=r"does not hold|is not one of"):
        places(tmp_path / name, reader="gis")


@pytest.mark.parametrize(("name", "module"), [("p.parquet", "pyarrow"), ("p.gpkg", "pyogrio")])
def test_a_missing_extra_is_named(tmp_path, monkeypatch, name, module):
    monkeypatch.setitem(sys.modules, module, None)
    (tmp_path / name).touch()
    with pytest.raises(recoskq.DataError, match=f"pip install {module}"):
        places(tmp_path / name)


def test_nested_values_as_pandas_writes_them_to_csv():
    categories = "{'alternate': array(['bar', 'pub'],\n      dtype=object), 'primary': 'inn'}"
    (place,) = places([{"lat": 1, "lon": 2, "names": "{'primary': 'A'}", "categories": categories}])
    assert (place.name, place.terms) == ("A", ["inn", "bar", "pub"])


@pytest.mark.parametrize("name", ["Joe's Bar, Grill", r"'Joe\'s Bar, Grill'"])
def test_nested_values_as_duckdb_writes_them_to_csv(name):
    names = f"{{'primary': {name}, 'common': {{fr=Chez Joe, de=Bei Joe}}, 'rules': NULL}}"
    record = {"names": names, "categories": "{'primary': inn, 'alternate': [bar, pub]}"}
    (place,) = places([{"lat": 1, "lon": 2, "addresses": "[{'locality': New York, 'country': NULL}]", **record}])
    assert (place.name, place.terms) == ("Joe's Bar, Grill", ["inn", "bar", "pub"])
    assert place.attributes == {"name:fr": "Chez Joe", "name:de": "Bei Joe", "addr:city": "New York"}


def test_other_exports_of_openstreetmap():
    overpass = {"elements": [{"type": "way", "id": 1, "center": {"lat": 60, "lon": 24}, "tags": {"shop": "toys"}}]}
    ogr = [{"osm_id": "way/1", "wkt": "POINT (24 60)", "highway": None, "other_tags": '"shop"=>"toys"'}]
    assert places(overpass) == places(ogr) == [recoskq.Place("way/1", None, ["shop=toys"], 60, 24)]


def test_an_osmnx_frame():
    pandas = pytest.importorskip("pandas")
    bent = shapely.box(24, 60, 27, 63) - shapely.box(25, 61, 27, 62)
    tags = {"amenity": ["cafe", "nan", "parking"], "leisure": [None, "park", None], "access": [None, None, "private"]}
    index = pandas.MultiIndex.from_tuples([("node", 1), ("way", 1), ("way", 2)], names=["element", "id"])
    loaded = recoskq.load(pandas.DataFrame({"geometry": [shapely.Point(24, 60), bent, bent], **tags}, index))
    assert [(place.id, place.terms) for place in loaded] == [("node/1", ["amenity=cafe"]), ("way/1", ["leisure=park"])]
    assert bent.contains(shapely.Point(loaded[1].lon, loaded[1].lat))
    assert "OpenStreetMap" in loaded.credit


@pytest.mark.parametrize(
    "categories",
    [
        {"categories": {"alternate": ["restaurant", "bar"], "primary": "pizzeria"}},
        {
            "basic_category": "restaurant",
            "taxonomy": {"primary": "pizzeria", "hierarchy": ["restaurant", "pizzeria"], "alternates": ["bar"]},
        },
    ],
)
def test_overture(tmp_path, categories):
    arrow, parquet = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    record = {
        "geometry": shapely.Point(24, 60).wkb,
        "type": "place",
        "bbox": {"xmin": 24.0},
        "names": {"primary": "Roma", "common": {"fr": "Rome"}},
        "brand": {"names": {"primary": "Chain"}},
        "addresses": [{"locality": "Town"}],
        **categories,
    }
    records = [{**record, "id": status, "operating_status": status} for status in ("open", "permanently_closed")]
    parquet.write_table(arrow.Table.from_pylist(records), tmp_path / "p.parquet")
    as_text = [
        {key: json.dumps(cell) if isinstance(cell, dict) else cell for key, cell in row.items()} for row in records
    ]
    attributes = {"name:fr": "Rome", "brand": "Chain", "addr:city": "Town", "operating_status": "open"}
    expected = [recoskq.Place("open", "Roma", ["pizzeria", "restaurant", "bar"], 60, 24, attributes=attributes)]
    assert places(tmp_path / "p.parquet") == places(records) == places(as_text) == expected


class TestGis(ReaderKit):
    part, source, count = "gis", EXAMPLES / "walk.gpx", 3


def test_odd_markup_loses_no_position(tmp_path):
    line = "<LineString><coordinates>2,1,0, 2,3,0</coordinates></LineString>"
    (tmp_path / "p.kml").write_text(f"<kml><Placemark><name>Walk</name>{line}</Placemark></kml>")
    point = '<wpt lat="2" lon="2"><name>Inn</name><extensions><geometry>round</geometry></extensions></wpt>'
    (tmp_path / "p.gpx").write_text(f"<gpx>{point}</gpx>")
    assert [(place.lat, place.lon) for name in ("p.kml", "p.gpx") for place in places(tmp_path / name)] == [(2, 2)] * 2
