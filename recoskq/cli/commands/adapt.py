"""`recoskq adapt`: adapts the matching to a team's ontology and example phrases."""

import shlex
import sys
from argparse import ArgumentParser, Namespace

import recoskq
from recoskq.text import printable

SUMMARY = "Adapt the matching to your own ontology and example phrases, and measure the gain."
USAGE = "recoskq adapt ONTOLOGY [--examples FILE] --output FILE"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("ontology", metavar="ONTOLOGY", help="OWL, RDFS or SKOS, or a category tree in CSV")
    parser.add_argument("--examples", default=None, metavar="FILE", help="a CSV file with the columns phrase and class")
    parser.add_argument("--output", "-o", required=True, metavar="FILE", help="such as team.npz")


def run(arguments: Namespace) -> int:
    similarity = recoskq.Registry().create("similarity", "hybrid", ontology=arguments.ontology)
    print(similarity.adapt(arguments.output, arguments.examples))
    spec = shlex.quote(f"hybrid:ontology={arguments.ontology},adapted={arguments.output}")
    print(printable(f"Use it with: --similarity {spec}"))
    for warning in similarity.warnings:
        print("recoskq:", printable(warning), file=sys.stderr)
    return 0
