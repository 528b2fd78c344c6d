"""`recoskq ontology check`: what an ontology file holds, and how much of the data it covers."""

from argparse import ArgumentParser, Namespace

import recoskq
from recoskq.cli.reader_flags import add_reading, reading_options
from recoskq.text import printable

SUMMARY = "Check an ontology file."
USAGE = "recoskq ontology check FILE [--data DATA]"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("action", choices=("check",), help="report its size, depth, languages and cycles")
    parser.add_argument("file", metavar="FILE", help="OWL, RDFS or SKOS in any syntax, or a category tree in CSV")
    parser.add_argument("--data", help="also report which of this data's terms it does not cover")
    add_reading(parser)


def run(arguments: Namespace) -> int:
    similarity = recoskq.Registry().create("similarity", "ontology", file=arguments.file)
    places = recoskq.load(arguments.data, **reading_options(arguments)) if "data" in arguments else None
    for title, (summary, items) in similarity.report(places).items():
        for line in (f"{title}: {summary}", *(f"  {item}" for item in items)):
            print(printable(line))
    return 0
