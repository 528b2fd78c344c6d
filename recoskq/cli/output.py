"""The `--format` flag of the commands that print one answer."""

import io
import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from recoskq.answer import Answer


class Format(NamedTuple):
    text: Callable[["Answer"], str]
    complete: bool = False  # whether its reader is shown the unmatched keywords and the warnings
    encoding: str | None = "utf-8"  # None for the terminal's own
    newline: str | None = None  # as for `open`


FORMATS = {
    "table": Format(lambda answer: f"{answer}\n", complete=True, encoding=None),
    "json": Format(lambda answer: json.dumps(answer.to_dict(), indent=2) + "\n", complete=True),
    "geojson": Format(lambda answer: json.dumps(answer.to_geojson()) + "\n"),
    "gpx": Format(lambda answer: answer.to_gpx()),
    "csv": Format(lambda answer: answer.to_csv()),
    "ics": Format(lambda answer: answer.to_ics(), newline=""),
    "html": Format(lambda answer: answer.to_html(), complete=True),
}


def add_output(parser: ArgumentParser) -> None:
    parser.add_argument("--format", choices=FORMATS, default="table", help="default: table")
    parser.add_argument("--statistics", action="store_true", help="also tell the time by stage, candidates and nodes")


def write_answer(answer: "Answer", arguments: Namespace) -> None:
    """The answer on standard output, and what its format would not show on standard error."""
    from recoskq.exports.render import remarks

    chosen = FORMATS[arguments.format]
    text = chosen.text(answer)
    if chosen.encoding and isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding=chosen.encoding, errors=sys.stdout.errors, newline=chosen.newline)
    sys.stdout.write(text)
    for remark in () if chosen.complete else remarks(answer):
        print(remark, file=sys.stderr)
    if "statistics" in arguments:
        print(f"Statistics: {answer.statistics}", file=sys.stderr)
