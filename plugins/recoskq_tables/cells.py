"""Turns a column of any type into text, and nested values into columns."""

import ast
import datetime
import itertools
import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from recoskq_tables.sparse import Sparse, columns_of, numbered, spread

# How programs write that a cell has no value. The further marks may be meant in an attribute: NA is Namibia.
_NULLS = frozenset(["#N/A", "NULL", "null", "NaN", "nan", "<NA>", "\\N"])
MISSING = _NULLS | {"", "-", "--", "?", "NA", "N/A", "n/a", "None"}

# Objects whose members are the record's own, in GeoJSON, Esri's JSON, OpenDataSoft, Overpass and QuackOSM.
_WRAPPERS = ("properties", "attributes", "fields", "tags", "other_tags", "center")

# A pair in PostgreSQL's hstore, in which GDAL keeps OpenStreetMap's further tags.
_PAIR = re.compile(r'"([^"]+)"=>"((?:[^"\\]|\\.)*)"')

_NUMPY_ARRAY = re.compile(r"array\((?=\[)|(\]),\s+dtype=object\)")

# DuckDB quotes keys, but values only where it must. These are a quoted text, a member's value, an item and a map.
_DUCKDB = re.compile(
    r"""'(?:[^'\\]|\\.){0,2000}'(?=[:,}\]])"""
    r"|(?<=': )(?![\[{])(.{0,2000}?)(?=, '\w+': |\}+(?:$|[,\]]))"
    r"|(?:(?<=\[)|(?<=, ))(?![\[{])([^,\]]+)"
    r"|\{([\w-]+=[^{}]*)\}"
)

_DEEPEST = 4

LISTS = (list, tuple, np.ndarray)


class Text(list[str]):
    """A column that is known to hold stripped strings."""


class Written(float):
    """A number of a JSON text whose last zeros may mean something, as in the version or the id 1.10."""

    __slots__ = ("_text",)

    def __init__(self, text: str) -> None:
        self._text = text

    def __str__(self) -> str:
        return self._text


def _number(text: str) -> float:
    # Data frames write a whole number as 7.0 if its column has gaps.
    return Written(text) if text[-1] == "0" and text[-2] != "." else float(text)


parse_json = json.JSONDecoder(parse_float=_number, strict=False).decode


def listed_cells(column: Any) -> list[Any]:
    return column.tolist() if isinstance(column, np.ndarray) else column  # type: ignore[no-any-return]


def texts(column: Any) -> list[str]:
    if isinstance(column, Text):
        return column
    cells = listed_cells(column)
    kinds = set(map(type, cells))
    if kinds <= {str, type(None)}:
        return list(map(str.strip, cells if kinds == {str} else [cell or "" for cell in cells]))
    return list(map(str if kinds == {int} else text_of, cells))


def values_of(column: Any) -> list[str]:
    """The texts, with a blank for each that only says that there is no value."""
    cells = texts(column)
    return cells if _NULLS.isdisjoint(cells) else ["" if cell in _NULLS else cell for cell in cells]


def text_of(cell: object) -> str:
    """The value as a person would have typed it."""
    if isinstance(cell, str):
        return cell.strip()
    if isinstance(cell, float):
        return "" if cell != cell else str(cell).removesuffix(".0")
    if cell is None or isinstance(cell, bytes):
        return ""
    if isinstance(cell, bool | np.bool_):
        return "yes" if cell else "no"
    if isinstance(cell, LISTS):
        return ";".join(filter(None, map(text_of, cell)))
    if isinstance(cell, Mapping):
        return json.dumps(cell, ensure_ascii=False, default=str)
    return str(cell).removesuffix(" 00:00:00") if isinstance(cell, datetime.datetime) else str(cell)


def filled(column: Any, most: int = 200) -> list[Any]:
    """The column's first values."""
    if isinstance(column, Sparse):
        column = list(column.cells.values())
    cells = column if getattr(column, "dtype", None) == "O" else listed_cells(column)
    return list(itertools.islice(filter(_is_value, cells), most))


def _is_value(cell: object) -> bool:
    if isinstance(cell, str):
        return cell not in MISSING
    return cell is not None and not (isinstance(cell, float) and cell != cell)


def decoded(cell: object) -> Any:
    """The object or list that a flat format keeps as text, in JSON or as Python prints it. Otherwise the cell."""
    if isinstance(cell, str) and cell.startswith(("{", "[")):
        for parse in (parse_json, _as_printed, _as_duckdb_prints):
            try:
                return parse(cell)
            except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
                continue
    return dict(_PAIR.findall(cell)) if isinstance(cell, str) and _PAIR.match(cell) else cell


def _as_printed(text: str) -> Any:
    return ast.literal_eval(_NUMPY_ARRAY.sub(r"\1", text))


def _as_duckdb_prints(text: str) -> Any:
    def literal(found: re.Match[str]) -> str:
        if found[3]:
            return repr(dict(re.findall(r"([\w-]+)='?(.*?)'?(?=, [\w-]+=|$)", found[3])))
        return found[0] if found.lastindex is None else repr(None if found[0] == "NULL" else found[0])

    return ast.literal_eval(_DUCKDB.sub(literal, text)) if "{'" in text[:3] else text


def flattened(columns: Mapping[str, Any], depth: int = _DEEPEST) -> dict[str, Any]:
    """A column for each member of nested objects, such as `names.primary`. Geometries stay whole."""
    flat: dict[str, Any] = {}
    for title, column in columns.items():
        for name, cells in _members(title, column, depth) if depth else [(title, column)]:
            flat[name] = _merged(flat[name], cells) if name in flat else cells
    return flat


def _members(title: str, column: Any, depth: int) -> Iterator[tuple[str, Any]]:
    if isinstance(column, Sparse):
        rows = list(column.cells)
        for name, member in _members(title, list(column.cells.values()), depth):
            yield name, spread(member, rows, len(column))
        return
    cells = _objects(column)
    if cells is None:
        yield title, column
        return
    if any(not isinstance(cell, dict) and _is_value(cell) for cell in cells):
        yield title, [None if isinstance(cell, dict) else cell for cell in cells]
    members = flattened(columns_of([cell if isinstance(cell, dict) else {} for cell in cells]), depth - 1)
    prefix = "" if title in _WRAPPERS else f"{title}."
    yield from ((prefix + name, member) for name, member in members.items())


def _objects(column: Any) -> list[Any] | None:
    """The cells, if the column holds objects other than geometries."""
    if isinstance(column, np.ndarray) and column.dtype != object:
        return None
    first = decoded(next(filter(_is_value, filter(None, column) if isinstance(column, Text) else column), None))
    if not isinstance(first, dict) or is_geojson(first):
        return None
    return list(map(decoded, column))


def is_geojson(cell: object) -> bool:
    return isinstance(cell, dict) and "type" in cell and ("coordinates" in cell or "geometries" in cell)


def _merged(first: Any, second: Any) -> Any:
    if isinstance(first, Sparse) and isinstance(second, Sparse):
        cells = second.cells | {row: cell for row, cell in numbered(first) if _is_value(cell)}
        return Sparse(dict(sorted(cells.items())), len(first))
    return [one if _is_value(one) else other for one, other in zip(first, second, strict=True)]
