"""The catalogue, `recoskq models`, and downloads from a mock of the Hugging Face hub."""

import hashlib
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

import recoskq
from conftest import python
from recoskq_models import CATALOGUE, DEFAULT_MODEL

FILES = {"tokenizer.json": b"{}", "model.onnx": b"weights"}

# Prints the seconds that it took, then the network's bytes or the error.
FETCH = f"""
import sys, recoskq
from recoskq_embeddings import downloads
from recoskq_embeddings.model_files import model_files
downloads._PATIENCE = float(sys.argv[1])
try:
    outcome = model_files({DEFAULT_MODEL!r}).network.read_text()
except recoskq.PartError as error:
    outcome = error
print(outcome)
print(*sys.modules)
"""


class Hub(BaseHTTPRequestHandler):
    """Like the real one, it redirects the download of weights. `server.mood` says how it then misbehaves."""

    def do_GET(self):
        mood, name = self.server.mood, self.path.rpartition("/")[2]
        self.server.asked.append(self.path)
        in_store = self.path.startswith("/store/")
        is_probe = "Range" in self.headers
        if mood == "silent" or (mood == "silent store" and in_store) or (mood == "silent to probes" and is_probe):
            self.server.closing.wait(30)
            return
        if name not in FILES or mood == "overloaded":
            self.send_error(503 if mood == "overloaded" else 404)
            return
        body, moved = FILES[name], name == "model.onnx" and not in_store and self.command == "GET"
        self.send_response(302 if moved else 200)
        self.send_header("Content-Length", 0 if moved else len(body))
        self.send_header("ETag", hashlib.sha256(body).hexdigest())
        self.send_header("X-Repo-Commit", CATALOGUE[DEFAULT_MODEL].revision)
        if moved:
            self.send_header("Location", f"/store/{name}")
        self.end_headers()
        if self.command == "GET" and not moved:
            with suppress(ConnectionError):
                for byte in body:
                    if mood == "no body" and self.server.closing.wait(30):
                        return
                    self.wfile.write(bytes([byte]))
                    if mood == "slow" and in_store and not is_probe:
                        self.server.stalled.set()
                        self.server.resumed.wait(60)

    def do_HEAD(self):
        self.do_GET()

    def log_message(self, *_):
        pass


@contextmanager
def serving(handler, **attributes):
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        vars(server).update(attributes, closing=threading.Event(), url=f"http://127.0.0.1:{server.server_port}")
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()


def hub_settings(url, folder):
    return {
        "HF_ENDPOINT": url,
        "HF_HOME": str(folder),
        "HF_HUB_CACHE": str(folder / "hub"),
        "HF_HUB_OFFLINE": "0",
        "HF_HUB_ETAG_TIMEOUT": "1000",
        "HF_HUB_DOWNLOAD_TIMEOUT": "1000",
        "no_proxy": "127.0.0.1",
    }


def fetch(url, folder, patience=60):
    """It returns only if nothing that is still waiting keeps the process from ending."""
    result = python("-c", FETCH, patience, **hub_settings(url, folder))
    outcome, modules = result.stdout.splitlines()
    return outcome, modules.split(), result.stderr


@pytest.mark.parametrize("mood", ["silent store", "no body", "overloaded"])
def test_a_hub_that_hangs_or_fails_is_given_up(mood, tmp_path):
    with serving(Hub, mood=mood, asked=[]) as hub:
        outcome, _, errors = fetch(hub.url, tmp_path, patience=0.3)
    assert f"recoskq models download {DEFAULT_MODEL}" in outcome
    assert errors == ""


