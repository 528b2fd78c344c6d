"""The commands' flags. Each has the name of its Python option, which also holds its default."""

import argparse
import re
from collections.abc import Sequence
from typing import NoReturn

from recoskq import __version__
from recoskq.errors import QueryError

ENGINE_OPTIONS = ("planar", "similarity", "index", "distance", "solver", "reader")
POSITION_OPTIONS = ("at", "lat", "lon", "x", "y")
SEARCH_OPTIONS = (
    "cost",
    "weights",
    "scale",
    "semantic",
    "min_similarity",
    "top",
    "diverse",
    "time_limit",
    "allow_far",
)

_EXAMPLE = "recoskq search sushi art kids --data helsinki --at 60.1699,24.9384"
_STATUSES = "Exit status: 0 for an answer, even a partial one; 1 if nothing matched; 2 for bad input."


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise QueryError(f"{message}. See: {self.prog} --help")


def parse(argv: Sequence[str]) -> argparse.Namespace:
    parser = _Parser(
        prog="recoskq",
        description="Finds the best group of nearby places for a list of wishes.",
        epilog=f"Example:\n  {_EXAMPLE}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"recoskq {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, title="commands")

    def command(name: str, summary: str, usage: str, epilog: str | None = None) -> argparse.ArgumentParser:
        return commands.add_parser(
            name,
            help=summary,
            description=summary,
            usage=usage,
            epilog=epilog,
            argument_default=argparse.SUPPRESS,
        )

    search = command(
        "search", "Answer one query.", "recoskq search KEYWORD... --data DATA --at WHERE [options]", _STATUSES
    )
    search.add_argument("keywords", nargs="*", default=[], metavar="KEYWORD", help="1 to 32 keywords, or one sentence")
    search.add_argument("--at", metavar="WHERE", help="LAT,LON (X,Y on planar data), or a place's name or id")
    for axis in POSITION_OPTIONS[1:]:
        search.add_argument(f"--{axis}", type=float, metavar="NUMBER", help="one coordinate, in place of --at")
    search.add_argument("--format", choices=("table", "json"), default="table", help="default: table")
    _add_options(search)

    batch = command(
        "batch",
        "Answer a table of queries, with one JSON line each.",
        "recoskq batch QUERIES --data DATA [options]",
        _STATUSES,
    )
    batch.add_argument("queries", metavar="QUERIES", help="a CSV file with id, lat and lon (or x and y), and keywords")
    _add_options(batch)

    similarity = command("similarity", "Score two words.", "recoskq similarity WORD WORD [--similarity SPEC]")
    similarity.add_argument("words", nargs=2, metavar="WORD", help="a keyword, then a term")
    similarity.add_argument("--similarity", metavar="SPEC", default="hybrid", help="default: hybrid")

    ontology = command("ontology", "Check an ontology file.", "recoskq ontology check FILE [--data DATA]")
    ontology.add_argument("action", choices=("check",), help="report its size, depth, languages and cycles")
    ontology.add_argument("file", metavar="FILE", help="OWL, RDFS or SKOS in any syntax, or a category tree in CSV")
    ontology.add_argument("--data", help="also report which of this data's terms it does not cover")
    ontology.add_argument("--planar", action="store_true", help="the data's positions are x and y on a plane")

    models = command("models", "List the embedding models, or download one.", "recoskq models [download NAME]")
    models.add_argument("action", nargs="?", default=None, choices=("download",), help="fetch a model for offline use")
    models.add_argument("name", nargs="?", default=None, metavar="NAME", help="default: the model that searches use")

    command("plugins", "List the installed parts and their options.", "recoskq plugins")

    arguments, rest = parser.parse_known_args(_attach_negative_values(argv))
    if arguments.command == "search":
        # Keywords may also follow the flags.
        arguments.keywords += [word for word in rest if not word.startswith("-")]
        rest = [word for word in rest if word.startswith("-")]
    if rest:
        commands.choices[arguments.command].error(f"unrecognized arguments: {' '.join(rest)}")
    return arguments


def _add_options(parser: argparse.ArgumentParser) -> None:
    data = parser.add_argument_group("data")
    data.add_argument("--data", required=True, help="helsinki, a CSV table or an OpenStreetMap file")
    data.add_argument("--planar", action="store_true", help="positions are x and y on a plane, not degrees")
    parts = parser.add_argument_group("parts, each NAME or NAME:KEY=VALUE,... (see: recoskq plugins)")
    for kind, default in {
        "similarity": "hybrid",
        "distance": "haversine, or euclidean on planar data",
        "index": "irtree",
        "solver": "exact",
        "reader": "the one that accepts the data",
    }.items():
        parts.add_argument(f"--{kind}", metavar="SPEC", help=f"default: {default}")
    add = parser.add_argument_group("search").add_argument
    add("--cost", metavar="SPEC", help="type1 (default), type2, type3, or type4:phi1=inf|1|-inf,phi2=1|inf")
    add("--weights", type=_weights, metavar="A,B,W", help="of reach, spread and meaning; default: 1,1,1")
    add(
        "--scale",
        type=float,
        help="the distance that weighs as much as a mismatch; default: 1000 m, or 1 if planar",
    )
    add("--semantic", metavar="PART", help="mean (default), max or pairwise")
    add(
        "--min-similarity",
        type=float,
        metavar="SCORE",
        help="accept every term that scores at least this, 0 to 1",
    )
    add("--top", type=int, metavar="K", help="give the K cheapest groups")
    add("--diverse", action="store_true", help="with --top: further groups avoid the places already shown")
    add("--time-limit", type=float, metavar="SECONDS", help="then give the best group so far; default: 2")
    add("--allow-far", action="store_true", help="accept a position that looks swapped")


def _weights(text: str) -> tuple[float, ...]:
    try:
        return tuple(map(float, text.split(",")))
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} must be three numbers, such as 1,1,0") from None


def _attach_negative_values(argv: Sequence[str]) -> list[str]:
    """argparse takes `-30.03,-51.23` for a flag, unless `=` joins it to its own."""
    joined: list[str] = []
    for word in argv:
        after_flag = bool(joined) and re.fullmatch(r"--[\w-]+", joined[-1])
        if after_flag and re.match(r"-(\.?\d|inf\b|nan\b)", word):
            joined[-1] += f"={word}"
        elif re.fullmatch(r"(.* )?--at[= ][-+]?(\d*\.\d+,?|\d+,) [-+.\d]+", " ".join([*joined[-2:], word])):
            # The shell has split a position at its space.
            joined[-1] += f" {word}"
        else:
            joined.append(word)
    return joined
