"""Finds the commands, and parses a command's arguments."""

import argparse
import importlib
import pkgutil
import re
import sys
from collections.abc import Sequence
from typing import NoReturn

from recoskq import __version__
from recoskq.addresses import without_passwords
from recoskq.cli import commands
from recoskq.errors import QueryError

_EXAMPLE = "recoskq search sushi art kids --data helsinki --at 60.1699,24.9384"


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise QueryError(f"{without_passwords(message)}. See: {self.prog} --help")

    def exit(self, status: int = 0, message: str | None = None) -> NoReturn:
        # A failure to write the help is then reported like any other.
        sys.stdout.flush()
        super().exit(status, message)


def parse(argv: Sequence[str]) -> argparse.Namespace:
    parser = _Parser(
        prog="recoskq",
        description="Finds the best group of nearby places for a list of wishes.",
        epilog=f"Example:\n  {_EXAMPLE}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"recoskq {__version__}")
    choices = parser.add_subparsers(dest="command", required=True, title="commands", metavar="COMMAND")
    names = [module.name for module in pkgutil.iter_modules(commands.__path__)]
    for name in [argv[0]] if argv and argv[0] in names else sorted(names, key=lambda name: name != "search"):
        module = importlib.import_module(f"{commands.__name__}.{name}")
        command = choices.add_parser(
            name,
            help=module.SUMMARY,
            description=module.SUMMARY,
            usage=module.USAGE,
            argument_default=argparse.SUPPRESS,
        )
        command.set_defaults(run=module.run)
        module.add_arguments(command)

    arguments, rest = parser.parse_known_args(_attach_negative_values(argv))
    if "words" in arguments:
        # These may also follow the flags.
        arguments.words += [word for word in rest if not word.startswith("-")]
        rest = [word for word in rest if word.startswith("-")]
    if rest:
        choices.choices[arguments.command].error(f"unrecognized arguments: {' '.join(rest)}")
    return arguments


def _attach_negative_values(argv: Sequence[str]) -> list[str]:
    """Join a value such as `-30.03,-51.23` to its flag with `=`, since argparse would take it for a flag."""
    joined: list[str] = []
    for word in argv:
        after_flag = bool(joined) and re.fullmatch(r"--[\w-]+", joined[-1])
        if after_flag and re.match(r"-(\.?\d|inf\b|nan\b)", word):
            joined[-1] += f"={word}"
        elif " " not in word and re.fullmatch(
            r"(.* )?--at[= ][-+]?(\d*\.\d+,?|\d+,) [-+.\d]+", " ".join([*joined[-2:], word])
        ):
            # The shell has split a position at its space.
            joined[-1] += f" {word}"
        else:
            joined.append(word)
    return joined