def test_a_refused_connection_is_given_up_at_once(tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        outcome, _, _ = fetch(f"http://127.0.0.1:{closed.getsockname()[1]}", tmp_path)
    assert "refused" in outcome


@pytest.mark.slow
def test_a_download_outlasts_the_patience_for_a_silent_hub_and_the_next_run_needs_no_http_client(tmp_path):
    events = {"stalled": threading.Event(), "resumed": threading.Event()}
    with serving(Hub, mood="slow", asked=[], **events) as hub, ThreadPoolExecutor(1) as pool:
        slow = pool.submit(fetch, hub.url, tmp_path, patience=2)
        assert hub.stalled.wait(60)
        with serving(Hub, mood="silent", asked=[]) as silent:
            given_up = fetch(silent.url, tmp_path / "other", patience=2)[0]
        hub.resumed.set()
        outcome, modules, errors = slow.result()
        assert "no answer in" in given_up
        assert (outcome, "huggingface_hub.file_download" in modules) == ("weights", True)
        assert "90 MB, Apache-2.0" in errors
        hub.asked.clear()
        outcome, modules, errors = fetch(hub.url, tmp_path)
        assert (outcome, errors, hub.asked) == ("weights", "", [])
    assert not {"huggingface_hub.file_download", "httpx", "httpx2", "requests"} & set(modules)


@pytest.mark.slow
def test_the_download_command_waits_for_a_hub_that_a_search_would_give_up(tmp_path):
    with serving(Hub, mood="silent to probes", asked=[]) as hub:
        result = python("-m", "recoskq", "models", "download", **hub_settings(hub.url, tmp_path))
    (network,) = tmp_path.glob("hub/*/snapshots/*/onnx/model.onnx")
    assert (result.returncode, network.read_bytes()) == (0, b"weights")
    assert str(network.parents[1]) in result.stdout


def test_the_download_command_replaces_half_a_model(tmp_path):
    with serving(Hub, mood="well", asked=[]) as hub:
        fetch(hub.url, tmp_path)
        (network,) = tmp_path.glob("hub/*/snapshots/*/onnx/model.onnx")
        network.write_bytes(b"wei")
        result = python("-m", "recoskq", "models", "download", **hub_settings(hub.url, tmp_path))
    assert (result.returncode, network.read_bytes()) == (0, b"weights")


def test_only_the_pinned_revision_is_fetched_and_used(tmp_path):
    other = tmp_path / "hub" / f"models--{CATALOGUE[DEFAULT_MODEL].source.replace('/', '--')}"
    for name, content in {
        "refs/main": "later",
        "snapshots/later/tokenizer.json": "{}",
        "snapshots/later/model.onnx": "?",
    }.items():
        (other / name).parent.mkdir(parents=True, exist_ok=True)
        (other / name).write_text(content)
    with serving(Hub, mood="well", asked=[]) as hub:
        assert fetch(hub.url, tmp_path)[0] == "weights"
    revisions = {path.split("/resolve/")[1].partition("/")[0] for path in hub.asked if "/resolve/" in path}
    assert revisions == {CATALOGUE[DEFAULT_MODEL].revision}
    assert all(len(model.revision) == 40 for model in CATALOGUE.values() if model.backend != "word2vec")


def test_offline_mode_asks_nothing(tmp_path):
    with serving(Hub, mood="well", asked=[]) as hub:
        result = python("-c", FETCH, 60, **{**hub_settings(hub.url, tmp_path), "HF_HUB_OFFLINE": "1"})
    assert ("HF_HUB_OFFLINE" in result.stdout, hub.asked) == (True, [])


def test_making_a_similarity_downloads_nothing(tmp_path):
    program = "import recoskq; print(recoskq.Registry().create('similarity', 'embedding').encoder.floor)"
    with serving(Hub, mood="well", asked=[]) as hub:
        result = python("-c", program, **hub_settings(hub.url, tmp_path))
    assert (float(result.stdout), hub.asked) == (CATALOGUE[DEFAULT_MODEL].threshold, [])


def test_the_listing_shows_each_model_under_its_backend(cli):
    status, output, _ = cli("models")
    sections = {section.split()[1].partition(":")[0]: section for section in output.split("\n\n")[:-1]}
    assert status == 0
    assert sections.keys() <= set(recoskq.Registry().names("similarity"))
    for name, model in CATALOGUE.items():
        for fact in (f"  {name}", model.source, model.licence, f"{model.megabytes} MB", (model.revision or "")[:10]):
            assert fact in sections[model.backend]


def test_an_unknown_name_gets_the_choices(cli):
    status, output, errors = cli("models", "download", "minilm")
    assert (status, output) == (2, "")
    assert "'minilm'" in errors
    assert DEFAULT_MODEL in errors


def test_a_model_of_another_backend_names_that_backend():
    with pytest.raises(recoskq.SpecError, match="--similarity word2vec:model=glove-wiki-gigaword-50"):
        recoskq.Registry().create("similarity", "embedding:model=glove-wiki-gigaword-50")
