"""The kit for distances."""

from collections.abc import Iterator
from typing import Any, ClassVar

import numpy as np

from recoskq.kernels import Array
from recoskq.places import Places
from recoskq.space import EARTH_RADIUS
from recoskq.testing.kit import REGIONS, Kit, require, sample_places


class DistanceKit(Kit):
    """Set `planar` or `geographic` to False if the distance does not serve that kind of data."""

    kind = "distance"
    planar: ClassVar[bool] = True
    geographic: ClassVar[bool] = True

    def samples(self) -> list[Places]:
        """Override this if the distance serves only certain places. They need the terms of `sample_places`."""
        kinds = [True] * self.planar + [False] * self.geographic
        require(kinds, "Set planar or geographic to True.")
        return [sample_places(seed, 14, planar) for planar in kinds for seed in range(len(REGIONS))]

    def _measured(self) -> Iterator[tuple[Any, Array, Array]]:
        """The prepared distance, its value between all places, and the straight lines between them."""
        for places in self.samples():
            distance = self.make()
            distance = distance.prepare(places) if hasattr(distance, "prepare") else distance
            origins, targets = np.divmod(np.arange(len(places) ** 2), len(places))
            values = np.asarray(distance(places.positions[origins], places.positions[targets]), np.float64)
            require(values.shape == origins.shape, f"It returned the shape {values.shape}, not {origins.shape}.")
            lines = np.linalg.norm(places.space[origins] - places.space[targets], axis=1)
            yield distance, values.reshape(len(places), -1), lines.reshape(len(places), -1)

    def test_distances_are_numbers_from_zero_up(self) -> None:
        for _, values, _ in self._measured():
            require((values >= 0).all(), f"It returned {values[~(values >= 0)][:3]}.")

    def test_what_it_declares_is_true(self) -> None:
        for distance, values, lines in self._measured():
            bound, straight = getattr(distance, "lower_bound", 0.0), getattr(distance, "straight", None)
            require(
                (values >= bound * lines - 1e-6).all(),
                f"A distance is below lower_bound={bound} times the line.",
            )
            if getattr(distance, "symmetric", False):
                require(np.allclose(values, values.T, rtol=1e-9, atol=1e-6), "It declares symmetric, but is not.")
            if straight:
                arcs = 2 * EARTH_RADIUS * np.arcsin(lines / (2 * EARTH_RADIUS))
                right = np.allclose(values, arcs if straight == "arc" else lines, rtol=1e-9, atol=1e-6)
                require(right, f"It declares straight={straight!r}, but measures something else.")

    def test_the_exact_solver_equals_brute_force(self) -> None:
        for seed, places in enumerate(self.samples()):
            self.compare(self.engine(places), self.engine(places, solver="brute-force"), seed)
