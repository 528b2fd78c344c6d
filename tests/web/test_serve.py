"""The `serve` command, as a process of its own where that matters."""

import os
import re
import shutil
import signal
import socket
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import recoskq
from conftest import EXAMPLES
from recoskq import toolkit
from recoskq.data.editions import locked
from recoskq_streets.drawing import Drawing
from recoskq_streets.network import plain_network
from serving import HERE, client_of, served, town

TOKEN = "correct-horse-battery-staple"


def test_backends_changes_and_a_part_from_a_file(tmp_path):
    town().save(index := tmp_path / "town.recoskq")
    (part := tmp_path / "mine.py").write_text("def initial(a, b):\n    return float(a[0] == b[0])")
    backends = "--similarity", "exact", "--backend", "mine", f"similarity={part}:initial"
    with served("--data", index, *backends, "--allow-changes", "--save", index, RECOSKQ_TOKEN=TOKEN) as (_, client):
        changes = {"changes": [{"action": "add", "id": "new", "terms": ["zoo"], **HERE}]}
        assert client.post("/api/changes", json=changes, headers={"Authorization": f"Bearer {TOKEN}"}).json()["saved"]
        answer = client.post("/api/search", json={"keywords": "zebra", **HERE, "backend": "mine"})
        assert answer.json()["matches"][0]["place"]["id"] == "new"
        assert tmp_path.name not in answer.text + client.get("/api/info").text
    assert len(toolkit.open_index(index)) == 5


@pytest.mark.slow
def test_workers_map_one_index_which_goes_when_they_do():
    def indexes(pid):
        return set(re.findall(r"/\S+\.recoskq$", Path(f"/proc/{pid}/maps").read_text(), re.MULTILINE))

    if not Path("/proc/self/maps").exists():
        pytest.skip("only Linux tells which files a process maps")
    with served("--data", EXAMPLES / "places.csv", "--similarity", "exact", "--workers", 2) as (process, client):
        children, deadline = Path(f"/proc/{process.pid}/task/{process.pid}/children"), time.monotonic() + 120
        while len(mapped := list(filter(None, map(indexes, children.read_text().split())))) < 2:
            assert time.monotonic() < deadline
            assert client.get("/api/info").is_success
        assert client.get("/api/info").json()["places"] == len(recoskq.load(EXAMPLES / "places.csv"))
    (index,) = mapped[0] | mapped[1]
    assert not Path(index).exists()


@pytest.mark.parametrize(
    ("words", "token", "said"),
    [
        ("--allow-changes", "", "RECOSKQ_TOKEN"),
        ("--allow-changes", "short", "16 or more"),
        ("--allow-changes --workers 2", TOKEN, "only one of several workers"),
        ("--save places.recoskq", TOKEN, "--allow-changes"),
        ("--workers 0", "", "workers=0"),
        ("--port 70000", "", "port 70000"),
        ("--max-time nan", "", "max_time=nan"),
        ("--backend streets metric=network", "", "PART=SPEC"),
        ("--backend exact --backend exact", "", "Two backends"),
        ("--port 0 --similarity exact --backend nonesuch", "", "no similarity 'nonesuch'"),
        ("--allow-origin example.org", "", "https://example.org"),
        ("--tiles file:///tiles", "", "{z}"),
    ],
)
def test_a_faulty_flag_is_named(cli, monkeypatch, words, token, said):
    monkeypatch.setenv("RECOSKQ_TOKEN", token)
    status, _, error = cli("serve", "--data", "helsinki", *words.split())
    assert status == 2
    assert said in error


