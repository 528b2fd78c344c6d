import _thread
import gc
import os
import signal
import subprocess
import sys
import threading
from contextlib import ExitStack
from pathlib import Path

import pytest

import recoskq
from recoskq.cli import main
from sample_databases import Server

ROOT = Path(__file__).parents[1]
EXAMPLES = ROOT / "examples"


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("RECOSKQ_NO_SKIPS"):
        report.outcome, report.longrepr = (
            "failed",
            f"Skipped, which RECOSKQ_NO_SKIPS forbids: {report.longrepr}",
        )
    return report


@pytest.fixture(scope="session", autouse=True)
def compiled_in_shares():
    """Each of two workers compiles half of the largest kernels, and later loads the other half from the cache."""
    shares = {"gw0": [{}, {"cost": "route"}], "gw1": [{"cost": "type4:phi1=1,phi2=1"}]}
    for options in shares.get(os.environ.get("PYTEST_XDIST_WORKER"), ()):
        planar_engine((0, 0, "cafe")).search(["cafe"], x=1, y=0, **options)


@pytest.fixture(scope="module", autouse=True)
def frozen_heap():
    """Otherwise each full garbage collection would walk all that pytest, Numba and the earlier tests hold."""
    gc.collect()
    gc.freeze()


@pytest.fixture(scope="session")
def model():
    """The default model of `embedding`, downloaded if need be."""
    from recoskq_embeddings.model_files import model_files

    try:
        return model_files("all-MiniLM-L6-v2")
    except recoskq.PartError as error:
        pytest.skip(str(error))


@pytest.fixture(scope="session")
def helsinki():
    return recoskq.Engine("helsinki", similarity="exact")


@pytest.fixture(scope="session")
def postgis():
    with ExitStack() as cleanup:
        yield Server(cleanup)


@pytest.fixture(scope="module")
def browser():
    # Importing this skips a test where Playwright is missing.
    from browsing import chromium

    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser):
    from browsing import watched_page

    with watched_page(browser) as page:
        yield page


@pytest.fixture
def cli(capsys):
    """Runs a command in this process. Returns its exit status, standard output and standard error."""

    def run(*words):
        status = main([str(word) for word in words])
        return status, *capsys.readouterr()

    return run


@pytest.fixture
def others_do_all(monkeypatch, caplog):
    """Sends every task to another process, however short the job."""
    from recoskq.parallel import cores

    monkeypatch.setattr(cores, "_ALONE", -1)
    monkeypatch.setattr(cores._Crew, "offer", lambda crew, task: crew._pool.submit(cores._run, task))
    yield
    assert not [record for record in caplog.get_records("call") if "one core" in record.message]


@pytest.fixture
def ctrl_c_after(monkeypatch):
    """Presses Ctrl-C from another thread, once the named function has first been called."""

    def arrange(owner, name):
        function, called = getattr(owner, name), threading.Event()

        def watched(*arguments, **options):
            called.set()
            return function(*arguments, **options)

        monkeypatch.setattr(owner, name, watched)
        threading.Thread(target=lambda: called.wait() and _thread.interrupt_main(), daemon=True).start()

    # A job that a shell starts in the background inherits Ctrl-C as ignored.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield arrange
    signal.signal(signal.SIGINT, before)


def python(*words, **environment):
    """Runs Python in a process of its own."""
    command = [sys.executable, *map(str, words)]
    return subprocess.run(
        command, capture_output=True, encoding="utf-8", env={**os.environ, **environment}, check=False
    )


def planar_engine(*places, **parts):
    """An engine over places given as (x, y, term, ...). Their ids count from 1."""
    data = recoskq.Places([place[:2] for place in places], [place[2:] for place in places], planar=True)
    return recoskq.Engine(data, **{"similarity": "exact", **parts})


def ids(answer):
    return [match.place.id for match in answer.matches]


def kit_tests(kit):
    return [getattr(kit, name) for name in dir(kit) if name.startswith("test_")]
