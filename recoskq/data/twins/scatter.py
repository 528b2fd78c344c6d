"""How far a source's positions lie from the earlier sources', as learned from the pairs that are surely twins."""

from typing import NamedTuple

import numpy as np

from recoskq.data.columns import Array

# With fewer sure pairs than this, the defaults hold.
ENOUGH = 20

# The degrees of freedom to choose from. Few suit real sources, in which some positions are far out.
_TAILS = np.array([1, 1.5, 2, 3, 5, 8, 16, 32])


class Scatter(NamedTuple):
    """Half of the twins lie within `median` metres, and nine in ten within `most`."""

    median: float = 10.0
    most: float = 25.0

    @classmethod
    def of(cls, distances: Array) -> "Scatter":
        if len(distances) < ENOUGH:
            return cls()
        return cls(*np.maximum(np.quantile(distances, (0.5, 0.9)), (0.5, 1.0)).tolist())

    def costs(self, distances: Array) -> Array:
        """The negative log of each distance's density against that of none, in the Student distribution that fits."""
        halves, tenths = (share ** (-2 / _TAILS) - 1 for share in (0.5, 0.1))
        fit = np.abs(np.sqrt(tenths / halves) - self.most / self.median).argmin()
        return np.asarray((_TAILS[fit] / 2 + 1) * np.log1p(halves[fit] * (distances / self.median) ** 2))


def without_shift(space: Array, earlier: Array, later: Array, is_sure: Array) -> Array:
    """The distance of each pair, less any shift that the sure pairs share, as another datum gives."""
    squares = np.zeros(len(is_sure))
    for axis in space.T:
        steps = axis[later] - axis[earlier]
        squares += (steps - (np.median(steps[is_sure]) if is_sure.sum() >= ENOUGH else 0)) ** 2
    return np.sqrt(squares)
