"""`recoskq search`: answers one query."""

import json
from argparse import Namespace

from recoskq.cli import NO_MATCH
from recoskq.cli.arguments import POSITION_OPTIONS
from recoskq.cli.options import given, make_engine, search_options
from recoskq.errors import QueryError
from recoskq.keywords import distinct_keywords


def run(arguments: Namespace) -> int:
    keywords, position = arguments.keywords, given(arguments, POSITION_OPTIONS)
    if len(keywords) != 1:
        distinct_keywords(keywords)
    if not position:
        raise QueryError("There is no position. Add --at LAT,LON (X,Y on planar data), or --at with a place's name.")
    options = search_options(arguments)
    answer = make_engine(arguments).search(keywords[0] if len(keywords) == 1 else keywords, **position, **options)
    print(json.dumps(answer.to_dict(), indent=2) if arguments.format == "json" else answer)
    return 0 if answer.matches else NO_MATCH
