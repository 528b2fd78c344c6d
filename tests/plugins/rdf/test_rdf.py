import gzip
import json
import socket
import zipfile

import pytest
import rdflib

import recoskq
from conftest import EXAMPLES
from recoskq.testing import ReaderKit
from recoskq_taxonomies.label_parts import shorter_names

PREFIXES = """
@prefix : <https://example.org/t#> . @prefix s: <https://schema.org/> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . @prefix wgs: <http://www.w3.org/2003/01/geo/wgs84_pos#> .
@prefix geo: <http://www.opengis.net/ont/geosparql#> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> .
"""
T, EPSG = "https://example.org/t#", "http://www.opengis.net/def/crs/EPSG/0/"
TOWN = """
:fort a :Castle, :Sight ; rdfs:label "Château Rouge"@fr, "Red Castle"@en ; :isLocatedAt :hill ; :hasTheme :t1 .
:hill a s:Place ; s:geo [ a s:GeoCoordinates ; s:latitude "47.1" ; s:longitude "0.1" ] .
:clocks a :Museum, :Sight ; rdfs:label "Horloges"@fr ; :isLocatedAt :hill ; :hasTheme :t2 .
:roses a :ParkAndGarden, :Sight ; rdfs:label "Roseraie"@fr ; wgs:lat 47.11 ; wgs:long 0.1 ; :hasTheme :t3 .
:inn a :CafeOrTeahouse ; rdfs:label "Auberge"@fr ; wgs:lat 47.12 ; wgs:long 0.1 ; :hasTheme :t4 .
:hire a :Rental ; rdfs:label "Deux Roues"@fr ; wgs:lat 47.13 ; wgs:long 0.1 ; :hasTheme :t5, :t7 .
:track a :Rental ; rdfs:label "Circuit"@fr ; wgs:lat 47.14 ; wgs:long 0.1 ; :hasTheme :t6 .
:t1 rdfs:label "Oenology, wine"@en, "Oenologie, vin"@fr . :t2 rdfs:label "Cinema history"@en .
:t3 rdfs:label "In the forest"@en, "En forêt"@fr . :t4 rdfs:label "Gourmet cuisine"@en, "Cuisine gastronomique"@fr .
:t5 rdfs:label "Bicycle touring"@en . :t6 rdfs:label "Motorbike"@en . :t7 rdfs:label "Equitation"@fr .
"""
ONTOLOGY = """
:Castle rdfs:subClassOf :Sight ; rdfs:label "Castle"@en, "Château"@fr .
:Museum rdfs:subClassOf :Sight ; rdfs:label "Museum"@en, "Musée"@fr .
:Cinema rdfs:subClassOf :Sight ; rdfs:label "Cinema"@en, "Cinéma"@fr .
:Forest rdfs:subClassOf :Sight ; rdfs:label "Forest"@en, "Forêt"@fr .
:ParkAndGarden rdfs:subClassOf :Sight ; rdfs:label "Park and garden"@en, "Parc et jardin"@fr .
:CafeOrTeahouse a owl:Class ; rdfs:label "Cafe or teahouse"@en, "Café ou salon de thé"@fr .
"""


class TestRdfReader(ReaderKit):
    part, source, count = "rdf", EXAMPLES / "sights.jsonld", 3


@pytest.fixture(autouse=True)
def offline(monkeypatch):
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: pytest.fail("It used the network."))


@pytest.fixture
def load(tmp_path):
    def read(content, name="places.ttl", **options):
        text = PREFIXES + content if isinstance(content, str) else json.dumps(content)
        (tmp_path / name).write_text(text, encoding="utf-8")
        return recoskq.load(tmp_path / name, **options)

    return read


def by_id(places):
    return {place.id.removeprefix(T): place for place in places}