def test_a_port_in_use_is_named(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        status, _, error = cli("serve", "--data", "helsinki", "--port", taken.getsockname()[1])
    assert (status, "in use" in error) == (2, True)


def test_what_is_missing_is_named_with_its_install_command(cli, monkeypatch, helsinki):
    monkeypatch.setitem(sys.modules, "fastapi", None)
    monkeypatch.setitem(sys.modules, "js_lib_leaflet", None)
    assert 'pip install ".[serve]"' in cli("serve", "--data", "helsinki")[2]
    answer = helsinki.search(["sushi"], **HERE)
    with pytest.raises(recoskq.PartError, match="pip install django-js-lib-leaflet"):
        answer.to_html()
    assert answer._repr_html_() is None


def test_streets_are_drawn_within_a_box_and_the_longest_are_kept():
    positions = np.array([(0, 179.5), (1, 179.5), (0, -179.5), (0.1, -179.5), (0, 0), (1, 0)])
    labels = [["1", "Long Road"], ["2"], ["3", "Far Road"]]
    network = plain_network(positions, np.arange(0, 7, 2), np.arange(6), np.ones(3), labels, planar=False).tidied()
    box, drawing = (np.array([-1, 179]), np.array([0.5, 181])), Drawing([network])
    assert drawing.within(*box, 4) == [
        {"kind": "road", "name": "Long Road", "points": [[0, 179.5], [1, 179.5]]},
        {"kind": "road", "name": None, "points": [[0, 180.5], [0.1, 180.5]]},
    ]
    assert [line["name"] for line in drawing.within(*box, 3)] == ["Long Road"]
    assert drawing.within(np.array([5, 5]), np.array([6, 6]), 4) == []


def test_a_restart_never_replaces_saved_changes(cli, monkeypatch, tmp_path):
    monkeypatch.setenv("RECOSKQ_TOKEN", TOKEN)
    town().save(index := tmp_path / "saved.recoskq")
    status, _, err = cli("serve", "--data", "helsinki", "--allow-changes", "--save", index)
    assert (status, "give it as --data too" in err) == (2, True)


@pytest.fixture
def index(tmp_path):
    town().save(tmp_path / "town.recoskq")
    return tmp_path / "town.recoskq"


def saving(data, index, *words, **options):
    flags = "--similarity", "exact", "--allow-changes", "--save", index
    return served("--data", data, *flags, *words, RECOSKQ_TOKEN=TOKEN, **options)


def add(client, id_):
    """Adds a place whose one term is its id."""
    changes = [{"action": "add", "id": id_, "terms": [id_], **HERE}]
    return client.post("/api/changes", json={"changes": changes}, headers={"Authorization": f"Bearer {TOKEN}"})


def has(client, term, backend="default"):
    return (
        client.post("/api/search", json={"keywords": [term], **HERE, "backend": backend}).json()["status"] == "optimal"
    )


def saved_ids(index):
    return set(toolkit.open_index(index).ids)


@pytest.mark.slow
@pytest.mark.parametrize("is_new", [False, True])
def test_two_servers_on_one_index_keep_all_their_changes(index, is_new):
    target = index.with_name("new.recoskq") if is_new else index
    with saving(index, target, "--backend", "exact") as (_, one), saving(index, target) as (_, two):
        wanted = [(client, f"{name}{number}") for number in range(8) for name, client in (("a", one), ("b", two))]
        with ThreadPoolExecutor(4) as pool:
            assert all(reply.json()["saved"] for reply in pool.map(lambda pair: add(*pair), wanted))
        assert [add(two, "last").status_code, add(one, "last").status_code] == [200, 422]
        assert not has(one, "last")
        assert add(one, "zoo").json()["version"] == 9
        assert has(one, "last") and has(one, "last", "exact") and has(one, "zoo", "exact")
    assert saved_ids(target) == {*"1234", "last", "zoo", *(id_ for _, id_ in wanted)}


@pytest.mark.slow
def test_a_server_goes_on_from_a_build_or_a_copy(cli, index):
    with saving(index, index) as (_, client):
        assert cli("build", EXAMPLES / "places.csv", "--output", index)[0] == 0
        built, content = saved_ids(index), index.read_bytes()
        assert add(client, "zoo").status_code == 200
        assert saved_ids(index) == built | {"zoo"}
        for half_copied in (b"", content[:999]):
            index.write_bytes(half_copied)
            assert (add(client, "kiosk").status_code, has(client, "zoo"), has(client, "kiosk")) == (409, True, False)
            assert index.read_bytes() == half_copied
        index.write_bytes(content)
        assert add(client, "kiosk").status_code == 200
        assert saved_ids(index) == built | {"kiosk"}


@pytest.mark.slow
def test_a_server_with_streets_of_its_own_keeps_the_street_changes_of_another(index):
    (streets := index.with_name("streets.csv")).write_text("lat1,lon1,lat2,lon2\n60.17,24.94,60.17,24.95\n")
    with saving(index, index, "--distance", f"network:file={streets}") as (_, client):
        assert add(client, "zoo").status_code == 200
        with recoskq.Engine(index, similarity="exact", distance="network").changes(save=index) as changes:
            changes.remove("1")
        assert (add(client, "kiosk").status_code, "1" in saved_ids(index)) == (409, False)


@pytest.mark.slow
def test_workers_outlive_a_copy_over_their_index(index):
    with served("--data", index, "--similarity", "exact", "--workers", 2) as (_, client):
        shutil.copyfile(EXAMPLES / "places.csv", index)
        assert has(client, "park")


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
def test_a_change_that_is_being_saved_gets_its_true_reply_at_ctrl_c(index):
    program = f"""
import asyncio, os, signal, sys, threading, uvicorn, recoskq.cli, recoskq.data.container as container
heard, cancelled = threading.Semaphore(0), threading.Event()
def handle_exit(*arguments, handle_exit=uvicorn.Server.handle_exit):
    handle_exit(*arguments)
    heard.release()
def shield(job, shield=asyncio.shield):
    (request := shield(job)).add_done_callback(lambda _: request.cancelled() and cancelled.set())
    return request
def write(*arguments, write=container._write):
    # The second Ctrl-C forces the server to stop, which cancels the request.
    for _ in range(2):
        os.kill(os.getpid(), {signal.SIGINT:d})
        assert heard.acquire(timeout=30)
    assert cancelled.wait(30)
    write(*arguments)
uvicorn.Server.handle_exit, asyncio.shield, container._write = handle_exit, shield, write
signal.signal(signal.SIGINT, signal.default_int_handler)
sys.exit(recoskq.cli.run())
"""
    with saving(index, index, program=("-c", program)) as (process, client):
        assert add(client, "zoo").status_code == 200
        process.wait(60)
        # The web server reports a forced stop with a traceback of its own.
        process.stderr.read()
    assert "zoo" in saved_ids(index)


def test_a_change_that_cannot_be_saved_is_not_made_and_can_be_sent_again(index, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    engines, before = {name: recoskq.Engine(index, similarity="exact") for name in ("default", "b")}, index.read_bytes()
    monkeypatch.setattr("recoskq.web.backends._PATIENCE", 0.05)
    with client_of(engines, token=TOKEN, save=index) as client:
        with monkeypatch.context() as patch:
            patch.setattr(os, "fsync", full)
            refused = add(client, "zoo")
        assert (refused.status_code, index.parent.name in refused.text) == (507, False)
        with locked(index):
            assert add(client, "zoo").status_code == 503
        assert ([has(client, "zoo", name) for name in engines], index.read_bytes()) == ([False, False], before)
        assert add(client, "zoo").json() == {"version": 1, "saved": True}
        assert [has(client, "zoo", name) for name in engines] == [True, True]
    assert "zoo" in saved_ids(index)


def test_an_application_never_erases_what_another_wrote(index):
    with client_of(recoskq.Engine(town(), similarity="exact"), token=TOKEN, save=index) as client:
        recoskq.Places([(1, 1)], [["other"]]).save(index)
        assert (add(client, "zoo").status_code, has(client, "zoo"), saved_ids(index)) == (409, False, {"1"})
