"""The flags that say how to read a source of places."""

from argparse import ArgumentParser, Namespace
from typing import Any

from recoskq.cli.plugin_files import add_plugin_files, plugin_files

_FLAGS: dict[str, dict[str, Any]] = {
    "planar": {"action": "store_true", "help": "positions are x and y on a plane, not degrees"},
    "reader": {"metavar": "SPEC", "help": "default: the one that accepts the data"},
}


def add_reading(parser: ArgumentParser) -> None:
    add_plugin_files(parser)
    group = parser.add_argument_group("reading the data")
    for name, settings in _FLAGS.items():
        group.add_argument(f"--{name.replace('_', '-')}", **settings)


def reading_options(arguments: Namespace) -> dict[str, Any]:
    flags = {name: getattr(arguments, name) for name in _FLAGS if name in arguments}
    return {**flags, "plugins": plugin_files(arguments)}
