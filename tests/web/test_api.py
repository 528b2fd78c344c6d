import json
import re
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import recoskq
from conftest import planar_engine
from recoskq import toolkit
from serving import HERE, client_of, town

TOKEN = "correct-horse-battery-staple"
AUTHORISED = {"Authorization": f"Bearer {TOKEN}"}
SUSHI = {"keywords": ["sushi", "park"], **HERE}
SQUARE = [[[24.94, 60.165], [24.95, 60.165], [24.95, 60.175], [24.94, 60.175], [24.94, 60.165]]]


@pytest.fixture(scope="module")
def blocks(helsinki):
    return recoskq.Engine(helsinki.places, similarity="exact", distance="manhattan")


@pytest.fixture(scope="module")
def client(helsinki, blocks):
    with client_of({"default": helsinki, "blocks": blocks}) as client:
        yield client


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"top": 3, "diverse": True, "weights": [1, 2, 0], "cost": "type2", "scale": 300},
        {"where": {"wheelchair": ["yes", "limited"]}, "radius": 900, "open_at": "2027-01-02T19:30"},
        {"area": [60.165, 24.94, 60.175, 24.95], "exclude": ["Itamae Sushi"], "exclude_terms": ["fast food"]},
        {"area": {"type": "Feature", "properties": {}, "geometry": {"type": "Polygon", "coordinates": SQUARE}}},
        {"area": {"type": "MultiPolygon", "coordinates": [SQUARE]}},
    ],
)
def test_a_search_gives_the_engines_answer(client, helsinki, options):
    assert client.post("/api/search", json=SUSHI | options).json() == helsinki.search(**SUSHI, **options).to_dict()


def test_a_search_of_many_keywords_gives_the_engines_answer(client, helsinki):
    query = {"keywords": list(helsinki.places.info(22)["commonest_terms"]), **HERE}
    assert client.post("/api/search", json=query).json() == helsinki.search(**query).to_dict()


def test_a_backend_is_chosen_by_its_name(client, blocks, helsinki):
    cost = client.post("/api/search", json=SUSHI | {"backend": "blocks"}).json()["cost"]
    assert cost == blocks.search(**SUSHI).cost != helsinki.search(**SUSHI).cost
    assert client.get("/api/info").json()["backends"]["blocks"]["distance"] == "manhattan"


def test_formats_and_one_alternative(client, helsinki):
    answer, query = helsinki.search(**SUSHI, top=2), SUSHI | {"top": 2}
    assert client.post("/api/search", json=query | {"format": "csv"}).text == answer.to_csv()
    gpx = client.post("/api/search", json=query | {"format": "gpx", "alternative": 1})
    assert (gpx.headers["content-type"], gpx.text) == ("application/gpx+xml", answer.alternatives[0].to_gpx())
    assert client.post("/api/search", json=query | {"alternative": 2}).status_code == 422


def test_a_group(client, helsinki):
    people = [{"name": "Ana", **SUSHI}, {"keywords": "cafe", "at": "60.175,24.95"}]
    query = {"people": people, "aggregate": "mean", "at_least": 1}
    assert client.post("/api/group", json=query).json() == helsinki.search_group(**query).to_dict()


def test_a_batch_keeps_its_order_and_reports_bad_rows_in_place(client, helsinki):
    rows = [{"id": "a", **SUSHI}, {"id": 2, "keywords": "cafe"}, {"id": "c", **SUSHI, "top": 0}, 7, {"id": [], **SUSHI}]
    results = client.post("/api/batch", json={"queries": [*rows, SUSHI]}).json()["results"]
    assert [row["id"] for row in results] == ["a", 2, "c", None, None, None]
    assert [row["status"] for row in results] == ["optimal", *["error"] * 4, "optimal"]
    assert results[0] == {"id": "a", **helsinki.search(**SUSHI).to_dict()}
    assert "position" in results[1]["error"]
    assert results[2]["error"] == "top=0 must be at least 1."


def test_similarity_and_health(client):
    def score(keyword, term):
        return client.post("/api/similarity", json={"keyword": keyword, "term": term}).json()["similarity"]

    assert (score("Ice cream", "amenity=ice_cream"), score("vet", "dentist")) == (1, 0)
    assert client.get("/api/health").json() == {"status": "ok", "version": 0}


