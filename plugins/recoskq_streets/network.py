"""Streets as plain arrays: what a reader attaches to its places, and what a saved index keeps.

A network has nodes, and lines that run through them. Lines meet only at the nodes that they share. It serves every
mode of travel, and holds nothing derived. Every later release must read these arrays.
"""

import itertools
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from recoskq import DataError
from recoskq.toolkit import numbered, offsets_of, spans

Array: TypeAlias = NDArray[Any]

ANNEX, VERSION = "streets", 1
MODES = ("walk", "bike", "drive")

# The bits of `passes`. Mode number `m` has these two, shifted left by `2 * m`.
FORWARD, BACKWARD = 1, 2
BOTH = FORWARD | BACKWARD
EVERY_MODE = 0b010101
# Nobody joins or leaves such a line between its ends: a motorway, a road tunnel or a ferry.
NO_STOP = 1 << 6

# OpenStreetMap's positions are whole numbers of this many to a degree, and are saved so.
_PER_DEGREE = 1e7
# No sum of weights and factors within this can overflow.
LARGEST = 1e100


class Network(NamedTuple):
    planar: bool
    mapped: bool  # whether it comes from a map, whose small fragments are flaws and not meant
    # For each node:
    positions: Array  # (lat, lon) or (x, y)
    node_ids: Array  # in OpenStreetMap; empty for another source
    barriers: Array  # bit `m` is set if mode `m` cannot go through
    # For each line:
    offsets: Array  # where it begins in `nodes`, and where the last one ends
    nodes: Array
    passes: Array
    speeds: Array  # km/h for each mode, or 0 for the mode's usual speed
    weights: Array  # NaN where that is its length; empty if all are
    factors: Array  # what changes made of it; empty if there were none
    label_offsets: Array  # where its labels begin in `label_numbers`: its id, then its names
    label_numbers: Array
    label_text: Array  # the distinct labels in UTF-8, with a NUL after each

    @property
    def labels(self) -> list[str]:
        return self.label_text.tobytes().decode(errors="replace").split("\0")[:-1]

    def to_arrays(self) -> dict[str, Array]:
        arrays = {name: getattr(self, name) for name in _TYPES}
        whole = np.round(self.positions * _PER_DEGREE)
        if not self.planar and (whole / _PER_DEGREE == self.positions).all():
            arrays["positions"] = whole.astype(np.int32)
        return {"facts": np.array([VERSION, self.planar, self.mapped], np.int32), **arrays}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> "Network":
        """The network in these arrays, once they are checked.

        Kernels check no index, so a file that was forged to pass its checksums could otherwise crash them.
        """
        try:
            if (version := int(arrays["facts"][0])) > VERSION:
                raise DataError(
                    f"The saved streets have format {version}, which is newer than this release's format {VERSION}. "
                    "Upgrade recoskq, or rebuild the index with this release."
                )
            _, planar, mapped = arrays["facts"].tolist()
            fields = {name: arrays[name] for name in _TYPES}
            if fields["positions"].dtype == np.int32:
                fields["positions"] = fields["positions"] / _PER_DEGREE
            network = cls(bool(planar), bool(mapped), **fields)
            if network._is_sound():
                return network
        except DataError:
            raise
        except (LookupError, TypeError, ValueError, OverflowError):
            pass
        raise DataError("The saved streets are corrupt. Copy the index again, or rebuild it: recoskq build.")

    def _is_sound(self) -> bool:
        nodes, lines = len(self.positions), len(self.passes)
        shapes: dict[str, list[tuple[int, ...]]] = {
            "positions": [(nodes, 2)],
            "node_ids": [(nodes,), (0,)],
            "barriers": [(nodes,)],
            "speeds": [(lines, len(MODES))],
            **{name: [(lines + 1,)] for name in ("offsets", "label_offsets")},
            **{name: [(lines,), (0,)] for name in ("weights", "factors")},
        }
        for name, kind in _TYPES.items():
            array = getattr(self, name)
            if array.dtype != kind or array.shape not in shapes.get(name, [(array.size,)]):
                return False
        return bool(
            _are_lists(self.offsets, self.nodes, nodes, 2)
            and _are_lists(self.label_offsets, self.label_numbers, int(np.count_nonzero(self.label_text == 0)), 1)
            and are_placed(self.positions, self.planar).all()
            and not ((self.weights < 0) | (self.weights > LARGEST)).any()
            and ((self.factors > 0) & ((self.factors <= LARGEST) | np.isinf(self.factors))).all()
        )

    def with_lines(self, lines: Array) -> "Network":
        """A network with only these lines, which may repeat."""
        offsets, nodes = take_lists(self.offsets, self.nodes, lines)
        label_offsets, label_numbers = take_lists(self.label_offsets, self.label_numbers, lines)
        columns = {name: getattr(self, name) for name in ("passes", "speeds", "weights", "factors")}
        return self._replace(
            offsets=offsets,
            nodes=nodes,
            label_offsets=label_offsets,
            label_numbers=label_numbers,
            **{name: column[lines] for name, column in columns.items() if len(column)},
        )

    def tidied(self) -> "Network":
        """With the arrays' own types, and only the nodes in use, in the order of a Hilbert curve.

        Nothing's correctness depends on that order. It keeps a search's nodes together in memory, and lets the tree
        of segments be built without sorting.
        """
        used = np.flatnonzero(np.bincount(self.nodes.astype(np.intp), minlength=len(self.positions)))
        order = used[_hilbert(self.positions[used]).argsort(kind="stable")] if len(used) else used
        numbers = np.empty(len(self.positions), np.int32)
        numbers[order] = np.arange(len(order))
        tidy = self._replace(
            positions=self.positions[order],
            node_ids=self.node_ids[order] if len(self.node_ids) else self.node_ids,
            barriers=self.barriers[order],
            nodes=numbers[self.nodes],
        )
        typed: dict[str, Any] = {name: np.ascontiguousarray(getattr(tidy, name), kind) for name, kind in _TYPES.items()}
        return tidy._replace(**typed)


