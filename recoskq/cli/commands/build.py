"""`recoskq build`: one saved index from one or several sources."""

import logging
from argparse import ArgumentParser, Namespace

import recoskq
from recoskq import toolkit
from recoskq.cli.plugin_files import plugin_files
from recoskq.cli.reader_flags import add_reading, reading_options
from recoskq.text import printable

SUMMARY = "Make a saved index, which opens at once, from files of places."
USAGE = "recoskq build SOURCE... --output FILE [options]"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("words", nargs="+", metavar="SOURCE", help="a file of places, a saved index, or helsinki")
    parser.add_argument("--output", "-o", required=True, metavar="FILE", help="such as city.recoskq")
    parser.add_argument("--prefix-ids", action="store_true", help="begin each id with its file's name")
    parser.add_argument("--no-join", action="store_true", help="join records of one place only if their ids are equal")
    parser.add_argument("--join-report", metavar="FILE", help="a CSV file to write, of the joined and doubtful pairs")
    parser.add_argument(
        "--similarity", default="hybrid", metavar="SPEC", help="the one that reads descriptions ahead; exact reads none"
    )
    add_reading(parser)


def run(arguments: Namespace) -> int:
    from recoskq.data.annexes_ahead import needing_annexes
    from recoskq.data.container import check_target
    from recoskq.data.editions import Editions, edition_at
    from recoskq.matching.matcher import with_annexes_of

    target, editions = check_target(arguments.output), Editions()
    # Reading the sources may take minutes, and what another writer saves meanwhile must not be erased.
    editions.note(arguments.output, edition_at(target))
    logging.getLogger("recoskq").setLevel(logging.DEBUG)
    with needing_annexes():
        places = recoskq.load(
            *arguments.words,
            prefix_ids="prefix_ids" in arguments,
            join="no_join" not in arguments,
            join_report=getattr(arguments, "join_report", None),
            **reading_options(arguments),
        )
        if places.has_descriptions:
            similarity = recoskq.Registry(plugin_files(arguments)).create("similarity", arguments.similarity)
            places = with_annexes_of(similarity, arguments.similarity, places)
        toolkit.save_index(places, arguments.output, editions=editions)
    size = f"{len(places):,} places, {len(places.vocabulary):,} terms, {target.stat().st_size / 1e6:,.1f} MB"
    print(printable(f"{arguments.output}: {size}"))
    return 0
