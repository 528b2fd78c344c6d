"""`recoskq group`: one group of places for several people."""

import re
from argparse import ArgumentParser, Namespace
from itertools import islice
from typing import Any

from recoskq.cli import NO_MATCH
from recoskq.cli.options import STATUSES, add_engine, add_options, add_search, given, make_engine, search_options
from recoskq.cli.output import add_output, write_answer
from recoskq.errors import QueryError, quoted
from recoskq.limits import MAX_PEOPLE
from recoskq.query.declaration import options_in
from recoskq.query.options import GroupOptions
from recoskq.query.wish_text import before_fields, read_cell, read_sentence

SUMMARY = "Find one group of places for several people."
USAGE = "recoskq group [PEOPLE] [--person '[NAME: ]WISHES @ WHERE']... --data DATA [options]"

_EXAMPLE = "'Ana: sushi, art @ 60.1699,24.9384'"


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = STATUSES
    add = parser.add_argument
    add("people", nargs="?", default=None, metavar="PEOPLE", help="a CSV file with name, lat and lon, and keywords")
    add("--person", action="append", default=[], metavar="TEXT", help=f"one more person, such as {_EXAMPLE}")
    add_options(parser, GroupOptions)
    add_output(parser)
    add_engine(parser)
    add_search(parser)


def run(arguments: Namespace) -> int:
    people = _from_table(arguments.people, "planar" in arguments) if arguments.people else []
    people += map(_person, arguments.person)
    if not people:
        raise QueryError(f"There are no people. Give a table of them, or for each one --person {_EXAMPLE}.")
    options = search_options(arguments) | given(arguments, options_in(GroupOptions))
    answer = make_engine(arguments).search_group(people, **options)
    write_answer(answer, arguments)
    return 0 if answer.matches else NO_MATCH


def _person(text: str) -> dict[str, Any]:
    said, _, where = text.partition("@")
    # A wish in JSON has colons of its own, and so has one with fields.
    start = re.split(r"[\[{]", said)[0]
    name = before_fields(start).rpartition(": ")[0] or start.rpartition(": ")[0]
    wishes = said[len(name) :].removeprefix(": ")
    if not (wishes.strip() and where.strip()):
        raise QueryError(f"--person {quoted(text)} needs wishes, then @ and a position, such as {_EXAMPLE}.")
    return {"name": name.strip(), "keywords": read_sentence(wishes.strip()), "at": where.strip()}


def _from_table(path: str, planar: bool) -> list[dict[str, Any]]:
    from recoskq.data.table import Table
    from recoskq.space import arguments_of

    table = Table(path, planar)
    axes, rows = arguments_of(planar, table.planar), list(islice(table, MAX_PEOPLE + 1))
    if len(rows) > MAX_PEOPLE:
        raise QueryError(f"{table.shown} has more people than the limit of {MAX_PEOPLE}. Drop some.")
    people = []
    for row in rows:
        where = table.where(row)
        position = {"at": where} if isinstance(where, str) else dict(zip(axes, where, strict=True))
        people.append({"name": row.name or row.id, "keywords": read_cell(row.wishes), **position})
    return people
