"""Runs the application, in this process or in several that map the same saved index."""

import functools
import gc
import logging
import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

import uvicorn
from fastapi import FastAPI
from uvicorn.supervisors import Multiprocess

from recoskq.data.places import Places
from recoskq.engine import Engine
from recoskq.errors import PartError, SpecError, quoted
from recoskq.parallel.shared_index import shared
from recoskq.parts.registry import Registry, name_of
from recoskq.parts.specs import parse_spec
from recoskq.web.app import app_of
from recoskq.web.backends import Backends, follows_streets
from recoskq.web.settings import Settings

_UVICORN: dict[str, Any] = {"log_level": "warning", "access_log": False, "server_header": False, "ws": "none"}


class Recipe(NamedTuple):
    """All that a process needs to make the application."""

    source: dict[str, Any]  # the arguments of `Engine` that give the places, with the plugins' files
    backends: dict[str, dict[str, str]]  # the specs of each one's parts
    settings: dict[str, Any]

    def engines(self) -> dict[str, Engine]:
        plugins, engines = self.source.get("plugins", ()), dict[str, Engine]()
        for name, specs in self.backends.items():
            # A part that is given by its file would be called by that file's path in answers.
            parts: dict[str, Any] = {
                kind: Registry(plugins).create(kind, spec) if ".py:" in name_of(spec) else spec
                for kind, spec in specs.items()
            }
            first = next(iter(engines.values()), None)
            source = {"data": first.places, "plugins": plugins} if first else self.source
            engines[name] = Engine(**source, **parts)
        return engines

    def engines_over(self, places: Places) -> dict[str, Engine]:
        return self._over(places).engines_to_serve()

    def _over(self, places: Places) -> "Recipe":
        kept: dict[str, Any] = {name: self.source[name] for name in ("planar", "plugins") if name in self.source}
        return self._replace(source={"data": places, **kept})

    def engines_to_serve(self) -> dict[str, Engine]:
        """Unless a distance was chosen, the page gets one more backend, which walks along the data's own streets."""
        engines, default = self.engines(), next(iter(self.backends.values()))
        if "distance" in default or "streets" in engines or any(map(follows_streets, engines.values())):
            return engines
        walking = self._replace(backends={"streets": default | {"distance": "network"}})
        # Data that has no streets refuses that distance.
        with suppress(PartError):
            engines |= walking._over(next(iter(engines.values())).places).engines()
        return engines

    @property
    def has_own_streets(self) -> bool:
        """Whether the backend that is saved reads its streets from a file, and so ignores changes saved to them."""
        distance = next(iter(self.backends.values())).get("distance")
        return distance is not None and "file" in parse_spec(distance)[1]


def serve(recipe: Recipe, host: str, port: int, workers: int) -> None:
    if Settings(**recipe.settings).token and workers > 1:
        raise SpecError("A change would reach only one of several workers. Use --workers 1, or drop --allow-changes.")
    if workers == 1:
        serve_application(functools.partial(_application, recipe), host, port)
        return
    with _bound(host, port) as listener, shared(recipe.source, _tried(recipe), private=True) as source:
        make = functools.partial(_application, recipe._replace(source=source))
        gc.collect()
        config = uvicorn.Config(make, factory=True, workers=workers, timeout_worker_healthcheck=120, **_UVICORN)
        _announce(listener)
        Multiprocess(config, [listener]).run()


def serve_application(make: Callable[[], FastAPI], host: str, port: int) -> None:
    """Serve from this process. The application is made once the port is known to be free."""
    with _bound(host, port) as listener:
        config = uvicorn.Config(make(), **_UVICORN)
        _announce(listener)
        uvicorn.Server(config).run([listener])


def _application(recipe: Recipe) -> FastAPI:
    settings = Settings(**recipe.settings)
    app = app_of(_backends(recipe, settings), settings)
    # A full collection over the libraries' objects would pause every request, as would a thread's usual 5 ms turn.
    gc.freeze()
    gc.set_threshold(10_000)
    sys.setswitchinterval(0.001)
    return app


def _backends(recipe: Recipe, settings: Settings) -> Backends:
    engines = recipe.engines_to_serve()
    if settings.save is not None:
        # Unless the index was also the data, it was missing or empty at the start. If there is one now, another writer
        # made it.
        next(iter(engines.values())).editions.expect(settings.save, b"")
    return Backends(engines, settings.save, None if recipe.has_own_streets else recipe.engines_over)


def _tried(recipe: Recipe) -> Places:
    """Make and warm up the backends once, and return their places.

    A fault then shows once and not in every worker, and the kernels are compiled before the workers need them.
    """
    backends = Backends(recipe.engines_to_serve())
    backends.warm_up()
    return backends.first.places


def _bound(host: str, port: int) -> socket.socket:
    """The listening socket. It is bound before the data loads, so that a port in use is reported at once.

    Early connections queue until the server is ready.
    """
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