def test_classes_themes_and_names(load):
    places = by_id(load(TOWN))
    assert list(places) == ["fort", "clocks", "roses", "inn", "hire", "track"]
    assert places["fort"] == recoskq.Place(
        f"{T}fort",
        "Château Rouge",
        [f"{T}Castle", f"{T}Sight", "Oenologie, vin", "Oenology, wine", f"{T}t1"],
        47.1,
        0.1,
        attributes={"name:en": "Red Castle", "name:fr": "Château Rouge"},
    )


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize(
    ("syntax", "name"),
    [
        *[("xml", "a.RDF"), ("pretty-xml", "a.owl"), ("nt", "a.nt"), ("nquads", "a.nq"), ("trig", "a.trig")],
        *[("json-ld", "a.jsonld.gz"), ("json-ld", "a.json"), ("n3", "a.n3"), ("xml", "a.xml")],
    ],
)
def test_every_syntax_gives_the_same_places(load, tmp_path, syntax, name):
    dataset = rdflib.Dataset()
    graph = dataset.graph(rdflib.URIRef(T)).parse(data=PREFIXES + TOWN)
    content = (dataset if syntax in ("nquads", "trig") else graph).serialize(format=syntax, encoding="utf-8")
    (tmp_path / name).write_bytes(gzip.compress(content) if name.endswith(".gz") else content)
    assert recoskq.Registry().create("reader", "rdf").accepts(tmp_path / name)
    assert by_id(recoskq.load(tmp_path / name, reader="rdf")) == by_id(load(TOWN))


@pytest.mark.parametrize("content", [{"@context": {}, "type": "FeatureCollection"}, [{"lat": 1, "lon": 2}]])
def test_other_json_is_left_to_other_readers(tmp_path, content):
    (tmp_path / "a.json").write_text(json.dumps(content))
    assert not recoskq.Registry().create("reader", "rdf").accepts(tmp_path / "a.json")


@pytest.mark.parametrize(
    "position",
    [
        's:latitude "47,5" ; s:longitude "−1,5"',
        "wgs:location [ a wgs:Point ; wgs:lat 47.5 ; wgs:long -1.5 ]",
        'wgs:lat_long "47.5,-1.5"',
        '<http://www.georss.org/georss/point> "47.5 -1.5"',
        's:geo [ s:box "47 -2 48 -1" ]',
        's:geo [ s:circle "47.5,-1.5 200" ]',
        's:geo [ s:polygon "47,-2 48,-2 48,-1 47,-1 47,-2" ]',
        'geo:hasGeometry [ geo:asWKT "Point(-1.5 47.5)"^^geo:wktLiteral ]',
        'geo:hasGeometry [ geo:asWKT "<http://www.opengis.net/def/crs/OGC/1.3/CRS84> POINT Z (-1.5 47.5 9)" ]',
        f'geo:hasGeometry [ geo:asWKT "<{EPSG}4326> POLYGON((47 -2, 48 -2, 48 -1, 47 -1, 47 -2))" ]',
        'geo:asWKT "SRID=4326;LINESTRING(-2 47, -1 48)"',
        'geo:hasGeometry [ geo:asWKT "POINT(0 0)" ] ; geo:hasDefaultGeometry [ geo:asWKT "POINT(-1.5 47.5)" ]',
        """geo:hasGeometry [ geo:asGeoJSON '{"type": "Point", "coordinates": [-1.5, 47.5]}' ]""",
        f"""geo:hasGeometry [ geo:asGML '<g:Point srsName="{EPSG}4326"><g:pos>47.5 -1.5</g:pos></g:Point>' ]""",
    ],
)
def test_positions(load, position):
    (place,) = load(f":a a :Castle ; {position} .")
    assert (place.lat, place.lon) == pytest.approx((47.5, -1.5))


@pytest.mark.parametrize(
    "position", ['s:box "0 179 2 -177"', 'geo:asWKT "POLYGON((179 0, -177 0, -177 2, 179 2, 179 0))"']
)
def test_a_shape_across_the_antimeridian(load, position):
    assert load(f":a a :Reef ; {position} .")[0].position == {"lat": 1, "lon": -179}


def test_projected_positions(load):
    pytest.importorskip("pyproj")
    # Each system's false origin. The second puts the northing first.
    french, european = (
        f':a a :Hut ; geo:asWKT "<{EPSG}{wkt}" .'
        for wkt in ("2154> POINT(700000 6600000)", "3035> POINT(3210000 4321000)")
    )
    assert load(french)[0].position == pytest.approx({"lat": 46.5, "lon": 3})
    assert load(european)[0].position == pytest.approx({"lat": 52, "lon": 10})
    assert load(french, planar=True)[0].position == {"x": 700_000, "y": 6_600_000}
    with pytest.raises(recoskq.DataError, match="is not known"):
        load(french.replace("2154", "1"))


