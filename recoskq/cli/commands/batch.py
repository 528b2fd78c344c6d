"""`recoskq batch`: answers a table of queries."""

import json
import sys
from argparse import ArgumentParser, Namespace
from typing import Any

from recoskq.cli import BAD_INPUT, NO_MATCH
from recoskq.cli.options import STATUSES, add_engine, add_search, make_engine, search_options
from recoskq.errors import DataError, QueryError
from recoskq.text import printable

SUMMARY = "Answer a table of queries, with one JSON line each."
USAGE = "recoskq batch QUERIES --data DATA [options]"


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = STATUSES
    parser.add_argument("queries", metavar="QUERIES", help="a CSV file with id, lat and lon (or x and y), and keywords")
    add_engine(parser)
    add_search(parser)


def run(arguments: Namespace) -> int:
    from recoskq.table import Table

    options, table = search_options(arguments), Table(arguments.queries, "planar" in arguments)
    engine = make_engine(arguments)
    # On data declared planar, a latitude is y.
    axes = ("lat", "lon") if not engine.places.planar else ("x", "y") if table.planar else ("y", "x")
    rows = answered = failed = 0
    for row in table:
        rows += 1
        try:
            position: dict[str, Any] = dict(zip(axes, table.position(row), strict=True))
            result = engine.search(row.keywords, **position, **options).to_dict()
            answered += bool(result["matches"])
        except (DataError, QueryError) as error:
            failed += 1
            message = str(error if isinstance(error, DataError) else table.error(row.line, str(error).rstrip(".")))
            print("recoskq:", printable(message), file=sys.stderr)
            result = {"status": "error", "error": message}
        print(json.dumps({"id": row.id, **result}))
    if not rows:
        raise DataError(f"{table.shown} has no queries. Add a row for each below the header.")
    return BAD_INPUT if failed else 0 if answered else NO_MATCH
