"""The kit for spatial indexes."""

import math
from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from recoskq.engine import Engine
from recoskq.errors import listed, quoted
from recoskq.live.protocol import Lookup
from recoskq.space import Point
from recoskq.testing.kit import TERMS, graded, require, sample_places
from recoskq.testing.thread_safety import Calls, SharedKit

# The seed, the number of places, and whether they are planar.
_SAMPLES = ((0, 1, True), (1, 1500, True), (0, 400, False), (1, 90, False), (2, 90, False))


def _rows(call: str, returned: Any, distances: dict[int, float]) -> set[int]:
    """What a call returned, if those are distinct places of the term."""
    rows = np.asarray(returned)
    whole = rows.ndim == 1 and (rows.dtype.kind in "iu" or not rows.size)
    require(whole, f"{call} must return a flat list or array of whole row numbers, not {quoted(returned)}.")
    counts = Counter(rows.tolist())
    strangers, repeats = [row for row in counts if row not in distances], [row for row in counts if counts[row] > 1]
    require(
        not strangers,
        f"{call} returned the rows {listed(strangers)}, which do not have that term. "
        "Return rows of all the places, as places.having(term) gives them.",
    )
    require(not repeats, f"{call} returned the rows {listed(repeats)} more than once.")
    return set(counts)


class IndexKit(SharedKit):
    """Checks a spatial index's `nearest` and `within` against a scan of all the places."""

    kind = "index"

    def _probes(self) -> Iterator[tuple[Lookup, int, Point, dict[int, float]]]:
        """A built index, a term and a point, with the distance to each of the term's places, nearest first."""
        for seed, count, planar in _SAMPLES:
            places = sample_places(seed, count, planar)
            lookup = self.make().build(places)
            for term in range(len(places.vocabulary)):
                rows = places.having(term)
                # At one of the term's places, beside it, and far from all.
                for offset in (0.0, 0.3, 50.0 if planar else 1e5):
                    x, y, z = (places.space[rows[-1]] + (offset, -offset, 0.0)).tolist()
                    distances = np.linalg.norm(places.space[rows] - (x, y, z), axis=1)
                    order = np.argsort(distances)
                    yield (
                        lookup,
                        term,
                        (x, y, z),
                        dict(zip(rows[order].tolist(), distances[order].tolist(), strict=True)),
                    )

    def _calls(self, part: Any, other_places: bool = False) -> Calls:
        places = sample_places(other_places, 200, planar=True)
        lookup = part.build(places)
        return {
            f"{method}({term}, {point}, {size})": partial(getattr(lookup, method), term, point, size)
            for method, size in (("nearest", 5), ("within", 1.5))
            for point in ((0.0, 0.0, 0.0), (1.0, -1.0, 0.0))
            for term in range(len(TERMS))
        }

    def test_nearest_gives_the_nearest_places(self) -> None:
        for lookup, term, point, distances in self._probes():
            for count in (1, 5, len(distances) + 3):
                call = f"nearest({term}, {point}, {count})"
                found = _rows(call, lookup.nearest(term, point, count), distances)
                require(
                    len(found) == min(count, len(distances)),
                    f"{call} returned {len(found)} of the term's {len(distances)} places.",
                )
                farthest = max(found, key=distances.__getitem__)
                for row in [row for row in distances if row not in found][:1]:
                    require(
                        distances[row] >= distances[farthest] - 1e-8,
                        f"{call} misses the row {row} at {distances[row]}, but has one at {distances[farthest]}.",
                    )

    def test_within_gives_every_place_in_the_radius(self) -> None:
        for lookup, term, point, distances in self._probes():
            middle = list(distances.values())[len(distances) // 2]
            for radius in (0.0, middle + 1e-6, max(middle - 1e-6, 0.0), math.inf):
                call = f"within({term}, {point}, {radius})"
                found = _rows(call, lookup.within(term, point, radius), distances)
                for row in sorted(found ^ {row for row in distances if distances[row] <= radius})[:1]:
                    fault = "must not return" if row in found else "misses"
                    raise AssertionError(f"{call} {fault} the row {row}, at the distance {distances[row]}.")

    def test_costs_equal_the_default_index(self) -> None:
        for seed in range(3):
            places = sample_places(seed, 120, planar=seed == 0)
            self.compare(self.engine(places), Engine(places, similarity=graded), seed)