def test_skips_are_reported(load):
    (report,) = load("""
        :Hut a owl:Class ; rdfs:label "Hut" . :a a :Hut ; wgs:lat 1 ; wgs:long 2 ; s:owner [ a s:Person ; s:name "P" ] .
        :b a :Hut . :c a :Hut ; wgs:lat 1 . :d a :Hut ; wgs:lat "north" ; wgs:long 2 . :e geo:asWKT "POINT(1" .
        :f a :Hut ; wgs:lat 91 ; wgs:long 2 . :g a :Hut ; wgs:lat 1, 5 ; wgs:long 2, 6 . [] a :Inn ; s:name "Lost" .
        :h a :Hut ; s:location [ wgs:lat 1 ; wgs:long 2 ], [ wgs:lat 3 ; wgs:long 4 ] . :i a :Hut ; s:location :i .
    """).reports
    assert {reason: skipped.where for reason, skipped in report.skipped.items()} == {
        "no position": [f"{T}b", "'Lost'", f"{T}i"],
        "only one coordinate": [f"{T}c"],
        "a coordinate is not a number": [f"{T}d"],
        "a geometry that cannot be read": [f"{T}e"],
        "not a latitude and longitude in degrees": [f"{T}f"],
        "several latitudes and longitudes": [f"{T}g"],
    }
    assert (report.places, f"{T}h" in report.notes[0]) == (2, True)


def test_a_venue_is_a_place_and_a_mere_location_is_not(load):
    places = load("""
        :gig a s:Event ; s:location :hall . :hall a s:MusicVenue ; s:name "Hall" ; wgs:lat 1 ; wgs:long 2 .
        :fair a s:Event ; s:location :green . :green a s:Place ; s:name "Green" ; wgs:lat 3 ; wgs:long 4 .
        :inn a s:Hotel ; s:name "Sol" ; s:location [ a s:Place ; s:name "SOL" ; wgs:lat 5 ; wgs:long 6 ] .
    """)
    assert list(by_id(places)) == ["gig", "hall", "fair", "green", "inn"]
    assert places.reports[0].losses() == []


def test_a_borrowed_position_is_reported_and_a_citys_is_not_used(load):
    places = load("""
        :city a s:City ; s:name "City" ; wgs:lat 1 ; wgs:long 2 . :art a s:Museum ; s:location :city .
        :mall s:name "Mall" ; wgs:lat 3 ; wgs:long 4 . :toys a s:Store ; s:location :mall .
    """)
    assert list(by_id(places)) == ["city", "mall", "toys"]
    assert places.reports[0].skipped["located only by its town or region"].where == [f"{T}art"]
    assert f"that of its location is used for {T}toys" in places.reports[0].notes[0]


def test_entities_of_html(load):
    name, url = "Caf&eacute; &amp; Bar&#39;s R&D &notes;", "https://example.org/?a=1&copy=2"
    (place,) = load({"@context": "https://schema.org", "name": name, "url": url, "lat": 1, "lon": 2}, "a.jsonld")
    assert (place.name, place.attributes["url"]) == ("Café & Bar's R&D &notes;", url)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-8-sig"])
def test_other_encodings_and_a_zip_archive(load, tmp_path, encoding):
    record = {"@context": "https://schema.org", "name": "Musée du Château", "lat": 1, "lon": 2}
    (tmp_path / "a.jsonld").write_text(json.dumps(record, ensure_ascii=False), encoding=encoding)
    assert recoskq.load(tmp_path / "a.jsonld")[0].name == record["name"]
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("a.ttl", (PREFIXES + TOWN).encode(encoding))
    assert list(recoskq.load(tmp_path / "a.zip")) == list(load(TOWN))


@pytest.mark.parametrize(
    "context", ["https://schema.org", "http://schema.org/", ["https://schema.org/docs/jsonldcontext.json", {}]]
)
def test_schema_org_without_the_network(load, context):
    hotel = {
        "@context": context,
        "type": "Hotel",
        "name": "Sol",
        "alternateName": "The Sun",
        "keywords": "quiet, sea view",
        "amenityFeature": [{"name": "Sauna", "value": True}, {"name": "Pool", "value": False}],
        "openingHours": ["Mo-Fr 09:00-12:00", "Mo-Fr 14:00-18:00"],
        "address": {"postalCode": "01234"},
        "geo": {"latitude": 1, "longitude": "2"},
    }
    places = load([hotel], "a.jsonld")
    assert (places[0].terms, places.reports[0].notes) == (["http://schema.org/Hotel", "Sauna", "quiet", "sea view"], [])
    hours = "Mo-Fr 09:00-12:00, Mo-Fr 14:00-18:00"
    assert places[0].attributes == {"alt_name": "The Sun", "opening_hours": hours, "postalCode": "01234"}


