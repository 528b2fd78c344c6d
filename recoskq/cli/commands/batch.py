"""`recoskq batch`: answers a table of queries."""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import closing

from recoskq.cli import BAD_INPUT, NO_MATCH
from recoskq.cli.options import (
    STATUSES,
    add_engine,
    add_search,
    add_workers,
    engine_options,
    search_options,
    worker_options,
)
from recoskq.errors import DataError, listed
from recoskq.text import printable

SUMMARY = "Answer a table of queries, with one JSON line each."
USAGE = "recoskq batch QUERIES --data DATA [options]"


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = STATUSES
    parser.add_argument(
        "queries", metavar="QUERIES", help="a CSV file with keywords, and lat and lon (or x and y, or at); - for stdin"
    )
    add_workers(parser)
    add_engine(parser)
    add_search(parser)


def run(arguments: Namespace) -> int:
    from recoskq.data.table import Table
    from recoskq.many.query_columns import option_titles
    from recoskq.parallel.batch import answer_table

    options, where = search_options(arguments), worker_options(arguments)
    table = Table("/dev/stdin" if arguments.queries == "-" else arguments.queries, "planar" in arguments)
    if ignored := option_titles(table.titles):
        note = f"ignored the columns {listed(ignored)} of {table.shown}. Options are flags, and apply to every row. "
        note += "A wish's own fields follow its keyword, as in museum:count=2."
        print("recoskq:", printable(note), file=sys.stderr)
    rows = answered = failed = 0
    with closing(answer_table(table, engine_options(arguments), options, **where)) as results:
        for lines in results:
            rows, answered, failed = rows + lines.rows, answered + lines.answered, failed + len(lines.errors)
            for message in lines.errors:
                print("recoskq:", printable(message), file=sys.stderr)
            print(lines.text, end="", flush=True)
    if not rows:
        raise DataError(f"{table.shown} has no queries. Add a row for each below the header.")
    return BAD_INPUT if failed else 0 if answered else NO_MATCH
