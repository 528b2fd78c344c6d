"""The comparison as a participant's browser meets it."""

import json
import re
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing, contextmanager

import pytest

from judged_town import serving, write_study
from recoskq import DataError, judgments
from recoskq.judgments.experiment import read_experiment
from recoskq.judgments.sittings import open_store
from serving import client_of_process, httpx

ONE, OTHER = "1" * 32, "2" * 32


@pytest.fixture
def study(tmp_path):
    return write_study(tmp_path, queries=12)


@contextmanager
def client_for(study, each=3):
    with (
        serving(study, study.with_name("judged.sqlite"), each) as url,
        httpx.Client(base_url=url, trust_env=False, timeout=60) as client,
    ):
        yield client


def ask(client, token):
    return client.post("/api/next", json={"token": token}).json()


def verdict(token, trial, choice="a"):
    stop = trial["a"]["stops"][0]
    ratings = [{"wish": stop["wishes"][0], "place": stop["id"], "grade": 2}]
    return {"token": token, "number": trial["number"], "choice": choice, "ratings": ratings, "seconds": 4.25}


def sit(client, token, choice="a"):
    """Judge all that is offered. Returns the trials."""
    trials, reply = [], ask(client, token)
    while trial := reply["trial"]:
        trials.append(trial)
        reply = client.post("/api/judge", json=verdict(token, trial, choice)).json()
    return trials


def analysis_of(study):
    return judgments.analyse(study.with_name("judged.sqlite"))


def test_the_choice_goes_to_the_group_that_was_shown_on_that_side(study):
    with client_for(study, each=30) as client:
        trials = sit(client, ONE, "b")
    choices = analysis_of(study).choices
    assert [(each.first if each.share == 1 else each.second).shown for each in choices] == [
        each["b"] for each in trials
    ]
    assert {each.first_on_left for each in choices} == {True, False}
    assert len({each.pair for each in choices}) == 30


def test_a_participant_gets_new_queries_first_and_the_next_one_the_same_pairs(study):
    with client_for(study, each=8) as client:
        for token in (ONE, OTHER, "3" * 32):
            sit(client, token)
    first, second, third = ([each for each in analysis_of(study).choices if each.participant == n] for n in (1, 2, 3))
    assert len({each.query for each in first}) == 8
    assert [each.pair for each in first] == [each.pair for each in second]
    assert not {each.pair for each in first} & {each.pair for each in third}


def test_nothing_that_is_sent_reveals_the_configuration(study):
    with client_for(study, each=10) as client:
        trials = sit(client, ONE)
        sent = json.dumps([trials, client.get("/api/study").json()]) + client.get("/").text
        assert client.get("/openapi.json").status_code == client.get("/api/info").status_code == 404
    assert not re.search("zeta|by_stars|type1|weights|similarity|cost", sent)
    assert {key for trial in trials for key in trial} == {"number", "wishes", "position", "a", "b"}
    groups = [trial[side] for trial in trials for side in "ab"]
    assert {key for group in groups for key in group} == {"stops", "ways", "length", "unserved"}
    stops = [stop for group in groups for stop in group["stops"]]
    assert {key for stop in stops for key in stop} == {"id", "name", "kinds", "description", "position", "wishes"}


def test_a_reload_shows_the_same_trial_and_a_retry_counts_once(study):
    with client_for(study) as client:
        trial = ask(client, ONE)["trial"]
        assert all(ask(client, ONE)["trial"] == trial for _ in range(8))
        replies = [client.post("/api/judge", json=verdict(ONE, trial, choice)).json() for choice in ("same", "a")]
    assert replies[0] == replies[1]
    assert [(each.share, each.seconds) for each in analysis_of(study).choices] == [(0.5, 4)]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"number": 2}, "Comparison 2 was not shown"),
        ({"token": OTHER}, "Comparison 1 was not shown"),
        ({"choice": "c"}, "choice='c' must be"),
        ({"name": "Ada"}, "There is no field 'name'"),
        ({"ratings": [{"wish": "cafe", "place": "Ada", "grade": 1}]}, "'Ada' was not shown for 'cafe'"),
        ({"ratings": [{"wish": "cafe", "place": "p0", "grade": 4}]}, "must be below 4"),
    ],
)
def test_a_bad_judgment_is_refused_whole(study, change, message):
    with client_for(study) as client:
        response = client.post("/api/judge", json=verdict(ONE, ask(client, ONE)["trial"]) | change)
    assert (response.status_code, message in response.json()["detail"]) == (422, True)
    assert (analysis_of(study).choices, analysis_of(study).ratings) == ([], [])


