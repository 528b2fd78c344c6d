"""`recoskq plugins`: lists the installed parts."""

from argparse import ArgumentParser, Namespace

from recoskq.cli.plugin_files import add_plugin_files, plugin_files
from recoskq.text import printable

SUMMARY = "List the installed parts and their options."
USAGE = "recoskq plugins"


def add_arguments(parser: ArgumentParser) -> None:
    add_plugin_files(parser)


def run(arguments: Namespace) -> int:
    from recoskq.registry import HOOKS, Registry

    registry, lines = Registry(plugin_files(arguments)), []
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
    lines += [f"The plugin {plugin} failed to load: {why}" for plugin, why in registry.failures.items()]
    print("\n".join(map(printable, lines)).rstrip())
    return 0
