"""The distances among one query's candidates, learned as they are needed."""

from collections.abc import Iterable

import numpy as np

from recoskq.geometry.metric import Metric, Spots
from recoskq.kernels.layout import Array, frozen
from recoskq.space import straight_lines

# The most pairs in one call of a distance, unless one row alone has more.
_BATCH = 1 << 14

# A row is fetched this many times as far as the places asked about lie apart.
_BEYOND = 1.5


class DistanceCache:
    """A table of distances between sites, which are the distinct positions of the candidates.

    A site's row holds exact distances, or lower bounds where those have not been fetched.

    A formula is asked for whole rows. A distance with a `table` searches outwards until it has the farthest target,
    so it is asked only about the sites near the group at hand, which are the ones that could improve it.
    """

    def __init__(self, metric: Metric, places: Array, reaches: Array) -> None:
        """`places` are rows, and `reaches` their distances from the query."""
        order = places.argsort()
        self._metric, self._places = metric, places[order]
        pairs = metric.places.positions[self._places].view(np.complex128)[:, 0]
        _, first, self._sites = np.unique(pairs, return_index=True, return_inverse=True)
        self.samples = self._places[first]  # a place at each site
        self._spots = metric.spots(self.samples)
        self.reaches, self._row_of = reaches[order[first]], np.full(len(first), -1, np.int32)
        self._rows, self._is_exact, self._count = np.empty((0, len(first))), np.empty((0, len(first)), bool), 0
        self._settled: set[frozenset[int]] = set()
        # Whether every known distance between two places at one position is 0.
        self.twins = True

    def sites(self, places: Array) -> Array:
        # Clipped, so that a faulty solver's place gets as far as the check that names it.
        sites: Array = self._sites.take(self._places.searchsorted(places), mode="clip")
        return sites

    @property
    def arrays(self) -> tuple[Array, Array, Array]:
        return frozen(self.reaches), frozen(self._row_of), frozen(self._rows)

    def learn(self, places: Iterable[int], whole: bool = False) -> bool:
        """Make the distances among these places exact; with `whole`, from them to all. True if any was not."""
        if (group := frozenset(places)) in self._settled and not whole:
            return False
        self._settled.add(group)
        # Those with no row come first, so that one search from a newcomer settles all its pairs.
        sites = np.array(sorted(set(self.sites(np.fromiter(group, np.intp)).tolist()), key=self._row_of.item), np.intp)
        self._add_rows(sites[self._row_of[sites] < 0])
        rows = self._row_of[sites]
        if whole or not hasattr(self._metric.function, "table"):
            origins = sites[~self._is_exact[rows].all(axis=1)]
            self._fetch(origins, np.arange(len(self.reaches)))
            return len(origins) > 0
        among = rows[:, None], sites
        is_exact = self._is_exact[among]
        if is_exact.all():
            return False
        order = np.arange(len(sites))
        if len(origins := sites[~(is_exact | is_exact.T | (order[:, None] > order)).all(axis=1)]):
            lines = straight_lines(self._spots.space[origins], self._spots.space)
            self._fetch(origins, (lines.max(axis=0) <= _BEYOND * lines[:, sites].max()).nonzero()[0])
        # A pair's distance is the same in both of its rows, and never below its bound.
        distances = self._rows[among]
        self._rows[among], self._is_exact[among] = np.maximum(distances, distances.T), True
        return True

    def _add_rows(self, sites: Array) -> None:
        if not len(sites):
            return
        start, self._count = self._count, self._count + len(sites)
        if self._count > len(self._rows):
            shape = 2 * self._count + 8, len(self.reaches)
            rows, is_exact = np.empty(shape), np.zeros(shape, bool)
            rows[:start], is_exact[:start] = self._rows[:start], self._is_exact[:start]
            self._rows, self._is_exact = rows, is_exact
        self._row_of[sites] = np.arange(start, self._count)
        if hasattr(self._metric.function, "table"):
            self._rows[start : self._count] = self._metric.least(self._spots.space[sites], self._spots.space)

    def _fetch(self, origins: Array, targets: Array) -> None:
        (positions, space), step = self._spots, max(1, _BATCH // len(targets))
        ends = Spots(positions[targets], space[targets])
        for start in range(0, len(origins), step):
            batch = origins[start : start + step]
            rows = self._row_of[batch]
            distances = np.maximum(*self._metric.there_and_back(Spots(positions[batch], space[batch]), ends))
            self._rows[rows[:, None], targets], self._is_exact[rows[:, None], targets] = distances, True
            self.twins &= not self._rows[rows, batch].any()
