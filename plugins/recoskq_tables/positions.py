"""Reads coordinates from two columns, or from one of pairs or shapes. What cannot be read is NaN."""

import json
import re
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from recoskq.toolkit import read_coordinate
from recoskq_rdf import is_too_deep, position_of_wkt
from recoskq_tables.cells import LISTS, MISSING, Text, Written, decoded, is_geojson, listed_cells, text_of, texts
from recoskq_tables.wkb import plain_points, srids_in
from recoskq_tables.wkb_depth import unless_too_deep

Floats: TypeAlias = NDArray[np.float64]
Mask: TypeAlias = NDArray[np.bool_]

# PostGIS and GeoSPARQL each have a way to put a coordinate system before a shape.
_WKT = re.compile(
    r"(SRID=(\d+);\s*|<[^<>]+>\s*)?((MULTI)?(POINT|LINESTRING|POLYGON)|GEOMETRYCOLLECTION)[\sZM]*(\(|EMPTY)", re.I
)
_HEX_WKB = re.compile(r"0[01][0-9a-f]{40,}", re.IGNORECASE)
_IN_BRACKETS = re.compile(r"[(\[]([^()\[\]]*)[)\]]$")

# In turn, so that a decimal comma is taken for a separator last.
_BETWEEN = [re.compile(mark) for mark in (r"\s*[;|/]\s*", r"\s*,\s+", r"(?<=[NS])\s*,?\s*(?=\d)", r"\s+", r"\s*,\s*")]
_THOUSANDS = re.compile(r"\0[-+]?\d{1,3}[.,]\d{3}\0")
_TWO_DECIMAL_COMMAS = re.compile(r"(-?\d+,\d+),(-?\d+,\d+)")


def coordinates(columns: Sequence[Any], degrees: bool) -> Floats:
    """The numbers of a pair of columns, which are taken to be written in one way."""
    plain = [numbers for numbers in map(_plain, columns) if numbers is not None]
    if len(plain) == len(columns):
        # With each axis in one piece, tests over both run several times as fast.
        return np.array(plain).T
    cells = list(map(texts, columns))
    among = "\n".join(map("\n".join, cells))
    return np.column_stack([_as_written(column, degrees, among) for column in cells])


def _plain(column: Any) -> Floats | None:
    if isinstance(column, np.ndarray) and column.dtype.kind in "fiu":
        return column.astype(np.float64)
    if not isinstance(column, Text) and set(map(type, column)) <= {float, Written, int, type(None)}:
        return np.array(column, np.float64)
    try:
        return np.fromiter(map(float, texts(column)), np.float64, len(column))
    except ValueError:
        return None


def _as_written(cells: list[str], degrees: bool, among: str) -> Floats:
    joined = "\0".join(cells)
    if degrees or not _THOUSANDS.search(f"\0{joined}\0"):
        dotted = joined.replace(",", ".").split("\0")
        try:
            if len(dotted) == len(cells):
                return np.fromiter(map(float, map({"": "nan"}.get, dotted, dotted)), np.float64, len(cells))
        except ValueError:
            pass
    return np.array([read_coordinate(cell, degrees=degrees, among=among) for cell in cells], np.float64)


def in_degrees(numbers: Floats) -> Mask:
    """The rows that are small enough to be degrees, in either order."""
    return np.asarray((np.abs(numbers) <= 180).all(axis=1) & numbers.any(axis=1))


def _is_shape(cell: object) -> bool:
    if isinstance(cell, str):
        return bool(_WKT.match(cell) or _HEX_WKB.fullmatch(cell)) or is_geojson(decoded(cell))
    return (isinstance(cell, bytes) and cell[:1] in b"\0\1") or is_geojson(cell) or hasattr(cell, "geom_type")


def holds_shapes(values: Sequence[Any]) -> bool:
    return sum(map(_is_shape, values[:20])) > len(values[:20]) / 2


def holds_positions(values: Sequence[Any]) -> bool:
    """Whether most of these values are shapes, or pairs of numbers."""
    if holds_shapes(values):
        return True
    halves = [list(map(text_of, _halves(cell))) for cell in values[:20]]
    return sum(all(map(_is_coordinate, pair)) for pair in halves) > len(halves) / 2


def _is_coordinate(text: str) -> bool:
    return read_coordinate(text, degrees=True) is not None or read_coordinate(text, degrees=False) is not None


