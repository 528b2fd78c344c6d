"""Servers for the tests of the API and the page."""

import os
import re
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager

import pytest

import recoskq

for module in ("fastapi", "uvicorn", "js_lib_leaflet"):
    pytest.importorskip(module, reason='the server needs: pip install ".[serve,test]"')
httpx = pytest.importorskip("httpx")

HERE = {"lat": 60.1699, "lon": 24.9384}
MARKUP = ['</script><script>document.title="broken"</script>', '<img src=x onerror="document.title=`broken`">']


def town():
    """Places whose names, terms and credit are markup."""
    positions = [(60.1700, 24.9400), (60.1710, 24.9420), (60.1690, 24.9440), (60.1720, 24.9360)]
    terms = [["cafe"], ["park"], ["<b>museum</b>"], ["cafe"]]
    return recoskq.Places(positions, terms, names=[*MARKUP, "<!-- {x} &amp;", "Far Cafe"], credit=MARKUP[1])


@contextmanager
def running(app, lifespan="off"):
    """The address of an application, served on loopback from a thread."""
    import uvicorn

    server = uvicorn.Server(uvicorn.Config(app, log_level="error", loop="asyncio", ws="none", lifespan=lifespan))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()


@contextmanager
def client_of(engines, **settings):
    from recoskq.web.app import create_app

    with (
        running(create_app(engines, **settings)) as url,
        httpx.Client(base_url=url, trust_env=False, timeout=60) as client,
    ):
        yield client


def client_of_process(process):
    """A client for the address that a serving command prints."""
    url = next(found[0] for line in process.stderr if (found := re.search(r"http://127\.0\.0\.1:\d+", line)))
    return httpx.Client(base_url=url, trust_env=False, timeout=120)


@contextmanager
def served(*words, program=("-m", "recoskq"), **environment):
    """The process, and a client of it. It must end at SIGTERM with no traceback."""
    command = [sys.executable, *program, "serve", "--port", "0", *map(str, words)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=os.environ | environment) as process:
        try:
            with client_of_process(process) as client:
                yield process, client
        finally:
            process.terminate()
            assert "Traceback" not in process.communicate(timeout=60)[1]
