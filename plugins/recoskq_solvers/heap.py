"""Binary heaps of entries, in place. The slot just past a heap's end is scratch."""

from recoskq.kernels import Array, Record, inlined, step


@inlined
def precedes(pieces: Array, first: Record, second: Record) -> bool:
    """Whether the first entry is tried before the second: the one with the lower bound.

    Ties go to a place that is in the group already, then to the better match, the smaller spread, the nearer piece and
    the smaller piece.
    """
    if first.bound != second.bound:
        return bool(first.bound < second.bound)
    if first.joined != second.joined:
        return bool(first.joined)
    one, other = pieces[first.piece], pieces[second.piece]
    if one.charge != other.charge and one.keyword == other.keyword:
        return bool(one.charge < other.charge)
    if first.far != second.far:
        return bool(first.far < second.far)
    return bool(one.reach < other.reach if one.reach != other.reach else one.size < other.size)


@inlined
def sink(entries: Array, pieces: Array, begin: int, end: int, hole: int) -> None:
    """Put the entry at `end` into the heap `begin..end`, at or below the hole."""
    while True:
        child = 2 * hole - begin + 1
        if child + 1 < end and precedes(pieces, entries[child + 1], entries[child]):
            child += 1
        if child >= end or not precedes(pieces, entries[child], entries[end]):
            break
        entries[hole] = entries[child]
        hole = child
    entries[hole] = entries[end]


@step
def heapify(entries: Array, pieces: Array, begin: int, end: int) -> None:
    for hole in range(begin + (end - begin) // 2 - 1, begin - 1, -1):
        entries[end] = entries[hole]
        sink(entries, pieces, begin, end, hole)


@inlined
def pop(entries: Array, pieces: Array, begin: int, end: int) -> int:
    """Remove the first entry. Returns the new end."""
    sink(entries, pieces, begin, end - 1, begin)
    return end - 1


@inlined
def push(entries: Array, pieces: Array, begin: int, end: int) -> None:
    """Take the entry at `end` into the heap."""
    entries[end + 1] = entries[end]
    hole = end
    while hole > begin:
        parent = begin + (hole - begin - 1) // 2
        if not precedes(pieces, entries[end + 1], entries[parent]):
            break
        entries[hole] = entries[parent]
        hole = parent
    entries[hole] = entries[end + 1]
