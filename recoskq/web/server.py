"""Runs the application, in this process or in several that map the same saved index."""

import functools
import gc
import logging
import socket
import sys
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

import uvicorn
from fastapi import FastAPI
from uvicorn.supervisors import Multiprocess

from recoskq.cache import cache_folder
from recoskq.engine import Engine
from recoskq.errors import SpecError, quoted
from recoskq.parts.registry import Registry, name_of
from recoskq.web.app import create_app
from recoskq.web.backends import Backends
from recoskq.web.settings import Settings

_UVICORN: dict[str, Any] = {"log_level": "warning", "access_log": False, "server_header": False, "ws": "none"}


class Recipe(NamedTuple):
    """All that a process needs to make the application."""

    data: str
    reading: dict[str, Any]  # with the plugins' files
    backends: dict[str, dict[str, str]]  # the specs of each one's parts
    settings: dict[str, Any]

    def engines(self) -> dict[str, Engine]:
        plugins, engines = self.reading.get("plugins", ()), dict[str, Engine]()
        for name, specs in self.backends.items():
            # A part that is given by its file would be called by that file's path in answers.
            parts: dict[str, Any] = {
                kind: Registry(plugins).create(kind, spec) if ".py:" in name_of(spec) else spec
                for kind, spec in specs.items()
            }
            first = next(iter(engines.values()), None)
            data, reading = (first.places, {"plugins": plugins}) if first else (self.data, self.reading)
            engines[name] = Engine(data, **reading, **parts)
        return engines


def serve(recipe: Recipe, host: str, port: int, workers: int) -> None:
    if Settings(**recipe.settings).token and workers > 1:
        raise SpecError("A change would reach only one of several workers. Use --workers 1, or drop --allow-changes.")
    with _bound(host, port) as listener:
        if workers == 1:
            config = uvicorn.Config(_application(recipe), **_UVICORN)
            _announce(listener)
            uvicorn.Server(config).run([listener])
            return
        # The system's temporary folder may be held in memory, or be small.
        with tempfile.TemporaryDirectory(dir=cache_folder("serving")) as folder:
            make = functools.partial(_application, _shared(recipe, Path(folder, "places.recoskq")))
            gc.collect()
            config = uvicorn.Config(make, factory=True, workers=workers, timeout_worker_healthcheck=120, **_UVICORN)
            _announce(listener)
            Multiprocess(config, [listener]).run()


def _application(recipe: Recipe) -> FastAPI:
    app = create_app(recipe.engines(), **recipe.settings)
    # A full collection over the libraries' objects would pause every request, as would a thread's usual 5 ms turn.
    gc.freeze()
    gc.set_threshold(10_000)
    sys.setswitchinterval(0.001)
    return app


def _shared(recipe: Recipe, path: Path) -> Recipe:
    """The recipe over a saved index. Faults show here, once, and the workers find the kernels compiled."""
    backends = Backends(recipe.engines())
    backends.warm_up()
    # What a saved index holds ready lies in its file, and not in this process's own memory.
    if not backends.first.places.space.flags.owndata:
        return recipe
    backends.first.places.save(path)
    return recipe._replace(data=str(path), reading={"plugins": recipe.reading.get("plugins", ())})


def _bound(host: str, port: int) -> socket.socket:
    """Taken before the data loads, so that a port in use costs no wait. Early connections queue until it is ready."""
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError, TypeError) as error:
        reason = str(getattr(error, "strerror", None) or error).partition(" (while")[0].rstrip(".")
        raise SpecError(f"Cannot listen on {quoted(host)}, port {port}: {reason}. Change --port or --host.") from None
    # asyncio does this only for sockets of its own. Without it, a response's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _announce(listener: socket.socket) -> None:
    host, port = listener.getsockname()[:2]
    address = f"[{host}]" if ":" in host else host
    logging.getLogger("recoskq").warning("Serving at http://%s:%d/ (Ctrl-C stops)", address, port)