def srid_of(values: Sequence[Any]) -> int | None:
    """The CRS that PostGIS wrote into the first shape."""
    first = values[0]
    if isinstance(first, str) and (found := _WKT.match(first)):
        # A GeoSPARQL literal is in degrees by the time that `points` has read it.
        return int(found[2]) if found[2] else 4326 if found[1] else None
    if is_geojson(decoded(first)):
        return None
    if isinstance(first, bytes):
        return max(srids_in(values), default=0) or None
    import shapely

    return max(int(shapely.get_srid(_shapes([first])[0])), 0) or None


def pairs(column: Any, degrees: bool) -> Floats:
    """The two numbers of each cell, in the order written."""
    cells = listed_cells(column)
    if isinstance(column, Text) and set(map(str.count, cells, [","] * len(cells))) == {1}:
        try:
            return np.fromiter(map(float, ",".join(cells).split(",")), np.float64).reshape(-1, 2)
        except ValueError:
            pass
    halves = [_halves(cell) for cell in cells]
    return coordinates([[half[axis] for half in halves] for axis in (0, 1)], degrees)


def _halves(cell: object) -> Sequence[Any]:
    if isinstance(cell, LISTS):
        return list(cell[:2]) if len(cell) in (2, 3) else ("", "")
    if not isinstance(cell, str) or cell in MISSING or len(cell) > 400:
        return "", ""
    # Some portals write an address, and then the position in brackets.
    text = (found[1] if (found := _IN_BRACKETS.search(cell)) else cell).strip().removeprefix("geo:")
    if found := _TWO_DECIMAL_COMMAS.fullmatch(text):
        return found.groups()
    return next((parts for mark in _BETWEEN if len(parts := mark.split(text)) == 2), ("", ""))


def points(column: Any, planar: bool) -> Floats:
    """An `(x, y)` for each shape: inside it if it is an area, and on it otherwise."""
    cells = listed_cells(column)
    if (plain := plain_points(cells)) is not None:
        return plain
    try:
        if {cell["type"] for cell in cells} == {"Point"}:
            return np.array([cell["coordinates"] for cell in cells], np.float64)[:, [0, 1]]
    except (TypeError, KeyError, ValueError, IndexError):
        pass
    from recoskq_osm import middles

    found = middles(_shapes(cells))
    for row in np.flatnonzero(np.isnan(found[:, 0])).tolist():
        if isinstance(cell := cells[row], str) and cell.startswith("<") and _WKT.match(cell):
            found[row] = position_of_wkt(cell, planar)[::-1]
    return found


def _from_wkb(cells: NDArray[np.object_]) -> NDArray[np.object_]:
    """Shapely raises at a shape with arcs. Such a shape is left out, like any that cannot be read."""
    import shapely

    try:
        return np.asarray(shapely.from_wkb(cells, on_invalid="ignore"))
    except NotImplementedError:
        return np.concatenate([*map(_from_wkb, np.array_split(cells, 2))]) if len(cells) > 1 else np.array([None])


def _shapes(cells: Sequence[Any]) -> NDArray[np.object_]:
    import shapely

    def some(forms: list[Any], parse: Any) -> None:
        given = np.fromiter(forms, object, len(forms))
        found = parse(given, on_invalid="ignore")
        np.copyto(shapes, found, where=~shapely.is_missing(found))

    kinds = set(map(type, cells))
    if kinds <= {bytes, type(None)}:
        safe = np.fromiter(map(unless_too_deep, cells), object, len(cells))
        return _from_wkb(safe)
    shapes = np.fromiter(cells, object, len(cells))
    shapes[~shapely.is_geometry(shapes)] = None
    if dict in kinds:
        some(
            [json.dumps(cell, default=list) if isinstance(cell, dict) else None for cell in cells], shapely.from_geojson
        )
    if bytes in kinds:
        some([unless_too_deep(cell) if isinstance(cell, bytes) else None for cell in cells], shapely.from_wkb)
    if str in kinds:
        written = [cell.strip() if isinstance(cell, str) and not is_too_deep(cell) else "" for cell in cells]
        some([cell.rpartition(";")[2] if cell[:1].isalpha() else None for cell in written], shapely.from_wkt)
        some([unless_too_deep(cell) if cell[:1] == "0" else None for cell in written], shapely.from_wkb)
        some([cell if cell[:1] == "{" else None for cell in written], shapely.from_geojson)
    return shapes
