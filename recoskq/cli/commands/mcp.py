"""`recoskq mcp`: tools for an assistant, over the Model Context Protocol."""

from argparse import ArgumentParser, Namespace
from importlib.util import find_spec

from recoskq.cli.backend_flags import add_backends, backend_specs
from recoskq.cli.options import add_engine, given
from recoskq.cli.reader_flags import reading_options
from recoskq.errors import PartError, listed

SUMMARY = "Give an assistant tools to search with, over MCP on standard input and output."
USAGE = "recoskq mcp --data DATA [options]"


def add_arguments(parser: ArgumentParser) -> None:
    add_backends(parser)
    add_engine(parser)


def run(arguments: Namespace) -> int:
    if missing := [module for module in ("mcp", "fastapi") if find_spec(module) is None]:
        raise PartError(f'The tools for an assistant need {listed(missing)}. Install with: pip install ".[mcp]"')
    source, backends = {"data": arguments.data, **reading_options(arguments)}, backend_specs(arguments)

    from recoskq.assistant.stdio import serve
    from recoskq.web.server import Recipe

    serve(Recipe(source, backends, given(arguments, ("max_time", "scale"))))
    return 0
