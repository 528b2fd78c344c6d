"""The command line. Results go to standard output and everything else to standard error."""

import gc
import io
import logging
import os
import signal
import sys
import traceback
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TextIO

from recoskq.cli.arguments import parse
from recoskq.errors import RecoskqError, quoted
from recoskq.text import printable

NO_MATCH, BAD_INPUT, CRASHED, INTERRUPTED, CLOSED_PIPE, TERMINATED = 1, 2, 70, 130, 141, 143


class _Terminated(KeyboardInterrupt):
    pass


def _terminate(number: int, frame: object) -> None:
    raise _Terminated


def run() -> int:
    """Run `main` as a whole process. It makes garbage collection rare, which would take a fifth of the time."""
    gc.set_threshold(200_000)
    sys.stdout, sys.stderr = _reliable(sys.stdout), _reliable(sys.stderr)
    log = logging.getLogger("recoskq")
    log.addHandler(logging.StreamHandler())
    log.setLevel(logging.INFO)
    log.propagate = False
    # Ending by an exception lets a command remove what it has half written.
    signal.signal(signal.SIGTERM, _terminate)
    status = main()
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            # Otherwise Python tries again as it exits, and reports that failure too.
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    gc.freeze()
    return status


def _reliable(stream: TextIO | None) -> TextIO:
    """The stream, in a form that can be written to and reports its failures.

    Python gives None for a closed stream, and an unbuffered one drops in silence what a full disk does not take.
    """
    if stream is None:
        return Path(os.devnull).open("w", encoding="utf-8")
    if isinstance(stream.buffer, io.FileIO):
        return open(stream.fileno(), "w", 1, stream.encoding, stream.errors, closefd=False)
    return stream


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
    except BrokenPipeError:
        return CLOSED_PIPE
    except OSError as error:
        what = f"use {quoted(error.filename)}" if error.filename else "finish"
        return _fail(f"Cannot {what}: {error.strerror or error}.")
    except MemoryError:
        return _fail("The memory ran out. Check the size of the input, unpacked, or allow more memory.")
    except Exception:
        # Python's own status for a crash would read as "nothing matched".
        with suppress(OSError):
            traceback.print_exc()
        return CRASHED
    return status


def _fail(message: str) -> int:
    with suppress(OSError):
        print("recoskq:", "\n".join(map(printable, message.split("\n"))), file=sys.stderr)
    return BAD_INPUT