def test_other_contexts_are_read_from_beside_the_file_or_done_without(load, tmp_path):
    place = {"@id": "a", "@type": "Hut", "rdfs:label": {"fr": ["Cabane"]}, "schema:latitude": 1, "schema:longitude": 2}
    remote = load({"@context": "https://example.org/t", **place}, "a.jsonld")
    assert (remote[0].id, remote[0].name, remote[0].terms) == ("a", "Cabane", [f"{T}Hut"])
    assert "was not fetched" in remote.reports[0].notes[0]
    (tmp_path / "context.jsonld").write_text(json.dumps({"@context": {"Hut": f"{T}Cabin"}}))
    assert load({"@context": "context.jsonld", **place}, "a.jsonld")[0].terms == [f"{T}Cabin"]


def test_with_no_class_the_names_give_the_terms(load):
    assert load(':a a wgs:Point ; rdfs:label "The Old Mill" ; wgs:lat 1 ; wgs:long 2 .')[0].terms == ["Old", "Mill"]


@pytest.mark.parametrize(("content", "message"), [(ONTOLOGY, "has no places"), (":a :b", "cannot be read as Turtle")])
def test_refusals(load, content, message):
    with pytest.raises(recoskq.DataError, match=message):
        load(content)


@pytest.mark.parametrize(
    "content",
    [
        ":a :p " + "<<( :a :p " * 50_000 + "1" + " )>>" * 50_000 + " .",
        {"@context": {f"t{number}": f"t{number + 1}:x" for number in range(20_000)}, "t0": 1},
    ],
    ids=["triple terms", "context"],
)
def test_what_would_exhaust_the_parsers_stack(load, content):
    with pytest.raises(recoskq.DataError, match="cannot be read"):
        load(content)


def test_rdf_xml_that_is_cut_short(tmp_path):
    text = rdflib.Graph().parse(data=PREFIXES + TOWN).serialize(format="xml")
    (tmp_path / "a.rdf").write_text(text.removesuffix("</rdf:RDF>\n"), encoding="utf-8")
    with pytest.raises(recoskq.DataError, match="cannot be read as RDF/XML"):
        recoskq.load(tmp_path / "a.rdf")


@pytest.mark.parametrize(
    ("members", "id_", "attributes"),
    [
        ({"id": 7}, "1", {"id": "7"}),
        ({"@id": T + "a", "id": "7"}, T + "a", {"id": "7"}),
        ({"id": None, "type": None}, "1", {}),
    ],
)
def test_ids_that_json_ld_forbids(load, members, id_, attributes):
    (place,) = load({"@context": "https://schema.org", "@type": "Inn", "lat": 1, "lon": 2, **members}, "a.jsonld")
    assert (place.id, place.attributes) == (id_, attributes)


def test_json_numbers_stay_as_written(load):
    place = {"@context": {"@version": 1.1, "@vocab": T}, "@type": "Inn", "lat": 60.17, "lon": 24, "stars": 4.5}
    assert list(load(place, "a.jsonld")) == [
        recoskq.Place("1", None, [T + "Inn"], 60.17, 24, attributes={"stars": "4.5"})
    ]


@pytest.fixture(scope="module")
def engines(tmp_path_factory):
    folder = tmp_path_factory.mktemp("town")
    for name, text in {"town.ttl": TOWN, "kinds.ttl": ONTOLOGY}.items():
        (folder / name).write_text(PREFIXES + text, encoding="utf-8")
    kinds = folder / "kinds.ttl"
    specs = {
        "team": f"hybrid:model=none,ontology={kinds}",
        "plain": "hybrid:model=none",
        "own": f"ontology:file={kinds}",
    }
    return {name: recoskq.Engine(folder / "town.ttl", similarity=spec) for name, spec in specs.items()}


def found(engine, keyword):
    answer = engine.search([keyword], lat=47.2, lon=0.1, top=9)
    return [place.id.removeprefix(T) for group in (answer, *answer.alternatives) for place in group.places]