def test_completions_are_commonest_first_and_by_any_word():
    engine = planar_engine((0, 0, "ice_cream"), (1, 0, "Crêpe"), (2, 0, "craft"), (3, 0, "craft"), (4, 0, "park"))
    with client_of(engine) as client:
        assert client.get("/api/complete?text=CR").json()["completions"] == ["craft", "Crêpe", "ice cream"]
        assert client.get("/api/complete?text=ice c").json()["completions"] == ["ice cream"]
        assert client.get("/api/complete?text=z").json()["completions"] == []


def test_a_backdrop_is_thinned_only_where_places_are_many():
    positions = np.random.default_rng(0).random((200_000, 2)) * (1000, 500)
    engine = recoskq.Engine(recoskq.Places(positions, [["a"]] * len(positions), planar=True), similarity="exact")
    with client_of(engine) as client:
        whole = client.get("/api/backdrop?west=0&east=1000&south=0&north=500").json()
        corner = client.get("/api/backdrop?west=10&east=30&south=0&north=50").json()
    assert 1_000 < len(whole["places"]) <= 3_000
    assert corner["places"] == [[x, y] for x, y in positions.tolist() if 10 <= x <= 30 and y <= 50]


def test_a_backdrop_with_no_streets_names_the_places_that_there_are_now(client):
    box = "/api/backdrop?south=60&north=61&west=24&east=25"
    assert client.get(box).json()["names"] == []
    names = ["Gone", "", *(f"Cafe {number}" for number in range(20))]
    engine = recoskq.Engine(recoskq.Places([(60.5, 24.5)] * 22, [["a"]] * 22, names=names), similarity="exact")
    with engine.changes() as changes:
        changes.remove("1")
    with client_of(engine) as changed:
        shown = changed.get(box).json()
    assert shown["places"] == [[60.5, 24.5]] * 21
    assert shown["names"] == [{"name": name, "position": [60.5, 24.5]} for name in names[2:]]
    assert '"Gone"' not in engine.search(["a"], lat=60.5, lon=24.5).to_html()


def test_a_backdrop_crosses_the_antimeridian():
    places = recoskq.Places([(0, 179.5), (0, -179.5), (0, 0)], [["a"]] * 3)
    with client_of(recoskq.Engine(places, similarity="exact")) as client:
        found = client.get("/api/backdrop?south=-1&north=1&west=179&east=181").json()["places"]
    assert found == [[0, 179.5], [0, 180.5]]


@pytest.mark.parametrize(
    ("fields", "named"),
    [
        ('"top": 21', "top=21 must be at most 20."),
        ('"keyword": "cafe"', "There is no field 'keyword'. Choose from: at, lat, lon, x, y, keywords, "),
        ('"where": {"fee": ["no", 0]}', "where.fee[1]=0 must be text."),
        ('"area": {"type": "Polygon"}', "The field 'area.coordinates' is missing."),
        ('"format": "/a/b"', "format='/a/b' must be 'json', 'geojson', 'gpx', 'csv' or 'ics'."),
        ('"time_limit": 5.5', "limit of 5 s"),
        ('"lat": NaN', "lat"),
        ('"lon": -Infinity', "lon"),
        ('"lat": 1e999', "lat"),
        ('"lat": 91', "position"),
        ('"lat": true', "lat"),
        (f'"scale": {10**400}', "scale"),
        ('"weights": [1, NaN, 1]', "weights[1]=nan must be a finite number."),
        ('"weights": [0, 0, 0]', "weights"),
        ('"keywords": ["\\ud800"]', "not valid JSON"),
        ('"keywords": "\\udfff cafe"', "not valid JSON"),
        ('"\\ud800": 1', "not valid JSON"),
        ('"where": {"\\ud800": "yes"}', "not valid JSON"),
        (f'"keywords": {json.dumps(["cafe"] * 33)}', "32"),
        (f'"keywords": "{"cafe " * 300}"', "at most 1,000 characters"),
        ('"keywords": ["\\u0000"]', "keywords"),
        ('"open_at": "soon"', "open_at"),
        ('"area": {"type": "Polygon", "coordinates": [[[0, 0], [1, 1], [1, 0], [0, 1]]]}', "Self-intersection"),
        ('"backend": "wordnet"', "Choose from: default, blocks"),
        ('"similarity": "exact"', "similarity"),
        ('"plugins": []', "plugins"),
    ],
    ids=lambda value: value[:24],
)
def test_a_faulty_field_is_named(client, fields, named):
    body = f"{json.dumps(SUSHI)[:-1]}, {fields}}}"
    response = client.post("/api/search", content=body, headers={"Content-Type": "application/json"})
    assert response.status_code == 422
    assert named in response.json()["detail"]


