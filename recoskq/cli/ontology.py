"""`recoskq ontology check`: what an ontology file holds, and how much of the data it covers."""

from argparse import Namespace

from recoskq.registry import Registry
from recoskq.sources import load_places
from recoskq.text import printable


def run(arguments: Namespace) -> int:
    parts = Registry()
    similarity = parts.create("similarity", "ontology", file=arguments.file)
    places = load_places(arguments.data, "planar" in arguments, None, parts) if "data" in arguments else None
    for title, (summary, items) in similarity.report(places).items():
        for line in (f"{title}: {summary}", *(f"  {item}" for item in items)):
            print(printable(line))
    return 0
