"""The three-dimensional space that indexes and kernels work in."""

import math
from typing import Any

from recoskq.limits import MAX_COORDINATE

# The mean radius, in metres.
EARTH_RADIUS = 6_371_008.8


def embed(first: Any, second: Any, planar: bool, maths: Any = math) -> tuple[Any, Any, Any]:
    """`(x, y, 0)`, or Earth-centred metres for a latitude and longitude. For arrays, `maths` is NumPy."""
    if planar:
        return first, second, 0.0 * first
    lat, lon = maths.radians(first), maths.radians(second)
    from_axis = EARTH_RADIUS * maths.cos(lat)
    return from_axis * maths.cos(lon), from_axis * maths.sin(lon), EARTH_RADIUS * maths.sin(lat)


def axes(planar: bool) -> tuple[tuple[str, float], tuple[str, float]]:
    """The name of each coordinate, and the largest size that it may have."""
    return (("x", MAX_COORDINATE), ("y", MAX_COORDINATE)) if planar else (("latitude", 90), ("longitude", 180))


def position_fault(first: float, second: float, planar: bool) -> str | None:
    """What is wrong with a position, if anything."""
    for value, (axis, limit) in zip((first, second), axes(planar), strict=True):
        if not abs(value) <= limit:
            return f"the {axis} {value:.12g} is not a number from -{limit:g} to {limit:g}"
    return None
