"""`recoskq info`: what a source of places holds, and how it was read."""

import json
import logging
from argparse import ArgumentParser, Namespace
from typing import Any

import recoskq
from recoskq.cli.reader_flags import add_reading, reading_options
from recoskq.errors import QueryError, listed
from recoskq.text import printable

SUMMARY = "Show a data set's counts, extent and commonest terms, and how it was read."
USAGE = "recoskq info DATA [options]"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "words", nargs="*", default=[], metavar="DATA", help="helsinki, a saved index or files of places"
    )
    parser.add_argument("--data", action="append", default=[], help="the same, as the other commands take it")
    parser.add_argument("--terms", type=int, default=15, metavar="K", help="how many terms to list; default: 15")
    parser.add_argument("--format", choices=("table", "json"), default="table", help="default: table")
    add_reading(parser)


def run(arguments: Namespace) -> int:
    sources = arguments.words + arguments.data
    if not sources or arguments.terms < 0:
        raise QueryError("Give the data, and a --terms of 0 or more, as in: recoskq info helsinki --terms 30")
    # The load's report is this command's result.
    log = logging.getLogger("recoskq")
    log.addFilter(_is_no_report)
    try:
        places = recoskq.load(*sources, **reading_options(arguments))
    finally:
        log.removeFilter(_is_no_report)
    facts = places.info(arguments.terms)
    print(
        json.dumps(facts, indent=2) if arguments.format == "json" else "\n".join(map(printable, _lines(facts, places)))
    )
    return 0


def _is_no_report(record: logging.LogRecord) -> bool:
    return record.module != "sources"


def _counted(counts: dict[str, int]) -> str:
    return listed((f"{key} ({count:,})" for key, count in counts.items()), 8)


def _lines(facts: dict[str, Any], places: "recoskq.Places") -> list[str]:
    rows = {
        "Places": f"{facts['places']:,}, of which {facts['named']:,} named and {facts['without_terms']:,} with no term",
        "Terms": f"{facts['terms']:,}",
        "Extent": ", ".join(f"{axis} {low:.8g} to {high:.8g}" for axis, (low, high) in facts["extent"].items()),
        "Attributes": _counted(facts["attributes"]),
        "Descriptions": _counted(facts["descriptions"]),
        "Also holds": listed(facts["annexes"]),
        "Credit": facts["credit"],
    }
    lines = [f"{title:<12} {text}" for title, text in rows.items() if text]
    width = len(f"{max(facts['commonest_terms'].values(), default=0):,}")
    lines += [
        "",
        "Commonest terms",
        *(f"  {count:>{width},}  {term}" for term, count in facts["commonest_terms"].items()),
    ]
    for report in places.reports:
        lines += ["", report.summary(), *report.losses(most=50)]
    return lines
