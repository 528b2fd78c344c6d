"""Positions by name, from OpenStreetMap, tables and RDF."""

import json
import pickle

import pytest

import recoskq
from recoskq import toolkit
from recoskq.data.addresses import split_address

# Two villages 11 km apart, each with a Mill Lane. Ayton's High Street is two ways, and only one has a translation.
VALLEY = """
n1 Tplace=village,name=Ayton,name:fr=Aiville x10 y50
n2 Tplace=village,name=Beeby x10 y50.1
n3 Tamenity=cafe,name=Ayton x10.0002 y50.1002
n4 Thighway=bus_stop,name=High%20%Street x10.0001 y50.0011
n5 Tamenity=pub,name=Crown x10.001 y50.002
n6 Tamenity=pub,name=Crown x10.001 y50.102
n7 Taddr:street=High%20%Street,addr:housenumber=2-6 x10.0005 y50.0012
n8 Taddr:street=High%20%Street,addr:housenumber=9b x10.003 y50.0008
n9 Taddr:street=Mill%20%Lane,addr:housenumber=1 x10.0001 y50.1031
n10 T x10 y50.001
n11 T x10.004 y50.001
n12 T x10.005 y50.001
n13 T x10 y50.003
n14 T x10.002 y50.003
n15 T x10 y50.103
n16 T x10.002 y50.103
n17 T x10.004 y50.0012
n18 T x10.0042 y50.0012
n19 T x10.0042 y50.0014
n20 T x10.2 y50
n21 T x10.22 y50
n22 T x10.22 y50.02
n23 T x10.2 y50.02
n24 Tamenity=restaurant,name=New%20%York%20%Pizza x10.002 y50.002
w1 Thighway=residential,name=High%20%Street Nn10,n11
w2 Thighway=residential,name=High%20%Street,name:fr=Grand%20%Rue Nn11,n12
w3 Thighway=residential,name=Mill%20%Lane Nn13,n14
w4 Thighway=residential,name=Mill%20%Lane Nn15,n16,n999
w5 Tbuilding=yes,name=Old%20%Forge,addr:street=High%20%Street,addr:housenumber=40 Nn17,n18,n19,n17
w6 T Nn20,n21,n22,n23,n20
w7 T Nn20,n21
r1 Tboundary=administrative,admin_level=8,name=Ceeford Mw6@outer
r2 Tboundary=administrative,admin_level=8,name=Clipped Mw7@outer,w998@outer
"""

BOARD = """name,keywords,lat,lon,Street Address,City,State
Inn,hotel,39.80,-89.65,12 N Main St,Springfield,IL
Mill,museum,39.81,-89.65,400 Lake Avenue Suite 2,Springfield,IL
Barn,cafe,39.82,-89.65,,Springfield,IL
Lodge,hotel,37.20,-93.29,12 N Main St,Springfield,MO
"""


def engine_of(data):
    return recoskq.Engine(data, similarity="exact")


def where(engine, at):
    return pytest.approx(engine.search(["cafe"], at=at).origins[0], abs=1e-6)


def notes(engine, at):
    return " ".join(note for note in engine.search(["cafe"], at=at).warnings if "is taken as" in note)


def refusal(engine, at):
    with pytest.raises(recoskq.QueryError) as error:
        engine.search(["cafe"], at=at)
    return str(error.value)


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("locating")
    (folder / "valley.opl").write_text(VALLEY.lstrip())
    (folder / "board.csv").write_text(BOARD)
    return folder


@pytest.fixture(scope="module", params=["extract", "saved"])
def valley(files, request):
    engine = engine_of(files / "valley.opl")
    if request.param == "extract":
        return engine
    engine.save(files / "valley.recoskq")
    return engine_of(files / "valley.recoskq")


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("Aleksanterinkatu 52 B 4", ("Aleksanterinkatu", "52 B", "")),
        ("Kaivokatu 1 00100 Helsinki", ("Kaivokatu", "1", "00100 Helsinki")),
        ("12 bis, rue du 8 Mai 1945, 37400 Amboise", ("rue du 8 Mai 1945", "12 bis", "37400 Amboise")),
        ("Rua 24 de Outubro, 100", ("Rua 24 de Outubro", "100", "")),
        ("Calle Mayor nº 5", ("Calle Mayor", "5", "")),
        ("Hauptstr.13-15", ("Hauptstr.", "13-15", "")),
        ("350 W 5th Ave Ste 200, Anytown", ("W 5th Ave", "350", "Anytown")),
        ("3042-F Forest Rd", ("Forest Rd", "3042-F", "")),
        ("улица Мира 15А с1, Москва", ("улица Мира", "15А с1", "Москва")),
        ("5th Avenue, New York", ("5th Avenue", "", "New York")),
    ],
)
def test_an_address_is_taken_apart(text, parts):
    assert split_address(text) == parts


