"""The arrays that kernels read.

All positions are in one three-dimensional space: Earth-centred metres, or `(x, y, 0)` on planar data.
"""

import struct
from collections.abc import Sequence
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

# The places that match one wish through one term: a tree of some block, which Python keeps alive.
RUN = record(
    gap="f8",  # the gap of its places; if they have scores of their own, none has a smaller one
    charge="f8",  # what the cost counts: the gap, or the place's worst pair under `pairwise`
    scores="i8",  # 0, or the address of a SCORE for each point, which then replaces `gap` and `charge`
    points="i8",  # the addresses of the block's arrays
    nodes="i8",
    root="i4",
    keyword="i4",  # a wish for several places is several keywords, numbered from this one
    count="i8",  # how many different places the wish wants
)

# One point's own gap, which is infinite if the wish must not take that place. No two nodes of a tree have the same
# middle point, so the least gap below a node is kept here too, beside that node's middle point.
SCORE = record(gap="f8", least_below="f8")

# The bits of `View.hidden`: a place that is removed or filtered out, and one that an earlier group showed.
EXCLUDED, SHOWN = 1, 2

# One place of a run, or a subtree of it. For a subtree, the distances and the charge are lower bounds.
PIECE = record(
    **_CORNERS,
    reach="f8",  # the distance from the query; for several people, the largest or the mean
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
    x="f8",  # for several people, their centroid
    y="f8",
    z="f8",
    factor="f8",  # no distance is below this times the straight line
    radius="f8",  # no place with a larger reach is visible
    keywords="i8",  # how many places are to be chosen, counting each place of a wish for several
    avoiding="i8",  # a bit for the first keyword of each wish to which SHOWN places are not visible
    alpha="f8",  # already divided by the scale, like `beta`
    beta="f8",
    omega="f8",  # for the mean, already divided by the number of keywords
    phi1="i8",
    adds="?",  # whether the three parts are added; if not, the largest counts
    mean="?",  # likewise for the gaps
    averaged="?",  # whether several people's distances are averaged; if not, the largest counts
    arc="?",  # whether the straight line follows the Earth's surface
    lazy="?",  # whether distances come from `View.reaches` and `View.rows`
    distinct="?",  # whether every keyword needs a place of its own
    has_rivals="?",  # whether any two keywords need different places
)


def packer(kind: np.dtype[np.void], part: slice = slice(None)) -> struct.Struct:
    """Packs or unpacks some of a record's fields, each with the padding that follows it."""
    assert kind.names and kind.fields
    names, starts = kind.names, [field[1] for field in kind.fields.values()]
    codes = [
        ("q" if kind[name] == np.int64 else kind[name].char) + "x" * (stop - start - kind[name].itemsize)
        for name, start, stop in zip(names, starts, [*starts[1:], kind.itemsize], strict=True)
    ]
    return struct.Struct("=" + "".join(codes[part]))


# Each of these packs fields of a record into their bytes, several times faster than NumPy would. A RUN's head is the
# same in every query, so it is packed once. Its tail is its keyword and its count.
query_bytes, run_head, run_tail = packer(QUERY).pack, packer(RUN, slice(-2)).pack, packer(RUN, slice(-2, None)).pack


class Block(NamedTuple):
    """Points in k-d order, and the trees over them. Node `i` is the root of the `i`-th list of places."""

    points: Array
    nodes: Array


def addresses_of(block: Block | None) -> tuple[int, int]:
    """Where its points and its nodes are, as a RUN holds that. They are valid only while the block is kept alive."""
    return (block.points.ctypes.data, block.nodes.ctypes.data) if block else (0, 0)


class View(NamedTuple):
    """All that a kernel knows about one query. Every array is read-only."""

    query: Array  # one QUERY
    runs: Array  # by wish, then by gap
    space: Array  # each place's position
    people: Array  # each person's position, if there are several
    hidden: Array  # bits for each place, or empty
    reaches: Array  # each site's distance from the query
    row_of: Array  # each site's row, or -1
    rows: Array  # distances between sites, in the longer direction


def frozen(array: Array) -> Array:
    """A contiguous, read-only view. To Numba any other array is another type, for which it would compile again."""
    view = np.ascontiguousarray(array).view()
    view.flags.writeable = False
    return view


NOWHERE = frozen(np.empty((0, 3)))
NOTHING_HIDDEN = frozen(np.empty(0, np.uint8))
NO_ROWS = (frozen(np.empty(0)), frozen(np.empty(0, np.int32)), frozen(np.empty((0, 0))))


def tree_view(block: Block, root: int, point: Sequence[float]) -> View:
    """A view of one tree, in which distances are straight lines from the point."""
    query = query_bytes(*point, 1.0, np.inf, 1, 0, 0.0, 0.0, 0.0, LARGEST, *[False] * 7)
    run = run_head(0.0, 0.0, 0, *addresses_of(block), range(len(block.nodes))[root]) + run_tail(0, 1)
    return View(np.frombuffer(query, QUERY), np.frombuffer(run, RUN), NOWHERE, NOWHERE, NOTHING_HIDDEN, *NO_ROWS)
