"""`recoskq mcp` as a client starts it, and the server over HTTP."""

import json
import os
import signal
import subprocess
import sys

import pytest

import recoskq
from assisting import connected
from conftest import planar_engine

CHATTY = """
print("loading")

def same(keyword, label):
    print("scoring")
    return float(keyword == label)
"""


def started(*words, **options):
    from mcp import StdioServerParameters

    arguments = ["-m", "recoskq", "mcp", *map(str, words)]
    return connected(StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ)), **options)


@pytest.fixture
def shops(tmp_path):
    (tmp_path / "shops.csv").write_text("name,lat,lon,keywords\nCafé Ölü,60.171,24.94,cafe\n", encoding="utf-8")
    return tmp_path / "shops.csv"


@pytest.mark.slow
def test_by_default_the_walk_follows_the_streets():
    query = {"keywords": ["sushi", "art", "kids"], "at": "Ateneum"}
    with started("--data", "helsinki") as assistant:
        reply = assistant.call("search", **query)
        outside, cut_off = assistant.call("search", keywords=["cafe"], at="48.85,2.35")["warnings"]
    assert "mostly in Helsinki" in outside and cut_off.endswith("has no open street within 500 m.")
    route = recoskq.Engine("helsinki", distance="network").search(**query).route
    assert [stop["id"] for stop in reply["stops"]] == [stop.id for stop in route.stops]
    assert (reply["distance"], reply["measured_along"]) == (round(route.length), "streets")
    assert len(json.dumps(reply)) < 2_000


@pytest.mark.slow
def test_an_older_client_is_served_and_what_a_plugin_prints_stays_out_of_the_protocol(shops, tmp_path, caplog):
    (tmp_path / "chatty.py").write_text(CHATTY)
    with started("--data", shops, "--similarity", f"{tmp_path / 'chatty.py'}:same", mode="legacy") as assistant:
        reply = assistant.call("search", keywords=["cafe"], lat=60.17, lon=24.94)
        assert str(tmp_path) not in repr([assistant.tools, reply])
    assert (reply["stops"][0]["name"], reply["distance"], reply["measured_along"]) == (
        "Café Ölü",
        111,
        "straight lines",
    )
    assert [record.message for record in caplog.records if record.levelname == "ERROR"] == []


@pytest.mark.slow
@pytest.mark.parametrize(("stop", "status"), [(None, 0), (signal.SIGINT, -signal.SIGINT)])
def test_it_ends_quietly_with_its_input_or_at_ctrl_c(shops, stop, status):
    command = [sys.executable, "-m", "recoskq", "mcp", "--data", shops, "--similarity", "exact"]
    with subprocess.Popen(
        command, text=True, **dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    ) as server:
        print(json.dumps({"jsonrpc": "2.0", "id": 1, "method": "ping"}), file=server.stdin, flush=True)
        assert json.loads(server.stdout.readline())["id"] == 1
        if stop:
            server.send_signal(stop)
            server.wait(60)
        output, errors = server.communicate(timeout=120)
    assert (server.returncode, output) == (status, "") and "Traceback" not in errors


@pytest.mark.parametrize(
    ("words", "fault"),
    [(["--data", "nowhere.csv"], "nowhere.csv"), (["--data", "helsinki", "--max-time", 0], "above 0")],
)
def test_a_fault_at_the_start_is_told_on_standard_error(cli, words, fault):
    status, output, errors = cli("mcp", *words)
    assert (status, output) == (2, "") and fault in errors


def test_without_the_extra_it_says_what_to_install(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "mcp", None)
    assert 'pip install ".[mcp]"' in cli("mcp", "--data", "helsinki")[2]


def test_the_server_also_runs_over_http():
    from recoskq.assistant.server import create_server
    from serving import running

    app = create_server(planar_engine((3, 4, "cafe"))).streamable_http_app()
    with running(app, lifespan="on") as url, connected(f"{url}/mcp") as assistant:
        assert assistant.call("search", keywords=["cafe"], x=0, y=0)["distance"] == 5
