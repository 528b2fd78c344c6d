"""The kit for spatial indexes."""

import math
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from recoskq.engine import Engine
from recoskq.kernels import Array
from recoskq.protocols import Lookup, Point
from recoskq.testing.kit import Kit, graded, require, sample_places, sample_queries


class IndexKit(Kit):
    kind = "index"

    def _probes(self) -> Iterator[tuple[Lookup, int, Point, Array, Array]]:
        """A built index, a term and a point, with the term's places and their distances, nearest first."""
        for seed, count, planar in (
            (0, 1, True),
            (1, 400, True),
            (0, 400, False),
            (1, 90, False),
            (2, 90, False),
        ):
            places = sample_places(seed, count, planar)
            lookup = self.make().build(places)
            for term in range(len(places.vocabulary)):
                x, y, z = (places.space[term % count] + (0.1 * term, 0.0, 0.0)).tolist()
                rows = places.having(term)
                distances = np.linalg.norm(places.space[rows] - (x, y, z), axis=1)
                order = np.argsort(distances)
                yield lookup, term, (x, y, z), rows[order], distances[order]

    def test_nearest_gives_the_nearest_places(self) -> None:
        for lookup, term, point, rows, distances in self._probes():
            distance_of = dict(zip(rows.tolist(), distances.tolist(), strict=True))
            for count in (1, 5, len(rows) + 3):
                found = np.asarray(lookup.nearest(term, point, count)).tolist()
                measured = sorted(distance_of.get(row, math.inf) for row in set(found))
                right = len(found) == len(measured) == min(count, len(rows)) and np.allclose(
                    measured, distances[:count]
                )
                require(right, f"nearest({term}, {point}, {count}) gave {found}, not {rows[:count].tolist()}.")

    def test_within_gives_every_place_in_the_radius(self) -> None:
        for lookup, term, point, rows, distances in self._probes():
            for radius in (1e-6, float(distances[len(rows) // 2]) + 1e-6, math.inf):
                found = sorted(np.asarray(lookup.within(term, point, radius)).tolist())
                expected = sorted(rows[distances <= radius].tolist())
                require(found == expected, f"within({term}, {point}, {radius}) gave {found}, not {expected}.")

    def test_costs_equal_the_default_index(self) -> None:
        for seed in range(3):
            places = sample_places(seed, 120, planar=seed == 0)
            self.compare(self.engine(places), Engine(places, similarity=graded), seed)

    def test_threads_get_the_same_answers(self) -> None:
        places = sample_places(0, 400, planar=True)
        alone, shared, queries = self.engine(places), self.engine(places), list(sample_queries(places, 0))
        with ThreadPoolExecutor(4) as pool:
            found = list(pool.map(lambda query: shared.search(**query), queries))
        require(
            found == [alone.search(**query) for query in queries],
            "Answers change when threads share the index.",
        )