def test_the_guard_stands_before_it(study):
    with client_for(study) as client:
        assert client.get("/", headers={"Host": "stranger.example"}).status_code == 400
        assert "default-src 'none'" in client.get("/").headers["content-security-policy"]
        assert client.post("/api/next", content=json.dumps({"token": ONE})).status_code == 415


def test_the_file_has_no_personal_data_and_withdrawing_erases_a_participant(study):
    file = study.with_name("judged.sqlite")
    with client_for(study) as client:
        client.headers["User-Agent"] = "Ada's phone"
        pairs = [[trial["position"] for trial in sit(client, token)] for token in (ONE, OTHER)]
        assert not re.search(rb"Ada|127\.0\.0\.1|1{32}|\d\d:\d\d", file.read_bytes())
        with closing(sqlite3.connect(file)) as database:
            (hashed,) = database.execute("SELECT token_hash FROM participants WHERE id = 1").fetchone()
        client.post("/api/withdraw", json={"token": ONE})
        assert hashed.encode() not in file.read_bytes()
        analysis = analysis_of(study)
        assert {each.participant for each in (*analysis.choices, *analysis.ratings)} == {2}
        assert [trial["position"] for trial in sit(client, "3" * 32)] == pairs[0]


@contextmanager
def command_serving(study):
    command = [sys.executable, "-m", "recoskq", "judge", "serve", study, "--port", "0", "--each", "1000"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            with client_of_process(process) as client:
                yield process, client
        finally:
            process.kill()


@pytest.mark.slow
def test_every_confirmed_judgment_survives_a_kill_and_participants_go_on(study):
    confirmed, enough = {str(digit) * 32: 0 for digit in range(3)}, threading.Event()

    def keep_judging(client, token):
        try:
            reply = ask(client, token)
            while reply["trial"]:
                reply = client.post("/api/judge", json=verdict(token, reply["trial"])).json()
                confirmed[token] = reply["done"]
                if min(confirmed.values()) >= 4:
                    enough.set()
        except httpx.TransportError:
            pass

    with command_serving(study) as (process, client):
        waiting = ask(client, "w" * 32)
        threads = [threading.Thread(target=keep_judging, args=(client, token)) for token in confirmed]
        for thread in threads:
            thread.start()
        assert enough.wait(60)
        process.kill()
        for thread in threads:
            thread.join()
    with command_serving(study) as (_, client):
        assert ask(client, "w" * 32) == waiting
        kept = {token: ask(client, token)["done"] for token in confirmed}
    # A judgment may be kept although the kill came before its confirmation.
    assert all(kept[token] - count in (0, 1) for token, count in confirmed.items())
    assert len(judgments.analyse(study.with_name("study-judgments.sqlite")).choices) == sum(kept.values())


@pytest.mark.parametrize(
    ("name", "old", "new", "what"),
    [
        ("study.toml", "zeta_apt = [1, 1, 8]", "", "configurations"),
        ("queries.csv", ";museum", "", "queries"),
        ("study.toml", "zeta_apt = [1, 1, 8]", "zeta_apt = [1, 1, 9]", "configurations"),
    ],
)
def test_a_changed_study_does_not_add_to_earlier_judgments(study, name, old, new, what):
    file = study.with_name("judged.sqlite")
    open_store(file, read_experiment(study)).close()
    study.with_name(name).write_text(study.with_name(name).read_text().replace(old, new))
    with pytest.raises(DataError, match=f"judgments of other {what}"):
        open_store(file, read_experiment(study))


def test_another_file_is_left_alone(study):
    other = study.with_name("other.sqlite")
    with closing(sqlite3.connect(other)) as database:
        database.execute("CREATE TABLE mine (x)")
    for file in (other, study.with_name("places.csv")):
        before = file.read_bytes()
        with pytest.raises(DataError, match="is not a file of judgments"):
            open_store(file, read_experiment(study))
        assert file.read_bytes() == before
