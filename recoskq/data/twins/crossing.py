"""Compares each item of one record's list with each item of another's, for many pairs of records at once."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from recoskq.data.columns import Array, offsets_of, spans

# Pairs are compared this many at a time, which bounds the memory.
_AT_ONCE = 1 << 16


class Side(NamedTuple):
    """The items of one side of some pairs, and the pair that each belongs to."""

    items: Array
    pairs: Array

    @classmethod
    def of(cls, offsets: Array, numbers: Array, rows: Array, most: int) -> "Side":
        """The first `most` items in the list of each of these rows."""
        starts = offsets[rows]
        where, ends = spans(starts, np.minimum(offsets[rows + 1], starts + most))
        return cls(numbers[where], np.repeat(np.arange(len(rows)), np.diff(ends)))


def crossed(one: Side, other: Side, count: int) -> tuple[Array, Array]:
    """Every two items that belong to the same of `count` pairs, as their indices in the two sides."""
    ends = offsets_of(np.bincount(other.pairs, minlength=count))
    right, offsets = spans(ends[one.pairs], ends[one.pairs + 1])
    return np.repeat(np.arange(len(one.items)), np.diff(offsets)), right


def in_batches(compare: Callable[[Array, Array], Array], first: Array, second: Array) -> Array:
    starts = range(0, max(len(first), 1), _AT_ONCE)
    return np.concatenate([compare(first[at : at + _AT_ONCE], second[at : at + _AT_ONCE]) for at in starts])


def union_of_each(bits: Array, offsets: Array) -> Array:
    """The union of the bit masks in each list. An empty list gives 0."""
    unions, filled = np.zeros(len(offsets) - 1, bits.dtype), np.diff(offsets) > 0
    unions[filled] = np.bitwise_or.reduceat(bits, offsets[:-1][filled])
    return unions


def best_of_each(first: Array, second: Array, costs: Array) -> Array:
    """The index of the cheapest occurrence of each pair of rows. NaN is the dearest."""
    keys = first.astype(np.int64) << 32 | second
    order = keys.argsort(kind="stable")
    is_repeat = np.diff(keys[order], prepend=-1) == 0
    # Few pairs occur twice, and only those need sorting by cost.
    tied = np.flatnonzero(is_repeat | np.roll(is_repeat, -1))
    order[tied] = order[tied][np.lexsort((costs[order[tied]], keys[order[tied]]))]
    return np.asarray(order[~is_repeat])
