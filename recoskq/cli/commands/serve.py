"""`recoskq serve`: a map page and a JSON API."""

import os
import re
from argparse import ArgumentParser, Namespace
from importlib.util import find_spec
from pathlib import Path

from recoskq.cli.options import PARTS, add_engine, given
from recoskq.cli.reader_flags import reading_options
from recoskq.errors import PartError, SpecError, listed, quoted
from recoskq.parallel import check_workers

SUMMARY = "Serve a map page and a JSON API."
USAGE = "recoskq serve --data DATA [--port PORT] [options]"

_SETTINGS = ("max_time", "scale", "allow_origin", "tiles", "tiles_credit", "save")
_BACKEND_EXAMPLE = "--backend streets distance=network"


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("server").add_argument
    add("--host", default="127.0.0.1", help="the address to listen on; default: 127.0.0.1, this machine only")
    add("--port", type=int, default=8000, help="default: 8000; 0 takes any free one")
    add("--workers", type=int, default=1, metavar="N", help="processes, which share one memory-mapped index")
    add(
        "--backend",
        action="append",
        nargs="+",
        default=[],
        metavar=("NAME", "PART=SPEC"),
        help=f"also offer these parts, such as: {_BACKEND_EXAMPLE}; a name alone is a similarity; repeatable",
    )
    add("--max-time", type=float, metavar="SECONDS", help="the largest time limit of a request; default: 5")
    add("--scale", type=float, help="the scale of requests that give none; default: 1000 m, or 1 if planar")
    add("--allow-host", action="append", default=[], metavar="NAME", help="a name that leads here; repeatable")
    add("--allow-origin", action="append", metavar="URL", help="a site whose pages may call the API; repeatable")
    add("--tiles", metavar="URL", help="background tiles that a visitor may turn on, or none; default: OpenStreetMap's")
    add("--tiles-credit", metavar="TEXT", help="shown with those tiles")
    add = parser.add_argument_group("changes to the places and streets").add_argument
    add("--allow-changes", action="store_true", help="accept them with the token in RECOSKQ_TOKEN")
    add("--save", metavar="INDEX", help="save each batch there before it is made; otherwise they end with the server")
    add_engine(parser)


def run(arguments: Namespace) -> int:
    if "save" in arguments:
        _refuse_other_index(arguments.save, arguments.data)
    if missing := [module for module in ("fastapi", "uvicorn") if find_spec(module) is None]:
        raise PartError(f'The server needs {listed(missing)}. Install with: pip install ".[serve]"')
    check_workers(arguments.workers, None)
    settings = given(arguments, _SETTINGS)
    settings |= {"allow_host": [arguments.host, *arguments.allow_host], "token": _token(arguments)}
    if settings.get("tiles") == "none":
        settings["tiles"] = None
    backends = _backends(given(arguments, PARTS), arguments.backend)

    from recoskq.web.server import Recipe, serve

    recipe = Recipe({"data": arguments.data, **reading_options(arguments)}, backends, settings)
    serve(recipe, arguments.host, arguments.port, arguments.workers)
    return 0


def _backends(default: dict[str, str], others: list[list[str]]) -> dict[str, dict[str, str]]:
    """The specs of each backend's parts. A backend has the default one's parts, except for those that it names."""
    backends = {"default": default}
    for name, *parts in others:
        specs = {kind: spec for kind, _, spec in (part.partition("=") for part in parts)} or {"similarity": name}
        if not (re.fullmatch(r"\w[\w -]{0,39}", name) and specs.keys() <= set(PARTS) and all(specs.values())):
            raise SpecError(
                f"--backend {quoted(' '.join([name, *parts]))} must be a short name, then PART=SPEC for any of "
                f"{listed(PARTS)}. For example: {_BACKEND_EXAMPLE}"
            )
        if name in backends:
            raise SpecError(f"Two backends are called {quoted(name)}. Rename one.")
        backends[name] = default | specs
    return backends


def _refuse_other_index(save: str, data: str) -> None:
    """Refuse to save changes to an existing index that is not the data being served.

    Otherwise a restart with the same flags would replace the saved changes with the original places.
    """
    target, source = Path(save).expanduser(), Path(data).expanduser()
    if os.path.isfile(target) and target.stat().st_size and not (os.path.exists(source) and target.samefile(source)):
        raise SpecError(
            f"--save would replace {quoted(save)}, which is not the data. To go on from its changes, "
            "give it as --data too. Otherwise choose another name."
        )


def _token(arguments: Namespace) -> str | None:
    """The token that allows changes. No flag takes it, since a machine's other users can read a command line."""
    if "allow_changes" not in arguments:
        return None
    if token := os.environ.get("RECOSKQ_TOKEN", "").strip():
        return token
    raise SpecError("--allow-changes needs a token. Set RECOSKQ_TOKEN, such as to the output of: openssl rand -hex 16")
