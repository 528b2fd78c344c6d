"""The flag that loads a plugin from a file."""

from argparse import ArgumentParser, Namespace


def add_plugin_files(parser: ArgumentParser) -> None:
    """Add `--plugin` unless it is there already, since a command may ask for it both for its data and for its parts."""
    if parser.get_default("plugins") is None:
        parser.add_argument(
            "--plugin",
            "--plugins",
            action="append",
            default=[],
            dest="plugins",
            metavar="FILE.py",
            help="also use the parts that this file's hooks give; may be repeated",
        )


def plugin_files(arguments: Namespace) -> list[str]:
    return list(getattr(arguments, "plugins", ()))
