"""What Foursquare, Overture and SPARQL endpoints publish, in each format that people keep it in."""

import json

import pytest

import recoskq

CAFES = "Dining and Drinking > Cafe, Coffee, and Tea House"

FOURSQUARE = [
    {"name": name, "date_closed": date, "unresolved_flags": flags, "fsq_category_labels": [f"{CAFES} > Tea Room"]}
    for name, date, flags in [
        ("Open", None, None),
        ("Closed", "2019-05-01", None),
        ("Ghost", None, ["duplicate", "doesnt_exist"]),
        ("Home", None, ["privatevenue"]),
        ("Reported", None, ["closed"]),
        ("Twin", None, ["duplicate"]),
        ("Closing", "2199-01-01", None),
    ]
]
OVERTURE = [
    {"names": {"primary": name}, "taxonomy": {"primary": "zoo"}, "operating_status": status, "confidence": confidence}
    for name, status, confidence in [
        ("Open", "open", 0.9),
        ("Gone", "permanently_closed", 0.0),
        ("Shut", "temporarily_closed", 0.9),
        ("Old", "closed", 0.9),
        ("Ghost", None, 0.0),
        ("Doubtful", None, 0.05),
        ("Unrated", None, None),
    ]
]


def saved(records, form, folder):
    pandas = pytest.importorskip("pandas")
    records = [record | {"latitude": 48.0, "longitude": 11.0} for record in records]
    frame, file = pandas.DataFrame(records), folder / f"p.{form}"
    if form in ("pandas", "polars"):
        return pytest.importorskip(form).DataFrame(records)
    if form in ("geojson", "gpkg", "shp"):
        geopandas = pytest.importorskip("geopandas")
        points = geopandas.points_from_xy(frame.pop("longitude"), frame.pop("latitude"))
        geopandas.GeoDataFrame(frame, geometry=points, crs=4326).to_file(file)
    elif form == "parquet":
        pytest.importorskip("pyarrow")
        frame.to_parquet(file)
    elif form == "json":
        frame.to_json(file, orient="records")
    else:
        (frame.to_csv if form == "csv" else frame.to_excel)(file, index=False)
    return file


def outcome(source):
    places = recoskq.load(source)
    return [place.name for place in places], {why: rows.count for why, rows in places.reports[0].skipped.items()}


FORMS = pytest.mark.parametrize(
    "form", ["parquet", "csv", "json", "geojson", "gpkg", "shp", "xlsx", "pandas", "polars"]
)


@FORMS
@pytest.mark.filterwarnings("ignore")
def test_foursquare_places_that_are_gone(tmp_path, form):
    reasons = ["has a closing date", "flagged as not existing", "flagged as private", "flagged as closed"]
    assert outcome(saved(FOURSQUARE, form, tmp_path)) == (["Open", "Twin", "Closing"], dict.fromkeys(reasons, 1))


@FORMS
@pytest.mark.filterwarnings("ignore")
def test_overture_places_that_are_gone(tmp_path, form):
    reasons = ["permanently closed", "temporarily closed", "closed", "a confidence of 0"]
    assert outcome(saved(OVERTURE, form, tmp_path)) == (["Open", "Doubtful", "Unrated"], dict.fromkeys(reasons, 1))


def test_only_the_confidence_of_overture_closes_a_place():
    def names(*ids):
        row = {"lat": 48, "lon": 11, "category": "zoo"}
        return outcome([row | {"id": id_, "name": f"Zoo {n}", "confidence": n} for n, id_ in enumerate(ids)])[0]

    assert names("a", "b") == ["Zoo 0", "Zoo 1"]
    assert names("08f2" * 8, "08f3" * 8) == ["Zoo 1"]


@pytest.mark.parametrize(
    "form", ["['{}', '{}']", "['{}'\n '{}']", "[{}, {}]", "['{}', {}]", "{};{}", "{}, {}", "(2:{},{})", '["{}","{}"]']
)
def test_the_commas_in_a_step_of_a_path_separate_nothing(form):
    labels = form.format(f"{CAFES} > Coffee Shop", "Retail > Bookstore")
    (place,) = recoskq.load([{"lat": 48, "lon": 11, "fsq_category_labels": labels}])
    assert place.terms == ["Coffee Shop", "Dining and Drinking", "Bookstore", "Retail"]


def test_a_listing_step_counts_if_it_is_the_last():
    (place,) = recoskq.load([{"lat": 48, "lon": 11, "category": CAFES}])
    assert place.terms == ["Cafe, Coffee, and Tea House", "Dining and Drinking"]


@pytest.mark.usefixtures("model")
@pytest.mark.parametrize("tea", ["Tea Room", "Bubble Tea Shop"])
def test_a_tea_room_is_a_poorer_match_than_a_coffee_shop(tea):
    rows = [
        {"lat": 48.002 + step / 5000, "lon": 11, "fsq_category_labels": [f"{CAFES} > {kind}"]}
        for step, kind in enumerate([tea, "Coffee Shop"])
    ]
    best = [recoskq.Engine(some).search(["coffee shop"], lat=48, lon=11).matches[0] for some in (rows, rows[:1])]
    assert [(match.term, match.similarity) for match in best] == [("Coffee Shop", 1), (tea, pytest.approx(0.9))]


