"""The part of the world, or of the plane, that a map shows."""

from typing import NamedTuple

import numpy as np

from recoskq.data.columns import Array


class View(NamedTuple):
    """Two corners, with the axes in the positions' order. Longitudes may count on past 180."""

    low: Array
    high: Array
    planar: bool

    def rows_of(self, positions: Array) -> Array:
        """The rows of the positions that are in view."""
        rows = np.flatnonzero((positions[:, 0] >= self.low[0]) & (positions[:, 0] <= self.high[0]))
        seconds = self._unwrapped(positions[rows, 1])
        inside: Array = rows[(seconds >= self.low[1]) & (seconds <= self.high[1])]
        return inside

    def listed(self, positions: Array) -> list[list[float]]:
        """Positions in view, as the map is to draw them."""
        drawn = np.column_stack([positions[:, 0], self._unwrapped(positions[:, 1])])
        listed: list[list[float]] = (drawn if self.planar else drawn.round(6)).tolist()
        return listed

    def cells_of(self, positions: Array, across: int) -> Array:
        """For positions in view, the number of each one's cell in a square grid."""
        steps = np.column_stack([positions[:, 0], self._unwrapped(positions[:, 1])]) - self.low
        shares = steps / np.where(self.high > self.low, self.high - self.low, 1)
        cells: Array = np.minimum(shares * across, across - 1).astype(np.intp) @ (across, 1)
        return cells

    def _unwrapped(self, seconds: Array) -> Array:
        return seconds if self.planar else (seconds - self.low[1]) % 360 + self.low[1]
