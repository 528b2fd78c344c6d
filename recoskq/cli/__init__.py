"""The command line. Results go to standard output and everything else to standard error."""

import gc
import io
import logging
import os
import signal
import sys
import traceback
from collections.abc import Sequence

from recoskq.cli.arguments import parse
from recoskq.errors import RecoskqError
from recoskq.text import printable

NO_MATCH, BAD_INPUT, CRASHED, INTERRUPTED, CLOSED_PIPE, TERMINATED = 1, 2, 70, 130, 141, 143


class _Terminated(KeyboardInterrupt):
    pass


def _terminate(number: int, frame: object) -> None:
    raise _Terminated


def run() -> int:
    """`main` as a whole process, in which collecting the libraries' objects would take a fifth of the time."""
    gc.set_threshold(200_000)
    log = logging.getLogger("recoskq")
    log.addHandler(logging.StreamHandler())
    log.setLevel(logging.INFO)
    log.propagate = False
    # Ending by an exception lets a command remove what it has half written.
    signal.signal(signal.SIGTERM, _terminate)
    status = main()
    gc.freeze()
    return status


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        arguments = parse(sys.argv[1:] if argv is None else argv)
        status: int = arguments.run(arguments)
        sys.stdout.flush()
    except RecoskqError as error:
        return _fail(str(error))
    except KeyboardInterrupt as stop:
        return TERMINATED if isinstance(stop, _Terminated) else INTERRUPTED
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
