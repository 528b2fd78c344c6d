"""The arrays that kernels read.

All positions are in one three-dimensional space: Earth-centred metres, or `(x, y, 0)` on planar data.
"""

import struct
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Record: TypeAlias = Any

LEAF_SIZE = 8

# A depth-first walk holds one sibling for each of at most 32 levels, and one leaf's points.
WALK_SIZE = 32 + LEAF_SIZE

# The values of QUERY's `phi1`: how a group's distances from the query make its reach.
LARGEST, TOTAL, SMALLEST = 0, 1, 2


def record(**fields: Any) -> np.dtype[np.void]:
    """An aligned record type with these fields."""
    return np.dtype(list(fields.items()), align=True)


_CORNERS = dict.fromkeys(("x0", "y0", "z0", "x1", "y1", "z1"), "f8")

POINT = record(
    x="f8",
    y="f8",
    z="f8",
    place="i4",
    site="i4",  # its column among the known distances, if those are refined lazily
)

NODE = record(
    **_CORNERS,
    start="i4",  # the node's slice of the points
    stop="i4",
    child="i4",  # the first of its two adjacent children, or -1 in a leaf
)

# The places that match one keyword through one term.
RUN = record(
    gap="f8",
    charge="f8",  # what the cost counts: the gap, or the place's worst pair under `pairwise`
    keyword="i4",
    root="i4",
    extra="?",  # whether `root` is a node of the per-query block
    hides="u1",  # the run skips places that have one of these bits in `View.hidden`
)

# One place of a run, or a subtree of it. For a subtree, distances are lower bounds.
PIECE = record(
    **_CORNERS,
    reach="f8",  # the distance from the query
    line="f8",  # a lower bound on `reach` that obeys the triangle inequality
    charge="f8",
    place="i4",  # -1 for a subtree
    site="i4",
    node="i4",
    size="i4",
    run="i4",
    keyword="i4",
)

QUERY = record(
    x="f8",
    y="f8",
    z="f8",
    alpha="f8",  # already divided by the scale, like `beta`
    beta="f8",
    omega="f8",  # for the mean, already divided by the number of keywords
    factor="f8",  # no distance is below this times the straight line
    keywords="i8",
    phi1="i8",
    adds="?",  # whether the three parts are added; if not, the largest counts
    mean="?",  # likewise for the gaps
    arc="?",  # whether the straight line follows the Earth's surface
    lazy="?",  # whether distances come from `View.reaches` and `View.rows`
)


def _packer(kind: np.dtype[np.void]) -> struct.Struct:
    fields = "=" + "".join("q" if kind[name] == np.int64 else kind[name].char for name in kind.names or ())
    return struct.Struct(fields + "x" * (kind.itemsize - struct.calcsize(fields)))


# Each gives one record's bytes from its fields, several times faster than NumPy would.
query_bytes, run_bytes = _packer(QUERY).pack, _packer(RUN).pack


class Block(NamedTuple):
    """Points in k-d order, and the trees over them. Node `i` is the root of the `i`-th list of places."""

    points: Array
    nodes: Array


class View(NamedTuple):
    """All that a kernel knows about one query. Every array is read-only."""

    query: Array  # one QUERY
    runs: Array  # by keyword, then by gap
    space: Array  # each place's position
    points: Array  # the index's block
    nodes: Array
    extra_points: Array  # the per-query block
    extra_nodes: Array
    hidden: Array  # bits for each place; may be empty if no run hides any
    reaches: Array  # each site's distance from the query
    row_of: Array  # each site's row, or -1
    rows: Array  # distances between sites, in the longer direction


def frozen(array: Array) -> Array:
    """A read-only view. To Numba, writable arrays are another type, and would be compiled for again."""
    view = array.view()
    view.flags.writeable = False
    return view


NO_BLOCK = Block(frozen(np.empty(0, POINT)), frozen(np.empty(0, NODE)))
NOTHING_HIDDEN = frozen(np.empty(0, np.uint8))
NO_ROWS = (frozen(np.empty(0)), frozen(np.empty(0, np.int32)), frozen(np.empty((0, 0))))
