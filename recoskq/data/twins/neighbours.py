"""Finds, for each name of a record, the few nearby names in earlier sources that are worth comparing with it."""

import math

import numpy as np

from recoskq.data.columns import Array
from recoskq.kernels.jit import inlined, kernel, step
from recoskq.kernels.layout import Record
from recoskq.space import EARTH_RADIUS

# One name of one record. A record with no name has an entry with no letters.
ENTRY = np.dtype(
    [
        *((axis, "f8") for axis in "xyz"),
        *((bits, "u8") for bits in ("low_letters", "high_letters", "kinds")),
        *((number, "i4") for number in ("row", "source")),
    ]
)

# Any similar name is sought within NEAR metres, and the same name within FAR.
NEAR, FAR = 100.0, 500.0

# A key holds a cubic cell's three coordinates and then the name's hash, so equal names in a cell sort together.
_CELL_BITS, _HASH_BITS = 16, 15

_KEPT = 4

# Names are compared if they share this much of their letters, or else if they are of one kind and this near.
_LEAST_OVERLAP, _BESIDE = 0.5, 25.0

# Once the same name and kind turn up within some 15 m, only this many entries are read on either side.
_CONVINCING, _NARROW = 1.15, 32

# A neighbour whose merit is this far below the best is no rival.
_OUTCLASSED = 0.5


def neighbours(entries: Array, hashes: Array, is_open: Array) -> tuple[Array, Array]:
    """Pairs of entries: one of an earlier source, and an open one of a later source. A pair may come twice."""
    earlier, later, is_asked = [], [], is_open & (entries["source"] > 0)
    for radius, window, least in ((NEAR, 256, _LEAST_OVERLAP), (FAR, 8, 1.0)):
        keys = np.zeros(len(entries), np.int64)
        for axis in "xyz":
            keys = keys << _CELL_BITS | ((entries[axis] + EARTH_RADIUS) / (2 * radius) + 1).astype(np.int64)
        keys = keys << _HASH_BITS | (hashes >> np.uint64(64 - _HASH_BITS)).astype(np.int64)
        order = keys.argsort().astype(np.int32)
        found = np.full((len(entries), _KEPT), -1, np.int32)
        _find(entries.take(order), keys[order], is_asked[order], radius, window, least, found, np.empty(_KEPT))
        earlier.append(order[found[found >= 0]])
        later.append(order[(found >= 0).nonzero()[0]])
        # A name that was found nearby is not sought further away.
        is_asked[later[-1][hashes[earlier[-1]] == hashes[later[-1]]]] = False
    return np.concatenate(earlier), np.concatenate(later)


@kernel
def _find(
    entries: Array, keys: Array, is_asked: Array, radius: float, window: int, least: float, found: Array, merits: Array
) -> None:
    """Fill each entry's row of `found` with its most promising neighbours.

    A cell is two radii wide, so a ball touches eight at most. In each, only `window` entries on either side of the
    name's own hash are read, so that records heaped on one spot take linear time.
    """
    for index in range(len(entries)):
        entry = entries[index]
        if not is_asked[index]:
            continue
        for slot in range(_KEPT):
            merits[slot] = -np.inf
        own_corner, reach = _own_corner(entry, radius), window
        for turn in range(8):
            corner = own_corner ^ turn
            if _gap_to(entry, corner, radius) > radius:
                continue
            cell = _cell(entry.x, radius, corner & 1) << _CELL_BITS | _cell(entry.y, radius, corner >> 1 & 1)
            cell = cell << _CELL_BITS | _cell(entry.z, radius, corner >> 2)
            middle = _first_from(keys, cell << _HASH_BITS | keys[index] & (1 << _HASH_BITS) - 1)
            for direction in (-1, 1):
                at = middle - (direction < 0)
                while 0 <= at < len(keys) and abs(at - middle) <= reach and keys[at] >> _HASH_BITS == cell:
                    if entries[at].source < entry.source:
                        merit = _merit(entry, entries[at], radius, least)
                        if merit > -np.inf:
                            _keep(entries, found, merits, index, at, merit)
                        if merit >= _CONVINCING and (keys[at] ^ keys[index]) & (1 << _HASH_BITS) - 1 == 0:
                            reach = min(reach, _NARROW)
                    at += direction
        _drop_outclassed(found, merits, index)


@inlined
def _cell(coordinate: float, radius: float, upper: int) -> int:
    return int((coordinate + EARTH_RADIUS) / (2 * radius) + 0.5) + upper


@inlined
def _own_corner(entry: Record, radius: float) -> int:
    """Which of the eight cells around the entry holds it."""
    corner = 0
    for axis, coordinate in enumerate((entry.x, entry.y, entry.z)):
        corner |= ((coordinate + EARTH_RADIUS) % (2 * radius) < radius) << axis
    return corner


@inlined
def _gap_to(entry: Record, corner: int, radius: float) -> float:
    """The distance from the entry to one of the eight cells around it."""
    squared = 0.0
    for coordinate, upper in ((entry.x, corner & 1), (entry.y, corner >> 1 & 1), (entry.z, corner >> 2)):
        past_border = coordinate + EARTH_RADIUS - (_cell(coordinate, radius, upper) - upper) * 2 * radius
        if (past_border >= 0) != upper:
            squared += past_border**2
    return math.sqrt(squared)


@inlined
def _first_from(keys: Array, key: int) -> int:
    low, high = 0, len(keys)
    while low < high:
        middle = (low + high) // 2
        if keys[middle] < key:
            low = middle + 1
        else:
            high = middle
    return low


@inlined
def _merit(one: Record, other: Record, radius: float, least: float) -> float:
    """Higher for nearer entries and for more letters in common. Sharing a kind is enough if `least` is below 1."""
    squared = (one.x - other.x) ** 2 + (one.y - other.y) ** 2 + (one.z - other.z) ** 2
    if squared > radius * radius:
        return -np.inf
    own, others = _count(one.low_letters, one.high_letters), _count(other.low_letters, other.high_letters)
    shared = _count(one.low_letters & other.low_letters, one.high_letters & other.high_letters)
    overlap = shared / max(0.75 * min(own, others) + 0.25 * max(own, others), 1)
    is_of_kind = bool(one.kinds & other.kinds)
    if overlap < least:
        if not is_of_kind or least == 1:
            return -np.inf
        if own and others and squared > _BESIDE**2:
            return -np.inf
        overlap = 0 if own and others else least
    return overlap + 0.2 * is_of_kind - 0.3 * math.sqrt(squared) / radius


@inlined
def _count(low: int, high: int) -> int:
    return _ones(low) + _ones(high)


@inlined
def _ones(bits: int) -> int:
    # The compiler makes one instruction of this loop.
    count, left = 0, np.int64(bits)
    while left:
        left &= left - 1
        count += 1
    return count


@step
def _keep(entries: Array, found: Array, merits: Array, index: int, candidate: int, merit: float) -> None:
    """The candidate takes the slot of another name of its own record, or else the worst slot, if it is better."""
    worst = 0
    for slot in range(_KEPT):
        if found[index, slot] >= 0 and entries[found[index, slot]].row == entries[candidate].row:
            worst = slot
            break
        if merits[slot] < merits[worst]:
            worst = slot
    if merit > merits[worst]:
        found[index, worst], merits[worst] = candidate, merit


@step
def _drop_outclassed(found: Array, merits: Array, index: int) -> None:
    best = -np.inf
    for slot in range(_KEPT):
        best = max(best, merits[slot])
    for slot in range(_KEPT):
        if merits[slot] < best - _OUTCLASSED:
            found[index, slot] = -1
