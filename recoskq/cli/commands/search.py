"""`recoskq search`: answers one query."""

from argparse import ArgumentParser, Namespace

from recoskq.cli import NO_MATCH
from recoskq.cli.options import STATUSES, add_engine, add_search, given, make_engine, search_options
from recoskq.cli.output import add_output, write_answer
from recoskq.errors import QueryError
from recoskq.keywords import distinct_keywords

SUMMARY = "Answer one query."
USAGE = "recoskq search KEYWORD... --data DATA --at WHERE [options]"

_POSITION = ("at", "lat", "lon", "x", "y")


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = STATUSES
    parser.add_argument("words", nargs="*", default=[], metavar="KEYWORD", help="1 to 32 keywords, or one sentence")
    parser.add_argument("--at", metavar="WHERE", help="LAT,LON (X,Y on planar data), or a place's name or id")
    for axis in _POSITION[1:]:
        parser.add_argument(f"--{axis}", type=float, metavar="NUMBER", help="one coordinate, in place of --at")
    add_output(parser)
    add_engine(parser)
    add_search(parser)


def run(arguments: Namespace) -> int:
    keywords, position = arguments.words, given(arguments, _POSITION)
    if len(keywords) != 1:
        distinct_keywords(keywords)
    if not position:
        raise QueryError("There is no position. Add --at LAT,LON (X,Y on planar data), or --at with a place's name.")
    options = search_options(arguments)
    answer = make_engine(arguments).search(keywords[0] if len(keywords) == 1 else keywords, **position, **options)
    write_answer(answer, arguments)
    return 0 if answer.matches else NO_MATCH
