"""`recoskq search`: answers one query."""

from argparse import ArgumentParser, Namespace

from recoskq.cli import NO_MATCH
from recoskq.cli.options import (
    STATUSES,
    add_engine,
    add_query,
    add_search,
    make_engine,
    query_options,
)
from recoskq.cli.output import add_output, write_answer

SUMMARY = "Answer one query."
USAGE = "recoskq search KEYWORD... --data DATA --at WHERE [options]"


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = STATUSES
    add_query(parser)
    add_output(parser)
    add_engine(parser)
    add_search(parser)


def run(arguments: Namespace) -> int:
    from recoskq.kernels import uncompiled_if_small

    query = query_options(arguments)
    with uncompiled_if_small():
        answer = make_engine(arguments).search(**query)
        write_answer(answer, arguments)
    return 0 if answer.matches else NO_MATCH