@pytest.mark.parametrize("form", ["csv", "xlsx", "json"])
def test_dates_that_a_spreadsheet_has_rewritten(tmp_path, form):
    past, to_come = [43586, 43586.5, 20190501, "5/1/19", 2019], [99000, 21990501, 2199]
    ended = [{"amenity": "cafe", "name": str(date), "end_date": date} for date in past + to_come]
    assert outcome(saved(ended, form, tmp_path)) == (list(map(str, to_come)), {"demolished or ended": len(past)})
    opened = [{"amenity": "cafe", "name": f"No. {date}", "opening_date": date} for date in (43586, 99000)]
    assert outcome(saved(opened, form, tmp_path)) == (["No. 43586"], {"not open yet": 1})
    closed = [{"category": "cafe", "name": f"No. {date}", "date_closed": date} for date in (43586, 99000)]
    assert outcome(saved(closed, form, tmp_path)) == (["No. 99000"], {"has a closing date": 1})


def hours_on_epiphany(source):
    """It is a holiday in Bavaria, and not in Hesse."""
    engine = recoskq.Engine(source, similarity="exact")
    answer = engine.search([engine.places[0].terms[0]], lat=48, lon=11, open_at="2027-01-06T12:00")
    return [match.hours for match in answer.matches]


HOURS = {"opening_hours": "09:00-18:00; PH off"}
REGIONS = pytest.mark.parametrize(("region", "hours"), [("BY", []), ("Hessen", ["open"]), ("", ["unknown"])])


@REGIONS
@pytest.mark.parametrize("form", ["parquet", "csv", "json"])
@pytest.mark.parametrize(
    "record",
    [
        lambda region: OVERTURE[0] | {"addresses": [{"locality": "Dorf", "region": region}]},
        lambda region: FOURSQUARE[0] | {"region": region},
        lambda region: {"amenity": "cafe", "addr:state": region},
        lambda region: {"category": "cafe", "addresses[0].region": region},
        lambda region: {"category": "cafe", "addr_state": region},
    ],
    ids=["overture", "foursquare", "openstreetmap", "flattened", "underscore"],
)
def test_the_region_decides_holidays(tmp_path, record, form, region, hours):
    assert hours_on_epiphany(saved([record(region) | HOURS], form, tmp_path)) == hours


@REGIONS
@pytest.mark.parametrize("key", ["addr:state", "addr:province"])
def test_the_region_in_an_extract_decides_holidays(tmp_path, key, region, hours):
    tags = "".join(f'<tag k="{k}" v="{v}"/>' for k, v in ({"amenity": "cafe", key: region} | HOURS).items())
    (tmp_path / "p.osm").write_text(f'<osm version="0.6"><node id="1" lat="48" lon="11">{tags}</node></osm>')
    assert hours_on_epiphany(tmp_path / "p.osm") == hours


def sparql(folder, *rows):
    bindings = [{name: {"type": "literal", "value": value} for name, value in row.items()} for row in rows]
    result = {"head": {"vars": list(rows[0])}, "results": {"bindings": bindings}}
    (folder / "p.json").write_text(json.dumps(result))
    return list(recoskq.load(folder / "p.json"))


def test_a_sparql_result_is_a_table(tmp_path):
    row = {"id": "http://example.org/1", "geo_lat": "39.5", "geo_long": "-6.5", "rdfs_label": "Alta", "tipo": "Torre"}
    assert sparql(tmp_path, row, row | {"id": "http://example.org/2", "zip": "00100"}) == [
        recoskq.Place("http://example.org/1", "Alta", ["Torre"], 39.5, -6.5),
        recoskq.Place("http://example.org/2", "Alta", ["Torre"], 39.5, -6.5, attributes={"zip": "00100"}),
    ]


@pytest.mark.parametrize(
    "literal",
    [
        "Point(-3 40)",
        "<http://www.opengis.net/def/crs/OGC/1.3/CRS84> POINT(-3 40)",
        "<http://www.opengis.net/def/crs/EPSG/0/4326> POINT(40 -3)",
        "<http://www.opengis.net/def/crs/EPSG/0/25830> POINT(500000 4427757.2)",
    ],
)
def test_wkt_literals_in_a_sparql_result(tmp_path, literal):
    pytest.importorskip("pyproj")
    row = {"item": "http://example.org/Q1", "itemLabel": "Alta", "typeLabel": "tower", "coord": literal}
    (place,) = sparql(tmp_path, row)
    assert (place.attributes["item"], place.name, place.terms) == ("http://example.org/Q1", "Alta", ["tower"])
    assert (place.lat, place.lon) == pytest.approx((40, -3))


@FORMS
@pytest.mark.filterwarnings("ignore")
def test_identifiers_keep_their_text(tmp_path, form):
    records = [{"id": id_, "zip": "00100", "category": "zoo"} for id_ in ("1.1", "1.10")]
    found = recoskq.load(saved(records, form, tmp_path))
    assert [(place.id, place.attributes) for place in found] == [(id_, {"zip": "00100"}) for id_ in ("1.1", "1.10")]


@pytest.mark.parametrize("form", ["[{0}, {1}]", "{0}\n{1}"])
def test_a_json_number_keeps_its_last_zeros(tmp_path, form):
    record = '{{"id": {}, "lat": 60.10, "lon": 24.90, "category": "zoo", "seats": 12.0}}'.format
    (tmp_path / "p.json").write_text(form.format(record("1.1"), record("1.10")))
    assert list(recoskq.load(tmp_path / "p.json")) == [
        recoskq.Place(id_, None, ["zoo"], 60.1, 24.9, attributes={"seats": "12"}) for id_ in ("1.1", "1.10")
    ]
