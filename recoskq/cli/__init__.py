"""The command line. Results go to standard output and everything else to standard error."""

import gc
import importlib
import io
import os
import sys
import traceback
from collections.abc import Sequence

from recoskq.cli.arguments import parse
from recoskq.errors import RecoskqError
from recoskq.text import printable

NO_MATCH, BAD_INPUT, CRASHED, INTERRUPTED, CLOSED_PIPE = 1, 2, 70, 130, 141


def run() -> int:
    """`main` as a whole process, in which collecting the libraries' objects would take a fifth of the time."""
    gc.set_threshold(200_000)
    status = main()
    gc.freeze()
    return status


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        arguments = parse(sys.argv[1:] if argv is None else argv)
        # Each command is a module, imported late so that --help stays quick.
        status: int = importlib.import_module(f"recoskq.cli.{arguments.command}").run(arguments)
        sys.stdout.flush()
    except RecoskqError as error:
        return _fail(str(error))
    except KeyboardInterrupt:
        return INTERRUPTED
    except OSError as error:
        # Otherwise Python flushes standard output again as it exits, and reports that failure too.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return CLOSED_PIPE if isinstance(error, BrokenPipeError) else _fail(str(error))
    except Exception:
        # Python's own status for a crash would read as "nothing matched".
        traceback.print_exc()
        return CRASHED
    return status


def _fail(message: str) -> int:
    print("recoskq:", "\n".join(map(printable, message.split("\n"))), file=sys.stderr)
    return BAD_INPUT
