"""A distance as the engine uses it: what it declares, and checked calls."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from recoskq.data.places import Places
from recoskq.errors import PartError
from recoskq.geometry.origin import Origin
from recoskq.geometry.street_change import StreetChange
from recoskq.kernels.layout import Array, frozen
from recoskq.parts.blame import Blame
from recoskq.space import straight_lines

# More than an index or Earth-centred coordinates lose by rounding.
ROUNDING = 1e-6


class Spots(NamedTuple):
    """Some positions, both as the data gives them and as points in space."""

    positions: Array
    space: Array


class Metric:
    """A distance that is prepared for some places. It is `lazy` if the kernels cannot compute it, and must be told."""

    @classmethod
    def prepared(cls, distance: Any, name: str, places: Places) -> "Metric":
        with Blame(f"The distance {name!r} failed to prepare"):
            function = distance.prepare(places) if hasattr(distance, "prepare") else distance
        return cls(function, name, places)

    def __init__(self, function: Any, name: str, places: Places) -> None:
        self.function, self.name, self.places = function, name, places
        self._blame = Blame(
            f"The distance {name!r} failed", "It is given two arrays of the shape (n, 2), and must return n distances."
        )
        straight = getattr(self.function, "straight", None)
        self.lazy, self.arc = straight is None, straight == "arc"
        self.symmetric = not self.lazy or bool(getattr(self.function, "symmetric", False))
        self.factor = float(getattr(self.function, "lower_bound", 0.0)) if self.lazy else 1.0
        if straight not in (None, "chord", "arc") or not 0.0 <= self.factor < np.inf:
            raise PartError(
                f"The distance {name!r} declares straight={straight!r} and lower_bound={self.factor}. "
                "The first must be 'chord', 'arc' or None, and the second a number from 0 up."
            )
        if self.arc and places.planar:
            raise PartError(f"The distance {name!r} needs latitudes and longitudes. On planar data, use 'euclidean'.")

    def with_places(self, places: Places) -> "Metric":
        return Metric(self.function, self.name, places)

    def with_streets(self, changes: Sequence[StreetChange]) -> "Metric":
        if not hasattr(self.function, "changed"):
            raise PartError(f"The distance {self.name!r} has no streets to change. Use distance='network'.")
        return Metric(self.function.changed(changes), self.name, self.places)

    def least(self, origins: Array, targets: Array) -> Array:
        """The declared lower bound between points in space, less what rounding may take."""
        least: Array = np.maximum(self.factor * (1.0 - 1e-9) * straight_lines(origins, targets) - ROUNDING, 0.0)
        return least

    def there_and_back(self, origins: Spots, targets: Spots) -> tuple[Array, Array]:
        """The distances from each origin to each target, and back, with a row for each origin."""
        shape = len(origins.positions), len(targets.positions)
        least = self.least(origins.space, targets.space)
        if not least.size:
            return least, least
        if hasattr(self.function, "table"):
            there, back = self._called(self.function.table, origins.positions, targets.positions, (2, *shape))
        else:
            starts, ends = origins.positions.repeat(shape[1], axis=0), np.concatenate([targets.positions] * shape[0])
            there = self._called(self.function, starts, ends, (least.size,)).reshape(shape)
            back = there if self.symmetric else self._called(self.function, ends, starts, (least.size,)).reshape(shape)
        self._check(there, least, origins, targets)
        if not self.symmetric:
            self._check(back.T, least.T, targets, origins)
        return there, back

    def spots(self, rows: Array) -> Spots:
        return Spots(self.places.positions[rows], self.places.space[rows])

    def between(self, rows: Array, others: Array) -> tuple[Array, Array]:
        """The distances from each of these places to each of the others, and back. A place is at 0 from itself."""
        if not self.lazy:
            lines = straight_lines(self.places.space[rows], self.places.space[others], self.arc)
            return lines, lines
        there, back = self.there_and_back(self.spots(rows), self.spots(others))
        is_same = rows[:, None] == others
        return np.where(is_same, 0.0, there), np.where(is_same, 0.0, back)

    def reaches(self, origin: Origin, rows: Array) -> Array:
        """The distance to each of these places, or infinity if someone cannot get there and back."""
        return origin.aggregate(self.own_reaches(origin, rows))

    def own_reaches(self, origin: Origin, rows: Array) -> Array:
        """The same, with a row for each person."""
        there, back = self.there_and_back(Spots(np.array(origin.coordinates), origin.points), self.spots(rows))
        return there if self.symmetric else np.where(np.isinf(back), np.inf, there)

    def line_within(self, distance: Any) -> Any:
        """The longest straight line that a distance of at most this much can span. It takes arrays too."""
        if not self.lazy:
            return distance
        return distance / self.factor + ROUNDING if self.factor else np.full_like(distance, np.inf, np.float64)

    def lines(self, origin: Origin, rows: Array) -> Array:
        """The straight line to each of these places, as the kernels measure it."""
        return origin.aggregate(straight_lines(origin.points, self.places.space[rows], self.arc))

    def _called(self, function: Any, origins: Array, targets: Array, shape: tuple[int, ...]) -> Array:
        with self._blame:
            distances = np.asarray(function(frozen(origins), frozen(targets)), np.float64)
        if distances.shape != shape:
            raise PartError(
                f"The distance {self.name!r} returned the shape {distances.shape} for two arrays of the shapes "
                f"{origins.shape} and {targets.shape}. It must return one distance for each pair: the shape {shape}."
            )
        return distances

    def _check(self, distances: Array, least: Array, origins: Spots, targets: Spots) -> None:
        right = distances >= least
        for row, column in () if right.all() else np.argwhere(~right):
            raise PartError(
                f"The distance {self.name!r} gave {distances[row, column]} from {origins.positions[row].tolist()} to "
                f"{targets.positions[column].tolist()}. With lower_bound={self.factor} it must be a number, "
                f"at least {least[row, column]}."
            )