@pytest.mark.parametrize("similarity", ["team", "plain", "own"])
def test_kinds_and_themes_in_both_languages(engines, similarity):
    wanted = {
        "fort": ["castle", "château", "châteaux", "wine", "vin"],
        "clocks": ["museum", "musée"],
        "roses": ["garden", "jardin", "forest", "forêt"],
        "inn": ["café", "gourmet", "gastronomique"],
    }
    expected = {keyword: [place] for place, keywords in wanted.items() for keyword in keywords}
    assert {keyword: found(engines[similarity], keyword) for keyword in expected} == expected


@pytest.mark.parametrize("keyword", ["cycling", "vélo", "horse riding"])
def test_a_theme_in_other_words(engines, keyword):
    assert found(engines["team"], keyword) == ["hire"]


@pytest.mark.parametrize("keyword", ["cinema", "cinéma"])
def test_what_the_data_lacks_is_never_passed_off(engines, keyword):
    for hybrid in ("team", "plain"):
        assert [each.reason for each in engines[hybrid].search([keyword], lat=47.2, lon=0.1).unmatched] == ["absent"]
    answer = engines["own"].search([keyword], lat=47.2, lon=0.1)
    assert (answer.matches[0].how, "only a substitute" in answer.warnings[0]) == ("substitute", True)
    assert all(
        "substitute" in text for text in (answer.to_csv(), answer.to_gpx(), str(answer.to_geojson()["features"]))
    )


@pytest.mark.parametrize(
    "label", ["Bed and breakfast", "hotel and restaurant supplies", "No dogs or cats", "Near a zoo or cinema"]
)
def test_labels_that_list_nothing(label):
    assert shorter_names(label) == []


def test_a_portals_plain_records(load):
    context = {"@vocab": T, "title": "http://www.w3.org/2006/vcard/ns#fn"}
    records = [
        {"@type": "Museos", "title": "Prado", "localizacion": {"latitude": 40.5, "longitude": -3.5}},
        {"title": "Parque del Retiro", "localizacion": {"latitude": 40.25, "longitude": -3.5}},
        {"@type": "Museos", "title": "Nowhere", "localizacion": {"latitude": 0, "longitude": 0}},
    ]
    places = load({"@context": context, "@graph": records}, "places.json")
    assert sorted((place.lat, place.name, place.terms) for place in places) == [
        (40.25, "Parque del Retiro", ["Parque", "Retiro"]),
        (40.5, "Prado", [T + "Museos"]),
    ]
    assert places.reports[0].skipped["0,0 in place of a position"].where == ["'Nowhere'"]


@pytest.mark.parametrize(
    ("period", "hours"),
    [
        ('s:dayOfWeek "Sunday" ; s:opens "9:00" ; s:closes "12:00"', "Mo,Tu 10:00-20:00, Su 09:00-12:00"),
        ('s:dayOfWeek s:Sunday ; s:opens "00:00" ; s:closes "00:00"', "Mo,Tu 10:00-20:00; Su off"),
        ('s:dayOfWeek "Sun" ; s:opens "12 a.m." ; s:closes "5:30 PM"', "Mo,Tu 10:00-20:00, Su 00:00-17:30"),
        ('s:dayOfWeek "Sunday" ; s:opens "9:00" ; s:closes "5:00"', "Mo,Tu 10:00-20:00, Su 09:00-5:00"),
        ('s:dayOfWeek "Sunday" ; s:opens "9:00" ; s:closes "17:00 in summer"', "not understood: 17:00 in summer"),
        ('s:validFrom "Easter" ; s:opens "09:00" ; s:closes "12:00"', "not understood: Easter"),
        ('s:dayOfWeek s:Sunday ; s:opens "dawn"', "not understood: dawn"),
    ],
)
def test_specified_opening_hours(load, period, hours):
    usual = 's:dayOfWeek s:Tuesday, s:Monday ; s:opens "10:00:00" ; s:closes "20:00:00"'
    (place,) = load(f":a a s:Museum ; wgs:lat 1 ; wgs:long 2 ; s:openingHoursSpecification [{usual}], [{period}] .")
    assert place.attributes.get("opening_hours") == hours


def hours(opens, closes, days=(), first=None, last=None):
    return {"opens": opens, "closes": closes, "dayOfWeek": days, "validFrom": first, "validThrough": last}


REGULAR, SPECIAL = "openingHoursSpecification", "specialOpeningHoursSpecification"
MONDAYS, SHUT = hours("09:00", "12:00", "Monday"), hours("00:00", "00:00", (), "2027-01-04", "2027-01-04")
WINTER = hours("09:00", "12:00", ["Monday", "Tuesday"], "2026-11-01", "2027-01-10")


