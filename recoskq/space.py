"""The three-dimensional space that indexes and kernels work in."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from recoskq.limits import MAX_COORDINATE

Point = tuple[float, float, float]

# The mean radius, in metres.
EARTH_RADIUS = 6_371_008.8

# Rows embedded together, so that the temporaries stay small.
_AT_ONCE = 1 << 15


def embed(first: Any, second: Any, planar: bool, maths: Any = math) -> tuple[Any, Any, Any]:
    """`(x, y, 0)`, or Earth-centred metres for a latitude and longitude. For arrays, `maths` is NumPy."""
    if planar:
        return first, second, 0.0 * first
    lat, lon = maths.radians(first), maths.radians(second)
    from_axis = EARTH_RADIUS * maths.cos(lat)
    return from_axis * maths.cos(lon), from_axis * maths.sin(lon), EARTH_RADIUS * maths.sin(lat)


def in_space(positions: NDArray[Any], planar: bool) -> NDArray[np.float64]:
    """Each row of positions as a point in space."""
    space = np.empty((len(positions), 3))
    for start in range(0, len(positions), _AT_ONCE):
        rows, given = space[start : start + _AT_ONCE], positions[start : start + _AT_ONCE]
        rows[:, 0], rows[:, 1], rows[:, 2] = embed(given[:, 0], given[:, 1], planar, np)
    return space


def straight_lines(origins: NDArray[Any], targets: NDArray[Any], arc: bool = False) -> NDArray[Any]:
    """From each point in space to each other, with a row for each origin. With `arc`, along the Earth's surface."""
    steps = origins[:, None] - targets
    chords: NDArray[Any] = np.sqrt(np.einsum("ijk,ijk->ij", steps, steps))
    return 2 * EARTH_RADIUS * np.arcsin(np.minimum(chords / (2 * EARTH_RADIUS), 1.0)) if arc else chords


# For geographic and for planar data: the name of each coordinate, and the largest size that it may have.
_AXES = (("latitude", 90.0), ("longitude", 180.0)), (("x", MAX_COORDINATE), ("y", MAX_COORDINATE))


def arguments_of(planar: bool, has_x: bool = True) -> tuple[str, str]:
    """What a search calls the two coordinates of a position. On data declared planar, a latitude is y."""
    return ("lat", "lon") if not planar else ("x", "y") if has_x else ("y", "x")


def axes(planar: bool) -> tuple[tuple[str, float], tuple[str, float]]:
    return _AXES[bool(planar)]


def position_fault(first: float, second: float, planar: bool) -> str | None:
    """What is wrong with a position, if anything."""
    one, other = _AXES[1 if planar else 0]
    if abs(first) <= one[1] and abs(second) <= other[1]:
        return None
    value, (axis, limit) = (second, other) if abs(first) <= one[1] else (first, one)
    return f"the {axis} {value:.12g} is not a number from -{limit:g} to {limit:g}"