@pytest.mark.parametrize(
    ("at", "position"),
    [
        ("ayton", (50, 10)),
        ("Aiville", (50, 10)),
        ("Ceeford", (50.01, 10.21)),
        ("High Street", (50.001, 10.002)),
        ("High St.", (50.001, 10.002)),
        ("Grand Rue", (50.001, 10.002)),
        ("4 High St", (50.0012, 10.0005)),
        ("High Street 9 B, 12345 Ayton, Germany", (50.0008, 10.003)),
        ("40, Grand Rue", (50.0013, 10.0041)),
        ("Old Forge", (50.0013, 10.0041)),
        ("Mill Lane, Beeby", (50.103, 10.001)),
        ("Mill Lane Ayton", (50.003, 10.001)),
        ("1 Mill Lane", (50.1031, 10.0001)),
        ("Crown, Beeby", (50.102, 10.001)),
        ("Crown, High Street", (50.002, 10.001)),
        ("node/3", (50.1002, 10.0002)),
    ],
)
def test_names_in_an_extract(valley, at, position):
    assert position == where(valley, at)


def test_what_was_assumed_is_said(valley):
    assert notes(valley, "4 High St") == ""
    assert "It could also be Ayton (cafe" in notes(valley, "Ayton")
    assert "High Street 40 (address" in notes(valley, "42 High Street")
    assert "lacks that house number" in notes(valley, "900 High Street")


@pytest.mark.parametrize(
    ("at", "parts"),
    [
        ("Mill Lane", ["2 places", "north of Ayton", "north of Beeby"]),
        ("Crown", ["node/5  50.002,10.001  Crown (pub, near High Street 2-6, 230 m north of Ayton)", "node/6"]),
        ("4 High Street, Beeby", ["in 'Beeby'", "High Street 2-6"]),
        ("Ayton, France", ["in 'France'"]),
        ("High Road", ["No place is called"]),
        ("Hihg Street 40", ["Similar names", "High Street 40"]),
        ("Clipped", ["No place is called"]),
        ("New York", ["No place is called", "New York Pizza"]),
        ("Mill", ["No place is called", "Mill Lane"]),
        (" , ", ["No place is called"]),
    ],
)
def test_no_guess_is_made_between_equals_or_from_a_part(valley, at, parts):
    message = refusal(valley, at)
    assert [part for part in parts if part not in message] == []


@pytest.mark.parametrize(
    ("at", "name", "kind"),
    [
        ("Senate Square", "Senaatintori", "square"),
        ("Rautatientori", "Rautatientori", "square"),
        ("Central Station", "Rautatientori", "station"),
        ("Alexandersgatan 52", "Aleksanterinkatu 52", "address"),
        ("Helsinki", "Helsinki", "city"),
        ("Toeoeloenlahdenkatu", "Töölönlahdenkatu", "street"),
    ],
)
def test_helsinki(helsinki, at, name, kind):
    spot = helsinki.locator.finder.find(at).spot
    assert (spot.name, spot.kind) == (name, kind)
    assert spot.position == where(helsinki, at)


def test_people_trips_and_followers_take_names(helsinki):
    people = [{"keywords": ["cafe"], "at": "Senate Square"}, {"keywords": ["park"], "at": "Aleksanterinkatu 52"}]
    joint = helsinki.search_group(people)
    assert [where(helsinki, person["at"]) for person in people] == list(joint.origins)
    assert "'Senate Square' is taken as Senaatintori" in joint.warnings[0]
    trip = helsinki.search(["cafe"], at="Kluuvi", end="Senate Square")
    assert trip.route.length == helsinki.search(["cafe"], at="Kluuvi", end=joint.origins[0]).route.length
    assert any("Senaatintori" in warning for warning in trip.warnings)
    assert helsinki.follow(["cafe"], at="Aleksanterinkatu 52").answer.origins[0] == joint.origins[1]