@pytest.mark.parametrize(
    ("members", "expected"),
    [
        ({REGULAR: [MONDAYS, hours("09:00", "12:00", "Tuesday", "2027-01-01", "2027-01-31")]}, "open open closed open"),
        ({REGULAR: [MONDAYS, hours("14:00", "18:00", "Monday", last="2027-01-10")]}, "closed closed closed open"),
        ({REGULAR: [MONDAYS, SHUT]}, "closed closed closed open"),
        ({REGULAR: MONDAYS, SPECIAL: SHUT}, "closed closed closed open"),
        ({"openingHours": "Mo-We 09:00-12:00", SPECIAL: SHUT}, "closed open open open"),
        ({REGULAR: [WINTER, SHUT]}, "closed open closed unknown"),
        ({REGULAR: [WINTER, WINTER | {"opens": "14:00", "closes": "18:00"}]}, "open open closed unknown"),
        ({SPECIAL: SHUT}, "closed unknown unknown unknown"),
        ({REGULAR: MONDAYS, SPECIAL: "Closed at Easter"}, "unknown unknown unknown unknown"),
        ({REGULAR: [hours("09:00", "12:00"), hours("00:00", "00:00", "PublicHolidays")]}, "open open closed open"),
    ],
)
def test_dated_opening_hours(load, members, expected):
    """From Monday to Wednesday, which is a holiday in Spain, and on the next Monday."""
    places = load({"@context": "https://schema.org", "name": "bar", "lat": 40.4, "lon": -3.7, **members}, "a.jsonld")
    engine = recoskq.Engine(places, similarity="exact")
    answers = [engine.search(["bar"], lat=40.4, lon=-3.7, open_at=f"2027-01-{day:02} 10:00") for day in (4, 5, 6, 11)]
    assert [answer.matches[0].hours if answer.matches else "closed" for answer in answers] == expected.split()


def test_rdf_named_xml_is_not_taken_for_openstreetmap(tmp_path):
    graph = rdflib.Graph().parse(data=PREFIXES + ":a a s:Museum ; wgs:lat 1 ; wgs:long 2 .")
    graph.serialize(tmp_path / "places.xml", format="xml")
    assert [place.id for place in recoskq.load(tmp_path / "places.xml")] == [T + "a"]


@pytest.mark.parametrize(("id_", "type_"), [("@id", "@type"), ("id", "type")])
def test_json_ld_with_spaces_in_ids_and_an_empty_context(tmp_path, id_, type_):
    here = {"name": "A b", "latitude": 60, "longitude": 24}
    graph = [
        {id_: T + "old town", type_: ["Museum", "Art Gallery"], **here},
        {"@context": {}, type_: "Tea House", id_: T + "inn", **here},
    ]
    (tmp_path / "p.jsonld").write_text(json.dumps({"@context": "https://schema.org", "@graph": graph}))
    found = [(p.id, p.name, sorted(map(recoskq.Label.of, p.terms))) for p in recoskq.load(tmp_path / "p.jsonld")]
    assert found == [(T + "old%20town", "A b", ["art gallery", "museum"]), (T + "inn", "A b", ["tea house"])]


def test_identifiers_keep_their_text(tmp_path):
    place = '{"@context": "https://schema.org", "@type": "Zoo", "latitude": 1, "longitude": 2, "postalCode": "00100"'
    (tmp_path / "p.jsonld").write_text(place + ', "version": 1.10}')
    (tmp_path / "p.ttl").write_text(
        "@prefix : <http://schema.org/> . [] a :Zoo; :latitude 1; :longitude 2; :postalCode 00100; :version 1.10 ."
    )
    for name in ("p.jsonld", "p.ttl"):
        assert recoskq.load(tmp_path / name)[0].attributes == {"postalCode": "00100", "version": "1.10"}


def test_a_deeply_nested_shape_is_skipped(tmp_path):
    shapes = ["GEOMETRYCOLLECTION(" * depth + "POINT(1 2)" + ")" * depth for depth in (99, 100_000)]
    lines = [
        f'<urn:p{n}> a <urn:Zoo>; <http://www.opengis.net/ont/geosparql#asWKT> "{each}" .'
        for n, each in enumerate(shapes)
    ]
    (tmp_path / "p.ttl").write_text("\n".join(lines))
    assert [place.id for place in recoskq.load(tmp_path / "p.ttl")] == ["urn:p0"]
