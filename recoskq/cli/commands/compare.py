"""`recoskq compare`: one query under several backends."""

import json
import sys
from argparse import ArgumentParser, Namespace

import recoskq
from recoskq.cli import BAD_INPUT, NO_MATCH
from recoskq.cli.options import PARTS, STATUSES, Once, add_engine, add_query, add_search, query_options
from recoskq.cli.plugin_files import plugin_files
from recoskq.cli.reader_flags import reading_options
from recoskq.text import printable

SUMMARY = "Answer one query under several backends, side by side."
USAGE = "recoskq compare KEYWORD... --data DATA --at WHERE [--similarity SPEC --similarity SPEC ...] [options]"

_SIMILARITIES = ("hybrid", "ontology", "wordnet", "embedding", "exact")


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = f"With nothing repeated, it compares {', '.join(_SIMILARITIES)}. {STATUSES}"
    # The flags of one search are taken over, and those of the parts then made repeatable.
    parser.conflict_handler = "resolve"
    add_query(parser)
    parser.add_argument("--format", choices=("table", "json"), default="table", help="default: table")
    add_engine(parser)
    add_search(parser, action=Once, const="To compare its values, write a study: recoskq evaluate")
    group = parser.add_argument_group("what to compare: repeat a flag, and all combinations are searched")
    for kind in (*PARTS, "cost"):
        group.add_argument(f"--{kind}", action="append", dest=f"each_{kind}", metavar="SPEC")


def run(arguments: Namespace) -> int:
    from recoskq.evaluation.side_by_side import answer_each, as_text

    query = query_options(arguments)
    choices = {kind: specs for kind in (*PARTS, "cost") if (specs := getattr(arguments, f"each_{kind}", None))}
    if all(len(specs) == 1 for specs in choices.values()):
        choices.setdefault("similarity", list(_SIMILARITIES))
    places = recoskq.load(arguments.data, **reading_options(arguments))
    answers, errors = answer_each(places, choices, plugin_files(arguments), query.pop("keywords"), query)
    if arguments.format == "json":
        failed = {name: {"status": "error", "error": error} for name, error in errors.items()}
        print(json.dumps({name: answer.to_dict() for name, answer in answers.items()} | failed, indent=2))
    else:
        print(as_text(answers))
    for name, error in errors.items():
        print("recoskq:", printable(f"{name} failed: {error}"), file=sys.stderr)
    return BAD_INPUT if errors else 0 if any(answer.matches for answer in answers.values()) else NO_MATCH
