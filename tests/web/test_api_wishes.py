"""Wishes and costs over HTTP."""

import re

import pytest

from recoskq.query.declaration import options_in
from recoskq.query.options import GroupOptions, Options, Position
from recoskq.query.wish import Wish
from schemas import fields_in
from serving import client_of
from street import BAD_WISHES, WISHES, ids_in, street_engine

HERE = {"x": 0, "y": 0}
ENDPOINTS = ("search", "group", "batch")


@pytest.fixture(scope="module")
def client():
    with client_of(street_engine()) as client:
        yield client


def ask(client, endpoint, keywords, **options):
    """The answer to one query, or else its error as text."""
    asker = {"keywords": keywords, **HERE}
    body = {"search": asker | options, "group": {"people": [asker], **options}, "batch": {"queries": [asker | options]}}
    reply = client.post(f"/api/{endpoint}", json=body[endpoint])
    if reply.status_code != 200:
        assert reply.status_code in (400, 422)
        return str(reply.json()["detail"])
    answer = reply.json()["results"][0] if endpoint == "batch" else reply.json()
    return str(answer["error"]) if answer["status"] == "error" else answer


@pytest.mark.parametrize("endpoint", ENDPOINTS)
@pytest.mark.parametrize(("wishes", "text", "options", "expected"), WISHES)
def test_wishes_are_served_and_the_query_can_be_sent_back(client, endpoint, wishes, text, options, expected):
    answer = ask(client, endpoint, wishes, **options)
    assert ids_in(answer) == expected
    assert ask(client, endpoint, **answer["query"]) == answer


def test_conditions_in_one_text_hold_and_count_against_the_limit(client):
    assert ids_in(ask(client, "search", ["cafe"], where=["dogs=yes,price>5"])) == ["c3"]
    assert "at most 8, not 9" in ask(client, "search", ["cafe"], where=[",".join(f"{key}=1" for key in "abcdefghi")])


def test_a_query_with_every_kind_of_option_can_be_sent_back(client):
    options = {"cost": "type4:phi1=1", "weights": [1, 2, 0], "top": 2, "radius": 9, "area": [0, -1, 9, 1]}
    options |= {"where": ["rating>=3", "rating!=5"], "open_at": "2027-01-02T19:30", "time_limit": 1, "exclude": ["m1"]}
    answer = ask(client, "search", ["museum"], **options)
    assert (ids_in(answer), answer["query"].keys()) == (["m2"], {"keywords", *options})
    assert ask(client, "search", **answer["query"]) == answer


@pytest.mark.parametrize("endpoint", ENDPOINTS)
@pytest.mark.parametrize(("wish", "text", "message"), BAD_WISHES)
def test_a_bad_wish_is_named(client, endpoint, wish, text, message):
    assert re.search(message, ask(client, endpoint, [wish]))


@pytest.mark.parametrize("endpoint", ENDPOINTS)
def test_a_cost_in_a_file_is_refused_and_never_run(client, endpoint, tmp_path):
    file, mark = tmp_path / "mine.py", tmp_path / "ran"
    file.write_text(f"open({str(mark)!r}, 'w').close()\ndef price(distances, between, gaps):\n    return 0.0\n")
    assert re.search("There is no cost.*type1", ask(client, endpoint, ["cafe"], cost=f"{file}:price"))
    assert "must be a number" in ask(client, endpoint, ["cafe"], cost=f"type4:phi1={file}:price")
    assert not mark.exists()


@pytest.mark.parametrize(
    ("shape", "kinds"), [("Search", [Options, Position]), ("Group", [Options, GroupOptions]), ("Wish", [Wish])]
)
def test_every_option_is_described(client, shape, kinds):
    fields = client.get("/openapi.json").json()["components"]["schemas"][shape]["properties"]
    for option in (option for kind in kinds for option in options_in(kind).values()):
        assert fields[option.name]["description"].startswith(option.help)


def test_every_field_of_every_request_is_described(client):
    document = client.get("/openapi.json").json()
    operations = [operation for path in document["paths"].values() for operation in path.values()]
    fields = dict(fields_in([each.get("requestBody") for each in operations], document))
    fields |= {each["name"]: each for operation in operations for each in operation.get("parameters", ())}
    assert {"Search.keywords", "Wish.count", "Person.name", "Polygon.type", "Add.terms", "south"} <= fields.keys()
    assert [name for name, field in fields.items() if not field.get("description")] == []


@pytest.mark.parametrize("endpoint", ENDPOINTS)
def test_one_text_stands_for_a_list_of_one(client, endpoint):
    query = ask(client, endpoint, ["museum", {"keyword": "cafe", "after": "museum"}], where="rating>=3")["query"]
    assert (query["keywords"][1]["after"], query["where"]) == (["museum"], {"rating": ">=3"})


@pytest.mark.parametrize("endpoint", ENDPOINTS)
def test_an_unknown_field_of_a_wish_is_told_the_right_ones(client, endpoint):
    refusal = ask(client, endpoint, [{"keyword": "cafe", "number": 2}])
    assert re.search(r"keywords\[0\]\.number'\. Choose from: where, .* count, .* keyword\.$", refusal)


@pytest.mark.parametrize("endpoint", ENDPOINTS)
def test_a_trip_is_planned_and_its_query_can_be_sent_back(client, endpoint):
    answer = ask(client, endpoint, [{"keyword": "cafe", "stay": 15}], end=[0, 0], depart="2027-01-05T12:00")
    assert (answer["route"]["timetable"][0]["stay"], answer["route"]["end"]["position"]) == (15, [0, 0])
    assert ask(client, endpoint, **answer["query"]) == answer
    assert "no wish has that keyword" in ask(client, endpoint, [{"keyword": "cafe", "after": ["zoo"]}])
