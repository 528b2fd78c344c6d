"""A table of queries, and the ground truth in its column `relevant`."""

import functools
import logging
import os
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from recoskq.data.places import Places
from recoskq.data.table import Row, Table
from recoskq.errors import DataError, QueryError, listed, quoted
from recoskq.query.query import distinct_wishes
from recoskq.space import arguments_of
from recoskq.text import fold

NOTHING, EITHER, BOTH = "-", "|", " + "


class Truth(NamedTuple):
    """Which places are right for a keyword. It has no `ways` if the data has no such place.

    A place is right if, for one of the ways, it has a term of each of that way's sets.
    """

    ways: tuple[tuple[tuple[str, ...], ...], ...]

    def holds_for(self, terms: Collection[str]) -> bool:
        return any(all(any(term in terms for term in needed) for needed in way) for way in self.ways)


class Query(NamedTuple):
    """One query of a study. `truths` has the right places by keyword, and is empty if the query is not labelled."""

    id: str
    position: dict[str, Any]
    keywords: list[str]
    truths: dict[str, Truth]


def read_queries(path: str | os.PathLike[str], places: Places) -> list[Query]:
    table = Table(path, places.planar)
    axes = arguments_of(places.planar, table.planar)
    lacking: list[str] = []
    truth = functools.cache(functools.partial(_truth, places, lacking))
    queries: dict[str, Query] = {}
    ignored: dict[str, None] = {}
    for row in table:
        position = dict(zip(axes, table.position(row), strict=True))
        try:
            keywords = {wish.key: wish.keyword for wish in distinct_wishes(row.keywords)}
            truths = _truths(row, keywords, truth)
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
    if lacking:
        terms = listed(map(quoted, dict.fromkeys(lacking)), 8)
        log.warning(
            "%s: these relevant terms are not in the data, so no place is right by them: %s.",
            quoted(Path(path).name),
            terms,
        )
    if ignored and not any(query.truths for query in queries.values()):
        log.warning(
            "%s has no column relevant. Its other columns are ignored: %s.", table.shown, listed(map(quoted, ignored))
        )
    return list(queries.values())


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


def _truth(places: Places, lacking: list[str], text: str) -> Truth:
    """Parse one keyword's ground truth. Terms that the data does not have are added to `lacking`."""
    ways = []
    for way in map(str.strip, text.split(EITHER)):
        terms = [way] if _numbers(places, way) else [term.strip() for term in way.split(BOTH.strip())]
        sets = [_numbers(places, term) for term in terms]
        lacking += [term for term, numbers in zip(terms, sets, strict=True) if not numbers and way != NOTHING]
        if way != NOTHING and all(sets) and (len(sets) == 1 or _on_one_place(places, sets)):
            ways.append(tuple(tuple(places.vocabulary.terms[number] for number in numbers) for numbers in sets))
    return Truth(tuple(ways))


def _numbers(places: Places, term: str) -> list[int]:
    """The number of the term that the data spells so, or else the numbers of all terms that have this label."""
    numbers = list(places.vocabulary.spelled(term))
    return [number for number in numbers if places.vocabulary.terms[number] == term.strip()] or numbers


def _on_one_place(places: Places, sets: list[list[int]]) -> bool:
    rows = [np.concatenate([places.having(number) for number in numbers]) for numbers in sets]
    return len(functools.reduce(np.intersect1d, rows)) > 0
