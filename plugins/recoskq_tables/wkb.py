"""What can be read from shapes in WKB without building them: their coordinate systems, and plain points."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from recoskq_tables.wkb_depth import HAS_SRID

# How a point with two axes begins in little-endian order, without an SRID and with one, and its size in bytes.
_POINTS = {b"\1\1\0\0\0": 21, b"\1\1\0\0\x20": 25}

_SRID_BIT = HAS_SRID >> 24


def plain_points(cells: Sequence[Any]) -> NDArray[np.float64] | None:
    """Each cell's `(x, y)`, if all are points that are written alike."""
    rows = _point_rows(cells)
    return None if rows is None else rows[:, -16:].copy().view("<f8")


def srids_in(cells: Sequence[Any]) -> set[int]:
    """The numbers by which PostGIS's form of WKB names its systems. A shape with none gives 0."""
    if (rows := _point_rows(cells)) is not None:
        return set(rows[:, 5:9].copy().view("<i4").ravel().tolist()) if rows[0, 4] else {0}
    return {_srid_of(cell) for cell in cells if isinstance(cell, bytes) and len(cell) > 9 and cell[0] < 2}


def _srid_of(shape: bytes) -> int:
    has_srid = shape[4 if shape[0] else 1] & _SRID_BIT
    return int.from_bytes(shape[5:9], "little" if shape[0] else "big") if has_srid else 0


def _point_rows(cells: Sequence[Any]) -> NDArray[np.uint8] | None:
    is_point = len(cells) and isinstance(cells[0], bytes) and _POINTS.get(cells[0][:5]) == len(cells[0])
    return alike_rows(cells, range(5)) if is_point else None


def alike_rows(cells: Sequence[Any], fixed: Sequence[int]) -> NDArray[np.uint8] | None:
    """A row of bytes for each cell, if all are laid out as the first one is, with its bytes at the `fixed` offsets."""
    try:
        rows = np.frombuffer(b"".join(cells), np.uint8).reshape(len(cells), len(cells[0]))
    except (TypeError, ValueError):
        return None
    return rows if (rows[:, fixed] == rows[0, fixed]).all() else None
