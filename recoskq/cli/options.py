"""The flags that several commands share. Each has the name of its Python option, which also holds its default."""

from argparse import Action, ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterable
from typing import Any

import recoskq
from recoskq.cli.reading import add_reading, reading_options
from recoskq.errors import QueryError
from recoskq.language.keywords import distinct_keywords
from recoskq.parallel import check_workers
from recoskq.search.options import DEFAULTS, POSITION, options_of

PARTS = ("similarity", "index", "distance", "solver")

STATUSES = "Exit status: 0 for an answer, even a partial one; 1 if nothing matched; 2 for bad input."


class Once(Action):
    """A flag whose earlier value a later one must not replace in silence. `const` is the advice."""

    def __call__(self, parser: ArgumentParser, arguments: Namespace, value: object, flag: str | None = None) -> None:
        if getattr(arguments, self.dest, value) != value:
            parser.error(f"{flag} is given twice. {self.const}")
        setattr(arguments, self.dest, value)


def given(arguments: Namespace, names: Iterable[str]) -> dict[str, Any]:
    return {name: getattr(arguments, name) for name in names if name in arguments}


def search_options(arguments: Namespace) -> dict[str, Any]:
    """The options given, checked before the data loads so that a mistake costs no wait."""
    chosen = given(arguments, DEFAULTS)
    options_of(False, chosen)
    return chosen


def engine_options(arguments: Namespace) -> dict[str, Any]:
    return {"data": arguments.data, **given(arguments, PARTS), **reading_options(arguments)}


def make_engine(arguments: Namespace) -> "recoskq.Engine":
    return recoskq.Engine(**engine_options(arguments))


def add_query(parser: ArgumentParser) -> None:
    parser.add_argument("words", nargs="*", default=[], metavar="KEYWORD", help="1 to 32 keywords, or one sentence")
    parser.add_argument("--at", metavar="WHERE", help="LAT,LON (X,Y on planar data), or a place's name or id")
    for axis in POSITION[:-1]:
        parser.add_argument(f"--{axis}", type=float, metavar="NUMBER", help="one coordinate, in place of --at")


def query_options(arguments: Namespace) -> dict[str, Any]:
    """The keywords, the position and the options of one search."""
    words, position = arguments.words, given(arguments, POSITION)
    if len(words) != 1:
        distinct_keywords(words)
    if not position:
        raise QueryError("There is no position. Add --at LAT,LON (X,Y on planar data), or --at with a place's name.")
    return {"keywords": words[0] if len(words) == 1 else words, **position, **search_options(arguments)}


def add_workers(parser: ArgumentParser) -> None:
    parser.add_argument("--workers", type=int, metavar="N", help="how many processes; default: one for each core")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster, such as tcp://HOST:8786")


def worker_options(arguments: Namespace) -> dict[str, Any]:
    chosen = {"workers": None, "scheduler": None} | given(arguments, ("workers", "scheduler"))
    check_workers(**chosen)
    return chosen


def add_engine(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--data",
        required=True,
        action=Once,
        const="To search several files, first join them with: recoskq build",
        help="helsinki, a saved index or a file of places",
    )
    add_reading(parser)
    parts = parser.add_argument_group("parts, each NAME, NAME:KEY=VALUE,... or FILE.py:FUNCTION (see: recoskq plugins)")
    for kind, default in {
        "similarity": "hybrid",
        "distance": "haversine, or euclidean on planar data",
        "index": "irtree",
        "solver": "exact",
    }.items():
        parts.add_argument(f"--{kind}", metavar="SPEC", help=f"default: {default}")


def add_search(parser: ArgumentParser, **once: Any) -> None:
    """`once` holds further settings of the flags that shape the cost."""
    add = parser.add_argument_group("search").add_argument
    add("--cost", metavar="SPEC", help="type1 (default), type2, type3, or type4:phi1=inf|1|-inf,phi2=1|inf")
    add("--weights", type=_weights, metavar="A,B,W", help="of reach, spread and meaning; default: 1,1,1", **once)
    add(
        "--scale",
        type=float,
        help="the distance that weighs as much as a mismatch; default: 1000 m, or 1 if planar",
        **once,
    )
    add("--semantic", metavar="PART", help="mean (default), max or pairwise", **once)
    add(
        "--min-similarity",
        type=float,
        metavar="SCORE",
        help="accept every term that scores at least this, 0 to 1",
        **once,
    )
    add("--top", type=int, metavar="K", help="give the K cheapest groups")
    add("--diverse", action="store_true", help="with --top: further groups avoid the places already shown")
    add("--time-limit", type=float, metavar="SECONDS", help="then give the best group so far; default: 2")
    add("--allow-far", action="store_true", help="accept a position that looks swapped")
    add = parser.add_argument_group("filters").add_argument
    add("--radius", type=float, metavar="METRES", help="only places within this distance of the position")
    add("--area", metavar="AREA", help="only places in SOUTH,WEST,NORTH,EAST, a GeoJSON file or a WKT polygon")
    add("--where", action="append", metavar="KEY=VALUE", help="only places with this attribute, such as wheelchair=yes")
    add("--exclude", action="append", metavar="PLACE", help="not the place with this id or name; repeatable")
    add("--exclude-terms", action="append", metavar="TERM", help="no place with this term; repeatable")
    add("--open-at", metavar="TIME", help="only places open at a local time, such as 2027-01-02T19:30, or now")
    add("--unknown-hours", metavar="HOW", help="with --open-at: keep (default) or drop places with unknown hours")


def _weights(text: str) -> tuple[float, ...]:
    try:
        return tuple(map(float, text.split(",")))
    except ValueError:
        raise ArgumentTypeError(f"{text!r} must be three numbers, such as 1,1,0") from None
