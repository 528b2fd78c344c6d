"""Runs the server on standard input and output, for a client that has started this process."""

import asyncio
import gc
import logging
import signal
import sys
from contextlib import redirect_stdout, suppress

from mcp.server.stdio import stdio_server

from recoskq.assistant.server import create_server
from recoskq.engine import Engine
from recoskq.errors import PartError
from recoskq.web.server import Recipe
from recoskq.web.settings import Settings


def serve(recipe: Recipe) -> None:
    Settings(**recipe.settings)
    # Standard output carries the protocol, so what a plugin prints must go elsewhere.
    with redirect_stdout(sys.stderr):
        engines = _walking_if_possible(recipe)

    async def talk() -> None:
        async with stdio_server() as (reading, writing):
            with redirect_stdout(sys.stderr):
                server = create_server(engines, **recipe.settings)
                gc.freeze()
                await server.run(reading, writing, server.create_initialization_options())

    # The thread that reads the input cannot be interrupted, and there is nothing to save.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_DFL)
    if sys.stdin.isatty():
        logging.getLogger("recoskq").warning("Waiting for an MCP client, which normally starts this (Ctrl-C stops)")
    asyncio.run(talk())


def _walking_if_possible(recipe: Recipe) -> dict[str, Engine]:
    """A visitor is told these distances, so they follow the data's streets unless the operator chose another kind."""
    engines = recipe.engines()
    if "distance" not in recipe.backends["default"]:
        walking = {name: {"distance": "network"} | specs for name, specs in recipe.backends.items()}
        # Data that has no streets refuses that distance.
        with suppress(PartError):
            return recipe._replace(backends=walking).engines_over(engines["default"].places)
    return engines
