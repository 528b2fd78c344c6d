"""For the sum costs: the few places that can be in a group whose distances add up to at most some total.

Far from all places, nearly every match is within reach, and the cost depends mostly on how few places can serve all the
keywords. Merging the keywords' sorted lists finds the places that serve several, many times faster than a survey of the
trees. The nearest place for each set of keywords then prices every subset of them, as in `cover`. A place is on the
shortlist if its distance, plus the price of the keywords that it does not serve, is within the total.
"""

import math

import numpy as np

from recoskq import FormulaProblem
from recoskq.kernels import (
    EVERY,
    EXCLUDED,
    Array,
    Block,
    View,
    collect,
    frozen,
    kernel,
    line_length,
    pack,
    record,
    record_at,
)
from recoskq_solvers.cover import price_subsets
from recoskq_solvers.state import LARGEST_PART

# A run's sorted places: their address, the next one to read, and a bit for the run's keyword.
CURSOR = record(address="i8", next="i8", size="i8", keyword="i8")
ROW = record(place="i4")

# A place that serves several keywords, with a bit for each.
SHARED = record(place="i4", keywords="i4", reach="f8")

# The lists are merged this many rows at a time, so that the rows' keywords stay in the processor's nearest cache.
_WINDOW = 1 << 14

# A total is raised by this factor, so that rounding drops no place.
_SAFE = 1.0 + 1e-9

# Packing a larger share of the matches would take longer than searching them all in their own trees.
_MOST = 0.125


class Shortlist:
    """No group has a smaller sum of distances than `least_total`."""

    @classmethod
    def of(cls, problem: FormulaProblem) -> "Shortlist | None":
        """None unless one table can hold the keywords, and each takes any one of its terms' places."""
        if problem.keywords > LARGEST_PART or problem.rivals or problem.view.runs["scores"].any():
            return None
        lists = problem.sorted_places()
        return cls(problem.view, problem.keywords, lists) if lists else None

    def __init__(self, view: View, keywords: int, lists: list[Array]) -> None:
        self._view, self._lists = view, lists
        self._matches, self._block = sum(map(len, lists)), Block(np.empty(0), np.empty(0))
        self._bits = bits = 1 << view.runs["keyword"].astype(np.int64)
        cursors = np.array([(own.ctypes.data, 0, len(own), bit) for own, bit in zip(lists, bits, strict=True)], CURSOR)
        shared = np.empty(self._matches // 2 + 1, SHARED)
        self._shared = shared[: _find_shared(cursors, len(view.space), np.empty(_WINDOW, np.uint16), shared)]
        offers, least, nearest = np.full(1 << keywords, math.inf), np.zeros(1 << keywords), collect(view, 1)
        np.minimum.at(offers, bits[nearest["run"]], nearest["reach"])
        _price_keywords(view, self._shared, offers, least)
        # Reversed, the table gives for each set of keywords the price of all the others.
        self._others, self.least_total = least[::-1], float(least[-1])
        self._totals = self._shared["reach"] + self._others.take(self._shared["keywords"])

    def within(self, total: float) -> View | None:
        """A view of the shortlist for that total, valid until the next call. None if it would not be short."""
        total, view = max(total, self.least_total) * _SAFE, self._view
        shared = self._shared["place"][self._totals <= total]
        if total == math.inf or len(shared) > _MOST * self._matches:
            return None
        near = collect(view, EVERY, total - self._others[self._bits])
        if len(near) > _MOST * self._matches:
            return None
        ends = near["run"].searchsorted(np.arange(1, len(view.runs)))
        kept = [
            np.union1d(own, shared[whole.take(whole.searchsorted(shared), mode="clip") == shared])
            for own, whole in zip(np.split(near["place"], ends), self._lists, strict=True)
        ]
        sizes = np.array(list(map(len, kept)))
        self._block = block = pack(view.space, np.concatenate(kept), np.cumsum([0, *sizes[sizes > 0]]))
        runs = view.runs[sizes > 0]
        runs["points"], runs["nodes"], runs["root"] = (
            block.points.ctypes.data,
            block.nodes.ctypes.data,
            range(len(runs)),
        )
        return view._replace(runs=frozen(runs))


@kernel
def _find_shared(cursors: Array, places: int, served: Array, shared: Array) -> int:
    """List the places that serve several keywords, and return how many they are."""
    count = 0
    for first in range(0, places, len(served)):
        stop, begin = min(places, first + len(served)), count
        for offset in range(stop - first):
            served[offset] = 0
        for cursor in cursors:
            address, index, size, keyword = cursor.address, cursor.next, cursor.size, cursor.keyword
            while index < size:
                place = record_at(address, index, ROW).place
                if place < first or place >= stop:
                    break
                before = served[place - first]
                served[place - first] = before | keyword
                # A place is kept when it gets its second keyword. A branch here would be mispredicted too often.
                shared[count].place = place
                count += (before != 0) & (before != keyword) & (before & (before - 1) == 0)
                index += 1
            cursor.next = index
        for index in range(begin, count):
            shared[index].keywords = served[shared[index].place - first]
    return count


@kernel
def _price_keywords(view: View, shared: Array, offers: Array, least: Array) -> None:
    """Measure the shared places, add them to the offers, and price every subset of the keywords.

    No place is nearer to several people than to their centroid, so that stands for them.
    """
    query, space = view.query[0], view.space
    for own in shared:
        x, y, z = space[own.place, 0], space[own.place, 1], space[own.place, 2]
        own.reach = line_length(x - query.x, y - query.y, z - query.z, query.arc and len(view.people) == 0)
    for own in shared:
        if own.reach > query.radius or (len(view.hidden) and view.hidden[own.place] & EXCLUDED):
            own.reach = math.inf
        offers[own.keywords] = min(offers[own.keywords], own.reach)
    price_subsets(offers, least, query.keywords)
