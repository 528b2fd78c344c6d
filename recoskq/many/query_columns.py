"""Reads many queries from a frame, a dictionary of columns, or a list with columns of positions."""

import itertools
import logging
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from recoskq.data.table import column_name
from recoskq.errors import QueryError, listed, quoted
from recoskq.query.declaration import options_in
from recoskq.query.options import POSITION, Options
from recoskq.query.query import Query
from recoskq.query.wish import Wish
from recoskq.query.wish_text import read_cell

_KNOWN = ("id", "keywords", *POSITION)


class QueryColumns(NamedTuple):
    """The cells of the queries, not yet checked."""

    ids: list[Any]
    keywords: list[Any]
    position: list[list[Any]]  # the columns lat, lon, x, y and at

    def rows(self) -> Iterator[tuple[Any, ...]]:
        """Each query's keywords, lat, lon, x, y and at."""
        return zip(self.keywords, *self.position, strict=True)


def read_queries(queries: Any, position: Mapping[str, Any], planar: bool) -> QueryColumns:
    """`position` holds the arguments of that name, each a column or one value for all. They replace a frame's own."""
    given = {name: value for name, value in position.items() if value is not None}
    columns = _columns_of(queries)
    if given:
        columns = {name: column for name, column in columns.items() if name not in POSITION} | given
    elif {"lat", "lon", "x", "y"} <= columns.keys():
        columns = {name: columns[name] for name in columns if name not in (("lat", "lon") if planar else ("x", "y"))}
    if not any(name in columns for name in POSITION):
        axes = "x and y" if planar else "lat and lon"
        raise QueryError(f"The queries have no position. Give {axes}, or at, as columns or as arguments.")
    keywords = _cells("keywords", columns["keywords"])
    cells = [_spread(name, columns.get(name), len(keywords)) for name in ("lat", "lon", "x", "y", "at")]
    if "at" in columns and len(columns.keys() & POSITION) > 1:
        # Each row then has a name or coordinates, and a frame marks the others as missing.
        cells = [[None if _is_missing(cell) else cell for cell in column] for column in cells]
    return QueryColumns(_spread("id", columns.get("id", range(len(keywords))), len(keywords)), keywords, cells)


def keywords_in(cell: Any) -> Any:
    """What `search` would take for a cell."""
    return read_cell(cell) if isinstance(cell, str) else [] if _is_missing(cell) else cell


def option_titles(titles: Iterable[str]) -> list[str]:
    """The titles of the columns that are named like an option or a wish's field, which no column can set."""
    known = options_in(Options) | options_in(Wish)
    return [title for title in titles if column_name(title).replace(" ", "_") in known]


def _columns_of(queries: Any) -> dict[str, Any]:
    if isinstance(queries, str | bytes | Query) or not (
        hasattr(queries, "__iter__") or hasattr(queries, "column_names")
    ):
        raise QueryError(
            f"The queries {quoted(queries)} must be a data frame, a dictionary of columns, or a list with the keywords "
            "of each query. For one query, use search."
        )
    titles = (
        queries if isinstance(queries, Mapping) else getattr(queries, "column_names", getattr(queries, "columns", None))
    )
    if titles is None:
        queries = _cells("keywords", queries)
        if not (queries and all(isinstance(row, Mapping) for row in queries) and "keywords" in queries[0]):
            return {"keywords": queries}
        titles = dict.fromkeys(itertools.chain.from_iterable(queries))
        queries = {title: [row.get(title) for row in queries] for title in titles}
    names = [column_name(str(title)) for title in titles]
    for name in _KNOWN:
        if names.count(name) > 1:
            raise QueryError(f"The queries have several columns for {name}. Rename all but one.")
    if "keywords" not in names:
        raise QueryError(f"The queries have no column keywords, only {listed(map(quoted, titles))}. Rename one.")
    if ignored := option_titles(map(str, titles)):
        message = "search_many ignored the columns %s. Options are arguments, and apply to every query."
        logging.getLogger("recoskq").warning(message, listed(ignored))
    return {name: queries[title] for name, title in zip(names, titles, strict=True) if name in _KNOWN}


def _cells(name: str, column: Any) -> list[Any]:
    for method in ("to_pylist", "to_list", "tolist"):
        if hasattr(column, method) and isinstance(cells := getattr(column, method)(), list):
            return cells
    if isinstance(column, str | bytes | Mapping) or not hasattr(column, "__iter__"):
        raise QueryError(f"{name}={quoted(column)} must be a column, with a cell for each query.")
    return list(column)


def _spread(name: str, column: Any, count: int) -> list[Any]:
    """A column's cells, or one value for every query."""
    if isinstance(column, str) or not hasattr(column, "__iter__") or getattr(column, "ndim", 1) == 0:
        return [column] * count
    if len(cells := _cells(name, column)) != count:
        raise QueryError(f"There are {count:,} queries, but {name} has {len(cells):,} values. Give one for each.")
    return cells


def _is_missing(cell: object) -> bool:
    return cell is None or (isinstance(cell, float) and cell != cell) or type(cell).__name__ == "NAType"
