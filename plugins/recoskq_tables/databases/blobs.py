"""Rewrites the shapes of SpatiaLite and GeoPackage as WKB that names its system, as PostGIS's does."""

import struct
from typing import Any

import numpy as np

from recoskq_tables.wkb import alike_rows
from recoskq_tables.wkb_depth import HAS_SRID

# SpatiaLite begins with a zero, the byte order, the SRID, a bounding box and a mark. Its tiny points have no box.
_KIND_AT, _MARK, _END, _TINY = 39, b"\x7c", b"\xfe", (b"\0\x80", b"\0\x81")
_COMPRESSED, _POINT, _LINE, _POLYGON = 1_000_000, 1, 2, 3
_PLAIN_POINT, _WKB_POINT = b"\x7c\1\0\0\0", struct.pack("<BI", 1, _POINT | HAS_SRID)
_POINT_SIZE, _NOT_POSITION = 60, [*range(6), *range(_KIND_AT - 1, _KIND_AT + 4)]

# The bytes of GeoPackage's bounding box, by its flags.
_BOX_SIZES = (0, 32, 48, 48, 64)

# What a damaged shape becomes. It is then reported as unreadable, and not as missing.
_DAMAGED = b"\1"


def is_shape(cell: object) -> bool:
    if not isinstance(cell, bytes):
        return False
    is_spatialite = cell[:2] in _TINY or (cell[:1] == b"\0" and cell[_KIND_AT - 1 : _KIND_AT] == _MARK)
    return cell[:3] == b"GP\0" or (is_spatialite and cell.endswith(_END))


def as_wkb(cells: list[Any]) -> list[Any]:
    """Any other value is unchanged."""
    # Points that agree in all but their boxes and positions are rewritten together.
    if _is_plain_point(cells[0]) and (rows := alike_rows(cells, _NOT_POSITION)) is not None:
        start = np.frombuffer(_rewritten(cells[0])[:-16], np.uint8)
        points = np.hstack([np.tile(start, (len(rows), 1)), rows[:, -17:-1]])
        return list(points.view(f"V{points.shape[1]}").ravel().tolist())
    return [_rewritten(cell) if is_shape(cell) else cell for cell in cells]


def _is_plain_point(cell: object) -> bool:
    """In little-endian order, with two axes and an SRID that is not negative."""
    if not isinstance(cell, bytes) or len(cell) != _POINT_SIZE:
        return False
    return cell.startswith(_PLAIN_POINT, _KIND_AT - 1) and cell[5] < 128


def _rewritten(cell: bytes) -> bytes:
    if _is_plain_point(cell):
        return _WKB_POINT + cell[2:6] + cell[-17:-1]
    try:
        return _from_spatialite(cell) if cell[0] == 0 else _from_geopackage(cell)
    except (struct.error, ValueError, IndexError, RecursionError):
        return _DAMAGED


def _with_srid(shape: bytes, srid: int) -> bytes:
    order = "><"[shape[0]]
    (kind,) = struct.unpack_from(order + "I", shape, 1)
    return shape[:1] + struct.pack(order + "II", kind | HAS_SRID, max(srid, 0)) + shape[5:]


def _from_geopackage(cell: bytes) -> bytes:
    (srid,) = struct.unpack_from("><"[cell[3] & 1] + "i", cell, 4)
    return _with_srid(cell[8 + _BOX_SIZES[cell[3] >> 1 & 7] :], srid)


def _from_spatialite(cell: bytes) -> bytes:
    order = "><"[cell[1] & 1]
    (srid,) = struct.unpack_from(order + "i", cell, 2)
    if cell[:2] in _TINY:
        return _with_srid(struct.pack("<BIdd", 1, _POINT, *struct.unpack_from(order + "dd", cell, 7)), srid)
    return _with_srid(_Parts(cell, order).shape(), srid)


class _Parts:
    """Reads a shape of SpatiaLite from its start to its end, and leaves out heights and measures."""

    def __init__(self, cell: bytes, order: str) -> None:
        self._cell, self._order, self._at = cell, order, _KIND_AT

    def shape(self) -> bytes:
        is_compressed, code = divmod(self._number(), _COMPRESSED)
        thousands, kind = divmod(code, 1000)
        has_height, has_measure = thousands in (1, 3), thousands in (2, 3)
        full = 8 * (2 + has_height + has_measure)
        short = 8 + 4 * has_height + 8 * has_measure if is_compressed else None
        start = struct.pack("<BI", 1, kind)
        if kind == _POINT:
            return start + self._points(1, "f8", full).tobytes()
        if kind == _LINE:
            return start + self._line(full, short)
        count = self._number()
        parts = (self._line(full, short) if kind == _POLYGON else self._member() for _ in range(count))
        return start + struct.pack("<I", count) + b"".join(parts)

    def _member(self) -> bytes:
        # A mark stands where WKB has the byte order.
        self._at += 1
        return self.shape()

    def _line(self, full: int, short: int | None) -> bytes:
        """A compressed line has its ends in full, and between them each point's step from the last."""
        count = self._number()
        if short is None or count < 3:
            points = self._points(count, "f8", full)
        else:
            steps = np.vstack([self._points(1, "f8", full), self._points(count - 2, "f4", short)])
            points = np.vstack([steps.cumsum(axis=0), self._points(1, "f8", full)])
        return struct.pack("<I", count) + points.tobytes()

    def _points(self, count: int, kind: str, size: int) -> "np.ndarray":
        axis = np.dtype(self._order + kind)
        points = np.ndarray((count, 2), axis, self._cell, self._at, (size, axis.itemsize))
        self._at += count * size
        return points.astype("<f8")

    def _number(self) -> int:
        self._at += 4
        return int(struct.unpack_from(self._order + "I", self._cell, self._at - 4)[0])