_TYPES = {
    **dict.fromkeys(("positions", "weights", "factors"), "f8"),
    "node_ids": "i8",
    **dict.fromkeys(("offsets", "nodes", "label_offsets", "label_numbers"), "i4"),
    **dict.fromkeys(("barriers", "passes", "speeds", "label_text"), "u1"),
}


def are_placed(positions: Array, planar: bool) -> Array:
    placed: Array = np.abs(positions) <= (LARGEST if planar else (90, 180))
    return placed


def _are_lists(offsets: Array, numbers: Array, limit: int, shortest: int) -> bool:
    whole = offsets[0] == 0 and offsets[-1] == len(numbers) and (np.diff(offsets.astype(np.int64)) >= shortest).all()
    return bool(whole and numbers.min(initial=0) >= 0 and numbers.max(initial=-1) < limit)


def take_lists(offsets: Array, values: Array, rows: Array) -> tuple[Array, Array]:
    indices, taken = spans(offsets[rows], offsets[rows + 1])
    return taken, values[indices]


def packed_labels(labels: Iterable[str]) -> tuple[Array, Array]:
    """Each label's number, and the text of the distinct ones."""
    distinct, numbers = numbered(labels)
    text = "\0".join([*(label.replace("\0", "\ufffd") for label in distinct), ""])
    return numbers, np.frombuffer(text.encode(errors="replace"), np.uint8)


def plain_network(
    positions: Array, offsets: Array, nodes: Array, passes: Array, labels: Sequence[Sequence[str]], planar: bool
) -> Network:
    """A network with no barriers, speeds or weights. It has yet to be `tidied`."""
    return Network(
        planar,
        False,
        positions,
        np.empty(0, np.int64),
        np.zeros(len(positions), np.uint8),
        offsets,
        nodes,
        passes,
        np.zeros((len(passes), len(MODES)), np.uint8),
        np.empty(0),
        np.empty(0),
        offsets_of(list(map(len, labels))),
        *packed_labels(itertools.chain.from_iterable(labels)),
    )


def _hilbert(positions: Array, bits: int = 20) -> Array:
    """How far along a Hilbert curve over their bounding square each position lies."""
    shifted = positions - positions.min(axis=0)
    x, y = np.ascontiguousarray((shifted / (shifted.max() or 1.0) * ((1 << bits) - 1)).T, np.int32)
    along = np.zeros(len(positions), np.int64)
    for bit in reversed(range(bits)):
        right, upper = x >> bit & 1, y >> bit & 1
        along <<= 2
        along |= 3 * right ^ upper
        # The lower quadrants hold the curve transposed, and the right one mirrored too.
        lower = upper - 1
        turn = lower & (x ^ y ^ -right)
        x ^= turn
        y ^= turn
    return along
