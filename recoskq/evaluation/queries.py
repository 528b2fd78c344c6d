"""A table of queries, and the ground truth in its column `relevant`."""

import functools
import logging
import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NamedTuple

from recoskq.data.places import Places
from recoskq.data.table import Row, Table
from recoskq.errors import DataError, QueryError, listed, quoted
from recoskq.evaluation.slips import slip_in
from recoskq.evaluation.truths import EITHER, NOTHING, Truth, read_truth
from recoskq.query.query import distinct_wishes
from recoskq.space import arguments_of
from recoskq.text import fold

# Looking for what a slip may mean goes through all the terms or names. The caveats count the rest.
_MOST_CHECKED = 200


class Query(NamedTuple):
    """One query of a study. `truths` has the right places by keyword, and is empty if the query is not labelled."""

    id: str
    position: dict[str, Any]
    keywords: list[str]
    truths: dict[str, Truth]


def read_queries(path: str | os.PathLike[str], places: Places, with_truths: bool = True) -> list[Query]:
    table = Table(path, places.planar)
    axes = arguments_of(places.planar, table.planar)
    truth = functools.cache(functools.partial(read_truth, places))
    queries: dict[str, Query] = {}
    ignored: dict[str, None] = {}
    for row in table:
        position = dict(zip(axes, table.position(row), strict=True))
        try:
            keywords = {wish.key: wish.keyword for wish in distinct_wishes(row.keywords)}
            truths = _truths(row, keywords, truth) if with_truths else {}
        except QueryError as error:
            raise table.error(row.line, str(error).rstrip(".")) from None
        id_ = row.id or f"line {row.line}"
        if id_ in queries:
            raise table.error(row.line, f"an earlier query has the id {quoted(id_)}. Give each its own")
        queries[id_] = Query(id_, position, list(keywords.values()), truths)
        ignored |= dict.fromkeys(title for title in row.others if fold(title) != "relevant")
    if not queries:
        raise DataError(f"{table.shown} has no queries. Add a row for each below the header.")
    log = logging.getLogger("recoskq")
    checked = lacking_in(queries.values())[:_MOST_CHECKED]
    if slips := [slip for lacking in checked if (slip := slip_in(places, lacking))]:
        log.warning(
            "%s: the column relevant names what is not in the data: %s.", quoted(Path(path).name), listed(slips, 8)
        )
    if with_truths and ignored and not any(query.truths for query in queries.values()):
        log.warning(
            "%s has no column relevant. Its other columns are ignored: %s.", table.shown, listed(map(quoted, ignored))
        )
    return list(queries.values())


def lacking_in(queries: Iterable[Query]) -> list[str]:
    """The terms and places of the ground truth that the data does not have."""
    return list(dict.fromkeys(each for query in queries for truth in query.truths.values() for each in truth.lacking))


def _truths(row: Row, keywords: dict[str, str], truth: Callable[[str], Truth]) -> dict[str, Truth]:
    cell = next((cell for title, cell in row.others.items() if fold(title) == "relevant"), "")
    lists = [terms for terms in map(str.strip, cell.split(";")) if terms]
    if not lists:
        return {}
    if len(row.keywords) == 1:
        lists = [EITHER.join(lists)]
    if len(lists) != len(row.keywords):
        raise QueryError(
            f"it has {len(row.keywords)} keywords, but relevant is {quoted(cell)}. Give the right terms of each "
            f"keyword, with ; between keywords, {EITHER} between terms, and {NOTHING} where no place is right"
        )
    pairs = [(fold(keyword), terms) for keyword, terms in zip(row.keywords, lists, strict=True)]
    return {
        keyword: truth(EITHER.join(terms for other, terms in pairs if other == folded))
        for folded, keyword in keywords.items()
    }
