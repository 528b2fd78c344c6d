"""The streets within a box, as lines for a map to draw."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from recoskq_streets.network import BOTH, MODES, NO_STOP, Array, Network, take_lists

_KINDS = ("path", "lane", "road", "main")
_DRIVE = MODES.index("drive")

# In km/h: a slower way for cars is a driveway, and a faster one is a main road.
_ROAD_SPEED, _MAIN_SPEED = 20, 45


class Drawing:
    def __init__(self, networks: Iterable[Network]) -> None:
        self._sheets = [_Sheet(network) for network in networks if len(network.passes)]

    def within(self, low: Array, high: Array, most: int) -> list[dict[str, Any]]:
        """The `kind`, `name` and `points` of each line in the box. Past `most` points, lesser lines are left out.

        The corners have the axes in the positions' order. Longitudes may count on past 180, and the points then do too.
        """
        return [line for sheet in self._sheets for line in sheet.within(low, high, most // len(self._sheets))]


class _Sheet:
    """One network's lines, with the most telling first."""

    def __init__(self, network: Network) -> None:
        self._network, self._kinds = network, _kinds(network)
        self._label_ends = np.flatnonzero(network.label_text == 0)
        points, starts = network.positions[network.nodes], network.offsets[:-1]
        lows, highs = np.minimum.reduceat(points, starts), np.maximum.reduceat(points, starts)
        self._order = np.lexsort(((lows - highs).sum(axis=1), -self._kinds))
        self._lows, self._highs = lows[self._order].T.copy(), highs[self._order].T.copy()

    def within(self, low: Array, high: Array, most: int) -> list[dict[str, Any]]:
        network = self._network
        band = np.flatnonzero((self._highs[0] >= low[0]) & (self._lows[0] <= high[0]))
        shifts = np.zeros(len(band)) if network.planar else np.ceil((low[1] - self._highs[1, band]) / 360) * 360
        touches = (self._highs[1, band] + shifts >= low[1]) & (self._lows[1, band] + shifts <= high[1])
        lines = self._order[band[touches]]
        lines = lines[(network.offsets[lines + 1] - network.offsets[lines]).cumsum() <= most]
        offsets, nodes = take_lists(network.offsets, network.nodes, lines)
        points = network.positions[nodes]
        points[:, 1] += shifts[touches][: len(lines)].repeat(np.diff(offsets))
        listed = (points if network.planar else points.round(6)).tolist()
        return [
            {"kind": _KINDS[self._kinds[line]], "name": self._name(line), "points": listed[start:end]}
            for line, start, end in zip(lines.tolist(), offsets[:-1].tolist(), offsets[1:].tolist(), strict=True)
        ]

    def _name(self, line: int) -> str | None:
        """A line's first label is its id. A square that is drawn as a relation has that one's id too."""
        network, ends = self._network, self._label_ends
        for number in network.label_numbers[network.label_offsets[line] + 1 : network.label_offsets[line + 1]].tolist():
            label = network.label_text[ends[number - 1] + 1 if number else 0 : ends[number]].tobytes()
            if not label.startswith(b"relation/"):
                return label.decode(errors="replace")
        return None


def _kinds(network: Network) -> Array:
    """The kind of each line to draw. A network keeps no class of street, so this goes by speed and by name."""
    if not network.mapped:
        return np.full(len(network.passes), _KINDS.index("road"), np.int8)
    speeds = np.where(network.passes >> 2 * _DRIVE & BOTH, network.speeds[:, _DRIVE], 0)
    # The other lines at which nobody can stop are tunnels and ferries.
    is_open, is_named = network.passes & NO_STOP == 0, np.diff(network.label_offsets) > 1
    tests = [speeds >= _MAIN_SPEED, is_open & (speeds >= _ROAD_SPEED), is_open & is_named]
    return np.select(tests, list(map(_KINDS.index, ("main", "road", "lane")))).astype(np.int8)