@pytest.mark.parametrize("body", [b"", b"{", b"\xff\xfe\x00", b"[" * 100_000, b"1" * 5_000, b"null"], ids=len)
@pytest.mark.parametrize(("media", "status"), [("application/json; charset=utf-8", 422), ("text/plain", 415)])
def test_a_faulty_body_is_refused(client, body, media, status):
    assert client.post("/api/search", content=body, headers={"Content-Type": media}).status_code == status


def test_a_large_body_is_refused_whether_or_not_it_tells_its_size(client):
    body, headers = b" " * 300_000 + json.dumps(SUSHI).encode(), {"Content-Type": "application/json"}
    for content in (body, iter([body[:200_000], body[200_000:]])):
        assert client.post("/api/search", content=content, headers=headers).status_code == 413


def test_no_field_can_name_a_file(client, helsinki, tmp_path):
    area, program, trace = tmp_path / "area.json", tmp_path / "part.py", tmp_path / "ran"
    area.write_text(json.dumps({"type": "Polygon", "coordinates": SQUARE}))
    program.write_text(f"open({str(trace)!r}, 'w').close()\ndef part(a, b): return 1")
    assert helsinki.search(**SUSHI, area=str(area)).matches
    for field in ("area", "backend", "cost", "at", "similarity", "distance", "data"):
        for value in (str(area), f"{program}:part"):
            assert client.post("/api/search", json=SUSHI | {field: value}).status_code == 422
    assert not trace.exists()


def test_errors_tell_no_folder_of_the_server(caplog):
    def similarity(keyword, label):
        if keyword == "declined":
            raise recoskq.PartError("Cannot read '/srv/private files/model.bin'. Try node/12.")
        if keyword == "crashed":
            raise FileNotFoundError("secret")
        return float(keyword == label)

    with client_of(planar_engine((0, 0, "a"), similarity=similarity)) as client:
        declined, crashed = (
            client.post("/api/search", json={"keywords": [word], "x": 0, "y": 0}) for word in ("declined", "crashed")
        )
    assert (declined.status_code, declined.json()) == (422, {"detail": "Cannot read 'model.bin'. Try node/12."})
    assert crashed.status_code == 500
    assert "secret" not in crashed.text


def test_only_known_host_names_are_answered(client, helsinki):
    def status(client, host):
        return client.get("/api/health", headers={"Host": host}).status_code

    assert [status(client, host) for host in ("localhost:8000", "127.0.0.1", "[::1]:80")] == [200] * 3
    assert [status(client, host) for host in ("maps.example", "127.0.0.1.example", "[", "")] == [400] * 4
    with client_of(helsinki, allow_host=["Maps.example"]) as named:
        assert [status(named, host) for host in ("maps.example:443", "other.example")] == [200, 400]


def test_other_sites_are_let_in_only_by_the_operator(client, helsinki):
    def allowed(client, origin):
        headers = {"Origin": origin, "Access-Control-Request-Method": "POST"}
        return client.options("/api/search", headers=headers).headers.get("access-control-allow-origin")

    assert allowed(client, "https://site.example") is None
    assert "default-src 'none'; script-src 'self';" in client.get("/").headers["content-security-policy"]
    with client_of(helsinki, allow_origin=["https://site.example"]) as opened:
        assert allowed(opened, "https://site.example") == "https://site.example"
        assert allowed(opened, "https://other.example") is None


def found(client, keyword, backend):
    answer = client.post("/api/search", json={"keywords": [keyword], **HERE, "backend": backend}).json()
    return [match["place"]["id"] for match in answer["matches"]]


def test_changes_need_the_token_and_reach_every_backend(client, tmp_path):
    changes = [
        {"action": "add", "id": "new", "terms": ["zoo"], "name": "Zoo", **HERE},
        {"action": "remove", "id": "1"},
        {"action": "retag", "id": "2", "terms": ["garden"]},
        {"action": "move", "id": "3", **HERE},
    ]
    assert client.post("/api/changes", json={"changes": changes}, headers=AUTHORISED).status_code == 403
    places, index = town(), tmp_path / "town.recoskq"
    engines = {name: recoskq.Engine(places, similarity="exact", index=name) for name in ("irtree", "rtree")}
    with client_of(engines, token=TOKEN, save=index) as client:
        for header in (b"", f"Bearer {TOKEN}x".encode(), "Bearer é".encode("latin-1"), TOKEN.encode()):
            refused = client.post("/api/changes", json={"changes": changes}, headers={"Authorization": header})
            assert refused.status_code == 401
        faulty = {"changes": [*changes, {"action": "remove", "id": "none"}]}
        assert client.post("/api/changes", json=faulty, headers=AUTHORISED).status_code == 422
        assert [found(client, "cafe", name) for name in engines] == [["1"], ["1"]]
        made = client.post("/api/changes", json={"changes": changes}, headers=AUTHORISED)
        assert made.json() == {"version": 1, "saved": True}
        for name in engines:
            assert [found(client, word, name) for word in ("zoo", "cafe", "garden")] == [["new"], ["4"], ["2"]]
        assert client.get("/api/complete?text=zo").json()["completions"] == ["zoo"]
        assert client.get("/api/complete?text=park").json()["completions"] == []
        facts = client.get("/api/info").json()
        assert (facts["places"], facts["extent"]) == (4, engines["irtree"].places.extent.tolist())
    assert {place.id: place.lat for place in toolkit.open_index(index)}["3"] == HERE["lat"]


