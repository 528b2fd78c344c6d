"""The limit on how deeply a shape in WKB may be nested. GEOS has none: it runs out of stack, and ends the process."""

import binascii
import struct

_DEEPEST = 1_000

# A shape that holds others takes at least a byte for its byte order, four for its kind and four for their count.
# So few ordinary shapes are long enough to need a look.
_SHORTEST_TOO_DEEP = 9 * _DEEPEST

_POINT, _POLYGON, _LINES = 1, 3, (2, 8)
_HAS_Z, _HAS_M, HAS_SRID = 1 << 31, 1 << 30, 1 << 29
_BYTE_ORDERS = {0: struct.Struct(">I").unpack_from, 1: struct.Struct("<I").unpack_from}


def unless_too_deep(shape: bytes | str | None) -> bytes | str | None:
    """The shape, which may be in hexadecimal, or None if it is nested past the limit or is found to be damaged."""
    if shape is None or len(shape) < _SHORTEST_TOO_DEEP:
        return shape
    try:
        data = shape if isinstance(shape, bytes) and shape[0] in _BYTE_ORDERS else binascii.unhexlify(shape)
        return None if _is_too_deep(data) else shape
    except (ValueError, LookupError, struct.error):
        return None


def _is_too_deep(data: bytes) -> bool:
    """Steps from each part's header to the next. `unread` counts the parts that are left in each open collection."""
    at, unread = 0, [1]
    while unread:
        if not unread[-1]:
            unread.pop()
            continue
        if len(unread) > _DEEPEST:
            return True
        unread[-1] -= 1
        number_at = _BYTE_ORDERS[data[at]]
        (code,) = number_at(data, at + 1)
        at += 9 if code & HAS_SRID else 5
        # ISO adds 1000 to the kind for a height and 2000 for a measure. PostGIS sets a bit for each instead.
        thousands, kind = divmod(code & 0xFFFF, 1000)
        point_size = 16 + 8 * (bool(code & _HAS_Z or thousands in (1, 3)) + bool(code & _HAS_M or thousands in (2, 3)))
        if kind == _POINT:
            at += point_size
        elif kind in _LINES:
            at += 4 + number_at(data, at)[0] * point_size
        else:
            (count,) = number_at(data, at)
            at += 4
            if kind != _POLYGON:
                unread.append(count)
                continue
            for _ in range(count):
                at += 4 + number_at(data, at)[0] * point_size
    return False
