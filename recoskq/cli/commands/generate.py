"""`recoskq generate`: makes synthetic places, users and queries."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace

import recoskq
from recoskq.text import printable

SUMMARY = "Make synthetic places, users and queries with ground truth, and a study of them."
USAGE = "recoskq generate --output FOLDER [--places N] [--seed N] [options]"


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--output", "-o", required=True, metavar="FOLDER", help="for places.csv, users.csv, queries.csv, study.toml")
    for name, text in {
        "places": "default: 10000",
        "queries": "default: 100",
        "users": "default: 20",
        "keywords": "in a query; default: 3",
        "seed": "default: 0",
        "clusters": "default: 20",
        "terms-per-place": "at most; default: 3",
    }.items():
        add(f"--{name}", type=int, metavar="N", help=text)
    add("--layout", help="clustered (default) or uniform")
    add("--size", type=float, metavar="METRES", help="the side of the square; default: 10000")
    add("--centre", type=_position, metavar="LAT,LON", help="default: 60.17,24.94")
    add("--planar", action="store_true", help="write x and y, from 0 to the size")
    add("--ontology", metavar="FILE", help="the source of terms and words; default: the bundled tourism ontology")
    add("--zipf", type=float, metavar="EXPONENT", help="of the terms' frequencies, 0 for equal ones; default: 1")
    add("--other-words", type=float, metavar="SHARE", help="of the keywords that avoid the data's words; default: 1")
    add("--overwrite", action="store_true", help="replace those files if they are there")


def run(arguments: Namespace) -> int:
    options = {name: value for name, value in vars(arguments).items() if name not in ("command", "run")}
    print(printable(str(recoskq.generate(**options))))
    return 0


def _position(text: str) -> tuple[float, float]:
    try:
        lat, lon = map(float, text.split(","))
    except ValueError:
        raise ArgumentTypeError(f"{text!r} must be a latitude and a longitude, such as 60.17,24.94") from None
    return lat, lon
