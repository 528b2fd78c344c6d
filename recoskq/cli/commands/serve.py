"""`recoskq serve`: a map page and a JSON API."""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

from recoskq.cli.backend_flags import add_backends, backend_specs
from recoskq.cli.options import add_engine, given
from recoskq.cli.reader_flags import reading_options
from recoskq.errors import SpecError, quoted
from recoskq.parallel import check_workers

SUMMARY = "Serve a map page and a JSON API."
USAGE = "recoskq serve --data DATA [--port PORT] [options]"

_SETTINGS = ("max_time", "scale", "allow_origin", "tiles", "tiles_credit", "save")


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("server").add_argument
    add("--host", default="127.0.0.1", help="the address to listen on; default: 127.0.0.1, this machine only")
    add("--port", type=int, default=8000, help="default: 8000; 0 takes any free one")
    add("--workers", type=int, default=1, metavar="N", help="processes, which share one memory-mapped index")
    add("--allow-host", action="append", default=[], metavar="NAME", help="a name that leads here; repeatable")
    add("--allow-origin", action="append", metavar="URL", help="a site whose pages may call the API; repeatable")
    add("--tiles", metavar="URL", help="background tiles that a visitor may turn on, or none; default: OpenStreetMap's")
    add("--tiles-credit", metavar="TEXT", help="shown with those tiles")
    add = parser.add_argument_group("changes to the places and streets").add_argument
    add("--allow-changes", action="store_true", help="accept them with the token in RECOSKQ_TOKEN")
    add("--save", metavar="INDEX", help="save each batch there before it is made; otherwise they end with the server")
    add_backends(parser)
    add_engine(parser)


def run(arguments: Namespace) -> int:
    from recoskq.web.settings import require_server

    if "save" in arguments:
        _refuse_other_index(arguments.save, arguments.data)
    require_server()
    check_workers(arguments.workers, None)
    settings = given(arguments, _SETTINGS)
    settings |= {"allow_host": [arguments.host, *arguments.allow_host], "token": _token(arguments)}
    if settings.get("tiles") == "none":
        settings["tiles"] = None
    backends = backend_specs(arguments)

    from recoskq.web.server import Recipe, serve

    recipe = Recipe({"data": arguments.data, **reading_options(arguments)}, backends, settings)
    serve(recipe, arguments.host, arguments.port, arguments.workers)
    return 0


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
