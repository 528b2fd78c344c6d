"""The towns that a map names: the data's own, and elsewhere those of a bundled list of the world's."""

import itertools
from collections import Counter
from collections.abc import Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from recoskq.data import gazetteer
from recoskq.data.annex import Annex
from recoskq.data.columns import Array, Texts
from recoskq.data.gazetteer import TOWNS, Gazetteer
from recoskq.maps.view import View
from recoskq.space import in_space, straight_lines

WORLD_TOWNS, STEPS_A_DEGREE = Path(__file__).with_name("world_towns.npz"), 1_000
WORLD_CREDIT = "Towns © GeoNames"

# A town's reach is how far from its centre one is still in it, in metres. In the world's list it is this many times the
# square root of the population.
_METRES_A_ROOT = 15.0
_REACHES = {"city": 15_000, "town": 3_000, "village": 800, "district": 700, "neighbourhood": 300, "hamlet": 200}
_REACH_OF_KIND = np.array([_REACHES.get(kind, 0) for kind in gazetteer.KINDS], float)

# The world's towns are left out among the data's own, and for this many degrees around them. If the data has only
# districts, the world's list still tells which city they are in.
_OWN_MARGIN = 0.03

# A town stands for the data if it has this share of the places.
_LEAST_SHARE = 0.04

# No town reaches further than this many degrees of latitude, and only so many of those near the data are weighed.
_FARTHEST, _MOST_NEAR = 0.7, 2_000


class _List(NamedTuple):
    """Towns, the largest first."""

    names: Texts
    numbers: Array  # of each town's name
    positions: Array
    reaches: Array

    def only(self, rows: Array) -> "_List":
        return _List(self.names, self.numbers[rows], self.positions[rows], self.reaches[rows])

    @property
    def surroundings(self) -> View:
        return View(self.positions.min(axis=0) - _OWN_MARGIN, self.positions.max(axis=0) + _OWN_MARGIN, planar=False)

    @property
    def has_settlements(self) -> bool:
        return bool(self.reaches[0] >= _REACHES["village"])

    def name(self, row: int) -> str:
        return self.names[self.numbers.item(row)].partition("\n")[0]


def _largest_first(names: Texts, numbers: Array, positions: Array, reaches: Array) -> _List:
    return _List(names, numbers, positions, reaches).only(
        np.argsort(-reaches, kind="stable")[: np.count_nonzero(reaches)]
    )


@cache
def _world() -> _List:
    with np.load(WORLD_TOWNS) as arrays:
        names = Texts.terminated(arrays["names"].tobytes().decode())
        positions, reaches = arrays["steps"].cumsum(axis=1).T / STEPS_A_DEGREE, arrays["root_of_people"]
    return _largest_first(names, np.arange(len(names)), positions, reaches * _METRES_A_ROOT)


def _own(annex: Annex) -> _List:
    own = Gazetteer.from_arrays(annex.arrays)
    numbers = np.repeat(np.arange(len(own.names)), np.diff(own.starts))
    return _largest_first(own.names, numbers, own.positions, _REACH_OF_KIND[own.kinds])


class Towns:
    def __init__(self, annexes: Sequence[Annex]) -> None:
        lists = [_own(annex) for annex in annexes if annex.kind == TOWNS and annex.arrays]
        self._own = [towns for towns in lists if len(towns.reaches)]

    @cached_property
    def _elsewhere(self) -> _List:
        """The world's towns that the data's own do not replace."""
        world = _world()
        for own in self._own:
            rows = own.surroundings.rows_of(world.positions)
            if not own.has_settlements:
                rows = rows[world.reaches[rows] < _REACHES["town"]]
            world = world.only(np.delete(np.arange(len(world.reaches)), rows))
        return world

    def within(self, view: View, most: int) -> list[dict[str, Any]]:
        """The largest towns in view, largest first, each with the credit that it needs besides the data's."""
        # Opening the world's list takes longer than the rest of a small map.
        corners = np.array([view.low, view.high])
        is_own = view.planar or any(
            own.has_settlements and (corners == corners.clip(*own.surroundings[:2])).all() for own in self._own
        )
        lists = self._own if is_own else [*self._own, self._elsewhere]
        found = [(towns, row) for towns in lists for row in view.rows_of(towns.positions)[:most].tolist()]
        found = sorted(found, key=lambda each: -each[0].reaches[each[1]])[:most]
        return [
            {
                "name": towns.name(row),
                "position": view.listed(towns.positions[[row]])[0],
                "reach": towns.reaches.item(row),
                "credit": None if any(towns is own for own in self._own) else WORLD_CREDIT,
            }
            for towns, row in found
        ]

    def holding(self, positions: Array, most: int) -> list[str]:
        """The towns that have the most of these positions. Each is in the town whose reach it is deepest within."""
        near = [
            (towns, row)
            for towns in (*self._own, self._elsewhere)
            for row in _near(towns.positions, positions)[:_MOST_NEAR].tolist()
        ]
        if not near:
            return []
        centres = in_space(np.array([towns.positions[row] for towns, row in near]), False)
        depths = [towns.reaches[row] for towns, row in near] - straight_lines(in_space(positions, False), centres)
        counts = Counter(
            towns.name(row) for towns, row in (near[each] for each in depths.argmax(axis=1)[depths.max(axis=1) >= 0])
        )
        return [name for name, count in counts.most_common(most) if count >= _LEAST_SHARE * len(positions)]


def _near(centres: Array, positions: Array) -> Array:
    """The rows of the centres in the cells of a coarse grid that hold a position, or lie beside such a cell."""
    around = round(360 / _FARTHEST)
    is_near = np.zeros((around, around), bool)

    def cells(points: Array, step: tuple[int, ...] = (0, 0)) -> tuple[Array, ...]:
        return tuple((np.floor(points * (around / 360)).astype(np.intp) + step).T % around)

    for step in itertools.product((-1, 0, 1), repeat=2):
        is_near[cells(positions, step)] = True
    return np.flatnonzero(is_near[cells(centres)])
