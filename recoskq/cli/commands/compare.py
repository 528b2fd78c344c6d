"""`recoskq compare`: one query under several backends."""

import json
import sys
from argparse import ArgumentParser, Namespace

import recoskq
from recoskq.cli import BAD_INPUT, NO_MATCH
from recoskq.cli.options import PARTS, STATUSES, add_engine, add_search, given, search_options
from recoskq.cli.plugin_files import plugin_files
from recoskq.cli.reading import reading_options
from recoskq.errors import QueryError
from recoskq.text import printable

SUMMARY = "Answer one query under several backends, side by side."
USAGE = "recoskq compare KEYWORD... --data DATA --at WHERE [--similarity SPEC --similarity SPEC ...] [options]"

_POSITION = ("at", "lat", "lon", "x", "y")
_SIMILARITIES = ("hybrid", "ontology", "wordnet", "embedding", "exact")


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = f"With nothing repeated, it compares {', '.join(_SIMILARITIES)}. {STATUSES}"
    # The flags of one search are taken over, and those of the parts then made repeatable.
    parser.conflict_handler = "resolve"
    parser.add_argument("words", nargs="*", default=[], metavar="KEYWORD", help="1 to 32 keywords, or one sentence")
    parser.add_argument("--at", metavar="WHERE", help="LAT,LON (X,Y on planar data), or a place's name or id")
    for axis in _POSITION[1:]:
        parser.add_argument(f"--{axis}", type=float, metavar="NUMBER", help="one coordinate, in place of --at")
    parser.add_argument("--format", choices=("table", "json"), default="table", help="default: table")
    add_engine(parser)
    add_search(parser)
    group = parser.add_argument_group("what to compare: repeat a flag, and all combinations are searched")
    for kind in (*PARTS, "cost"):
        group.add_argument(f"--{kind}", action="append", dest=f"each_{kind}", metavar="SPEC")


def run(arguments: Namespace) -> int:
    from recoskq.evaluation.side_by_side import answer_each, as_text

    if not (position := given(arguments, _POSITION)):
        raise QueryError("There is no position. Add --at LAT,LON (X,Y on planar data), or --at with a place's name.")
    options = search_options(arguments)
    choices = {kind: specs for kind in (*PARTS, "cost") if (specs := getattr(arguments, f"each_{kind}", None))}
    if all(len(specs) == 1 for specs in choices.values()):
        choices.setdefault("similarity", list(_SIMILARITIES))
    keywords = arguments.words[0] if len(arguments.words) == 1 else arguments.words
    places = recoskq.load(arguments.data, **reading_options(arguments))
    answers, errors = answer_each(places, choices, plugin_files(arguments), keywords, position | options)
    if arguments.format == "json":
        failed = {name: {"status": "error", "error": error} for name, error in errors.items()}
        print(json.dumps({name: answer.to_dict() for name, answer in answers.items()} | failed, indent=2))
    else:
        print(as_text(answers))
    for name, error in errors.items():
        print("recoskq:", printable(f"{name} failed: {error}"), file=sys.stderr)
    return BAD_INPUT if errors else 0 if any(answer.matches for answer in answers.values()) else NO_MATCH
