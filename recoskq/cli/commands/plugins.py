"""`recoskq plugins`: lists the installed parts, or writes a new plugin."""

import shlex
from argparse import ArgumentParser, Namespace
from pathlib import Path

from recoskq.cli.plugin_files import add_plugin_files, plugin_files
from recoskq.errors import SpecError, listed
from recoskq.text import printable

SUMMARY = "List the installed parts and their options, or write a new plugin."
USAGE = "recoskq plugins [--plugin FILE.py]\n       recoskq plugins new NAME --kind KIND [--output FOLDER]"

_KINDS = ("similarity", "distance", "index", "parser", "cost", "solver", "reader")


def add_arguments(parser: ArgumentParser) -> None:
    add_plugin_files(parser)
    add = parser.add_argument_group("a new plugin").add_argument
    add("action", nargs="?", default=None, choices=("new",), help="write a working, tested package to start from")
    add("words", nargs="*", default=[], metavar="NAME", help="the name that users will give the part")
    add("--kind", choices=_KINDS, metavar="KIND", help=listed(_KINDS))
    add("--output", "-o", type=Path, metavar="FOLDER", help="a new or empty folder; default: recoskq-NAME")


def run(arguments: Namespace) -> int:
    is_new = arguments.action or arguments.words or "kind" in arguments or "output" in arguments
    lines = _new(arguments) if is_new else _listing(plugin_files(arguments))
    print("\n".join(map(printable, lines)).rstrip())
    return 0


def _new(arguments: Namespace) -> list[str]:
    from recoskq.scaffold import write_package

    if not (arguments.action and len(arguments.words) == 1 and "kind" in arguments):
        raise SpecError(f"Write: recoskq plugins new NAME --kind KIND, where KIND is one of: {listed(_KINDS)}.")
    folder, commands = write_package(arguments.words[0], arguments.kind, getattr(arguments, "output", None))
    return [f"Wrote {folder}. Next:", *(f"  {line}" for line in (f"cd {shlex.quote(str(folder))}", *commands))]


def _listing(plugins: list[str]) -> list[str]:
    from recoskq.parts.registry import HOOKS, Registry

    registry, lines = Registry(plugins), []
    for kind in HOOKS:
        lines.append(f"--{kind}")
        for entry in (entry for entry in registry.registrations if entry.kind == kind):
            options = [
                f"{name} (required)"
                if option.default is option.empty
                else f"{name}={option.default}".removesuffix("None")
                for name, option in entry.options.items()
            ]
            obstacle = registry.obstacle(entry)
            details = (
                entry.summary,
                options and f"Options: {', '.join(options)}",
                obstacle and f"Cannot load: {obstacle}",
            )
            lines += [
                f"  {entry.name:<13} {entry.package}",
                *(f"{'':<16}{detail}" for detail in details if detail),
            ]
        lines.append("")
    return lines + [f"The plugin {plugin} failed to load: {why}" for plugin, why in registry.failures.items()]
