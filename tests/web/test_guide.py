"""What the server tells the page: cards, hours, names of kinds, completions, and errors that carry data."""

import datetime
from pathlib import Path

import pytest

import recoskq
from recoskq.maps.cards import card_of, hours_at
from recoskq.maps.kinds import kind_names
from serving import HERE, client_of, served

FOLDER = Path(__file__).parent


@pytest.fixture(scope="module")
def loire():
    engine = recoskq.Engine(FOLDER / "loire.ttl", similarity=f"ontology:file={FOLDER / 'loire-kinds.ttl'}")
    with client_of(engine) as client:
        yield client


def place_with(attributes):
    return recoskq.Places([(60.17, 24.94)], [["cafe"]], attributes=[attributes])[0]


@pytest.mark.parametrize(
    ("attributes", "fact", "expected"),
    [
        ({"contact:website": "www.example.org"}, "website", "https://www.example.org"),
        ({"URL": "http://example.org/a?b=c; http://example.org/d"}, "website", "http://example.org/a?b=c"),
        ({"website": "javascript://example.org/%0aalert(1)"}, "website", None),
        ({"website": "ask at the door"}, "website", None),
        ({"level": "1", "addr:floor": "2"}, "floor", "2"),
        ({"Wheelchair Accessible": "TRUE"}, "wheelchair", "yes"),
        ({"address": "2 rue Haute, 37400 Amboise", "city": "Amboise"}, "address", "2 rue Haute, 37400 Amboise"),
    ],
)
def test_a_card_finds_its_facts_under_any_title(attributes, fact, expected):
    assert card_of(place_with(attributes))[fact] == expected


@pytest.mark.parametrize(
    ("text", "hour", "spans", "state"),
    [
        ("10:00-12:00,14:00-18:00", 13, [[600, 720], [840, 1080]], "closed"),
        ("20:00-02:00", 12, [[1200, 1560]], "closed"),
        ("20:00-02:00", 1, [[0, 120], [1200, 1560]], "open"),
        ("Tu 18:00-24:00", 19, [[1080, 1440]], "open"),
        ("24/7", 3, [[0, 1440]], "open"),
        ("Mo 10:00-18:00", 12, [], "closed"),
    ],
)
def test_the_hours_of_a_tuesday(text, hour, spans, state):
    time = datetime.datetime(2027, 1, 5, hour)
    assert hours_at(place_with({"opening_hours": text}), time) == {"day": "2027-01-05", "open": spans, "state": state}
    assert hours_at(place_with({}), time) is None


def test_a_kind_is_named_only_by_the_concept_that_it_is():
    assert kind_names("tourism=museum")["fr"] == kind_names("http://schema.org/Museum")["fr"] == "musée"
    # "Excavation" is only a search term for museums.
    assert kind_names("Excavation") == {"": "Excavation"}
    assert kind_names("https://example.org/kinds#BalloonField") == {"": "balloon field"}


@pytest.mark.parametrize(
    ("text", "language", "replaces", "first"),
    [
        ("un musée et un châ", "fr", "châ", "Château"),
        ("pigeon", "fr", "pigeon", "Pigeonnier"),
        ("a pigeon", "en", "pigeon", "Pigeon loft"),
        ("chât", "en", "chât", "Château"),
        ("près de l'hô", "fr", "hô", "Hôtel"),
        ("un site de loi", "fr", "site de loi", "Site de loisirs"),
        ("a pigeon ", "en", "pigeon ", "Pigeon loft"),
        ("un musée ", "fr", "", None),
        ("site de, ", "fr", "", None),
    ],
)
def test_the_end_of_a_sentence_is_completed_in_the_datas_languages(loire, text, language, replaces, first):
    reply = loire.get("/api/complete", params={"text": text, "language": language, "sentence": True}).json()
    assert (reply["replaces"], next(iter(reply["completions"]), None)) == (replaces, first)


def test_refusals_carry_their_choices_and_ids(loire):
    name, here = "Le Relais du Pont", {"keywords": ["musée"], "at": "47.41,0.98"}
    replies = [
        loire.get("/api/position", params={"at": name}),
        loire.post("/api/search", json=here | {"end": name}),
        loire.post("/api/group", json={"people": [here, here | {"at": name}]}),
    ]
    for reply in replies:
        assert reply.status_code == 422
        assert {choice["at"] for choice in reply.json()["choices"]} == {"47.415,0.981", "47.17,0.24"}
    pinned = here | {"keywords": [{"keyword": "musée", "place": "lost"}]}
    assert loire.post("/api/guide", json={"people": [pinned]}).json()["gone"] == ["lost"]


def test_a_parsed_sentence_is_the_query_that_a_search_answers(helsinki):
    sentence = "two museums and sushi, open now"
    with client_of(helsinki) as client:
        query = client.post("/api/parse", json={"sentence": sentence}).json()["query"]
        assert query == {"keywords": helsinki.parse(sentence).to_dict()["keywords"], "open_at": "now"}
        assert client.post("/api/search", json=query | HERE).status_code == 200


def test_a_query_that_names_hundreds_of_chains_can_be_sent_back():
    names = [f"Chain {number // 3}" for number in range(600)] + ["Own"]
    places = recoskq.Places([(60.17 + number / 1e5, 24.94) for number in range(601)], [["cafe"]] * 601, names=names)
    with client_of(recoskq.Engine(places, similarity="exact")) as client:
        wishes = client.post("/api/parse", json={"sentence": "a cafe, but no chains"}).json()["query"]["keywords"]
        answer = client.post("/api/guide", json={"people": [{"keywords": wishes, **HERE}]}).json()
        assert [match["place"]["name"] for match in answer["matches"]] == ["Own"]
        refusal = client.post("/api/search", json={"keywords": wishes * 16, **HERE}).json()
        assert "excludes 3,200 places" in refusal["detail"]


@pytest.mark.slow
def test_the_command_gives_the_page_the_datas_streets_and_leaves_the_api_its_default():
    with served("--data", "helsinki", "--similarity", "exact") as (_, client):
        info = client.get("/api/info").json()
    distances = {name: parts["distance"] for name, parts in info["backends"].items()}
    assert (distances, info["page_backend"]) == ({"default": "haversine", "streets": "network"}, "streets")
