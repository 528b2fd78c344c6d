"""Strings as 64-bit hashes, so that millions are compared with no Python object for each."""

import numpy as np

from recoskq.data.columns import Array, Texts
from recoskq.kernels.jit import kernel
from recoskq.kernels.layout import frozen

_MIXER = np.uint64(0x9E3779B97F4A7C15)


def hashes_of(texts: Texts) -> Array:
    hashes = np.empty(len(texts), np.uint64)
    _hash_each(frozen(texts.data), hashes)
    return hashes


@kernel
def _hash_each(data: Array, hashes: Array) -> None:
    state, done = _MIXER, 0
    for index in range(len(data)):
        state = (state ^ np.uint64(data[index])) * _MIXER
        state ^= state >> np.uint64(29)
        if data[index] == 0 and done < len(hashes):
            hashes[done] = state
            state, done = _MIXER, done + 1


def sum_of_each(hashes: Array, offsets: Array) -> Array:
    """A hash of each list of hashes, whatever its order."""
    return np.diff(np.concatenate([np.zeros(1, np.uint64), hashes.cumsum()])[offsets])


def distinct(hashes: Array) -> tuple[Array, Array]:
    """The first index of each distinct value, and each value's number among those. It is faster than `np.unique`."""
    order = hashes.argsort()
    ordered, is_new = hashes[order], np.ones(len(hashes), bool)
    is_new[1:] = ordered[1:] != ordered[:-1]
    numbers = np.empty(len(hashes), np.int32)
    numbers[order] = is_new.cumsum(dtype=np.int32) - 1
    return np.minimum.reduceat(order, np.flatnonzero(is_new)), numbers
