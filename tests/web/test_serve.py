"""The `serve` command, as a process of its own where that matters."""

import os
import re
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest

import recoskq
from conftest import EXAMPLES
from recoskq_streets.drawing import Drawing
from recoskq_streets.network import plain_network
from serving import HERE, httpx, town

TOKEN = "correct-horse-battery-staple"


@contextmanager
def served(*words, **environment):
    """The process, and a client of it. It must end at SIGTERM with no traceback."""
    command = [sys.executable, "-m", "recoskq", "serve", "--port", "0", *map(str, words)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=os.environ | environment) as process:
        try:
            url = next(found[0] for line in process.stderr if (found := re.search(r"http://127\.0\.0\.1:\d+", line)))
            with httpx.Client(base_url=url, trust_env=False, timeout=120) as client:
                yield process, client
        finally:
            process.terminate()
            assert "Traceback" not in process.communicate(timeout=60)[1]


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
    assert len(recoskq.open_index(index)) == 5


def test_workers_map_one_index_which_goes_when_they_do():
    def indexes(pid):
        return set(re.findall(r"/\S+\.recoskq$", Path(f"/proc/{pid}/maps").read_text(), re.MULTILINE))

    if not Path("/proc/self/maps").exists():
        pytest.skip("only Linux tells which files a process maps")
    with served("--data", EXAMPLES / "places.csv", "--similarity", "exact", "--workers", 2) as (process, client):
        children, deadline = Path(f"/proc/{process.pid}/task/{process.pid}/children"), time.monotonic() + 120
        while len(mapped := list(filter(None, map(indexes, children.read_text().split())))) < 2:
            assert time.monotonic() < deadline
            time.sleep(0.1)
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