@pytest.mark.parametrize("way", ["file", "saved", "bare", "pickled"])
def test_a_tables_towns_and_addresses(files, tmp_path, way):
    engine = engine_of(files / "board.csv")
    if way in ("saved", "bare"):
        toolkit.save_index(engine.places, tmp_path / "board.recoskq", derived=way == "saved")
        engine = engine_of(tmp_path / "board.recoskq")
    elif way == "pickled":
        engine = engine_of(pickle.loads(pickle.dumps(engine.places)))
    assert where(engine, "Springfield, IL") == where(engine, "Springfield IL").expected == (39.81, -89.65)
    assert where(engine, "12 North Main Street, Springfield, MO 65801") == (37.2, -93.29)
    assert where(engine, "400 Lake Ave") == where(engine, "Lake Avenue").expected == (39.81, -89.65)
    assert "Springfield (town, MO" in refusal(engine, "Springfield")
    assert "no number 10 on Lake Avenue" in refusal(engine, "10 Lake Avenue")


@pytest.mark.parametrize(
    "columns",
    [
        {"CLASE-VIAL": "CALLE", "NOMBRE-VIA": "MAYOR", "NUM": "5", "LOCALIDAD": "TOLEDO"},
        {"addr:street": "Calle Mayor", "addr:housenumber": "5", "addr:city": "Toledo"},
        {"Dirección": "C/ Mayor, 5, 45001 Toledo"},
        {"address.streetAddress": "Calle Mayor 5", "address.addressLocality": "Toledo", "email address": "a@b.example"},
        {"num": "17", "address": "Calle Mayor 5", "town": "Toledo"},
        {"addr:street": "Plaza Vieja", "addr:housenumber": "1", "address": "Calle Mayor 5, Toledo"},
        {"address": "5 Calle Mayor\nToledo"},
    ],
)
def test_address_columns_by_their_titles(columns):
    engine = engine_of(recoskq.Places([(1, 1), (40, -4)], [["cafe"]] * 2, attributes=[{}, columns]))
    for at in ("Toledo", "Calle Mayor", "Mayor 5", "Calle Mayor, 5, Toledo"):
        assert where(engine, at) == (40, -4)


def test_a_street_of_common_words_and_a_town_of_one_place():
    attributes = [{"address": "287 North Ave", "city": "Windsor"}, {}]
    engine = engine_of(
        recoskq.Places([(40, -80), (45, -90)], [["cafe"]] * 2, names=["Inn", "Windsor"], attributes=attributes)
    )
    assert where(engine, "287 North Avenue") == (40, -80)
    assert "2 places" in refusal(engine, "Windsor")


def test_rdf_addresses_and_linked_towns(tmp_path):
    address = {"streetAddress": "3 quai du Général de Gaulle", "hasAddressCity": {"@id": "urn:t", "label": "Amboise"}}
    place = {"@type": "Cafe", "name": "Bigot", "isLocatedAt": {"address": address, "latitude": 47.4, "longitude": 0.98}}
    (tmp_path / "a.jsonld").write_text(json.dumps({"@context": {"@vocab": "http://schema.org/"}, **place}))
    engine = engine_of(tmp_path / "a.jsonld")
    assert where(engine, "Amboise") == where(engine, "3 Quai General de Gaulle, Amboise").expected == (47.4, 0.98)


def test_a_town_that_only_names_of_places_tell_of():
    names = [
        "Château d'Amboise",
        "Hôtel Amboise",
        "Caves d'Amboise",
        *["Hôtel du Parc", "Parc Nord", "Le Parc Sud"] * 4,
    ]
    positions = [(47.41, 0.98), (47.42, 0.98), (47.43, 0.98), *((48 + n / 5, 1) for n in range(12))]
    engine = engine_of(recoskq.Places(positions, [["cafe"]] * 15, names=names))
    assert where(engine, "Amboise") == (47.42, 0.98)
    assert "the middle of 3 places" in notes(engine, "Amboise")
    assert "No place is called" in refusal(engine, "Parc")


def test_a_town_that_the_data_cannot_check_is_let_pass(tmp_path):
    lines = [line for line in VALLEY.strip().splitlines() if "place=" not in line and "boundary" not in line]
    (tmp_path / "townless.opl").write_text("\n".join(lines) + "\n")
    engine = engine_of(tmp_path / "townless.opl")
    assert where(engine, "4 High St, Ayton") == (50.0012, 10.0005)
    assert "High Street 2-6" in notes(engine, "4 High St, Ayton")