def test_a_joined_place_answers_to_its_further_id(tmp_path):
    sheet = recoskq.Places([(60.1720, 24.9360)], [["cafe"]], ids=["board-1"], names=["Far Café"])
    engine = recoskq.Engine(recoskq.load(town(), sheet), similarity="exact")

    def first(keyword, **options):
        answer = client.post("/api/search", json={"keywords": [keyword], "at": "board-1", **options}).json()
        return answer["matches"][0]["place"]["id"]

    with client_of({"exact": engine}, token=TOKEN, save=tmp_path / "saved") as client:
        assert first("cafe") == first({"keyword": "cafe", "place": "board-1"}, at="source1:1") == "source1:4"
        assert first("cafe", exclude=["board-1"]) == "source1:1"
        changes = [{"action": "retag", "id": "board-1", "terms": ["bar"]}]
        assert client.post("/api/changes", json={"changes": changes}, headers=AUTHORISED).status_code == 200
        assert first("bar") == "source1:4"
    assert recoskq.Engine(tmp_path / "saved", similarity="exact").search(["bar"], at="board-1").cost == 0


def test_a_street_is_changed_in_the_backends_that_follow_streets(helsinki, tmp_path):
    def walking(places):
        return recoskq.Engine(places, similarity="exact", distance="network")

    def change(*steps):
        return client.post("/api/changes", json={"changes": steps}, headers=AUTHORISED)

    steps = [{"action": "reweight_street", "street": "Kaivokatu", "factor": 3}]
    steps.append({"action": "close_street", "street": "Mannerheimintie"})
    engines = {"walk": walking(helsinki.places), "line": recoskq.Engine(helsinki.places, similarity="exact")}
    (tmp_path / "other.csv").write_text("lat1,lon1,lat2,lon2\n60.17,24.94,60.17,24.95\n")
    other = recoskq.Engine(helsinki.places, similarity="exact", distance=f"network:file={tmp_path / 'other.csv'}")
    before = engines["walk"].search(**SUSHI).cost
    with client_of(engines | {"other": other}, token=TOKEN, save=tmp_path / "saved") as client:
        assert change(*steps, {"action": "close_street", "street": "Nowhere"}).status_code == 422
        assert change(*steps).json() == {"version": 1, "saved": True}
        after = client.post("/api/search", json=SUSHI).json()["cost"]
        assert list(client.get("/api/info").json()["backends"]) == ["walk", "line", "other"]
    assert before < after == walking(tmp_path / "saved").search(**SUSHI).cost
    with client_of(dict(reversed(engines.items())), token=TOKEN) as client:
        assert "has no streets to change" in change(*steps).json()["detail"]


def test_the_openapi_document_has_the_fields_of_an_answer(client):
    shapes, answer = (
        client.get("/openapi.json").json()["components"]["schemas"],
        client.post("/api/search", json=SUSHI | {"end": "start"}).json(),
    )
    route = answer["route"]
    samples = {"Answer": answer, "Match": answer["matches"][0], "Route": route, "Leg": route["legs"][0]}
    samples |= {"StopTimes": route["timetable"][0], "End": route["end"]}
    for name, sample in samples.items():
        assert shapes[name]["properties"].keys() == sample.keys()


def test_every_field_of_a_reply_is_described(client):
    document = client.get("/openapi.json").json()
    pending, shapes = [call["responses"] for path in document["paths"].values() for call in path.values()], {}
    while pending:
        for name in set(re.findall(r"schemas/([\w-]+)", str(pending.pop()))) - shapes.keys():
            shapes[name] = document["components"]["schemas"][name]
            pending.append(shapes[name])
    fields = {(name, key): about for name, shape in shapes.items() for key, about in shape["properties"].items()}
    assert [field for field, about in fields.items() if not about.get("description")] == []
    assert fields["Match", "similarity"]["description"] == "The score of the match, from 0 to 1."


def test_a_backend_that_fails_a_change_is_withdrawn():
    class Frail:
        def prepare(self, places):
            assert "zoo" not in places.vocabulary.terms
            return self

        def score(self, keyword, at_least):
            return [0], [1.0]

    engines = {"sound": recoskq.Engine(town(), similarity="exact"), "frail": recoskq.Engine(town(), similarity=Frail())}
    with client_of(engines, token=TOKEN) as client:
        changes = [{"action": "add", "id": "new", "terms": ["zoo"], **HERE}]
        assert client.post("/api/changes", json={"changes": changes}, headers=AUTHORISED).status_code == 200
        assert list(client.get("/api/info").json()["backends"]) == ["sound"]


class Stubborn:
    """With two keywords, it works until its time is up or it is released."""

    def __init__(self):
        self.released = threading.Event()

    def solve(self, problem):
        while problem.keywords == 2 and not problem.is_late() and not self.released.is_set():
            self.released.wait(problem.seconds_left())
        group = [int(problem.candidates(number)[0]) for number in range(problem.keywords)]
        return recoskq.Solution([group], optimal=problem.keywords != 2 or self.released.is_set())


def test_hard_searches_stall_no_other_and_too_many_are_refused():
    solver = Stubborn()
    engine = planar_engine((0, 0, "a"), (1, 1, "b"), solver=solver)
    with client_of(engine, max_time=60) as client, ThreadPoolExecutor(24) as pool:

        def ask(*keywords):
            return client.post("/api/search", json={"keywords": keywords, "x": 0, "y": 0, "time_limit": 60})

        hard = [pool.submit(ask, "a", "b") for _ in range(24)]
        try:
            while sum(each.done() for each in hard) < 20:
                assert ask("a").json()["status"] == "optimal"
            assert ask("a").json()["status"] == "optimal"
            assert sum(each.done() for each in hard) == 20
        finally:
            solver.released.set()
        responses = [each.result() for each in hard]
    assert [each.json()["status"] for each in responses if each.status_code == 200] == ["optimal"] * 4
    assert [each.headers["Retry-After"] for each in responses if each.status_code == 503] == ["1"] * 20


def test_a_repeated_search_that_proves_hard_still_gets_its_whole_time():
    positions = np.random.default_rng(0).random((30_000, 2)).tolist()
    engine = planar_engine(*((*position, "abcdef"[row % 6]) for row, position in enumerate(positions)))
    query = {"keywords": list("abcdef"), "x": 0, "y": 0, "weights": [0, 1, 0], "top": 5}
    assert engine.search(**query, time_limit=0.001).status == "approximate"
    with client_of(engine) as client:
        for _ in range(2):
            assert client.post("/api/search", json=query).json() == engine.search(**query).to_dict()


@pytest.mark.slow
def test_schemathesis_finds_no_server_error_and_no_undocumented_reply():
    schemathesis = pytest.importorskip("schemathesis")
    from hypothesis import HealthCheck, given, settings
    from schemathesis.checks import not_a_server_error
    from schemathesis.specs.openapi.checks import response_schema_conformance, status_code_conformance

    checks = [not_a_server_error, status_code_conformance, response_schema_conformance]
    with client_of(recoskq.Engine(town(), similarity="exact"), token=TOKEN) as client:
        schema = schemathesis.openapi.from_url(f"{client.base_url}/openapi.json")
        operations = [result.ok() for result in schema.get_all_operations()]
        assert len(operations) == 13
        for operation in operations:
            for mode in schemathesis.GenerationMode if operation.body or operation.query else ():

                @settings(max_examples=12, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
                @given(case=operation.as_strategy(generation_mode=mode))
                def holds(case):
                    case.call_and_validate(headers=AUTHORISED, checks=checks)

                holds()
        # Generated requests seldom match a place.
        people = [{"keywords": ["cafe", "zoo"], **HERE}] * 2
        for path, body in {
            "search": people[0] | {"top": 2},
            "group": {"people": people},
            "batch": {"queries": [*people, 1]},
        }.items():
            case = schema[f"/api/{path}"]["POST"].Case(body=body, media_type="application/json")
            assert '"optimal"' in case.call_and_validate(checks=checks).text