def test_several_sources_pool_their_names(files, tmp_path, cli):
    (tmp_path / "own.csv").write_text(
        "name,keywords,lat,lon,address,town\nKiosk,cafe,50.0031,10.0015,7 Mill Ln,Ayton\n"
    )
    assert cli("build", files / "valley.opl", tmp_path / "own.csv", "--output", tmp_path / "both.recoskq")[0] == 0
    engine = engine_of(tmp_path / "both.recoskq")
    assert where(engine, "Ayton") == (50, 10)
    assert where(engine, "7 Mill Lane") == (50.0031, 10.0015)
    assert where(engine, "1 Mill Lane, Beeby") == (50.1031, 10.0001)


def test_addresses_follow_changes(files):
    engine = engine_of(files / "board.csv")
    with engine.changes() as changes:
        changes.remove("4")
        changes.add("5", ["cafe"], lat=39.9, lon=-89.0, attributes={"address": "1 Elm St", "city": "Decatur"})
    assert where(engine, "12 N Main St") == (39.8, -89.65)
    assert where(engine, "Springfield") == (39.81, -89.65)
    assert where(engine, "1 Elm Street, Decatur") == (39.9, -89.0)


def test_planar_places_are_joined_only_at_one_position():
    attributes = {"address": ["1 Elm St", "3 Elm St", "5 Elm St"], "town": ["Ayton"] * 3}
    places = recoskq.Places([(0, 0), (1, 0), (9, 0)], [["cafe"]] * 3, names="AAB", attributes=attributes, planar=True)
    engine = engine_of(places)
    assert where(engine, "Ayton") == where(engine, "3 Elm Street, Ayton").expected == (1, 0)
    assert "2 places" in refusal(engine, "A")


def test_completions_each_mean_one_position(valley):
    assert [(each.name, each.at) for each in valley.locator.complete("ay")] == [("Ayton", "Ayton")]
    lanes = valley.locator.complete("mill l")
    assert [each.about.rpartition(" ")[2] for each in lanes] == ["Ayton", "Beeby"]
    assert [where(valley, each.at) for each in lanes] == [(50.003, 10.001), (50.103, 10.001)]
    assert [each.at for each in valley.locator.complete("Crown, Bee")] == ["50.102,10.001"]
    assert valley.locator.complete("50.1, 10") == []


@pytest.fixture(scope="module")
def resort():
    known = {"wikidata": "Q1"}
    rows = [
        ("Casino", "shop=supermarket", {"brand": "Casino"}),
        ("Casino de Belle Plage", "amenity=casino", known),
        ("Sun Casino", "amenity=casino", {}),
        ("Portville - Belle Plage", "railway=station", {}),
        ("Portville - Belle Plage", "railway=subway_entrance", {}),
        ("Museum", "amenity=cafe", {}),
        ("Sea Museum", "tourism=museum", known),
        ("Car Museum", "tourism=museum", known),
        ("Miramar Belle Plage", "tourism=hotel", {}),
        ("Belle Plage Cathedral", "building=cathedral", known),
        ("Rose Park", "leisure=park", known),
        ("The Green", "leisure=park", known),
    ]
    names, terms, attributes = zip(*rows, strict=True)
    positions = [(43 + row / 100, 7) for row in range(len(rows))]
    return engine_of(recoskq.Places(positions, [[term] for term in terms], names=names, attributes=attributes))


@pytest.mark.parametrize(
    ("at", "kind"),
    [
        ("Casino", "casino"),
        ("the casino", "casino"),
        ("Casino supermarket", "supermarket"),
        ("Museum", "cafe"),
        ("Cathedral", "cathedral"),
        ("Portville station", "station"),
        ("Belle Plage train station", "station"),
        ("Gare de Portville", "station"),
        ("Hotel Miramar", "hotel"),
    ],
)
def test_a_word_of_the_text_may_be_the_places_kind(resort, at, kind):
    assert resort.locator.finder.find(at).spot.kind == kind


def test_a_kind_is_no_reason_for_a_silent_or_a_loose_guess(resort):
    assert "taken as Casino de Belle Plage" in notes(resort, "Casino")
    assert "It could also be Casino (supermarket" in notes(resort, "Casino")
    for at in ("Belle Plage hotel", "Otherville station", "hotel", "park"):
        assert "No place is called" in refusal(resort, at)
